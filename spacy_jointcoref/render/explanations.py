"""Puts a Doc's explanations in words, and packs them for explanations.js."""

import math
import zlib
from base64 import b64encode
from collections import defaultdict
from functools import lru_cache
from itertools import count, islice
from typing import Any

from spacy.tokens import Span

from ..english.rules.registry import RULES
from ..model.features.registry import FEATURES
from ..model.own_words import TERM as OWN_WORDS
from ..model.scores import Contributions
from .key import Extent
from .page import compact_json

_CANDIDATES_SHOWN, _REASONS_SHOWN = 4, 4
_TERMS_KEPT = 16
"""A link has over a hundred, most of them tiny."""
_LEAST_REASON = 0.02
_OTHER_CONSTRAINTS = {
    "user_links": "Your own links decide this.",
    "known_names": "Your known names decide this.",
    "other_boundary": "A longer or shorter phrase with the same head word was used instead.",
}


def pack_explanations(explanations: list[Any]) -> str:
    """Compressed JSON, in which each string stands once and values are hundredths."""
    strings: dict[str, int] = defaultdict(count().__next__)
    packer = zlib.compressobj()
    packed = bytearray(packer.compress(b'{"mentions":{'))
    for number, explanation in enumerate(explanations):
        start, end = explanation.mention.start_char, explanation.mention.end_char
        member = f'"{start},{end}":{compact_json(_packed(explanation, strings))}'
        packed += packer.compress(("," * bool(number) + member).encode())
    packed += packer.compress(f'}},"strings":{compact_json(list(strings))}}}'.encode())
    return b64encode(packed + packer.flush()).decode()


def extent_of(span: Span | None) -> Extent | None:
    return None if span is None else (span.start_char, span.end_char)


def _packed(explanation: Any, strings: dict[str, int]) -> dict[str, Any]:
    def numbered(items: Any) -> list[tuple[int, int | None]]:
        return [(strings[words], _hundredths(value)) for words, value in items]

    def rule(name: str | None) -> int | None:
        return None if name is None else strings[_rule_in_words(name)]

    shown = explanation.candidates[:_CANDIDATES_SHOWN]
    terms = [candidate.contributions for candidate in shown]
    candidates = [
        {
            "at": extent_of(candidate.span),
            "chosen": candidate is shown[0],
            "score": _hundredths(candidate.score),
            "rule": rule(candidate.constraint),
            "reasons": numbered([*ranking, *_reasons(own, candidate.span is None)]),
            "terms": numbered(islice(own.items(), _TERMS_KEPT)),
            "smaller": max(len(own) - _TERMS_KEPT, 0),
        }
        for candidate, own, ranking in zip(shown, terms, _rankings(terms), strict=True)
    ]
    return {"candidates": candidates, "rule": rule(explanation.constraint)}


def _rankings(terms: list[Contributions]) -> list[list[tuple[str, float]]]:
    """The encoder's score has no parts to name, so each candidate is told its place by it."""
    scores = [own.get("encoder", own.get("encoder_prior")) for own in terms]
    ranked = sorted((score for score in scores if score is not None), reverse=True)
    places = ("first", "second", "third", "fourth")
    sentence = f"By the sense of the passage, the encoder ranks it {{}} of these {len(ranked)}"
    return [
        [(sentence.format(places[ranked.index(score)]), 1 if score == ranked[0] else -1)]
        if score is not None and len(ranked) > 1
        else []
        for score in scores
    ]


def _reasons(terms: Contributions, is_root: bool) -> list[tuple[str, float]]:
    totals: dict[str, float] = defaultdict(float)
    for term, value in terms.items():
        if sentence := _term_in_words(term, is_root):
            totals[sentence] += value
    largest = sorted(totals.items(), key=lambda item: -abs(item[1]))[:_REASONS_SHOWN]
    return [(sentence, value) for sentence, value in largest if abs(value) >= _LEAST_REASON]


@lru_cache(maxsize=1 << 15)
def _term_in_words(term: str, is_root: bool) -> str | None:
    if term == OWN_WORDS:
        return "Your corrections have cases like this"
    if " & " in term or term.startswith("anaphor.") != is_root:
        # A conjunction is told by its last part. The anaphor is the same for every antecedent.
        own = [part for part in term.split(" & ") if not part.startswith("anaphor.")]
        return _term_in_words(own[-1], False) if own and not is_root else None
    name, _, value = term.removeprefix("antecedent.").removeprefix("anaphor.").partition("=")
    sentence = FEATURES[name].in_words(value) if name in FEATURES else ""
    return sentence.replace("It ", "The mention ", 1) if is_root else sentence


def _rule_in_words(name: str) -> str:
    about = (RULES[name].__doc__ or "").partition("\n")[0] if name in RULES else ""
    return _OTHER_CONSTRAINTS.get(name, f"The rule {name} decides this. {about}")


def _hundredths(value: float) -> int | None:
    """JSON has no infinity."""
    return round(100 * float(value)) if math.isfinite(value) else None
