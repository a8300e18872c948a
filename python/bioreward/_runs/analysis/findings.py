"""What went wrong in a run, how much of it, and what to do."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bioreward._native import STATUSES
from bioreward._runs.analysis.baselines import BaselineComparison
from bioreward._runs.analysis.judging import steps_in_words
from bioreward._runs.analysis.recorded_rewards import differs_from_run
from bioreward._runs.analysis.statistics import sample_of, with_interval
from bioreward._runs.score.table import ScoredRun
from bioreward._task.diagnostics import FEWEST_CASES, Finding, finding
from bioreward._task.example import Example
from bioreward._task.figures import Array

# The manual states these thresholds.
_CUT_OFF = 0.02
_SEVERAL_ANSWERS = 0.05
_UNREADABLE = 0.25
_ONE_ANSWER = 0.9


def findings(
    run: ScoredRun, judged: ScoredRun, examples: Sequence[Example], best: BaselineComparison | None
) -> list[Finding]:
    """`run` has every step of the judged part, and `examples` is a sample of the judged ones."""
    about_content = [*_unreadable(judged), *_in_the_answers(judged), *_several_answers(judged)]
    for each in about_content if len(run.steps) > 1 else ():
        first, rest = each["message"][0], each["message"][1:]
        each["message"] = f"At {steps_in_words(judged)}: {first.lower()}{rest}"
    return [
        *differs_from_run(run),
        *run.grader.diagnostics.gold_findings(examples),
        *_failed(run),
        *_cut_off(run),
        *_no_better_than_baseline(best),
        *about_content,
        *_constant_component(run),
    ]


def reward_without_failed(run: ScoredRun) -> float | None:
    rewards = run["reward"][~run["failed"]]
    return float(rewards.mean()) if len(rewards) else None


def _unreadable(run: ScoredRun) -> Iterator[Finding]:
    run = run.where(~run["failed"])
    if not run or (is_unreadable := ~run["answered"]).mean() < _UNREADABLE:
        return
    commonest = max(STATUSES, key=run["status"][is_unreadable].tolist().count)
    [rollout] = run.rollouts(np.flatnonzero(run["status"] == commonest)[:1])
    if not rollout.reply.strip():
        remedy = (
            "If the replies are saved elsewhere in the rows, name it with --column completion=PATH."
        )
    elif commonest == "unfinished_reasoning" and run.grader.scoring.require_reasoning_end:
        remedy = (
            "If the model does not reason, pass --no-require-reasoning-end; if it ends its "
            "reasoning in a way of its own, pass --reasoning-markers."
        )
    elif commonest == "unfinished_reasoning":
        remedy = "Raise the token limit, or pass --reasoning-markers if the reasoning did end."
    else:
        remedy = run.grader.diagnostics.remedy_for(rollout.reply) or (
            "If that is not the reply, name it with --column completion=PATH; otherwise the model "
            "needs a warm start on the format."
        )
    shown = f"ends {rollout.reply[-120:]!r}" if rollout.reply else "is empty"
    yield finding(
        "unreadable",
        f"{_how_many(is_unreadable)} have no answer that can be read. Row {rollout.row} {shown}. "
        + remedy,
    )


def _in_the_answers(run: ScoredRun) -> Iterator[Finding]:
    """Reading an answer's content is slow, so a sample will do."""
    run = run.where(run["answered"])
    if len(sample := sample_of(run["row"])) < FEWEST_CASES:
        return
    diagnostics, batches = run.grader.diagnostics, []
    for batch in run.batches(sample):
        replies = [each.as_scored() for each in batch]
        batches.append(
            {
                **diagnostics.traits(replies, [each.as_example() for each in batch]),
                "answer": list(map(hash, diagnostics.answers(replies))),
                "gold": [hash(each.gold) for each in batch],
            }
        )
    traits = {name: np.concatenate([each[name] for each in batches]) for name in batches[0]}
    yield from diagnostics.findings(traits)
    yield from _one_answer(traits | {"example": run["example"][sample]})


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
    if best and best["outcome"] in ("worse", "unclear"):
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
    groups, weights = run.by_group, run.grader.weights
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
