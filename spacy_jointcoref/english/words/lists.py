"""Closed lists of English words. Saved weights depend on them: see docs/design.md."""

from typing import NamedTuple

GENDERS = ("unknown", "masculine", "feminine", "neuter")
NUMBERS = ("unknown", "singular", "plural")
UNKNOWN = 0
MASCULINE, FEMININE, NEUTER = 1, 2, 3
SINGULAR, PLURAL = 1, 2


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Pronoun(NamedTuple):
    family: str
    gender: int
    number: int
    forms: frozenset[str]


# "He" and "she" are one family, so no weight can treat them differently.
PRONOUNS = (
    Pronoun("I", UNKNOWN, SINGULAR, word_set("i me my mine myself")),
    Pronoun("we", UNKNOWN, PLURAL, word_set("we us our ours ourselves ourself")),
    Pronoun("you", UNKNOWN, UNKNOWN, word_set(
        "you your yours yourself yourselves thou thee thy thine thyself ye ya u ur y'all"
    )),
    Pronoun("he/she", MASCULINE, SINGULAR, word_set("he him his himself")),
    Pronoun("he/she", FEMININE, SINGULAR, word_set("she her hers herself")),
    Pronoun("it", NEUTER, SINGULAR, word_set("it its itself")),
    Pronoun("they", UNKNOWN, PLURAL, word_set("they them their theirs themselves themself 'em em")),
    Pronoun("this", NEUTER, SINGULAR, word_set("this")),
    Pronoun("that", NEUTER, SINGULAR, word_set("that")),
    Pronoun("these", UNKNOWN, PLURAL, word_set("these those")),
)  # fmt: skip
PERSONAL_PRONOUNS = frozenset().union(*(pronoun.forms for pronoun in PRONOUNS[:7]))
# These are pronouns only where the tagger says so: "a coal mine", "the US".
AMBIGUOUS_PRONOUNS = word_set("mine us u ur em ya ye it i")
REFLEXIVES = frozenset(w for w in PERSONAL_PRONOUNS if w.endswith(("self", "selves")))
POSSESSIVES = word_set("my mine our ours your yours thy thine ur his hers its their theirs")
PARTICIPANT_PRONOUNS = PRONOUNS[0].forms | PRONOUNS[1].forms | PRONOUNS[2].forms
SUBJECT_PRONOUNS = word_set("i you he she we they")
OBJECT_PRONOUNS = word_set("me you him her us them")
DEMONSTRATIVES = word_set("this that these those")
INDEFINITE_PEOPLE = word_set("someone somebody anyone anybody everyone everybody nobody")
QUANTIFIERS = word_set("all any both each either every few many most much neither several some")
NEGATIVES = word_set("no none nothing neither")
STOP_WORDS = word_set(
    "uh um umm uhh hmm mm mhm huh ah oh er erm ahem yeah okay ok etc etc. there here nothing "
    "none what which who whom whose whatever whoever whichever"
)

