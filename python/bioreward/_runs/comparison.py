"""The difference between two runs, as `compare --json` prints it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bioreward._base.example import Example
from bioreward._base.figures import Array, Figures, resampled_sums
from bioreward._runs.findings import findings
from bioreward._runs.messages import user_text
from bioreward._runs.pairing import Pairs, Side
from bioreward._runs.rollouts import Rollout
from bioreward._runs.run import Run
from bioreward._runs.samples import SAMPLE_SIZE, priorities
from bioreward._runs.standing import Standing, baselines_on, signed, standing, with_interval
from bioreward._runs.statistics import TIE, mean_interval

RESAMPLES = 2000
_MOVED = 5


class Comparison:
    def __init__(self, a: Run, b: Run, pairs: Pairs) -> None:
        self.runs, self.pairs, self.grader = {"a": a, "b": b}, pairs, a.grader
        self.changes: Array = pairs.b.reward - pairs.a.reward
        order = np.argsort(self.changes.round(12), kind="stable").tolist()
        self.moved = {
            "gained": [index for index in order[::-1][:_MOVED] if self.changes[index] > TIE],
            "lost": [index for index in order[:_MOVED] if self.changes[index] < -TIE],
        }
        self._sample = np.sort(np.argsort(priorities(np.arange(len(order))))[:SAMPLE_SIZE])
        wanted = [*self._sample.tolist(), *self.moved["gained"], *self.moved["lost"]]
        self.rollouts = {
            "a": self._read(a, pairs.a, wanted),
            "b": self._read(b, pairs.b, wanted),
        }

    def _read(self, run: Run, side: Side, examples: list[int]) -> dict[int, Rollout]:
        """A typical rollout of each. Only those that are shown keep their replies."""
        example_at = dict(zip(side.rollout[examples].tolist(), examples, strict=True))
        shown = {*self.moved["gained"], *self.moved["lost"]}
        return {
            example_at[at]: rollout if example_at[at] in shown else rollout._replace(reply="")
            for at, rollout in run.again(example_at)
        }

    def user_prompt(self, index: int) -> str:
        return next(filter(None, (user_text(r[index].prompt) for r in self.rollouts.values())), "")

    def summary(self) -> dict[str, Any]:
        pairs = self.pairs
        # One baseline for both, from whichever run saved what the prompt showed.
        rollouts_a, rollouts_b = self.rollouts.values()
        examples = [
            Example(
                self.user_prompt(i), rollouts_a[i].gold, rollouts_a[i].info | rollouts_b[i].info
            )
            for i in self._sample.tolist()
        ]
        baselines = baselines_on(examples, self.grader)
        standings = {
            name: standing(baselines, side.reward[self._sample], np.ones(len(examples)))
            for name, side in [("a", pairs.a), ("b", pairs.b)]
        }
        means = {name: float(rewards.mean()) for name, rewards in baselines.items()}
        metrics = zip(
            self.grader.scorer.metric_names, pairs.a.metrics.T, pairs.b.metrics.T, strict=True
        )
        summary = {
            "environment": self.grader.task.id,
            "profile": self.grader.profile,
            "examples": len(pairs.names),
            "only_in_a": pairs.only_in_a,
            "only_in_b": pairs.only_in_b,
            **_difference(self.changes),
            **self._without_failures(),
            "a": self._side(self.runs["a"], pairs.a, standings["a"]),
            "b": self._side(self.runs["b"], pairs.b, standings["b"]),
            "baselines": dict(sorted(means.items(), key=lambda item: -round(item[1], 12))),
            "metrics": {
                name: {"a": float(a.mean()), "b": float(b.mean()), **_difference(b - a)}
                for name, a, b in metrics
            },
            "figures": _bootstrap(self.grader.figures, pairs.a.addends, pairs.b.addends),
            "improved": int((self.changes > TIE).sum()),
            "worsened": int((self.changes < -TIE).sum()),
            **{way: list(map(self._example, indexes)) for way, indexes in self.moved.items()},
        }
        return {"verdict": _verdict(summary, standings["b"])} | summary

    def _side(self, run: Run, side: Side, against: Standing | None) -> dict[str, Any]:
        counts = run.tally.sums().counts
        return {
            "path": run.reader.name,
            "models": list(run.tally.models),
            "count": len(run.tally),
            "skipped": run.reader.skipped,
            "failed": int(counts["failed"]),
            "truncated": int(counts["truncated"]),
            "reward": float(side.reward.mean()),
            "best_baseline": against and against._asdict(),
            "findings": [finding._asdict() for finding in findings(run, against)],
        }

    def _without_failures(self) -> dict[str, float | None]:
        """The difference, and its part that is format, over the rollouts that did not fail."""
        a, b = self.pairs.a, self.pairs.b
        if not (in_both := (a.succeeded > 0) & (b.succeeded > 0)).any():
            return dict.fromkeys(["difference_without_failed", "format_credit", "format_answers"])
        reward, credit, answered = np.transpose(
            [
                [
                    (values[in_both] / side.succeeded[in_both]).mean()
                    for values in (side.succeeded_reward, side.format_credit, side.answered)
                ]
                for side in (a, b)
            ]
        ).tolist()
        # An answer that only one run's format lets us read is worth that run's usual answer.
        fuller = int(answered[1] > answered[0])
        worth = (reward[fuller] - credit[fuller]) / (answered[fuller] or 1)
        return {
            "difference_without_failed": reward[1] - reward[0],
            "format_credit": credit[1] - credit[0],
            "format_answers": (answered[1] - answered[0]) * worth,
        }

    def _example(self, index: int) -> dict[str, Any]:
        return {
            "id": self.pairs.names[index],
            "subject": self.grader.task.subject(self.user_prompt(index)),
            "a": float(self.pairs.a.reward[index]),
            "b": float(self.pairs.b.reward[index]),
            "difference": float(self.changes[index]),
            "row_a": self.rollouts["a"][index].row,
            "row_b": self.rollouts["b"][index].row,
        }


def _difference(changes: Array) -> dict[str, Any]:
    return {"difference": float(changes.mean()), "difference_interval": mean_interval(changes)}


def _bootstrap(figures: Figures, a: Array, b: Array) -> dict[str, dict[str, Any]]:
    """Each resample draws the same examples from both runs."""

    def of_both(sums: Array) -> dict[str, tuple[float, float]]:
        first, second = map(figures.compared, np.split(sums, 2))
        return {name: (first[name], second[name]) for name in first if name in second}

    rows = np.hstack([a, b])
    whole = of_both(rows.sum(axis=0))
    times = RESAMPLES if whole and len(rows) > 1 else 0
    draws = [of_both(sums) for sums in resampled_sums(rows, times, seed=0)]
    results = {}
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


def _verdict(summary: Mapping[str, Any], against: Standing | None) -> str:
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
        credit, answers = summary["format_credit"], summary["format_answers"]
        if round(credit + answers, 3):
            parts = f"{signed(credit)} in credit for it, {signed(answers)} in readable answers"
            sentences.append(
                f"Format alone accounts for {signed(credit + answers)} of that"
                + (f" ({parts})" if round(answers, 3) else "")
                + f", which leaves {signed(rest - credit - answers)} for what the answers say."
            )
        elif is_clear:
            sentences.append("None of that comes from format.")
    if against and against.difference_interval:
        sentences.append(f"B is {against.in_words()}.")
    return " ".join(sentences)
