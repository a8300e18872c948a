"""The summary of a run, as `score --json` prints it."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import combinations
from typing import Any, TypedDict, cast

import numpy as np

from bioreward._native import STATUSES
from bioreward._runs.analysis import judging
from bioreward._runs.analysis.baselines import BaselineComparison, Baselines, in_words
from bioreward._runs.analysis.examples import samples_of, statistic_of_samples
from bioreward._runs.analysis.findings import findings, reward_without_failed
from bioreward._runs.analysis.judging import Judged, Selection, steps_in_words
from bioreward._runs.analysis.recorded_rewards import recorded_reward
from bioreward._runs.analysis.statistics import mean_interval, sample_of
from bioreward._runs.score.group_by import TIE, GroupBy
from bioreward._runs.score.table import NO_STEP, ScoredRun
from bioreward._task.data import Part
from bioreward._task.diagnostics import Finding
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.text_table import counted


class RunFacts(TypedDict):
    """What `score` says of its run, and `compare` of each of its runs."""

    models: list[str]
    count: int
    skipped: int
    failed: int
    truncated: int
    part: Part
    judged: Judged
    recorded_reward: float | None
    best_baseline: BaselineComparison | None
    findings: list[Finding]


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


class RunSummary(RunFacts, ProfileSummary):
    """The manual explains each key. The task's figures add keys of their own."""

    environment: str
    verdict: str
    settings: dict[str, Any]
    examples: int
    reward_without_failed: float | None
    baselines: dict[str, float]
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
    known = training or list(whole.examples(sample_of(whole.by_example.keys)))
    chosen = sample_of(judged.by_example.keys)
    sample, sizes = list(judged.examples(chosen)), judged.by_example.sizes[chosen]
    baselines = Baselines(run.grader, known, sample, whole.examples(), sizes)
    best = baselines.against(judged, np.ones(len(judged)))

    # One prompt's rollouts are not independent, even at different steps.
    clusters = run.by_example if len(np.unique(run["step"])) > 1 else run.by_group
    profiles = {
        name: ProfileSummary(
            reward=float(rewards.mean()),
            reward_interval=mean_interval(clusters.sums(rewards), clusters.sizes, is_normal=True),
            zero_variance_share=_share_of_groups(run, run.by_group.are_constant(rewards)),
        )
        for name, rewards in run.columns("profile").items()
    }
    train, held_out = (_steps(whole, is_eval, baselines) for is_eval in (False, True))
    statuses = run["status"].tolist()
    summary: RunSummary = {
        "environment": run.grader.task.id,
        "verdict": " ".join(filter(None, [_verdict(selection, best), baselines.caveat])),
        **facts_of(selection, run, sample, best),
        "settings": run.grader.settings(),
        "examples": len(run.by_example),
        **profiles[run.grader.profile],
        "reward_without_failed": reward_without_failed(run),
        "baselines": baselines.means | ({best["policy"]: best["reward"]} if best else {}),
        "groups": int((run.by_group.sizes > 1).sum()),
        "zero_variance": _kinds_without_variance(run),
        "metrics": {name: float(values.mean()) for name, values in run.columns("metric").items()},
        "statuses": {name: statuses.count(name) for name in STATUSES},
        "profiles": profiles,
        "different_best": [_different_best(run, *pair) for pair in combinations(profiles, 2)],
        "steps": train or held_out,
        "eval_steps": held_out if train else [],
    }
    sums, across = np.array([values.sum() for values in run.columns("addend").values()]), {}
    if statistic := statistic_of_samples(run):
        across = statistic.figures(reduce(np.add, map(statistic.addends, samples_of(run))))
    figures = run.grader.figures.summary(sums, across, has_groups=clusters.sizes.max() > 1)
    return cast(RunSummary, {**summary, **figures})


