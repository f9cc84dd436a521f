"""Named must-links and cannot-links, after Lassalle and Denis (2015), "Constraints"."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Ints, gather, is_run_start, neighbours
from ..decoders.problem import Constraints
from ..errors import CorefError
from ..lexicon.tables import key_of
from ..lexicon.words import NEUTER, SINGULAR
from ..mentions.phrases import LABEL, PHRASE
from ..text.labels import ENTITY
from ..text.speech import TAGGED
from . import contrasts, kinds
from .letters import letter_links
from .parties import GIVEN_TURN, NARRATION, TAGGED_QUOTE, TRANSCRIPT_TURN
from .table import Mentions
from .wording import shared_words

Rule = Callable[[Mentions], Constraints]
RULES: dict[str, Rule] = {}


def rule(function: Rule) -> Rule:
    RULES[function.__name__] = function
    return function


def check_rules(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name not in RULES:
            raise CorefError(f"There is no rule named {name!r}. Choose from {', '.join(RULES)}.")
    return tuple(names)


def links_to(others: Ints) -> Ints:
    """Rows of (earlier, later), from a column that gives each mention another or -1."""
    linked = np.flatnonzero(others >= 0)
    return np.sort(np.column_stack((others[linked], linked)), axis=1)


def chain(keys: Ints) -> Ints:
    """Links each mention to the last with the same key."""
    return links_to(neighbours(keys)[0])


def _is_turn(m: Mentions) -> Ints:
    voice = m.parties.voice
    return (voice == GIVEN_TURN) | (voice == TRANSCRIPT_TURN)


@rule
def same_speaker(m: Mentions) -> Constraints:
    """One speaker's "I" is one person, and so is that speaker's label in a transcript."""
    sure = (m.of_family("I") & _is_turn(m)) | (m.phrases.source == LABEL)
    in_quotation = m.of_family("I") & ~_is_turn(m) & (m.parties.voice != NARRATION)
    links = (chain(m.parties.party * sure), chain((m.parties.segment + 1) * in_quotation))
    return Constraints(must_links=np.concatenate(links))


@rule
def quoted_speaker(m: Mentions) -> Constraints:
    """In "I agree," said Anna, "I" is Anna."""
    parties = m.parties
    tagged = m.of_family("I") & (parties.voice == TAGGED_QUOTE)
    tagged &= gather(m.agreement.number, parties.named_by) == SINGULAR
    tagged &= neighbours((parties.segment + 1) * tagged)[0] < 0
    return Constraints(must_links=links_to(np.where(tagged, parties.named_by, -1)))


@rule
def correspondents(m: Mentions) -> Constraints:
    """A letter's "you" is the person it greets, and its "I" the person who signs it."""
    return Constraints(must_links=letter_links(m))


@rule
def same_name(m: Mentions) -> Constraints:
    """A person's full or titled name, repeated word for word."""
    names = m.names
    sure = (m.kind == kinds.NAME) & (m.agreement.type == kinds.PERSON) & ~m.coordinated
    sure &= ((names.length > 1) | (names.title != 0)) & (m.phrases.source == PHRASE)
    sure &= m.syntax.role != kinds.APPOSITION
    return Constraints(must_links=chain(m.wording.text_key * sure))


@rule
def different_speakers(m: Mentions) -> Constraints:
    """Two speakers of a transcript are two people."""
    sure = (m.of_family("I") & _is_turn(m)) | (m.phrases.source == LABEL)
    return Constraints(agreement=(m.parties.party * sure,))


@rule
def different_quoted_speakers(m: Mentions) -> Constraints:
    """In "Yes," said Anna. "No," said Tom, the two names are two people."""
    speakers = np.unique(m.headed_by(m.speech.speaker_row[m.speech.source == TAGGED]))
    speakers = speakers[speakers >= 0]
    speakers = speakers[m.names.length[speakers] > 0]
    earlier, later = speakers[:-1], speakers[1:]
    differ = shared_words(m.names.words[earlier], m.names.words[later]) == 0
    differ &= (m.doc[earlier] == m.doc[later]) & (m.sentence[later] - m.sentence[earlier] <= 4)
    return Constraints(cannot_links=np.column_stack((earlier, later))[differ])


