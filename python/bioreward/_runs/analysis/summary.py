"""The summary of a run, as `score --json` prints it."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import Any, TypedDict, cast

import numpy as np

from bioreward._native import STATUSES
from bioreward._runs.analysis import judging
from bioreward._runs.analysis.baselines import BaselineComparison, Baselines, compare_with, in_words
from bioreward._runs.analysis.findings import findings, reward_without_failed
from bioreward._runs.analysis.judging import Judged, Selection, steps_in_words, steps_of
from bioreward._runs.analysis.recorded_rewards import recorded_reward
from bioreward._runs.analysis.samples import ExampleSamples
from bioreward._runs.analysis.statistics import TIE, GroupBy, mean_interval, sample_of
from bioreward._runs.score.table import NO_STEP, ScoredRun
from bioreward._task.data import Part
from bioreward._task.diagnostics import Finding
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.text_table import counted


class ProfileSummary(TypedDict):
    reward: float
    reward_interval: list[float] | None
    zero_variance_share: float | None


class StepSummary(TypedDict):
    step: int
    count: int
    reward: float
    baseline: float | None
    parts: dict[str, float]
    format_share: float
    truncated_share: float
    reply_length: float
    label_shares: dict[str, float]


class RunSummary(ProfileSummary):
    """The manual explains each key. The task's figures add keys of their own."""

    environment: str
    models: list[str]
    verdict: str
    findings: list[Finding]
    part: Part
    judged: Judged
    settings: dict[str, Any]
    recorded_reward: float | None
    count: int
    examples: int
    skipped: int
    failed: int
    truncated: int
    reward_without_failed: float | None
    baselines: dict[str, float]
    best_baseline: BaselineComparison | None
    groups: int
    zero_variance: dict[str, float | None]
    metrics: dict[str, float]
    statuses: dict[str, int]
    profiles: dict[str, ProfileSummary]
    different_best: list[dict[str, Any]]
    steps: list[StepSummary]
    eval_steps: list[StepSummary]


def summary_of(selection: Selection, training: Sequence[Example] | None) -> RunSummary:
    """Without `training` examples, the baselines learn from the run's own."""
    whole, run, judged = selection.whole, selection.in_part, selection.judged
    groups, examples = GroupBy(run["group"]), GroupBy(run["example"])
    # One prompt's rollouts are not independent, even at different steps.
    clusters = examples if len(np.unique(run["step"])) > 1 else groups
    profiles = {
        name: ProfileSummary(
            reward=float(rewards.mean()),
            reward_interval=mean_interval(clusters.sums(rewards), clusters.sizes, is_normal=True),
            zero_variance_share=_share(groups, groups.are_constant(rewards)),
        )
        for name, rewards in run.columns("profile").items()
    }
    sample, weights = _sample_of_examples(judged)
    known = training or _sample_of_examples(whole)[0]
    baselines, best, by_example = Baselines(run.grader, known, sample, weights), None, None
    if baselines.best:
        every = whole.examples(GroupBy(whole["example"]).firsts)
        by_example = baselines.rewards(baselines.best, every)
        own = GroupBy(judged["example"])
        best = compare_with(baselines.best, by_example[own.keys], judged, own, np.ones(len(judged)))
        baselines.means[baselines.best] = best["reward"]
    train, held_out = (
        _steps(whole.where((whole["step"] != NO_STEP) & (whole["is_eval"] == is_eval)), by_example)
        for is_eval in (False, True)
    )
    summary: RunSummary = {
        "environment": run.grader.task.id,
        "models": run.saved.models,
        "verdict": " ".join(filter(None, [_verdict(selection, best), baselines.caveat])),
        "findings": findings(run, judged, sample, best),
        "part": selection.part,
        "judged": selection.summary(),
        "settings": run.grader.settings(),
        "recorded_reward": recorded_reward(run),
        "count": len(run),
        "examples": len(examples.keys),
        "skipped": run.saved.skipped,
        "failed": int(run["failed"].sum()),
        "truncated": int(run["truncated"].sum()),
        **profiles[run.grader.profile],
        "reward_without_failed": reward_without_failed(run),
        "baselines": baselines.means,
        "best_baseline": best,
        "groups": int((groups.sizes > 1).sum()),
        "zero_variance": _kinds_without_variance(run, groups),
        "metrics": {name: float(values.mean()) for name, values in run.columns("metric").items()},
        "statuses": {name: int((run["status"] == n).sum()) for n, name in enumerate(STATUSES)},
        "profiles": profiles,
        "different_best": _different_best(groups, run.columns("profile")),
        "steps": train or held_out,
        "eval_steps": held_out if train else [],
    }
    sums = np.array([values.sum() for values in run.columns("addend").values()])
    samples, across = ExampleSamples(run, run["example"]), {}
    if statistic := samples.statistic():
        across = statistic.figures(reduce(np.add, map(statistic.addends, samples)))
    figures = run.grader.figures.summary(sums, across, has_groups=clusters.sizes.max() > 1)
    return cast(RunSummary, {**summary, **figures})


