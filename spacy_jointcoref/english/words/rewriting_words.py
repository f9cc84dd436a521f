"""The English words that resolved text has to know."""

from .lists import (
    FEMININE,
    FEMININE_NOUNS,
    KIN_NOUNS,
    MASCULINE,
    MASCULINE_NOUNS,
    POSSESSIVES,
    PRONOUNS,
    REFLEXIVES,
    SHORTENED_TITLES,
    word_set,
)

# Old and chat spellings stay as they are, since their verbs would not agree with a name.
_UNUSUAL = word_set("thou thee thy thine ye ya u ur y'all em")


def _forms(*families: str) -> frozenset[str]:
    forms = (form for pronoun in PRONOUNS if pronoun.family in families for form in pronoun.forms)
    return frozenset(forms) - REFLEXIVES - _UNUSUAL


THIRD_PERSON = _forms("he/she", "it", "they")
FIRST_SINGULAR = _forms("I")
FIRST_PLURAL = _forms("we")
PARTICIPANTS = _forms("I", "we", "you")
SUBJECT_FORMS = {
    form: {MASCULINE: "he", FEMININE: "she"}.get(pronoun.gender, pronoun.family)
    for pronoun in PRONOUNS
    for form in pronoun.forms & (THIRD_PERSON | PARTICIPANTS)
} | {"'s": "we"}
TAKE_PLAIN_VERB = word_set("i we you they")

INDEFINITE_ARTICLES = {"a": "the", "an": "the", "some": "the", "another": "the other"}
"""What each becomes once its phrase has been mentioned."""
NUMBER_WORDS = word_set("one two three four five six seven eight nine ten eleven twelve")
AMOUNT_WORDS = word_set("of lot couple number bit or")
"""Before these the article stays: "some of them", "a lot of men"."""
BINDING_WORDS = word_set(
    "any anybody anyone anything each either every everybody everyone everything neither no nobody "
    "none nothing somebody someone something what whatever which who whoever"
)
"""A pronoun bound by one of these has no name to take."""
DEFINITE_ARTICLES = word_set("the this that these those")
FUNCTION_WORDS = (
    DEFINITE_ARTICLES | frozenset(INDEFINITE_ARTICLES) | POSSESSIVES | word_set("all both many")
)
RELATIVE_WORDS = word_set("who whom whose which where when")
NAMED_WITH_OF = word_set("city county island province state suburb town village")
"""As in "the city of Leeds", which is Leeds."""
NO_NAMES = {
    *(KIN_NOUNS | MASCULINE_NOUNS | FEMININE_NOUNS) - word_set("dad daddy mom mum mamma mama papa"),
    *("dear", "folks", "guys", "my dear", "my dear fellow", "my love", "one", "you guys"),
}
"""These call someone, or have lost their article, and cannot stand for a pronoun."""
NEVER_LAST = SHORTENED_TITLES | word_set("a an and or of the to in for with & no st messrs")
BEFORE_A_ROLE = word_set("a an ex former fellow retired veteran")
"""After these, the first of three capitalised words says what someone is."""
BEFORE_AS_WITH_NO_ROLE = word_set("far known long many much same soon such to well")
DONE_TO_THINGS = word_set(
    "acquire build establish found headquarter incorporate launch manufacture own publish run write"
)
"""The subject of their passive is a firm or a work."""
RECIPROCAL_VERBS = word_set("collaborate date marry meet merge partner team")

TAKE_AN_INFINITIVE = word_set(
    "able about anxious available bound certain due eager free glad happy keen liable likely "
    "pleased prepared proud quick ready reluctant set slow sorry sure unable unlikely "
    "unwilling willing"
)
"""In "it is ready to hire staff", the subject does the hiring."""

CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
THIRD_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "ai": "ai"}
STATE_PARTICIPLES = word_set(
    "based bored called closed done dressed excited finished gone interested known located made "
    "married named pleased scared supposed tired used worried"
)
"""After "she's", and with no object, these mean "is" and not "has"."""
UNCHANGED_PARTICIPLES = word_set("come cut hit hurt let put read run set shut")
NOT_AFTER_POSSESSIVE = word_set(
    "a about an and as at away back but by down for from if in into of off on or out so that the "
    "this to up when with"
)
"""Without a parse, these show that the "her" before them is an object."""
