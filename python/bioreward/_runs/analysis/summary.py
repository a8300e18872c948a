"""The summary of a run, as `score --json` prints it."""

from itertools import combinations
from typing import Any, TypedDict, cast
from zlib import crc32

import numpy as np

from bioreward._native import STATUSES
from bioreward._runs.analysis.baselines import (
    BaselineComparison,
    baseline_rewards,
    compare_with,
    in_words,
    ranked,
)
from bioreward._runs.analysis.findings import findings, reward_without_failed
from bioreward._runs.analysis.statistics import TIE, GroupBy, mean_interval, sample_of
from bioreward._runs.analysis.steps import (
    curve_of,
    has_several_steps,
    quarters_of,
    steps_in_words,
    with_steps,
)
from bioreward._runs.score.table import ScoredRun
from bioreward._task.diagnostics import Finding
from bioreward._task.figures import Array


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


def summary_of(run: ScoredRun) -> RunSummary:
    groups, examples = GroupBy(run["group"]), GroupBy(run["example"])
    # One prompt's rollouts are not independent, even at different steps.
    clusters = examples if has_several_steps(run) else groups
    profiles = {
        name: ProfileSummary(
            reward=float(rewards.mean()),
            reward_interval=mean_interval(clusters.sums(rewards), clusters.sizes, is_normal=True),
            zero_variance_share=_share(groups, groups.are_constant(rewards)),
        )
        for name, rewards in run.columns("profile").items()
    }
    baselines = _baselines_by_example(run, examples)
    means = ranked(
        {name: float(np.nanmean(each[run["example"]])) for name, each in baselines.items()}
    )
    policy = next(iter(means), None)
    best = _against(policy, baselines[policy], run) if policy else None
    baseline = baselines[best["policy"]] if best else np.full(len(examples.keys), np.nan)
    has_both = with_steps(run, is_eval=False) and (evaluations := with_steps(run, is_eval=True))
    summary: RunSummary = {
        "environment": run.grader.task.id,
        "models": run.saved.models,
        "verdict": _verdict(run, best, is_sampled=bool(np.isnan(baseline).any())),
        "findings": findings(run, best),
        "count": len(run),
        "examples": len(examples.keys),
        "skipped": run.saved.skipped,
        "failed": int(run["failed"].sum()),
        "truncated": int(run["truncated"].sum()),
        **profiles[run.grader.profile],
        "reward_without_failed": reward_without_failed(run),
        "baselines": means,
        "best_baseline": best,
        "groups": int((groups.sizes > 1).sum()),
        "zero_variance": _kinds_without_variance(run, groups),
        "metrics": {name: float(values.mean()) for name, values in run.columns("metric").items()},
        "statuses": {name: int((run["status"] == n).sum()) for n, name in enumerate(STATUSES)},
        "profiles": profiles,
        "different_best": _different_best(groups, run.columns("profile")),
        "steps": _steps(curve_of(run), baseline),
        "eval_steps": _steps(evaluations, baseline) if has_both else [],
    }
    sums = np.array([values.sum() for values in run.columns("addend").values()])
    figures = run.grader.figures.summary(sums, has_groups=clusters.sizes.max() > 1)
    return cast(RunSummary, {**summary, **figures})


def _baselines_by_example(run: ScoredRun, examples: GroupBy) -> dict[str, Array]:
    """Each policy's reward on a sample of the examples, and NaN on the others."""
    firsts = (
        run.saved.rollouts[position] for position in run["position"][examples.firsts].tolist()
    )
    names = [(each.example or str(each.row)).encode(errors="replace") for each in firsts]
    sample = sample_of(np.array(list(map(crc32, names))))
    known = [each.as_example() for each in run.rollouts(examples.firsts[sample])]
    baselines = {}
    for name, rewards in baseline_rewards(known, run.grader).items():
        baselines[name] = np.full(len(names), np.nan)
        baselines[name][sample] = rewards
    return baselines


def _against(policy: str, rewards: Array, run: ScoredRun) -> BaselineComparison | None:
    """At the latest steps: how a run began would hide how it ended."""
    latest = quarters[1] if (quarters := quarters_of(run)) else run
    if not (latest := latest.where(~np.isnan(rewards[latest["example"]]))):
        return None
    examples = GroupBy(latest["example"])
    sums = examples.sums(latest["reward"])
    return compare_with(policy, rewards[examples.keys], sums, examples.sizes)


def _verdict(run: ScoredRun, best: BaselineComparison | None, *, is_sampled: bool) -> str:
    if quarters := quarters_of(run):
        early, late = (f"{q['reward'].mean():.3f} at {steps_in_words(q)}" for q in quarters)
        opening = f"The mean reward went from {early} to {late}"
    else:
        opening = f"The mean reward is {run['reward'].mean():.3f}"
    if best is None:
        return f"{opening}."
    if is_sampled:
        return (
            f"{opening}; on a sample of {best['examples']:,} examples it is "
            f"{best['run_reward']:.3f}, which is {in_words(best)}."
        )
    return f"{opening}, {'on' if best['examples'] < 2 else 'which is'} {in_words(best)}."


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


def _steps(run: ScoredRun, baseline: Array) -> list[StepSummary]:
    """`baseline` has the best baseline's reward for each example, where it is known."""
    steps, task = GroupBy(run["step"]), run.grader.task
    metrics = {name: steps.means(values).tolist() for name, values in run.columns("metric").items()}
    rewards, cut, lengths = (
        steps.means(run[n]).tolist() for n in ("reward", "truncated", "reply_length")
    )
    formats = metrics.get(task.format_metric or "") or steps.means(run["status"] == 0).tolist()
    earned = baseline[run["example"]]
    baseline_sums, known = steps.sums(np.nan_to_num(earned)), steps.sums(~np.isnan(earned))
    return [
        {
            "step": step,
            "count": int(steps.sizes[i]),
            "reward": rewards[i],
            "baseline": float(baseline_sums[i] / known[i]) if known[i] else None,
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