def _sample_of_examples(run: ScoredRun) -> tuple[list[Example], Array]:
    """With the number of rollouts that each has."""
    examples = GroupBy(run["example"])
    chosen = sample_of(examples.keys)
    return list(run.examples(examples.firsts[chosen])), examples.sizes[chosen]


def _verdict(selection: Selection, best: BaselineComparison | None) -> str:
    whole, run, judged = selection.whole, selection.in_part, selection.summary()
    opening = f"The mean reward is {judged['reward']:.3f}"
    early = judging.first_quarter(run)
    if early and steps_of(early)[-1] < judged["steps"][0]:
        opening = (
            f"The mean reward went from {early['reward'].mean():.3f} at {steps_in_words(early)} to "
            f"{judged['reward']:.3f} at {steps_in_words(selection.judged)}"
        )
    sentences = [f"{opening}, which {in_words(best)}." if best else f"{opening}."]
    sentences.append(f"That is on {counted(judged['examples'], 'example')}{selection.in_words()}.")
    if others := whole.where(whole["is_eval"] != run["is_eval"][0]):
        name = "train" if selection.part == "eval" else "eval"
        ending = judging.last_quarter(others)["reward"].mean()
        sentences.append(f"The {name} part, which is not judged, ends at {ending:.3f}.")
    return " ".join([*sentences, *sorted(whole.saved.recorded.caveats)])


def _share(groups: GroupBy, is_marked: Array) -> float | None:
    """Of the groups of two or more."""
    marks = is_marked[groups.sizes > 1]
    return float(marks.mean()) if len(marks) else None


def _kinds_without_variance(run: ScoredRun, groups: GroupBy) -> dict[str, float | None]:
    """Right is full marks and wrong is none, with the credit for format left aside."""
    is_flat = groups.are_constant(run["reward"])
    earned = groups.means(run["reward"] - run.format_credit())
    weights, format_metric = run.grader.weights, run.grader.task.format_metric
    full_marks = sum(max(weights[name], 0) for name in weights if name != format_metric)
    is_wrong = earned <= TIE
    is_right = ~is_wrong & (earned >= full_marks - TIE)
    kinds = {"all_right": is_right, "all_wrong": is_wrong, "other": ~is_right & ~is_wrong}
    return {name: _share(groups, is_flat & is_kind) for name, is_kind in kinds.items()}


def _different_best(groups: GroupBy, rewards: dict[str, Array]) -> list[dict[str, Any]]:
    def share(a: str, b: str) -> float | None:
        under_both = groups.is_best(rewards[a]) & groups.is_best(rewards[b])
        return _share(groups, groups.sums(under_both) == 0)

    return [{"profiles": [a, b], "share": share(a, b)} for a, b in combinations(rewards, 2)]


def _steps(run: ScoredRun, baseline: "Array | None") -> list[StepSummary]:
    """`baseline` has the best baseline's reward for each example."""
    steps, task = GroupBy(run["step"]), run.grader.task
    metrics = {name: steps.means(values).tolist() for name, values in run.columns("metric").items()}
    rewards, cut, lengths = (
        steps.means(run[n]).tolist() for n in ("reward", "truncated", "reply_length")
    )
    formats = metrics.get(task.format_metric or "") or steps.means(run["status"] == 0).tolist()
    earned = None if baseline is None else steps.means(baseline[run["example"]]).tolist()
    return [
        {
            "step": step,
            "count": int(steps.sizes[i]),
            "reward": rewards[i],
            "baseline": earned[i] if earned else None,
            "parts": {
                name: weight * metrics[name][i] for name, weight in run.grader.weights.items()
            },
            "format_share": formats[i],
            "truncated_share": cut[i],
            "reply_length": lengths[i],
            "label_shares": {n: metrics[m][i] for n, m in task.presentation.label_metrics.items()},
        }
        for i, step in enumerate(steps.keys.tolist())
    ]
