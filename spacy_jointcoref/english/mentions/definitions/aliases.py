"""Names that are given by "called" or "known as"."""

from ....text.tokens import Tokens
from ...names.ranges import Range, name_ending_at, name_starting_at, noun_phrase_at
from ...words import defining_words as cues
from ...words.labels import DEP, NOUN_TAGS, TAG
from .definition import ALIAS, Definition
from .phrases import clause_start, phrase_ending_at, quoted_term

_LONGEST_SUBJECT = 40


def alias(tokens: Tokens, cue: int) -> Definition | None:
    """A firm called Axlewise; Velden, also known as the Garden City."""
    words, verb = tokens.words, cue - (tokens.words[cue] == "as")
    if verb < 1 or (verb < cue and words[verb] not in cues.NAMING_VERBS_WITH_AS):
        return None
    start = cue + 1 + (words[cue + 1 : cue + 2] == ["the"])
    if start >= len(words) or (words[verb] == "to" and words[verb - 1] != "referred"):
        return None
    name, end = quoted_term(tokens, start) or (name_starting_at(tokens, start), 0)
    if not name or not tokens.capitalised[name[0]]:
        return None
    following = "".join(words[name[1] : name[1] + 1])
    if following in ("'s", "-", "@") or following[:1].isdigit():
        return None
    named = _bearer(tokens, verb)
    return Definition(ALIAS, named, [name], end or name[1]) if named else None


def _bearer(tokens: Tokens, verb: int) -> Range | None:
    """What a verb such as "called" gives a name to."""
    words, first = tokens.words, verb
    while first > 1 and words[first - 1] in cues.NAMING_ADVERBS:
        first -= 1
    is_bare = words[verb] in cues.NAMING_VERBS and first == verb
    if words[first - 1] in ("is", "was", "are", "were"):
        if words[verb] == "named" or first < 3:  # "was named Coach of the Year"
            return None
        if words[first - 2] not in ("which", "who", "that"):
            clause = range(max(first - _LONGEST_SUBJECT, 0), first)
            rows = (
                r for r in clause if tokens.head[r] == verb and tokens.dep[r] == DEP["nsubjpass"]
            )
            subject = next((row for row in rows if TAG.among(tokens.tag[row], NOUN_TAGS)), None)
            return None if subject is None else noun_phrase_at(tokens, subject, clause.start)
        first -= 2
    elif is_bare and tokens.dep[verb] != DEP["acl"] and not _is_indefinite(tokens, first):
        return None
    end = first - (words[first - 1] in (",", "("))
    name = name_ending_at(tokens, end)
    if end < 1 or not (name or TAG.among(tokens.tag[end - 1], NOUN_TAGS)):
        return None
    if name and not is_bare:
        return name
    # In "a girl from Leeds named Ann", it is not Leeds that is named.
    named = phrase_ending_at(tokens, clause_start(tokens, end - 1, 0), end, climbs=bool(name))
    is_common = named and not tokens.capitalised[named[1] - 1]
    return named if is_common and tokens.dep[end - 1] != DEP["conj"] else None


def _is_indefinite(tokens: Tokens, end: int) -> bool:
    """Whether an object such as "a robotics firm" ends there, so that no verb can follow."""
    start, _ = noun_phrase_at(tokens, end - 1, max(end - 6, 0))
    follows = start > 0 and TAG.among(tokens.tag[start - 1], "VB VBD VBZ VBP VBN VBG IN")
    return bool(follows) and tokens.words[start] in ("a", "an")
