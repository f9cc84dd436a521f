"""Features of one mention. They decide anaphoricity, and describe both ends of a pair."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from ...arrays import Bools, Ints, bucket, first_true, gather, is_run_start, neighbours, select
from ...english.mentions import kinds
from ...english.mentions.parties import VOICES
from ...english.mentions.phrases import SOURCES, once_per_batch
from ...english.mentions.rules import entity_ranges
from ...english.mentions.table import Mentions
from ...english.words import lists as words
from ...english.words import tables
from ...english.words.labels import DEP, ENTITY, NAME_TAGS, TAG
from .registry import WORD, mention_feature, ranges

for _name, _column, _values in (
    ("kind", "kind", kinds.KINDS),
    ("family", "family", kinds.FAMILIES),
    ("given", "chosen", None),
    ("reflexive", "reflexive", None),
    ("possessive", "possessive", None),
    ("coordinated", "coordinated", None),
    ("determiner", "wording.determiner", kinds.DETERMINERS),
    ("role", "syntax.role", kinds.ROLES),
    ("outer_role", "syntax.outer_role", kinds.ROLES),
    ("preposition", "syntax.preposition", WORD),
    ("governor", "syntax.governor_word", WORD),
    ("predicate", "syntax.predicate", WORD),
    ("clause_dep", "syntax.clause_dep", DEP.names),
    ("clause_depth", "syntax.clause_depth", ranges((1, 2, 3))),
    ("embedding", "syntax.depth", ranges((1, 2, 3))),
    ("vocative", "syntax.vocative", None),
    ("type", "agreement.type", kinds.TYPES),
    ("animacy", "agreement.animacy", kinds.ANIMACIES),
    ("number", "agreement.number", words.NUMBERS),
    ("gender_certainty", "agreement.certainty", kinds.CERTAINTIES),
    ("supersense", "agreement.supersense", tables.NOUN_SUPERSENSES),
    ("animate_share", "agreement.animate_share", tables.SHARES),
    ("entity_type", "names.entity_type", ENTITY.names),
    ("voice", "parties.voice", VOICES),
    ("found_by", "phrases.source", SOURCES),
):
    mention_feature(_values, name=_name)(lambda m, get=attrgetter(_column): get(m))

FORMS = (*kinds.DETERMINERS, "name", "verb", *kinds.FAMILIES[1:])


@mention_feature(FORMS, says={"a": "It is indefinite", "name": "It is a name"})
@once_per_batch
def form(m: Mentions) -> Ints:
    """A noun's determiner, a pronoun's family, or name or verb."""
    name = FORMS.index("name")
    return select(
        [m.kind == kinds.NOUN, m.kind == kinds.NAME, m.kind == kinds.VERB],
        [m.wording.determiner, name, name + 1],
        name + 1 + m.family,
    )


@once_per_batch
def _is_neutral(m: Mentions) -> Bools:
    """No weight may hang on a name, or on whether a pronoun is masculine or feminine."""
    tokens = m.tokens
    gendered = tokens.among(tokens.word, words.PRONOUNS[3].forms | words.PRONOUNS[4].forms)
    return ~(gendered | TAG.among(tokens.tag, NAME_TAGS + " CD"))


@mention_feature(WORD)
def head_word(m: Mentions) -> Ints:
    """The head's lemma, since some nouns are seldom taken up again."""
    return (m.tokens.lemma * _is_neutral(m))[m.head] * (m.kind != kinds.PRONOUN)


def _declare_context(name: str, edge: Callable[[Mentions], Ints], step: int) -> None:
    mention_feature(WORD, name=f"{name}_word")(
        lambda m: m.tokens.beside(m.tokens.word * _is_neutral(m), edge(m), step)
    )
    mention_feature(TAG.names, name=f"{name}_tag")(
        lambda m: m.tokens.beside(m.tokens.tag, edge(m), step)
    )


_declare_context("first", lambda m: m.start, 0)
_declare_context("last", lambda m: m.end - 1, 0)
_declare_context("previous", lambda m: m.start, -1)
_declare_context("next", lambda m: m.end - 1, 1)
_declare_context("second_previous", lambda m: m.start, -2)
_declare_context("second_next", lambda m: m.end - 1, 2)
_declare_context("premodifier", lambda m: m.head, -1)


