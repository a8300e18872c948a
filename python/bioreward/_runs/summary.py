"""The summary of a run, as `score --json` prints it."""

from itertools import combinations
from typing import Any

import numpy as np

from bioreward._base.figures import Array
from bioreward._native import STATUSES
from bioreward._runs.findings import findings, reward_without_failed, steps_in_words
from bioreward._runs.run import Run
from bioreward._runs.statistics import NORMAL_QUANTILE, TIE, Keyed, mean_interval
from bioreward._runs.tally import Step


def summary_of(run: Run) -> dict[str, Any]:
    tally, sums, groups = run.tally, run.tally.sums(), run.tally.groups
    examples = tally.examples if len(tally.steps) > 1 else groups
    profiles = {
        profile: {
            "reward": float(rewards.mean()),
            # One prompt's rollouts are not independent, even at different steps.
            "reward_interval": mean_interval(
                examples.sums(rewards), examples.sizes, NORMAL_QUANTILE
            ),
            "zero_variance_share": _share(groups, groups.spans(rewards) <= TIE),
        }
        for profile, rewards in tally.rewards.items()
    }
    group_count = int((groups.sizes > 1).sum())
    evaluations = tally.series(is_eval=True) if tally.series(is_eval=False) else []
    return {
        "environment": run.grader.task.id,
        "models": list(tally.models),
        "verdict": _verdict(run),
        "findings": [finding._asdict() for finding in findings(run, run.standing)],
        "count": len(tally),
        "examples": len(tally.examples.keys),
        "skipped": run.reader.skipped,
        "failed": int(sums.counts["failed"]),
        "truncated": int(sums.counts["truncated"]),
        **profiles[run.grader.profile],
        "reward_without_failed": reward_without_failed(sums),
        "baselines": run.baseline_means(),
        "best_baseline": run.standing and run.standing._asdict(),
        "groups": group_count,
        "zero_variance": _kinds_without_variance(run),
        "metrics": sums.metric_means(),
        "statuses": {status: int(sums.counts[status]) for status in STATUSES},
        "profiles": profiles,
        "different_best": _different_best(groups, tally.rewards),
        "steps": _steps(run, tally.curve()),
        "eval_steps": _steps(run, evaluations),
        **run.grader.figures.summary(sums.addends, has_groups=examples.sizes.max() > 1),
    }


def _verdict(run: Run) -> str:
    tally, standing = run.tally, run.standing
    if quarters := tally.quarters():
        early, late = (
            f"{tally.sums(q).mean('reward'):.3f} at {steps_in_words(q)}" for q in quarters
        )
        opening = f"The mean reward went from {early} to {late}"
    else:
        opening = f"The mean reward is {tally.sums().mean('reward'):.3f}"
    if standing is None:
        return f"{opening}."
    if run.is_sampled:
        return (
            f"{opening}; on a sample of {standing.examples:,} examples it is "
            f"{standing.run_reward:.3f}, which is {standing.in_words()}."
        )
    return f"{opening}, {'on' if standing.examples < 2 else 'which is'} {standing.in_words()}."


def _share(groups: Keyed, is_marked: Array) -> float | None:
    """Of the groups of two or more."""
    marks = is_marked[groups.sizes > 1]
    return float(marks.mean()) if len(marks) else None


def _kinds_without_variance(run: Run) -> dict[str, float | None]:
    """Right is full marks and wrong is none, with the credit for format left aside."""
    groups, grader = run.tally.groups, run.grader
    is_flat = groups.spans(run.tally.reward) <= TIE
    earned = groups.sums(run.tally.reward - grader.format_credit(run.tally.weighted)) / groups.sizes
    full_marks = sum(
        max(weight, 0)
        for name, weight in grader.weights.items()
        if name != grader.task.format_metric
    )
    is_wrong = earned <= TIE
    is_right = ~is_wrong & (earned >= full_marks - TIE)
    kinds = {"all_right": is_right, "all_wrong": is_wrong, "other": ~is_right & ~is_wrong}
    return {name: _share(groups, is_flat & is_kind) for name, is_kind in kinds.items()}


def _different_best(groups: Keyed, rewards: dict[str, Array]) -> list[dict[str, Any]]:
    def share(a: str, b: str) -> float | None:
        under_both = groups.is_best(rewards[a]) & groups.is_best(rewards[b])
        return _share(groups, ~groups.reduce(np.logical_or, under_both))

    return [{"profiles": [a, b], "share": share(a, b)} for a, b in combinations(rewards, 2)]


def _steps(run: Run, steps: list[Step]) -> list[dict[str, Any]]:
    task, entries = run.grader.task, []
    baseline = run.baseline_by_step(run.standing.policy) if run.standing and steps else None
    for step in steps:
        sums = run.tally.sums([step])
        metrics = sums.metric_means()
        entries.append(
            {
                "step": step.number,
                "count": int(sums.counts["rollouts"]),
                "reward": sums.mean("reward"),
                "baseline": baseline and baseline[run.tally.steps[step]],
                "parts": {name: w * metrics[name] for name, w in run.grader.weights.items()},
                "format_share": metrics.get(task.format_metric or "", sums.mean("ok")),
                "truncated_share": sums.mean("truncated"),
                "reply_length": sums.mean("reply_length"),
                "label_shares": {label: metrics[m] for label, m in task.label_metrics.items()},
            }
        )
    return entries
