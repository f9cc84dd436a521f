"""The English words that resolved text has to know."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


THIRD_PERSON = _words("he him his she her hers it its they them their theirs 'em")
FIRST_SINGULAR = _words("i me my mine")
FIRST_PLURAL = _words("we us our ours")
SECOND_PERSON = _words("you your yours")
PARTICIPANTS = FIRST_SINGULAR | FIRST_PLURAL | SECOND_PERSON
POSSESSIVES = _words("my mine our ours your yours his hers its their theirs")
PLURAL_PRONOUNS = FIRST_PLURAL | _words("they them their theirs 'em")
SUBJECT_FORMS = {
    **dict.fromkeys(FIRST_SINGULAR, "I"),
    **dict.fromkeys(FIRST_PLURAL | {"'s"}, "we"),
    **dict.fromkeys(SECOND_PERSON, "you"),
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs"), "they"),
}
TAKE_PLAIN_VERB = _words("i we you they")

INDEFINITE_ARTICLES = {"a": "the", "an": "the", "some": "the", "another": "the other"}
"""What each becomes once its phrase has been mentioned."""
AMOUNT_WORDS = _words("of lot couple number")
"""Before these the article stays: "some of them", "a lot of men"."""
QUANTIFIERS = _words(
    "any anybody anyone anything each either every everybody everyone everything neither no nobody "
    "none nothing somebody someone something what whatever which who whoever"
)
"""A pronoun bound by one of these has no name to take."""
DEFINITE_ARTICLES = _words("the this that these those")
FUNCTION_WORDS = (
    DEFINITE_ARTICLES | frozenset(INDEFINITE_ARTICLES) | POSSESSIVES | _words("all both many")
)
RELATIVE_WORDS = _words("who whom whose which where when")
HUMAN_VERBS = _words("agree argue chat decide discuss plan share sit smile spend talk visit walk")
"""Their subjects are people, though WordNet allows things too."""
RECIPROCAL_VERBS = _words("collaborate date marry meet merge partner team")
RECIPROCAL_WORDS = _words("together both each jointly")

CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
THIRD_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "ai": "ai"}
STATE_PARTICIPLES = _words(
    "based bored called closed done dressed excited finished gone interested known located made "
    "married named pleased scared supposed tired used worried"
)
"""After "she's", and with no object, these mean "is" and not "has"."""
UNCHANGED_PARTICIPLES = _words("come cut hit hurt let put read run set shut")
NOT_AFTER_POSSESSIVE = _words(
    "a about an and as at away back but by down for from if in into of off on or out so that the "
    "this to up when with"
)
"""Without a parse, these show that the "her" before them is an object."""
