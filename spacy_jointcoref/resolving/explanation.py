"""Why a mention was linked as it was."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Span


class _OnFirstUse:
    """A field that may be given as a function, which is called when the field is first read."""

    def __get__(self, owner: Any, kind: type | None = None) -> dict[str, float]:
        if owner is None:
            raise AttributeError("The field has no default.")
        if callable(value := vars(owner)["contributions"]):
            value = vars(owner)["contributions"] = value()
        return value

    def __set__(self, owner: Any, value: dict[str, float] | Callable[[], dict[str, float]]) -> None:
        vars(owner)["contributions"] = value


@dataclass(frozen=True)
class Candidate:
    """One choice that a mention had."""

    span: Span | None
    """The antecedent, or None for starting a new entity."""
    score: float
    contributions: _OnFirstUse = _OnFirstUse()
    """By term, largest first. They add up to the score. A link that was never scored has none."""
    constraint: str | None = None
    """The rule that forced this choice, or ruled it out."""


@dataclass(frozen=True)
class Explanation:
    """What `Resolver.explain` returns. Print it to read the choices and their reasons."""

    mention: Span
    antecedent: Span | None = None
    """With the decoder `ilp`, the best-scoring earlier mention of its cluster."""
    confidence: float | None = None
    candidates: list[Candidate] = field(default_factory=list)
    """The choice made, then the runners-up by score. Empty for a phrase that is no mention."""
    constraint: str | None = None
    """The rule that forced the choice or ruled out a better one, "user_links" or "known_names".

    It is "other_boundary" if another mention with the same head word was used instead.
    """
    dropped_by: str | None = None
    """For a phrase that is no mention: the filter's name, "not_found" or "not_given"."""

    def __str__(self) -> str:
        name = repr(self.mention.text)
        if self.dropped_by:
            reasons = {
                "not_found": "no rule finds it",
                "not_given": 'it is not in doc.spans["coref_mentions"]',
            }
            reason = reasons.get(self.dropped_by, f"the filter {self.dropped_by} dropped it")
            return f"{name} is no mention: {reason}"
        rule = f", by the rule {self.constraint}" if self.constraint else ""
        lines = [f"{name} -> {_label(self.antecedent)} (confidence {self.confidence:.2f}{rule})"]
        for candidate in self.candidates:
            rule = f" [{candidate.constraint}]" if candidate.constraint else ""
            lines.append(f"  {candidate.score:+6.2f}  {_label(candidate.span)}{rule}")
            largest = list(candidate.contributions.items())[:3]
            lines += [f"          {value:+.2f} {feature}" for feature, value in largest]
        return "\n".join(lines)


def _label(span: Span | None) -> str:
    return "a new entity" if span is None else repr(span.text)