def facts_of(
    selection: Selection, run: ScoredRun, sample: Sequence[Example], best: BaselineComparison | None
) -> RunFacts:
    return {
        "models": list(run.saved.recorded.models),
        "count": len(run),
        "skipped": run.saved.skipped,
        "failed": int(run["failed"].sum()),
        "truncated": int(run["truncated"].sum()),
        "part": selection.part,
        "judged": selection.summary(),
        "recorded_reward": recorded_reward(run),
        "best_baseline": best,
        "findings": findings(run, selection.judged, sample, best),
    }


def _verdict(selection: Selection, best: BaselineComparison | None) -> str:
    whole, run, judged = selection.whole, selection.in_part, selection.judged
    opening = f"The mean reward is {judged['reward'].mean():.3f}"
    if (early := judging.first_quarter(run)) and early.steps[-1] < judged.steps[0]:
        opening = (
            f"The mean reward went from {early['reward'].mean():.3f} at {steps_in_words(early)} to "
            f"{judged['reward'].mean():.3f} at {steps_in_words(judged)}"
        )
    sentences = [
        f"{opening}, which {in_words(best)}." if best else f"{opening}.",
        f"That is on {counted(len(judged.by_example), 'example')}{selection.in_words()}.",
    ]
    if others := whole.where(whole["is_eval"] != run["is_eval"][0]):
        name = "train" if selection.part == "eval" else "eval"
        ending = judging.last_quarter(others)["reward"].mean()
        sentences.append(f"The {name} part, which is not judged, ends at {ending:.3f}.")
    return " ".join([*sentences, *sorted(whole.saved.recorded.caveats)])


def _share_of_groups(run: ScoredRun, is_marked: Array) -> float | None:
    """Of the groups of two or more."""
    marks = is_marked[run.by_group.sizes > 1]
    return float(marks.mean()) if len(marks) else None


def _kinds_without_variance(run: ScoredRun) -> dict[str, float | None]:
    """Right is full marks and wrong is none, with the credit for format left aside."""
    is_flat = run.by_group.are_constant(run["reward"])
    earned = run.by_group.means(run["reward"] - run["format_credit"])
    weights, format_metric = run.grader.weights, run.grader.task.format_metric
    full_marks = sum(max(weights[name], 0) for name in weights if name != format_metric)
    is_wrong = earned <= TIE
    is_right = ~is_wrong & (earned >= full_marks - TIE)
    kinds = {"all_right": is_right, "all_wrong": is_wrong, "other": ~is_right & ~is_wrong}
    return {name: _share_of_groups(run, is_flat & is_kind) for name, is_kind in kinds.items()}


def _different_best(run: ScoredRun, *profiles: str) -> dict[str, Any]:
    under_a, under_b = (run.by_group.is_best(run[f"profile.{name}"]) for name in profiles)
    share = _share_of_groups(run, run.by_group.sums(under_a & under_b) == 0)
    return {"profiles": list(profiles), "share": share}


def _steps(whole: ScoredRun, is_eval: bool, baselines: Baselines) -> list[StepSummary]:
    run = whole.where((whole["step"] != NO_STEP) & (whole["is_eval"] == is_eval))
    steps, labels = GroupBy(run["step"]), run.grader.task.presentation.label_metrics
    means = cache(lambda column: steps.means(run[column]).tolist())
    earned = baselines.best and steps.means(baselines.best_rewards[run["example"]]).tolist()
    return [
        {
            "step": step,
            "count": int(steps.sizes[i]),
            "reward": means("reward")[i],
            "baseline": earned[i] if earned else None,
            "parts": {
                n: weight * means(f"metric.{n}")[i] for n, weight in run.grader.weights.items()
            },
            "format_share": means("format")[i],
            "truncated_share": means("truncated")[i],
            "reply_length": means("reply_length")[i],
            "label_shares": {label: means(f"metric.{name}")[i] for label, name in labels.items()},
        }
        for i, step in enumerate(run.steps)
    ]
