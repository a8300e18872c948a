"""The difference between two runs, as `compare --json` prints it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from bioreward._runs.analysis.baselines import Baselines, in_words
from bioreward._runs.analysis.examples import example_addends
from bioreward._runs.analysis.judging import Judged, Selection
from bioreward._runs.analysis.pairing import Pairing
from bioreward._runs.analysis.statistics import (
    Outcome,
    mean_interval,
    outcome_of,
    resampled,
    signed,
    with_interval,
)
from bioreward._runs.analysis.summary import RunFacts, facts_of
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.score.group_by import TIE
from bioreward._runs.score.table import ScoredRun
from bioreward._task.data import Part
from bioreward._task.diagnostics import FEWEST_CASES
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.text_table import counted

_MOVED = 5


class Difference(TypedDict):
    a: float
    b: float
    difference: float
    difference_interval: list[float] | None


class SideSummary(RunFacts):
    path: str
    reward: float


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


class Comparison(NamedTuple):
    summary: ComparisonSummary
    label: str
    """The letter of the run that is compared with A."""
    changes: Array
    """Its mean reward less A's, for each shared example."""
    moved: dict[str, tuple[Example, Rollout, Rollout]]
    """Each example that is listed as gained or lost, with a typical rollout from both runs."""


def compare(
    first: Selection, second: Selection, training: Sequence[Example] | None, label: str
) -> Comparison:
    pairing, grader = Pairing([first.judged, second.judged]), first.whole.grader
    (a, b), count, baselines = pairing.runs, len(pairing.names), pairing.baselines(training)
    rewards_a, rewards_b = a.example_means("reward"), b.example_means("reward")
    changes = rewards_b - rewards_a
    good_changes = _good_means(b, "reward") - _good_means(a, "reward")
    in_both = ~np.isnan(good_changes)

    order = np.argsort(changes.round(12), kind="stable")
    gained, lost = order[changes[order] > TIE][::-1], order[changes[order] < -TIE]
    shown = np.concatenate([gained[:_MOVED], lost[:_MOVED]])
    typical = zip(pairing.examples(shown), _typical(a, shown), _typical(b, shown), strict=True)
    moved = {each[0].info["id"]: each for each in typical}

    def listed(number: int) -> MovedExample:
        example, rollout_a, rollout_b = moved[pairing.names[number]]
        return {
            "id": pairing.names[number],
            "subject": grader.task.presentation.subject(example.user_prompt),
            "a": float(rewards_a[number]),
            "b": float(rewards_b[number]),
            "difference": float(changes[number]),
            "row_a": rollout_a.row,
            "row_b": rollout_b.row,
        }

    credit, answers = _due_to_format(a, b, in_both) if in_both.any() else (None, None)
    steps = sorted({*first.judged.steps, *second.judged.steps})
    best = {baselines.best: float(baselines.best_rewards.mean())} if baselines.best else {}
    summary: ComparisonSummary = {
        "verdict": "",
        "outcome": outcome_of(changes, np.ones(count), good_changes, 1.0 * in_both),
        "part": "eval" if "eval" in (first.part, second.part) else "train",
        "judged": {"steps": steps, "examples": count, "reward": float(rewards_b.mean())},
        "settings": grader.settings(),
        "environment": grader.task.id,
        "profile": grader.profile,
        "examples": count,
        "only_in_a": pairing.left_out[0],
        "only_in_b": pairing.left_out[1],
        "difference": float(changes.mean()),
        "difference_interval": mean_interval(changes),
        "difference_without_failed": float(good_changes[in_both].mean()) if in_both.any() else None,
        "format_credit": credit,
        "format_answers": answers,
        "a": _side_summary(first, a, baselines),
        "b": _side_summary(second, b, baselines),
        "baselines": baselines.means | best,
        "metrics": {
            name: _difference(a, b, f"metric.{name}") for name in grader.scorer.metric_names
        },
        "figures": _bootstrap(a, b),
        "improved": len(gained),
        "worsened": len(lost),
        "gained": list(map(listed, gained[:_MOVED])),
        "lost": list(map(listed, lost[:_MOVED])),
    }
    caveats = sorted(a.saved.recorded.caveats | b.saved.recorded.caveats)
    sentences = [*_verdict(summary, label), _scope(first, second, label, count), *caveats]
    summary["verdict"] = " ".join(filter(None, [*sentences, baselines.caveat]))
    return Comparison(summary, label, changes, moved)


def _side_summary(selection: Selection, paired: ScoredRun, baselines: Baselines) -> SideSummary:
    # Each example counts once, however many rollouts it has.
    best = baselines.against(paired, 1 / paired.by_example.sizes[paired["example"]])
    return {
        "path": paired.saved.name,
        "reward": float(paired.example_means("reward").mean()),
        **facts_of(selection, selection.judged, baselines.sample, best),
    }


def _typical(run: ScoredRun, examples: Array) -> list[Rollout]:
    """Of each example, the rollout whose reward is the nearest to its mean."""
    distances = abs(run["reward"] - run.example_means("reward")[run["example"]])
    return list(run.rollouts(run.by_example.first_best(-distances)[examples]))


def _good_means(run: ScoredRun, column: str) -> Array:
    """Over each example's rollouts that did not fail; NaN where all did."""
    counts = run.by_example.sums(~run["failed"])
    return run.by_example.sums(run[column] * ~run["failed"]) / np.where(counts > 0, counts, np.nan)


def _difference(first: ScoredRun, second: ScoredRun, column: str) -> Difference:
    a, b = first.example_means(column), second.example_means(column)
    return {
        "a": float(a.mean()),
        "b": float(b.mean()),
        "difference": float((b - a).mean()),
        "difference_interval": mean_interval(b - a),
    }


def _due_to_format(a: ScoredRun, b: ScoredRun, in_both: Array) -> tuple[float, float]:
    """Over the rollouts that did not fail: the change in format credit, and in readable answers."""
    reward, credit, answered = (
        [float(_good_means(run, column)[in_both].mean()) for run in (a, b)]
        for column in ("reward", "format_credit", "answered")
    )
    # An answer that only one run's format lets us read is worth that run's usual answer.
    fuller = int(answered[1] > answered[0])
    worth = (reward[fuller] - credit[fuller]) / (answered[fuller] or 1)
    return credit[1] - credit[0], (answered[1] - answered[0]) * worth


def _bootstrap(a: ScoredRun, b: ScoredRun) -> dict[str, Difference]:
    """The task's figures. Each resample draws the same examples from both runs."""

    def differences(sums: Array) -> dict[str, float]:
        first, second = map(a.grader.figures.compared, np.split(sums, 2))
        return {name: second[name] - first[name] for name in first if name in second}

    addends = [example_addends(a), example_addends(b)]
    first, second = (a.grader.figures.compared(each.sum(axis=0)) for each in addends)
    intervals = resampled(rows := np.hstack(addends), differences)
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
