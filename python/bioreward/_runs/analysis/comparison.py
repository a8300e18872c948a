"""The difference between two runs, as `compare --json` prints it."""

from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import numpy as np

from bioreward._runs.analysis.baselines import (
    BaselineComparison,
    baseline_rewards,
    compare_with,
    in_words,
    ranked,
)
from bioreward._runs.analysis.findings import findings
from bioreward._runs.analysis.pairing import Side, paired
from bioreward._runs.analysis.statistics import TIE, mean_interval, sample_of, signed, with_interval
from bioreward._runs.read.messages import user_text
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.table import ScoredRun
from bioreward._task.diagnostics import Finding
from bioreward._task.example import Example
from bioreward._task.figures import Array, Figures, resampled_sums

RESAMPLES = 2000
_MOVED = 5


class Difference(TypedDict):
    a: float
    b: float
    difference: float
    difference_interval: list[float] | None


class SideSummary(TypedDict):
    path: str
    models: list[str]
    count: int
    skipped: int
    failed: int
    truncated: int
    reward: float
    best_baseline: BaselineComparison | None
    findings: list[Finding]


class MovedExample(TypedDict):
    id: str
    subject: str
    a: float
    b: float
    difference: float
    row_a: int
    row_b: int


class ComparisonSummary(TypedDict):
    """The manual explains each key."""

    verdict: str
    environment: str
    profile: str
    examples: int
    only_in_a: int
    only_in_b: int
    difference: float
    difference_interval: list[float] | None
    difference_without_failed: float | None
    format_credit: float | None
    format_answers: float | None
    a: SideSummary
    b: SideSummary
    baselines: dict[str, float]
    metrics: dict[str, Difference]
    figures: dict[str, Difference]
    improved: int
    worsened: int
    gained: list[MovedExample]
    lost: list[MovedExample]


class Pair(NamedTuple):
    """A typical rollout of one example from each run."""

    a: Rollout
    b: Rollout

    def as_example(self) -> Example:
        """From whichever run saved what the prompt showed."""
        prompt = user_text(self.a.prompt) or user_text(self.b.prompt)
        return Example(prompt, self.a.gold, self.a.info | self.b.info)


@dataclass(frozen=True)
class Comparison:
    summary: ComparisonSummary
    grader: Grader
    changes: Array
    """B's mean reward less A's, for each shared example."""
    moved: dict[str, Pair]
    """By the `id` of each example that the summary lists as gained or lost."""


def compare(run_a: ScoredRun, run_b: ScoredRun) -> Comparison:
    (names, a, b), grader = paired(run_a, run_b), run_a.grader
    rewards_a, rewards_b, typical_a, typical_b = (
        a.means("reward"),
        b.means("reward"),
        a.typical(),
        b.typical(),
    )
    changes = rewards_b - rewards_a

    def pairs(indexes: Array) -> list[Pair]:
        return list(
            map(Pair, a.run.rollouts(typical_a[indexes]), b.run.rollouts(typical_b[indexes]))
        )

    def listed(indexes: Array) -> list[MovedExample]:
        return [
            {
                "id": names[index],
                "subject": grader.task.presentation.subject(pair.as_example().user_prompt),
                "a": float(rewards_a[index]),
                "b": float(rewards_b[index]),
                "difference": float(changes[index]),
                "row_a": pair.a.row,
                "row_b": pair.b.row,
            }
            for index, pair in zip(indexes, pairs(indexes), strict=True)
        ]

    order = np.argsort(changes.round(12), kind="stable")
    gained, lost = order[changes[order] > TIE][::-1], order[changes[order] < -TIE]
    sample = sample_of(np.arange(len(names)))
    baselines = baseline_rewards([pair.as_example() for pair in pairs(sample)], grader)
    means = ranked({name: float(rewards.mean()) for name, rewards in baselines.items()})

    def side(run: ScoredRun, rewards: Array) -> SideSummary:
        against = None
        if best := next(iter(means), None):
            against = compare_with(best, baselines[best], rewards[sample], np.ones(len(sample)))
        return {
            "path": run.saved.name,
            "models": run.saved.models,
            "count": len(run),
            "skipped": run.saved.skipped,
            "failed": int(run["failed"].sum()),
            "truncated": int(run["truncated"].sum()),
            "reward": float(rewards.mean()),
            "best_baseline": against,
            "findings": findings(run, against),
        }

    without_failed, credit, answers = _without_failures(a, b) or (None, None, None)
    summary: ComparisonSummary = {
        "verdict": "",
        "environment": grader.task.id,
        "profile": grader.profile,
        "examples": len(names),
        "only_in_a": a.left_out,
        "only_in_b": b.left_out,
        "difference": float(changes.mean()),
        "difference_interval": mean_interval(changes),
        "difference_without_failed": without_failed,
        "format_credit": credit,
        "format_answers": answers,
        "a": side(run_a, rewards_a),
        "b": side(run_b, rewards_b),
        "baselines": means,
        "metrics": {
            name: _difference(a.means(f"metric.{name}"), b.means(f"metric.{name}"))
            for name in grader.scorer.metric_names
        },
        "figures": _bootstrap(grader.figures, _addends(a), _addends(b)),
        "improved": len(gained),
        "worsened": len(lost),
        "gained": listed(gained[:_MOVED]),
        "lost": listed(lost[:_MOVED]),
    }
    summary["verdict"] = _verdict(summary)
    shown = np.concatenate([gained[:_MOVED], lost[:_MOVED]])
    moved = {names[index]: pair for index, pair in zip(shown, pairs(shown), strict=True)}
    return Comparison(summary, grader, changes, moved)


