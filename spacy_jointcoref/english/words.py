"""Closed lists of English words. Saved weights depend on them: see docs/saved-data.md."""

from typing import NamedTuple

GENDERS = ("unknown", "masculine", "feminine", "neuter")
NUMBERS = ("unknown", "singular", "plural")
UNKNOWN = 0
MASCULINE, FEMININE, NEUTER = 1, 2, 3
SINGULAR, PLURAL = 1, 2


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Pronoun(NamedTuple):
    family: str
    gender: int
    number: int
    forms: frozenset[str]


# "He" and "she" are one family, so no weight can treat them differently.
PRONOUNS = (
    Pronoun("I", UNKNOWN, SINGULAR, _words("i me my mine myself")),
    Pronoun("we", UNKNOWN, PLURAL, _words("we us our ours ourselves ourself")),
    Pronoun("you", UNKNOWN, UNKNOWN, _words(
        "you your yours yourself yourselves thou thee thy thine thyself ye ya u ur y'all"
    )),
    Pronoun("he/she", MASCULINE, SINGULAR, _words("he him his himself")),
    Pronoun("he/she", FEMININE, SINGULAR, _words("she her hers herself")),
    Pronoun("it", NEUTER, SINGULAR, _words("it its itself")),
    Pronoun("they", UNKNOWN, PLURAL, _words("they them their theirs themselves themself 'em em")),
    Pronoun("this", NEUTER, SINGULAR, _words("this")),
    Pronoun("that", NEUTER, SINGULAR, _words("that")),
    Pronoun("these", UNKNOWN, PLURAL, _words("these those")),
)  # fmt: skip
PERSONAL_PRONOUNS = frozenset().union(*(pronoun.forms for pronoun in PRONOUNS[:7]))
# These are pronouns only where the tagger says so: "a coal mine", "the US".
AMBIGUOUS_PRONOUNS = _words("mine us u ur em ya ye it i")
REFLEXIVES = frozenset(w for w in PERSONAL_PRONOUNS if w.endswith(("self", "selves")))
POSSESSIVES = _words("my mine our ours your yours thy thine ur his hers its their theirs")
DEMONSTRATIVES = _words("this that these those")
INDEFINITE_PEOPLE = _words("someone somebody anyone anybody everyone everybody nobody")
QUANTIFIERS = _words("all any both each either every few many most much neither several some")
NEGATIVES = _words("no none nothing neither")
STOP_WORDS = _words(
    "uh um umm uhh hmm mm mhm huh ah oh er erm ahem yeah okay ok etc etc. there here nothing "
    "none what which who whom whose whatever whoever whichever"
)

MASCULINE_TITLES = _words(
    "mr mr. mister sir lord master king prince duke earl baron count emperor father brother "
    "uncle monsieur herr señor signor"
)
FEMININE_TITLES = _words(
    "mrs mrs. ms ms. miss missus madam madame mme mme. mademoiselle lady dame queen princess "
    "duchess baroness countess empress mother sister aunt frau señora signora"
)
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | _words(
        "dr dr. doctor prof prof. professor president senator sen. governor gov. mayor judge "
        "justice captain capt. colonel col. general gen. major lieutenant lt. sergeant sgt. "
        "admiral rev rev. reverend bishop pope mx mx. minister secretary officer inspector "
        "detective coach cousin"
    )
)
# Words that end or pad a name without telling two names apart.
NAME_FILLERS = _words(
    "the of and & for de la van von 's ' . , - \" ( ) inc inc. ltd ltd. corp corp. co. llc plc"
)
MASCULINE_NOUNS = _words(
    "man boy gentleman guy lad fellow chap father dad daddy papa son brother husband uncle nephew "
    "grandfather grandpa grandson boyfriend king prince duke emperor lord sir widower monk "
    "stepfather stepson bridegroom"
)
FEMININE_NOUNS = _words(
    "woman girl lady lass gal mother mom mum mommy mummy mama mamma daughter sister wife aunt "
    "niece grandmother grandma granny granddaughter girlfriend queen princess duchess empress "
    "madam widow nun stepmother stepdaughter bride"
)
PEOPLE_PLURALS = _words("people police folk folks staff personnel cattle")

WEATHER_WORDS = _words("rain snow hail drizzle sleet thunder")
# As in "it is sunny", these leave "it" nothing to name.
AMBIENT_WORDS = _words("sunny rainy cloudy windy foggy snowy stormy o'clock midnight noon")
RAISING_VERBS = _words("seem appear happen turn follow transpire")
# "It is important to go" names nothing, but "it is ready to go" and "it is easy to read" do.
EXTRAPOSING_WORDS = _words(
    "important necessary possible impossible essential vital crucial clear obvious evident true "
    "likely unlikely probable apparent advisable imperative unclear known believed thought said "
    "estimated recommended expected hoped assumed reported noted time"
)
NOT_WITH_INFINITIVE = _words(
    "likely unlikely known believed thought said estimated expected assumed reported clear true"
)
SPEECH_VERBS = _words(
    "say tell ask reply answer add explain claim state argue note report announce write think "
    "believe know feel suggest insist admit deny warn promise"
)
ORGANIZATION_NOUNS = _words(
    "company firm corporation business group organization organisation agency institution bank "
    "university college school team club party band government committee council maker "
    "manufacturer retailer airline startup charity department network giant"
)
PLACE_NOUNS = _words(
    "city town village country nation state province region county capital island area place "
    "district territory republic kingdom river lake mountain park"
)
WORK_NOUNS = _words(
    "book novel film movie album song show series play poem story work game paper article "
    "product app device program programme project"
)
TIME_NOUNS = _words("year month week day night morning evening time period date century decade")
