"""Modifiers of which one thing has only one: "the left engine" is not "the right engine"."""

# Within a line, spaces part the rivals, and slashes join the words for one of them.
_RIVALS = """
first/1st second/2nd third/3rd fourth/4th fifth/5th sixth/6th seventh/7th eighth/8th ninth/9th
north/northern south/southern east/eastern west/western
red orange yellow green blue purple pink brown black white grey/gray
left right
upper/top lower/bottom
front back/rear
inner/internal/inside outer/external/outside
horizontal vertical
old/older/elder/oldest/eldest new/newer/newest/younger/youngest
previous/preceding next/following
earlier later
large/big/larger/bigger/largest/biggest small/smaller/smallest
longer/longest shorter/shortest
highest/maximum lowest/minimum
positive negative
male female
public private
domestic/local foreign/remote
input/incoming/source output/outgoing/target/destination
primary secondary
winning losing
morning afternoon evening
hourly daily weekly monthly quarterly annual/yearly
hot/warm cold
indoor outdoor
inbound outbound
senior junior
urban rural
fixed variable
manual automatic
wired wireless
gross net
direct indirect
initial/original final/revised
"""

CONTRASTS: dict[str, tuple[int, int]] = {
    word: (line, rival)
    for line, rivals in enumerate(_RIVALS.strip().splitlines(), 1)
    for rival, words in enumerate(rivals.split(), 1)
    for word in words.split("/")
}
"""Each word's set of rivals and its place in that set, both from 1."""