def _difference(a: Array, b: Array) -> Difference:
    return {
        "a": float(a.mean()),
        "b": float(b.mean()),
        "difference": float((b - a).mean()),
        "difference_interval": mean_interval(b - a),
    }


def _without_failures(a: Side, b: Side) -> tuple[float, float, float] | None:
    """Over the rollouts that did not fail: the difference, and its two parts that are format."""
    if not (in_both := (a.means("failed") < 1) & (b.means("failed") < 1)).any():
        return None

    def mean(side: Side, values: Array) -> float:
        is_good = ~side.run["failed"]
        sums, counts = side.examples.sums(values * is_good), side.examples.sums(is_good)
        return float((sums[in_both] / counts[in_both]).mean())

    reward = [mean(side, side.run["reward"]) for side in (a, b)]
    credit = [mean(side, side.run.format_credit()) for side in (a, b)]
    answered = [mean(side, side.run["answered"]) for side in (a, b)]
    # An answer that only one run's format lets us read is worth that run's usual answer.
    fuller = int(answered[1] > answered[0])
    worth = (reward[fuller] - credit[fuller]) / (answered[fuller] or 1)
    return reward[1] - reward[0], credit[1] - credit[0], (answered[1] - answered[0]) * worth


def _addends(side: Side) -> Array:
    means = [side.examples.means(values) for values in side.run.columns("addend").values()]
    return np.reshape(means, (len(means), len(side.examples.keys))).T


def _bootstrap(figures: Figures, a: Array, b: Array) -> dict[str, Difference]:
    """Each resample draws the same examples from both runs."""

    def of_both(sums: Array) -> dict[str, tuple[float, float]]:
        first, second = map(figures.compared, np.split(sums, 2))
        return {name: (first[name], second[name]) for name in first if name in second}

    rows = np.hstack([a, b])
    whole = of_both(rows.sum(axis=0))
    times = RESAMPLES if whole and len(rows) > 1 else 0
    draws = [of_both(sums) for sums in resampled_sums(rows, times, seed=0)]
    results: dict[str, Difference] = {}
    for name, (first, second) in whole.items():
        changes = [draw[name][1] - draw[name][0] for draw in draws if name in draw]
        interval = np.quantile(changes, [0.025, 0.975]).tolist() if changes else None
        results[name] = {
            "a": first,
            "b": second,
            "difference": second - first,
            "difference_interval": interval,
        }
    return results


def _verdict(summary: ComparisonSummary) -> str:
    difference, interval = summary["difference"], summary["difference_interval"]
    is_clear = interval is not None and (interval[0] > TIE or interval[1] < -TIE)
    if is_clear:
        opening = f"B is {'better' if difference > 0 else 'worse'} than A"
    else:
        opening = "B is not clearly better or worse than A"
    sentences = [
        f"{opening}: {summary['b']['reward']:.3f} against {summary['a']['reward']:.3f}, "
        f"a difference of {with_interval(difference, interval)}."
    ]
    if (rest := summary["difference_without_failed"]) is not None:
        if summary["a"]["failed"] or summary["b"]["failed"]:
            sentences.append(f"Without the rollouts that failed, it is {signed(rest)}.")
        credit, answers = summary["format_credit"] or 0, summary["format_answers"] or 0
        if round(credit + answers, 3):
            parts = f"{signed(credit)} in credit for it, {signed(answers)} in readable answers"
            sentences.append(
                f"Format alone accounts for {signed(credit + answers)} of that"
                + (f" ({parts})" if round(answers, 3) else "")
                + f", which leaves {signed(rest - credit - answers)} for what the answers say."
            )
        elif is_clear:
            sentences.append("None of that comes from format.")
    if (against := summary["b"]["best_baseline"]) and against["difference_interval"]:
        sentences.append(f"B is {in_words(against)}.")
    return " ".join(sentences)
