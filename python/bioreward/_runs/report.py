"""One self-contained HTML page about a scored file."""

import heapq
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from bioreward._base.example import Example
from bioreward._base.explanation import named_list
from bioreward._base.scoring import Scoring
from bioreward._base.table import Table
from bioreward._base.text import printable, shortened
from bioreward._runs.baselines import baseline_rewards
from bioreward._runs.rollouts import Rollout
from bioreward._runs.summary import headline

_WORST = 20
_BASELINE_SAMPLE = 2000
_BINS = 20


class Report:
    """Keeps the worst rollouts, and a seeded random sample on which to score the baselines."""

    def __init__(self, scorings: Mapping[str, Scoring]) -> None:
        self._scorings = scorings
        self._worst: list[tuple[float, Rollout]] = []
        self._sample: list[tuple[float, Example]] = []
        self._random = random.Random(0)

    def add(self, rollouts: Sequence[Rollout], rewards: Sequence[float]) -> None:
        scored = [*self._worst, *zip(rewards, rollouts, strict=True)]
        self._worst = heapq.nsmallest(_WORST, scored, key=lambda pair: pair[0])
        drawn = [(self._random.random(), Example("", each.gold, each.info)) for each in rollouts]
        self._sample = sorted(self._sample + drawn, key=lambda pair: pair[0])[:_BASELINE_SAMPLE]

    def render(
        self,
        source: Path,
        summary: Mapping[str, Any],
        tables: Sequence[Table],
        rewards: Sequence[float],
    ) -> str:
        scorer = next(iter(self._scorings.values())).scorer()
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            # Every value passes through here, so none can be forgotten.
            finalize=lambda value: printable(shortened(str(value), 4000)),
        )
        return environment.get_template("report.html.jinja").render(
            named_list=named_list,
            source=source.name,
            headline=headline(summary),
            profile=next(iter(self._scorings)),
            mean=summary["reward"],
            bins=_histogram(
                rewards, sum(weight for weight in scorer.weights.values() if weight > 0)
            ),
            tables=[self._baselines(summary), *tables],
            worst=[(each, scorer.explain(each.reply, each.gold)) for _, each in self._worst],
        )

    def _baselines(self, summary: Mapping[str, Any]) -> Table:
        examples = [example for _, example in self._sample]
        rewards = baseline_rewards(self._worst[0][1].task, examples, examples, self._scorings)
        rewards["these rollouts"] = {name: p["reward"] for name, p in summary["profiles"].items()}
        ranked = sorted(rewards.items(), key=lambda item: -next(iter(item[1].values())))
        title = f"Baselines, on the gold of {len(examples):,} of these rollouts"
        return Table.of_mappings(title, "policy", dict(ranked))


def _histogram(rewards: Sequence[float], full_marks: float) -> list[dict[str, float]]:
    values = np.asarray(rewards)
    span = min(0.0, values.min()), max(full_marks, values.max())
    counts, edges = np.histogram(values, bins=_BINS, range=span)
    return [
        {"low": low, "high": high, "count": int(count), "height": count / counts.max()}
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    ]