@mention_feature(TAG.names)
def head_tag(m: Mentions) -> Ints:
    """The head's part of speech."""
    return m.tokens.tag[m.head]


@mention_feature(DEP.names)
def dependency(m: Mentions) -> Ints:
    """The head's relation to the word that it depends on."""
    return m.tokens.dep[m.head]


@mention_feature(TAG.names)
def governor_tag(m: Mentions) -> Ints:
    """The part of speech of the word that the mention is an argument of."""
    return m.tokens.tag[m.syntax.governor]


@mention_feature(tables.VERB_SUPERSENSES)
def governor_supersense(m: Mentions) -> Ints:
    """What sort of verb takes the mention, such as one of speech or of motion."""
    return m.look_up("verb_supersense", m.syntax.governor_word) * m.syntax.is_argument


@mention_feature(tables.FRAMES)
def verb_wants(m: Mentions) -> Ints:
    """Whether the verb takes somebody or something in this mention's place."""
    verb, dep = m.syntax.governor_word, m.tokens.dep[m.head]
    return select(
        [dep == DEP["nsubj"], DEP.among(dep, "dobj nsubjpass")],
        [m.look_up("subject_frame", verb), m.look_up("object_frame", verb)],
    )


@mention_feature(tables.SHARES)
def governor_animate_share(m: Mentions) -> Ints:
    """For a possessor, how animate the thing possessed is."""
    return m.look_up("animate_share", m.syntax.governor_word) * ~m.syntax.is_argument


@mention_feature([str(number) for number in range(tables.N_CLASSES)])
def noun_class(m: Mentions) -> Ints:
    """The head's branch of WordNet, which a rare noun shares with common ones."""
    return m.look_up("noun_class", m.wording.lemma) * (m.kind == kinds.NOUN)


@mention_feature(tables.SHARES)
def plural_share(m: Mentions) -> Ints:
    """How often "they" takes up this word, as it does "team"."""
    return m.look_up("plural_share", m.wording.lemma) * (m.kind != kinds.PRONOUN)


_LENGTHS = (2, 3, 4, 5, 7, 10, 15, 25)


@mention_feature(ranges(_LENGTHS))
def length(m: Mentions) -> Ints:
    """In tokens. A long phrase usually brings in something new."""
    return bucket(m.end - m.start, _LENGTHS)


@mention_feature(("none", "1", "2", "3+", "titled"))
def name_shape(m: Mentions) -> Ints:
    """How many words its name has. A full name introduces, and a short one refers back."""
    return np.where(m.names.title != 0, 4, np.minimum(m.names.length, 3))


@mention_feature(("none", "exact", "inside", "around"))
def entity_overlap(m: Mentions) -> Ints:
    """How its boundaries lie to those of the base's named entity."""
    start, end = entity_ranges(m.tokens)
    entity = np.searchsorted(start, m.head, side="right") - 1
    start, end, named = gather(start, entity), gather(end, entity), m.tokens.ent_type[m.head] != 0
    return (
        first_true((start == m.start) & (end == m.end), (start < m.start) | (end > m.end), named)
        * named
    )


@mention_feature(("alone", "widest", "inner"))
def shares_head(m: Mentions) -> Ints:
    """Whether the finder offers another boundary for this head."""
    wider, narrower = neighbours(m.head + 1)
    return np.where(wider >= 0, 2, narrower >= 0)


def _declare_dependent(name: str, deps: str) -> None:
    def has_dependent(m: Mentions) -> Bools:
        child = m.tokens.child(DEP.among(m.tokens.dep, deps))[m.head]
        return (child >= m.start) & (child < m.end)

    mention_feature(name=name)(has_dependent)


_declare_dependent("has_adjective", "amod")
_declare_dependent("has_compound", "compound nmod")
_declare_dependent("has_preposition", "prep")
_declare_dependent("has_clause", "relcl acl")
_declare_dependent("has_apposition", "appos")