@rule
def speaker_and_addressee(m: Mentions) -> Constraints:
    """Within a turn, or a sentence of a quotation, "I" is not "you".

    A lost quotation mark can put two speakers in one quotation, but seldom in one sentence.
    """
    in_speech, segment = m.parties.segment >= 0, m.parties.segment
    begins = is_run_start(segment) | (is_run_start(m.sentence) & ~_is_turn(m))
    segment = np.cumsum(begins) * in_speech
    first_i = np.full(segment.max(initial=0) + 1, -1)
    speaking = np.flatnonzero(m.of_family("I") & (segment > 0))[::-1]
    first_i[segment[speaking]] = speaking
    return Constraints(cannot_links=links_to(np.where(m.of_family("you"), first_i[segment], -1)))


@rule
def i_within_i(m: Mentions) -> Constraints:
    """A phrase is not its own part: "her brother" is not "her", nor "Anna and Tom" Anna."""
    syntax = m.syntax
    part = (syntax.role != kinds.APPOSITION) & (
        (m.kind != kinds.PRONOUN) | (syntax.governor == gather(m.head, syntax.container, -1))
    )
    links = (links_to(np.where(part, syntax.container, -1)), chain(m.head + 1))
    return Constraints(cannot_links=np.concatenate(links))


@rule
def own_subject(m: Mentions) -> Constraints:
    """In "the workers poll them", "them" is others: only a reflexive repeats its verb's subject.

    An understood subject does not count, since the parse too often gives the wrong one.
    """
    syntax, subject = m.syntax, m.syntax.subject
    is_object = syntax.is_argument & ((syntax.role == kinds.OBJECT) | (syntax.role == kinds.DATIVE))
    is_plain = m.of_family("he/she", "it", "they") & ~m.reflexive & ~m.coordinated
    is_spoken = (gather(syntax.role, subject) == kinds.SUBJECT) & (
        gather(syntax.governor, subject, -1) == syntax.governor
    )
    return Constraints(
        cannot_links=links_to(np.where(is_object & is_plain & is_spoken, subject, -1))
    )


@rule
def gender(m: Mentions) -> Constraints:
    """Only what is certain: "he" and "she", titles, and nouns such as "sister"."""
    agreement = m.agreement
    certain = (agreement.certainty == kinds.CERTAIN) & (
        (agreement.gender != NEUTER) | (m.kind != kinds.PRONOUN)
    )
    return Constraints(agreement=(agreement.gender * certain,))


@rule
def contrasting_modifiers(m: Mentions) -> Constraints:
    """One noun under rival modifiers names two things: "the first train", "the second train"."""
    return Constraints(cannot_links=contrasts.with_rival_modifiers(m))


@rule
def different_owners(m: Mentions) -> Constraints:
    """One noun with two owners is two things: "Anna's house", "Tom's house"."""
    return Constraints(cannot_links=contrasts.with_other_owners(m))


@rule
def different_places(m: Mentions) -> Constraints:
    """A place is not the one that its name extends: "South Sudan", "Sudan"."""
    return Constraints(cannot_links=contrasts.qualified_places(m))


@rule
def different_names(m: Mentions) -> Constraints:
    """Full names with another surname, or another given name, are other people."""
    names = m.names
    full = (names.entity_type == ENTITY["PERSON"]) & (names.length > 1) & (m.kind == kinds.NAME)
    full &= (m.phrases.source == PHRASE) & (m.look_up("name_gender", names.first) > 0)
    # "Tom" and "Thomas" differ, but "Chris" and "Christopher" do not.
    stem = m.tokens.look_up(names.first, lambda word: 1 + key_of(word[:3]))
    return Constraints(agreement=(names.last * full, stem * full))


DEFAULT_RULES = tuple(RULES)
