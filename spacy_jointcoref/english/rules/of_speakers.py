"""Rules about who says "I" and who is called "you"."""

import numpy as np

from ...arrays import Ints, first_true, gather, is_run_start, neighbours
from ...decoders.problem import Constraints
from ..mentions.kinds import PRONOUN
from ..mentions.parties import GIVEN_TURN, NARRATION, TAGGED_QUOTE, TRANSCRIPT_TURN
from ..mentions.phrases import LABEL
from ..mentions.table import Mentions
from ..words.lists import SINGULAR
from .letters import letter_links
from .registry import chain, links_to, rule


def _is_turn(m: Mentions) -> Ints:
    voice = m.parties.voice
    return (voice == GIVEN_TURN) | (voice == TRANSCRIPT_TURN)


@rule
def same_speaker(m: Mentions) -> Constraints:
    """One speaker's "I" is one person, and so is that speaker's label in a transcript."""
    if not (m.parties.party != 0).any():
        return Constraints()
    sure = (m.of_family("I") & _is_turn(m)) | (m.phrases.source == LABEL)
    in_quotation = m.of_family("I") & ~_is_turn(m) & (m.parties.voice != NARRATION)
    links = (chain(m.parties.party * sure), chain((m.parties.segment + 1) * in_quotation))
    return Constraints(must_links=np.concatenate(links))


@rule
def quoted_speaker(m: Mentions) -> Constraints:
    """In "I agree," said Anna, "I" is Anna."""
    if not m.of_family("I").any():
        return Constraints()
    parties = m.parties
    tagged = m.of_family("I") & (parties.voice == TAGGED_QUOTE)
    tagged &= gather(m.agreement.number, parties.named_by) == SINGULAR
    tagged &= neighbours((parties.segment + 1) * tagged)[0] < 0
    return Constraints(must_links=links_to(np.where(tagged, parties.named_by, -1)))


@rule
def correspondents(m: Mentions) -> Constraints:
    """A letter's "you" is the person it greets, and its "I" the person who signs it."""
    if not m.of_family("I", "you").any():
        return Constraints()
    return Constraints(must_links=letter_links(m))


@rule
def different_speakers(m: Mentions) -> Constraints:
    """Two speakers of a transcript are two people."""
    sure = (m.of_family("I") & _is_turn(m)) | (m.phrases.source == LABEL)
    return Constraints(agreement=(m.parties.party * sure,))


@rule
def narrator(m: Mentions) -> Constraints:
    """An "I" who takes part in a story is one person, with no name but what others call them."""
    parties, tags = m.parties, m.parties.tags[m.parties.tags >= 0]
    is_narration = parties.voice == NARRATION
    tells = m.of_family("I") & is_narration
    if not tells[tags].any():
        return Constraints()
    tells &= np.isin(m.doc, m.doc[tags[tells[tags]]])
    own_names = [name for names in parties.attribution.narrators.values() for name in names]
    is_named = np.isin(m.names.person, own_names)
    is_other = ((m.kind != PRONOUN) & ~is_named) | (m.of_family("he/she") & is_narration)
    links = chain(m.in_doc(tells | (is_named & m.names.is_main)))
    return Constraints(must_links=links, agreement=(first_true(tells, is_other),))


@rule
def third_person(m: Mentions) -> Constraints:
    """In "We want his help," said Tom, "his" is not Tom. A quoted phrase may be indirect speech."""
    parties = m.parties
    is_other = m.of_family("he/she") & (parties.voice == TAGGED_QUOTE)
    if not is_other.any():
        return Constraints()
    starts = np.array([segment.start for segment in m.speech.segments], dtype=np.int64)
    is_other &= gather(gather(m.tokens.capitalised, starts + 1), parties.segment)
    return Constraints(cannot_links=links_to(np.where(is_other, parties.speaker_mention, -1)))


@rule
def speaker_and_addressee(m: Mentions) -> Constraints:
    """Within a turn, or a sentence of a quotation, "I" is not "you".

    A lost quotation mark can put two speakers in one quotation, but seldom in one sentence.
    """
    if not m.of_family("you").any():
        return Constraints()
    in_speech, segment = m.parties.segment >= 0, m.parties.segment
    begins = is_run_start(segment) | (is_run_start(m.sentence) & ~_is_turn(m))
    segment = np.cumsum(begins) * in_speech
    first_i = np.full(segment.max(initial=0) + 1, -1)
    speaking = np.flatnonzero(m.of_family("I") & (segment > 0))[::-1]
    first_i[segment[speaking]] = speaking
    return Constraints(cannot_links=links_to(np.where(m.of_family("you"), first_i[segment], -1)))
