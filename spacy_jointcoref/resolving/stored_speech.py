"""What `coref_info` keeps of who speaks."""

from typing import Any

from ..arrays import gather
from ..mentions.table import Mentions


def speech_info(mentions: Mentions) -> list[dict[str, Any]]:
    """One dict for each Doc."""
    infos: list[dict[str, Any]] = [{"turns": [], "quotations": []} for _ in mentions.tokens.docs]
    tokens, speech = mentions.tokens, mentions.speech
    columns = (
        tokens.doc[speech.start],
        tokens.position[speech.start],
        tokens.position[speech.end - 1] + 1,
        gather(tokens.position, speech.speaker_row, -1),
        gather(tokens.position, speech.addressee_row, -1),
    )  # fmt: skip
    for label, doc, start, end, speaker, addressee in zip(
        speech.labels, *(c.tolist() for c in columns), strict=True
    ):
        if not label:
            infos[doc]["quotations"].append([len(infos[doc]["turns"]), speaker, addressee, 0.5])
        infos[doc]["turns"].append([start, end, label, speaker])
    return infos