MASCULINE_TITLES = word_set(
    "mr mr. mister sir lord master king prince duke earl baron count emperor father brother "
    "uncle monsieur herr señor signor"
)
FEMININE_TITLES = word_set(
    "mrs mrs. ms ms. miss missus madam madame mme mme. mademoiselle lady dame queen princess "
    "duchess baroness countess empress mother sister aunt frau señora signora"
)
TITLES = (
    MASCULINE_TITLES
    | FEMININE_TITLES
    | word_set(
        "dr dr. doctor prof prof. professor president senator sen. governor gov. mayor judge "
        "justice captain capt. colonel col. general gen. major lieutenant lt. sergeant sgt. "
        "admiral rev rev. reverend bishop pope mx mx. minister secretary officer inspector "
        "detective coach cousin"
    )
)
HONORIFICS = word_set(
    "aunt auntie capt capt. captain col col. colonel count countess dame dr dr. doctor father "
    "frau general herr judge king lady lord madam madame mademoiselle major master miss mister "
    "mlle mlle. mme mme. monsieur mother mr mr. mrs mrs. ms ms. mx mx. prince princess prof prof. "
    "professor queen rev. señor señora signor signora sir st. uncle"
)
"""The titles by which people are called, as opposed to the posts that they hold."""
ALL_TITLES = (TITLES | HONORIFICS) - {"st."} | word_set(
    "ambassador archbishop cardinal chancellor commander commissioner comrade congressman "
    "congresswoman constable corporal councillor deacon fraulein gen gov grandma grandpa granny lt "
    "marquis marchioness mistress nurse parson pastor rabbi rep rep. representative sen "
    "señorita sgt sheikh sheriff signorina squire superintendent viscount viscountess widow"
)
"""TITLES are those that features know. Names are read with these."""
BODIES = word_set(
    "act administration agency authority bill board bureau centre center commission committee "
    "council department institute ministry office subcommittee"
)
"""Their names often list what they deal with."""
POSTS = word_set(
    "ambassador archbishop bishop chairman chairwoman chancellor chief commissioner director envoy "
    "general governor head king leader mayor member minister premier president queen secretary "
    "senator speaker spokesman spokeswoman"
)
"""What stands before "of" or "for" in a title."""
SHORTENED_TITLES = word_set("mr mr. mrs mrs. ms ms. dr dr.")
"""These never stand without a name."""
SURE_TITLES = word_set("mr mrs ms miss mx doctor sir madame mademoiselle monsieur aunt uncle")
"""Whoever bears one is a person."""
STRICT_TITLES = word_set("sir lady lord")
"""Their bearers are seldom called by a bare given name."""
# Words that end or pad a name without telling two names apart.
NAME_FILLERS = word_set(
    "the of and & for de la van von 's ' . , - \" ( ) inc inc. ltd ltd. corp corp. co. llc plc"
)
MASCULINE_NOUNS = word_set(
    "man boy gentleman guy lad fellow chap father dad daddy papa son brother husband uncle nephew "
    "grandfather grandpa grandson boyfriend king prince duke emperor lord sir widower monk "
    "stepfather stepson bridegroom"
)
FEMININE_NOUNS = word_set(
    "woman girl lady lass gal mother mom mum mommy mummy mama mamma daughter sister wife aunt "
    "niece grandmother grandma granny granddaughter girlfriend queen princess duchess empress "
    "madam widow nun stepmother stepdaughter bride"
)
KIN_NOUNS = word_set(
    "aunt brother child cousin dad daddy daughter father granddaughter grandfather grandma "
    "grandmother grandpa grandson granny husband mama mamma mom mother mum nephew niece papa "
    "parent sibling sister son stepdaughter stepfather stepmother stepson uncle widow wife"
)
_GENDER_OF = dict.fromkeys(
    MASCULINE_NOUNS | MASCULINE_TITLES | PRONOUNS[3].forms | word_set("marquis squire viscount"),
    MASCULINE,
) | dict.fromkeys(
    FEMININE_NOUNS | FEMININE_TITLES | PRONOUNS[4].forms
    | word_set("auntie fraulein ma'am marchioness señorita signorina viscountess"),
    FEMININE,
)  # fmt: skip


def gender_of_word(word: str) -> int:
    """The gender that a lower-case pronoun, title or noun has by definition, or 0."""
    return _GENDER_OF.get(word, UNKNOWN)


def genders_clash(one: int, other: int) -> bool:
    return UNKNOWN != one != other != UNKNOWN


PEOPLE_PLURALS = word_set("people police folk folks staff personnel cattle")

WEATHER_WORDS = word_set("rain snow hail drizzle sleet thunder")
# As in "it is sunny", these leave "it" nothing to name.
AMBIENT_WORDS = word_set("sunny rainy cloudy windy foggy snowy stormy o'clock midnight noon")
RAISING_VERBS = word_set("seem appear happen turn follow transpire")
# "It is important to go" names nothing, but "it is ready to go" and "it is easy to read" do.
EXTRAPOSING_WORDS = word_set(
    "important necessary possible impossible essential vital crucial clear obvious evident true "
    "likely unlikely probable apparent advisable imperative unclear known believed thought said "
    "estimated recommended expected hoped assumed reported noted time"
)
NOT_WITH_INFINITIVE = word_set(
    "likely unlikely known believed thought said estimated expected assumed reported clear true"
)
ORGANIZATION_NOUNS = word_set(
    "company firm corporation business group organization organisation agency institution bank "
    "university college school team club party band government committee council maker "
    "manufacturer retailer airline startup charity department network giant"
)
PLACE_NOUNS = word_set(
    "city town village country nation state province region county capital island area place "
    "district territory republic kingdom river lake mountain park"
)
INSTITUTION_NOUNS = word_set(
    "abbey academy act airport association avenue award bank boulevard center centre city co "
    "college company corp corporation council county cup department foundation group holdings "
    "hospital hotel inc inn institute island library limited llc ltd museum plc prize road school "
    "bridge cathedral mosque palace stadium valley "
    "society square station street theater theatre university"
)
"""A name that ends in one of these is not a person's, whoever it honours."""
WORK_NOUNS = word_set(
    "book novel film movie album song show series play poem story work game paper article "
    "product app device program programme project"
)
TIME_NOUNS = word_set("year month week day night morning evening time period date century decade")
