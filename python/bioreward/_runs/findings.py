"""What went wrong in a run, how much of it, and what to do."""

from collections.abc import Iterator, Mapping

import numpy as np

from bioreward._base.figures import Array
from bioreward._base.habits import FEWEST_CASES, Finding
from bioreward._runs.run import Run
from bioreward._runs.standing import Standing, with_interval
from bioreward._runs.statistics import TIE
from bioreward._runs.tally import Step, Sums

# The manual states these thresholds.
_CUT_OFF = 0.02
_SEVERAL_ANSWERS = 0.05
_ONE_ANSWER = 0.9


def findings(run: Run, standing: Standing | None) -> list[Finding]:
    tally = run.tally
    answers = run.answers.traits(run.grader.habits, set(tally.latest_positions()))
    habits = [*_several_answers(tally.sums(tally.latest()))]
    if len(answers["answer"]) >= FEWEST_CASES:
        habits = [*run.grader.habits.findings(answers), *_one_answer(answers), *habits]
    if tally.quarters():
        when = f"At {steps_in_words(tally.latest())}: "
        habits = [each._replace(message=when + _continued(each.message)) for each in habits]
    return [
        *_failed(tally.sums()),
        *_cut_off(tally.sums()),
        *_no_better_than_baseline(standing),
        *habits,
        *_constant_component(run),
    ]


def steps_in_words(steps: list[Step]) -> str:
    first, last = steps[0].number, steps[-1].number
    return f"step {first}" if first == last else f"steps {first} to {last}"


def reward_without_failed(sums: Sums) -> float | None:
    count = sums.counts["rollouts"] - sums.counts["failed"]
    return (sums.counts["reward"] - sums.counts["failed_reward"]) / count if count else None


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def _how_many(sums: Sums, flag: str) -> str:
    count, total = sums.counts[flag], sums.counts["rollouts"]
    return f"{count:,.0f} of {total:,.0f} rollouts ({count / total:.1%})"


def _failed(sums: Sums) -> Iterator[Finding]:
    if sums.counts["failed"]:
        rest = reward_without_failed(sums)
        without = "" if rest is None else f" Without them the mean reward is {rest:.3f}."
        yield Finding(
            "failed",
            f"{_how_many(sums, 'failed')} recorded an error or a timeout, and are scored as they "
            f"were saved.{without} Run them again before you report this run.",
        )


def _cut_off(sums: Sums) -> Iterator[Finding]:
    if sums.mean("truncated") >= _CUT_OFF:
        yield Finding(
            "cut_off",
            f"{_how_many(sums, 'truncated')} hit the token limit or end mid-way. Raise the limit "
            "on completion tokens, and check that no stop string removes the end of the answer.",
        )


def _no_better_than_baseline(standing: Standing | None) -> Iterator[Finding]:
    if standing and standing.difference_interval and not standing.is_better:
        yield Finding(
            "no_better_than_baseline",
            f'The policy "{standing.policy}" knows nothing and earns {standing.reward:.3f}. On the '
            f"same {standing.examples:,} examples, the run differs from it by "
            f"{with_interval(standing.difference, standing.difference_interval)}. Report the two "
            "together, and do not read the reward as knowledge.",
        )


def _several_answers(sums: Sums) -> Iterator[Finding]:
    if sums.mean("several_answers") >= _SEVERAL_ANSWERS:
        yield Finding(
            "several_answers",
            f"{_how_many(sums, 'several_answers')} give more than one answer. Only the last is "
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
        yield Finding(
            "one_answer",
            f"{share:.0%} of the answers to {examples:,} examples are the same, while the "
            f"commonest gold has {gold_share:.0%}. Balance the training data, or raise the "
            "temperature so that other answers are tried.",
        )


def _constant_component(run: Run) -> Iterator[Finding]:
    groups, weights = run.tally.groups, run.grader.weights
    if (count := (groups.sizes > 1).sum()) < FEWEST_CASES:
        return
    constant = [
        name
        for name, values in run.tally.weighted.items()
        if groups.spans(values).max() <= TIE
        # What always earns full marks has nothing left to teach, and free text earns no format.
        and not (values == (weights[name] > 0)).all()
        and not (run.grader.free_text and name == run.grader.task.format_metric)
    ]
    if constant:
        named = " or ".join(f"{name} (weight {weights[name]:g})" for name in constant)
        yield Finding(
            "constant_component",
            f"In none of the {count:,} groups do the rollouts differ in {named}, so that part of "
            "the reward teaches nothing. Sample with more variety, warm-start on what it pays "
            "for, or drop its weight.",
        )
