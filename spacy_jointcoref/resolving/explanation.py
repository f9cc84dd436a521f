"""Why a mention was linked as it was."""

from collections.abc import Callable
from dataclasses import dataclass, field

from spacy.tokens import Span

from ..model.scores import Contributions


@dataclass(frozen=True, slots=True)
class Candidate:
    """One choice that a mention had."""

    span: Span | None
    """The antecedent, or None for starting a new entity."""
    score: float
    constraint: str | None = None
    """The rule that forced this choice, or ruled it out."""
    _split: Callable[[int], Contributions] | None = field(default=None, repr=False, compare=False)
    _number: int = field(default=0, repr=False, compare=False)

    @property
    def contributions(self) -> dict[str, float]:
        """By term, largest first. They add up to the score. A link never scored has none."""
        return self._split(self._number) if self._split else {}


@dataclass(frozen=True, slots=True)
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
