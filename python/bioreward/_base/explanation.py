"""Why a reply earned its reward."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent

from bioreward._base.text import printable
from bioreward._native import Score

_NOT_GRADED = {
    "unfinished_reasoning": "the reasoning never ends, so nothing was graded",
    "too_long": "over 1 MiB follows the reasoning, so nothing was graded",
}


@dataclass(frozen=True)
class Explanation:
    """What `scorer.explain` returns. `str()` of it is a readable account."""

    reward: float
    status: str
    metrics: dict[str, float]
    parts: dict[str, dict[str, float]]
    """Each weighted metric's `value`, `weight` and `contribution` to the reward."""
    text: str | None
    """The text that was graded; None if the reply was refused whole."""
    format_problems: list[str]
    aspects: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """GO only: each aspect's `hit`, `missed`, `extra`, `repeated` and `junk` items."""
    names: dict[str, str] = field(default_factory=dict)
    """GO only, given an ontology: the names of the terms in `aspects`."""

    def __str__(self) -> str:
        lines = [f"reward {self.reward:.4f} ({self.status})"]
        lines += [
            f"  {part['contribution']:.4f} = {part['weight']:g} x {metric} {part['value']:.4f}"
            for metric, part in self.parts.items()
        ]
        if self.format_problems:
            lines += ["", "no format credit:", *(f"  {why}" for why in self.format_problems)]
        for aspect, kinds in self.aspects.items():
            if any(kinds.values()):
                lines += ["", f"{aspect}:"]
            for kind, items in kinds.items():
                if items:
                    lines.append(f"  {kind} ({len(items)}): {named_list(items, self.names)}")
        if self.text is not None:
            lines += ["", "graded text:", indent(printable(self.text), "  ") or "  (empty)"]
        return printable("\n".join(lines))


def named_list(items: list[str], names: dict[str, str]) -> str:
    return ", ".join(f"{item} ({names[item]})" if item in names else item for item in items)


def explanation_of(
    score: Score, weights: Mapping[str, float], text: str | None, format_problems: list[str]
) -> Explanation:
    metrics = score.metrics
    parts = {
        metric: {
            "value": metrics[metric],
            "weight": weight,
            "contribution": weight * metrics[metric],
        }
        for metric, weight in weights.items()
    }
    if text is None:
        format_problems = [_NOT_GRADED[score.status]]
    return Explanation(score.reward, score.status, metrics, parts, text, format_problems)
