"""The difference between two runs, as `compare --json` prints it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from bioreward._runs.analysis.baselines import BaselineComparison, Baselines, compare_with, in_words
from bioreward._runs.analysis.findings import findings
from bioreward._runs.analysis.judging import Judged, Selection
from bioreward._runs.analysis.pairing import Side, paired, shared_examples
from bioreward._runs.analysis.recorded_rewards import recorded_reward
from bioreward._runs.analysis.statistics import (
    TIE,
    Outcome,
    mean_interval,
    outcome_of,
    sample_of,
    signed,
    with_interval,
)
from bioreward._runs.read.rollout import Rollout
from bioreward._task.data import Part
from bioreward._task.diagnostics import FEWEST_CASES, Finding
from bioreward._task.example import Example
from bioreward._task.figures import Array, Figures, bootstrap_intervals
from bioreward._task.text_table import counted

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
    part: Part
    judged: Judged
    recorded_reward: float | None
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
    outcome: Outcome
    part: Part
    judged: Judged
    settings: dict[str, Any]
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


@dataclass(frozen=True)
class Comparison:
    summary: ComparisonSummary
    label: str
    """The letter of the run that is compared with A."""
    changes: Array
    """Its mean reward less A's, for each shared example."""
    moved: dict[str, tuple[str, Rollout, Rollout]]
    """For each example that is listed as gained or lost: its prompt, and both typical rollouts."""


def compare(
    first: Selection, second: Selection, training: Sequence[Example] | None, label: str
) -> Comparison:
    (names, (a, b)), grader = paired([first.judged, second.judged]), first.whole.grader
    rewards_a, rewards_b = a.means("reward"), b.means("reward")
    changes, every = rewards_b - rewards_a, np.arange(len(names))
    good_changes = b.good_means(b.run["reward"]) - a.good_means(a.run["reward"])
    in_both = ~np.isnan(good_changes)

    sample = list(shared_examples([a, b], names, sample_of(every)))
    baselines = Baselines(grader, training or sample, sample, np.ones(len(sample)))
    if baselines.best:
        best = baselines.rewards(baselines.best, shared_examples([a, b], names, every))
        baselines.means[baselines.best] = float(best.mean())

    def side_summary(selection: Selection, side: Side) -> SideSummary:
        run, against = selection.judged, None
        if baselines.best:
            weights = 1 / side.examples.sizes[side.examples.index]
            against = compare_with(baselines.best, best, side.run, side.examples, weights)
        return {
            "path": run.saved.name,
            "models": run.saved.models,
            "count": len(run),
            "skipped": run.saved.skipped,
            "failed": int(run["failed"].sum()),
            "truncated": int(run["truncated"].sum()),
            "part": selection.part,
            "judged": selection.summary(),
            "recorded_reward": recorded_reward(run),
            "reward": float(side.means("reward").mean()),
            "best_baseline": against,
            "findings": findings(run, run, sample, against),
        }

    moved: dict[str, tuple[str, Rollout, Rollout]] = {}

    def listed(indexes: Array) -> list[MovedExample]:
        prompts = [each.user_prompt for each in shared_examples([a, b], names, indexes)]
        rollouts = (side.run.rollouts(side.typical()[indexes]) for side in (a, b))
        moved.update(
            zip((names[i] for i in indexes), zip(prompts, *rollouts, strict=True), strict=True)
        )
        return [
            {
                "id": names[index],
                "subject": grader.task.presentation.subject(prompt),
                "a": float(rewards_a[index]),
                "b": float(rewards_b[index]),
                "difference": float(changes[index]),
                "row_a": moved[names[index]][1].row,
                "row_b": moved[names[index]][2].row,
            }
            for index, prompt in zip(indexes, prompts, strict=True)
        ]

    order = np.argsort(changes.round(12), kind="stable")
    gained, lost = order[changes[order] > TIE][::-1], order[changes[order] < -TIE]
    credit, answers = _due_to_format(a, b, in_both) if in_both.any() else (None, None)
    steps = sorted({*first.summary()["steps"], *second.summary()["steps"]})
    summary: ComparisonSummary = {
        "verdict": "",
        "outcome": outcome_of(changes, np.ones(len(names)), good_changes, 1.0 * in_both),
        "part": "eval" if "eval" in (first.part, second.part) else "train",
        "judged": {"steps": steps, "examples": len(names), "reward": float(rewards_b.mean())},
        "settings": grader.settings(),
        "environment": grader.task.id,
        "profile": grader.profile,
        "examples": len(names),
        "only_in_a": a.left_out,
        "only_in_b": b.left_out,
        "difference": float(changes.mean()),
        "difference_interval": mean_interval(changes),
        "difference_without_failed": float(good_changes[in_both].mean()) if in_both.any() else None,
        "format_credit": credit,
        "format_answers": answers,
        "a": side_summary(first, a),
        "b": side_summary(second, b),
        "baselines": baselines.means,
        "metrics": {
            name: _difference(a.means(f"metric.{name}"), b.means(f"metric.{name}"))
            for name in grader.scorer.metric_names
        },
        "figures": _bootstrap(grader.figures, a.addends(), b.addends()),
        "improved": len(gained),
        "worsened": len(lost),
        "gained": listed(gained[:_MOVED]),
        "lost": listed(lost[:_MOVED]),
    }
    caveats = sorted(first.whole.saved.recorded.caveats | second.whole.saved.recorded.caveats)
    sentences = [*_verdict(summary, label), _scope(first, second, label, len(names)), *caveats]
    summary["verdict"] = " ".join(filter(None, [*sentences, baselines.caveat]))
    return Comparison(summary, label, changes, moved)


