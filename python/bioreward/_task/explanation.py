"""Why a reply earned its reward."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from textwrap import indent

from bioreward._io.escaping import printable, shortened
from bioreward._native import Score

# How much a printed explanation shows. Its fields hold everything.
_ITEMS = 30
_ITEM_CHARS = 200
_TEXT_CHARS = 4000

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
    """GO only: each aspect's `hit`, `missed`, `extra`, `repeated` and `junk` items.

    With `propagate`, `inferred_hit` and `inferred_extra` hold the ancestors that were not written.
    """
    names: dict[str, str] = field(default_factory=dict)
    """GO only, given an ontology: the names of the terms in `aspects`."""
    named: dict[str, str] = field(default_factory=dict)
    """GO only, with `term_names`: the ID that each written name became."""
    suggestions: dict[str, str] = field(default_factory=dict)
    """The closest real name to each of the first few unknown ones. It earns nothing."""

    def __str__(self) -> str:
        lines = [f"reward {self.reward:.4f} ({self.status})"]
        lines += [
            f"  {part['contribution']:.4f} = {part['weight']:g} x {metric} {part['value']:.4f}"
            for metric, part in self.parts.items()
        ]
        if self.format_problems:
            lines += [
                "",
                "no format credit:",
                *(f"  {why}" for why in _first(self.format_problems)),
            ]
        lines += self._details()
        if self.text is not None:
            text = printable(_both_ends(self.text))
            lines += ["", "graded text:", indent(text, "  ") or "  (empty)"]
        return printable("\n".join(lines))

    def _details(self) -> Iterable[str]:
        """A task's own lines."""
        return ()


def named_list(items: list[str], names: dict[str, str]) -> str:
    return ", ".join(f"{item} ({names[item]})" if item in names else item for item in _first(items))


def _first(items: list[str]) -> list[str]:
    shown = [shortened(item, _ITEM_CHARS) for item in items[:_ITEMS]]
    return shown if len(items) <= _ITEMS else [*shown, f"and {len(items) - _ITEMS:,} more"]


def _both_ends(text: str) -> str:
    """An answer is usually at the end, and what cost it the format credit often at the start."""
    if len(text) <= _TEXT_CHARS:
        return text
    half = _TEXT_CHARS // 2
    return f"{text[:half]}\n... ({len(text) - _TEXT_CHARS:,} more characters) ...\n{text[-half:]}"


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