@mention_feature(
    ("none", "that", "infinitive", "relative"), says="It may only stand in for a later clause"
)
def later_clause(m: Mentions) -> Ints:
    """What follows the verb, which gives away a subject that names nothing."""
    tokens, verb = m.tokens, m.syntax.governor
    after = np.arange(len(tokens)) > tokens.head
    relative = tokens.child(tokens.dep == DEP["relcl"]) >= 0
    found = (
        tokens.child(after & wanted)[verb] >= 0
        for wanted in (tokens.dep == DEP["ccomp"], tokens.dep == DEP["xcomp"], relative)
    )
    return first_true(*found) * (m.syntax.role == kinds.SUBJECT)


@mention_feature(("plain", "modal", "negated", "conditional"))
def mood(m: Mentions) -> Ints:
    """In a modal, negated or conditional clause, a phrase often names nothing real."""
    tokens = m.tokens
    marks = (tokens.tag == TAG["MD"], tokens.dep == DEP["neg"], tokens.among(tokens.word, ("if",)))
    return first_true(*(tokens.child(mark)[m.syntax.clause] >= 0 for mark in marks))


_PLACES = (1, 2, 3, 5, 9, 17)


@mention_feature(ranges(_PLACES))
def place_in_sentence(m: Mentions) -> Ints:
    """In tokens. What comes first is more often already known."""
    return bucket(m.syntax.offset, _PLACES)


@mention_feature(ranges(_PLACES))
def place_in_text(m: Mentions) -> Ints:
    """In sentences."""
    return bucket(m.sentence - m.tokens.sentence[m.tokens.doc_starts[m.doc]], _PLACES)


@mention_feature(ranges(_LENGTHS))
def sentence_length(m: Mentions) -> Ints:
    """In tokens. A very short sentence is often a heading."""
    return bucket(m.syntax.sentence_length, _LENGTHS)


@mention_feature()
def opens_block(m: Mentions) -> Bools:
    """Whether its sentence is the first of a paragraph, a turn or a list item."""
    tokens = m.tokens
    return is_run_start(tokens.block)[is_run_start(tokens.sentence)][m.sentence]


_GAPS = (1, 2, 3, 6, 16)
_REPEATS = ("none", *ranges(_GAPS))


def _declare_repeat(name: str, other: Callable[[Mentions], Ints]) -> None:
    """How many sentences away the nearest matching mention is."""

    def distance(m: Mentions) -> Ints:
        match = other(m)
        return (1 + bucket(np.abs(m.sentence - m.sentence[match]), _GAPS)) * (match >= 0)

    mention_feature(_REPEATS, name=name)(distance)


_declare_repeat("head_before", lambda m: m.wording.previous_head)
_declare_repeat("head_after", lambda m: m.wording.next_head)
_declare_repeat("text_before", lambda m: m.wording.previous_text)
_declare_repeat("text_after", lambda m: m.wording.next_text)
_declare_repeat("name_before", lambda m: neighbours(m.in_doc(m.names.last))[0])
_declare_repeat("name_after", lambda m: neighbours(m.in_doc(m.names.last))[1])
_declare_repeat("family_before", lambda m: neighbours(m.in_doc(m.pronoun + 1))[0])


@mention_feature(("none", *FORMS))
def next_form(m: Mentions) -> Ints:
    """The form of the next mention with this head: a later "the" takes an entity up."""
    return gather(form(m) + 1, m.wording.next_head)


@mention_feature(("other", "speaker", "addressee", "named_party"))
def speech_part(m: Mentions) -> Ints:
    """Whether it names a speaker or an addressee, or is an "I" or "you" whom the text names."""
    parties = m.parties
    speaks, is_addressed = np.zeros((2, len(m) + 1), dtype=bool)
    speaks[parties.speaker_mention] = is_addressed[parties.addressee_mention] = True
    return first_true(speaks[:-1], is_addressed[:-1], parties.named_by >= 0)


@mention_feature(
    ("other", "subject", "argument", "possessive", "reflexive"),
    says={"subject": "It is a subject", "possessive": "It is a possessive"},
)
def case(m: Mentions) -> Ints:
    """Its grammatical case, which for a pronoun says where the antecedent may stand."""
    syntax = m.syntax
    plain = first_true(syntax.role == kinds.SUBJECT, syntax.is_argument)
    return select([m.reflexive, m.possessive], [4, 3], plain)
