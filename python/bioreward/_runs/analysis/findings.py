"""What went wrong in a run, how much of it, and what to do."""

from collections.abc import Iterator, Mapping

import numpy as np

from bioreward._runs.analysis.baselines import BaselineComparison, is_better
from bioreward._runs.analysis.statistics import GroupBy, sample_of, with_interval
from bioreward._runs.analysis.steps import quarters_of, steps_in_words
from bioreward._runs.score.table import ScoredRun
from bioreward._task.diagnostics import FEWEST_CASES, Finding, finding
from bioreward._task.figures import Array

# The manual states these thresholds.
_CUT_OFF = 0.02
_SEVERAL_ANSWERS = 0.05
_ONE_ANSWER = 0.9


def findings(run: ScoredRun, baseline: BaselineComparison | None) -> list[Finding]:
    quarters = quarters_of(run)
    latest = quarters[1] if quarters else run
    about_content = [*_in_the_answers(run, latest), *_several_answers(latest)]
    for each in about_content if quarters else ():
        first, rest = each["message"][0], each["message"][1:]
        each["message"] = f"At {steps_in_words(latest)}: {first.lower()}{rest}"
    return [
        *_failed(run),
        *_cut_off(run),
        *_no_better_than_baseline(baseline),
        *about_content,
        *_constant_component(run),
    ]


def reward_without_failed(run: ScoredRun) -> float | None:
    rewards = run["reward"][~run["failed"]]
    return float(rewards.mean()) if len(rewards) else None


def _in_the_answers(run: ScoredRun, latest: ScoredRun) -> Iterator[Finding]:
    """Reading an answer's content is slow, so a sample will do."""
    answered = run["answered"]
    drawn = run["position"][answered][sample_of(run["row"][answered])]
    sample = latest.where(np.isin(latest["position"], drawn))
    if len(sample) < FEWEST_CASES:
        return
    diagnostics, batches = run.grader.diagnostics, []
    for batch in run.saved.rollouts.batches(sample["position"].tolist()):
        replies, golds = [each.as_scored() for each in batch], [each.gold for each in batch]
        batches.append(
            {
                **diagnostics.traits(replies, golds, [each.info for each in batch]),
                "answer": list(map(hash, diagnostics.answers(replies))),
                "gold": list(map(hash, golds)),
            }
        )
    traits = {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}
    yield from diagnostics.findings(traits)
    yield from _one_answer(traits | {"example": sample["example"]})


def _how_many(flags: Array) -> str:
    return f"{flags.sum():,} of {len(flags):,} rollouts ({flags.mean():.1%})"


def _failed(run: ScoredRun) -> Iterator[Finding]:
    if run["failed"].any():
        rest = reward_without_failed(run)
        without = "" if rest is None else f" Without them the mean reward is {rest:.3f}."
        yield finding(
            "failed",
            f"{_how_many(run['failed'])} recorded an error or a timeout, and are scored as they "
            f"were saved.{without} Run them again before you report this run.",
        )


def _cut_off(run: ScoredRun) -> Iterator[Finding]:
    if run["truncated"].mean() >= _CUT_OFF:
        yield finding(
            "cut_off",
            f"{_how_many(run['truncated'])} hit the token limit or end mid-way. Raise the limit "
            "on completion tokens, and check that no stop string removes the end of the answer.",
        )


def _no_better_than_baseline(best: BaselineComparison | None) -> Iterator[Finding]:
    if best and best["difference_interval"] and not is_better(best):
        difference = with_interval(best["difference"], best["difference_interval"])
        yield finding(
            "no_better_than_baseline",
            f'The policy "{best["policy"]}" knows nothing and earns {best["reward"]:.3f}. On the '
            f"same {best['examples']:,} examples, the run differs from it by {difference}. Report "
            "the two together, and do not read the reward as knowledge.",
        )


def _several_answers(run: ScoredRun) -> Iterator[Finding]:
    if run["several_answers"].mean() >= _SEVERAL_ANSWERS:
        yield finding(
            "several_answers",
            f"{_how_many(run['several_answers'])} give more than one answer. Only the last is "
            "graded, without format credit. If the others are drafts, check that the model's "
            "reasoning markers are known; if it runs on, check its end-of-turn token.",
        )


def _one_answer(answers: Mapping[str, Array]) -> Iterator[Finding]:
    share, gold_share = (
        np.unique(answers[name], return_counts=True)[1].max() / len(answers[name])
        for name in ("answer", "gold")
    )
    examples = len(np.unique(answers["example"]))
    # Where gold is lopsided too, so are the answers of a good policy.
    if examples >= FEWEST_CASES and share >= _ONE_ANSWER and 1 - share < (1 - gold_share) / 2:
        yield finding(
            "one_answer",
            f"{share:.0%} of the answers to {examples:,} examples are the same, while the "
            f"commonest gold has {gold_share:.0%}. Balance the training data, or raise the "
            "temperature so that other answers are tried.",
        )


def _constant_component(run: ScoredRun) -> Iterator[Finding]:
    groups, weights = GroupBy(run["group"]), run.grader.weights
    if (count := (groups.sizes > 1).sum()) < FEWEST_CASES:
        return
    constant = [
        name
        for name, weight in weights.items()
        if groups.are_constant(run[f"metric.{name}"]).all()
        # What always earns full marks has nothing left to teach, and free text earns no format.
        and not (run[f"metric.{name}"] == (weight > 0)).all()
        and not (run.grader.free_text and name == run.grader.task.format_metric)
    ]
    if constant:
        named = " or ".join(f"{name} (weight {weights[name]:g})" for name in constant)
        yield finding(
            "constant_component",
            f"In none of the {count:,} groups do the rollouts differ in {named}, so that part of "
            "the reward teaches nothing. Sample with more variety, warm-start on what it pays "
            "for, or drop its weight.",
        )