def _difference(a: Array, b: Array) -> Difference:
    return {
        "a": float(a.mean()),
        "b": float(b.mean()),
        "difference": float((b - a).mean()),
        "difference_interval": mean_interval(b - a),
    }


def _due_to_format(a: Side, b: Side, in_both: Array) -> tuple[float, float]:
    """Over the rollouts that did not fail: the change in format credit, and in readable answers."""

    def mean(side: Side, values: Array) -> float:
        return float(side.good_means(values)[in_both].mean())

    reward = [mean(side, side.run["reward"]) for side in (a, b)]
    credit = [mean(side, side.run.format_credit()) for side in (a, b)]
    answered = [mean(side, side.run["answered"]) for side in (a, b)]
    # An answer that only one run's format lets us read is worth that run's usual answer.
    fuller = int(answered[1] > answered[0])
    worth = (reward[fuller] - credit[fuller]) / (answered[fuller] or 1)
    return credit[1] - credit[0], (answered[1] - answered[0]) * worth


def _bootstrap(figures: Figures, a: Array, b: Array) -> dict[str, Difference]:
    """Each resample draws the same examples from both runs."""

    def differences(sums: Array) -> dict[str, float]:
        first, second = map(figures.compared, np.split(sums, 2))
        return {name: second[name] - first[name] for name in first if name in second}

    rows, first, second = (
        np.hstack([a, b]),
        *(figures.compared(each.sum(axis=0)) for each in (a, b)),
    )
    intervals = bootstrap_intervals(rows, differences, RESAMPLES if len(rows) > 1 else 0)
    return {
        name: {
            "a": first[name],
            "b": second[name],
            "difference": difference,
            "difference_interval": intervals.get(name),
        }
        for name, difference in differences(rows.sum(axis=0)).items()
    }


def _scope(first: Selection, second: Selection, label: str, count: int) -> str:
    ours, theirs = first.in_words(), second.in_words()
    if ours != theirs:
        ours = f", with A's rollouts{ours or ' whole'} and {label}'s{theirs or ' whole'}"
    return f"That is on {counted(count, 'example')}{ours}."


def _verdict(summary: ComparisonSummary, label: str) -> list[str]:
    opening = {
        "better": f"{label} is better than A",
        "worse": f"{label} is worse than A",
        "unclear": f"{label} is not clearly better or worse than A",
        "too few examples": f"Under {FEWEST_CASES} examples are too few to tell {label} from A",
        "failures decide": f"Neither A nor {label} wins, as failed rollouts decide the result",
    }[summary["outcome"]]
    is_enough = summary["outcome"] != "too few examples"
    interval = summary["difference_interval"] if is_enough else None
    sentences = [
        f"{opening}: {summary['b']['reward']:.3f} against {summary['a']['reward']:.3f}, "
        f"a difference of {with_interval(summary['difference'], interval)}."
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
        elif summary["outcome"] in ("better", "worse"):
            sentences.append("None of that comes from format.")
    if (against := summary["b"]["best_baseline"]) and is_enough:
        sentences.append(f"{label} {in_words(against)}.")
    return sentences
