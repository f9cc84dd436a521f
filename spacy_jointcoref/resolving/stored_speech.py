"""What `coref_info` keeps of who speaks."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Ints, gather
from ..english.mentions.table import Mentions
from ..english.speech.attribution import Party
from ..english.speech.segments import SURE_OF_TAG, TAGGED


def speech_info(mentions: Mentions) -> list[dict[str, Any]]:
    """One dict for each Doc."""
    tokens, segments = mentions.tokens, mentions.speech.segments
    infos: list[dict[str, Any]] = [{"turns": [], "quotations": []} for _ in tokens.docs]
    attribution = mentions.parties.attribution
    speakers = [
        replace(party, person=0)
        if source == TAGGED
        and party.confidence < SURE_OF_TAG
        and tokens.words[party.row] in ("he", "she")
        else party
        for party, source in zip(attribution.speakers, attribution.sources, strict=True)
    ]
    first, last = np.array([(s.start, s.end - 1) for s in segments], np.int64).reshape(-1, 2).T
    columns = (
        tokens.doc[first],
        tokens.position[first],
        tokens.position[last] + 1,
        _positions(mentions, speakers, first),
        _positions(mentions, attribution.addressees, first),
    )
    says_i = np.flatnonzero(mentions.of_family("I"))[::-1]
    at = tokens.position[mentions.head[says_i]].tolist()
    own_words = dict(zip(mentions.parties.speaker[says_i].tolist(), at, strict=True))
    for segment, party, doc, start, end, speaker, addressee in zip(
        segments, attribution.speakers, *(column.tolist() for column in columns), strict=True
    ):
        turns = infos[doc]["turns"]
        if segment.is_quotation:
            # A label that is not in the text has no mention, but its speaker's "I" has.
            said_by = own_words.get(party.id, -1) if segment.label and speaker < 0 else speaker
            infos[doc]["quotations"].append([len(turns), said_by, addressee, party.confidence])
        turns.append([start, end, segment.label, speaker])
    return infos


def _positions(mentions: Mentions, parties: list[Party], starts: Ints) -> Ints:
    """For a member of the cast, the head of a mention of their name; else their row; or -1."""
    row, person = np.array([(p.row, p.person) for p in parties], np.int64).reshape(-1, 2).T
    before = np.searchsorted(mentions.start, np.maximum(starts, row + 1))
    named = gather(mentions.head, mentions.names.last_mention_of(person, before), -1)
    return gather(mentions.tokens.position, np.where(named >= 0, named, row), -1)
