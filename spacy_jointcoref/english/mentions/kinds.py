"""The codes of the attribute table's closed columns."""

KINDS = ("noun", "name", "pronoun", "verb")
NOUN, NAME, PRONOUN, VERB = range(len(KINDS))

FAMILIES = ("none", "I", "we", "you", "he/she", "it", "they", "this", "that", "these")

DETERMINERS = (
    "bare", "the", "a", "demonstrative", "possessed", "quantified", "negated", "counted", "other",
)  # fmt: skip
BARE, DEFINITE, INDEFINITE, DEMONSTRATIVE, POSSESSED, QUANTIFIED, NEGATED, COUNTED = range(8)

ROLES = (
    "other", "subject", "object", "dative", "oblique", "possessor", "predicate", "apposition",
    "modifier",
)  # fmt: skip
SUBJECT, OBJECT, DATIVE, OBLIQUE, POSSESSOR, PREDICATE, APPOSITION, MODIFIER = range(1, 9)

TYPES = ("unknown", "person", "organization", "place", "time", "thing")
PERSON, ORGANIZATION, PLACE, TIME, THING = range(1, 6)

ANIMACIES = ("unknown", "animate", "inanimate")
ANIMATE, INANIMATE = 1, 2

CERTAINTIES = ("none", "weak", "likely", "certain")
WEAK, LIKELY, CERTAIN = 1, 2, 3
