"""A batch with its scores, and the scorers that give them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bioreward._base.figures import Array
from bioreward._base.log import logger
from bioreward._base.scorer import Reply
from bioreward._base.scoring import Scoring
from bioreward._base.task import AnyTask
from bioreward._native import STATUSES
from bioreward._runs.choice import ScoringChoice
from bioreward._runs.rollouts import Batch

_STATUS_NUMBERS = {status: number for number, status in enumerate(STATUSES)}
_WITH_ANSWER = [_STATUS_NUMBERS[status] for status in ("ok", "loose_format", "no_terms")]


class Scored(NamedTuple):
    batch: Batch
    replies: Sequence[Reply]
    rewards: dict[str, Array]
    """By profile. The first is the run's reward, and gives everything below."""
    metrics: dict[str, Array]
    statuses: list[str]
    flags: dict[str, Array]
    """`failed`, `truncated`, `answered`, `several_answers`, and one for each status."""
    addends: Array
    """For the task's figures."""

    @property
    def reward(self) -> Array:
        return next(iter(self.rewards.values()))


class Grader:
    """All that the flags and the task say about how a run is scored."""

    def __init__(self, task: AnyTask, choice: ScoringChoice, *, free_text: bool) -> None:
        self.task = task
        scorings = choice.scorings(task, default_profiles=task.profiles[:1])
        if free_text:
            scorings = {name: task.free_text(scoring) for name, scoring in scorings.items()}
        self.scorers = {name: scoring.scorer() for name, scoring in scorings.items()}
        self.profile = next(iter(scorings))
        self.scoring: Scoring = scorings[self.profile]
        self.scorer = self.scorers[self.profile]
        self.weights = {name: weight for name, weight in self.scorer.weights.items() if weight}
        self.figures, self.habits = task.figures(self.scorer), task.habits(self.scorer)
        self.free_text = free_text
        self._noted: set[str] = set()

    def score(self, batch: Batch) -> Scored:
        self.check_settings(batch.rows, batch.infos)
        replies, count = batch.as_scored(), len(batch.rows)
        golds = self.task.prepared(batch.golds)
        scores = {
            name: scorer.score_batch(replies, golds, workers=-1)
            for name, scorer in self.scorers.items()
        }
        columns = {name: each._arrays() for name, each in scores.items()}
        rewards = {name: np.asarray(each.pop("reward")) for name, each in columns.items()}
        metrics = {name: np.asarray(values) for name, values in columns[self.profile].items()}
        statuses = scores[self.profile].statuses
        numbers = np.frombuffer(bytes(map(_STATUS_NUMBERS.__getitem__, statuses)), np.uint8)
        flags = {status: numbers == number for status, number in _STATUS_NUMBERS.items()}

        cut_off, answers = np.zeros(count), np.ones(count)
        if faulty := np.flatnonzero(~flags["ok"]).tolist():
            faults = self.habits.faults([replies[index] for index in faulty])
            cut_off[faulty], answers[faulty] = faults["cut_off"], faults["answers"]
        failed, hit_limit = (np.frombuffer(bytes(f), bool) for f in (batch.failed, batch.hit_limit))
        flags |= {
            "failed": failed,
            "truncated": (hit_limit | flags["unfinished_reasoning"] | (cut_off > 0)) & ~failed,
            "answered": np.isin(numbers, _WITH_ANSWER),
            "several_answers": answers > 1,
        }
        addends = self.figures.addends(replies, batch.golds, metrics)
        return Scored(batch, replies, rewards, metrics, statuses, flags, addends)

    def format_credit(self, metrics: Mapping[str, Array]) -> "Array | float":
        """The part of the reward that is paid for format alone."""
        name = self.task.format_metric
        return self.weights[name] * metrics[name] if name in self.weights else 0.0

    def check_settings(self, rows: Sequence[int], infos: Sequence[Mapping[str, object]]) -> None:
        """Examples that were made for one setting lose much of their reward under the other."""
        for name in self.scoring.RECORDED if any(infos) else ():
            recorded = [info.get(name) for info in infos]
            flag = f"--{name.replace('_', '-')}"
            for setting in (True, False):
                if setting not in recorded or not self.scoring.mismatches({name: setting}):
                    continue
                if setting:
                    raise ValueError(
                        f"row {rows[recorded.index(setting)]} was made with {name}=True, and would "
                        f"lose reward that it earned: score it with {flag}"
                    )
                if name not in self._noted:
                    self._noted.add(name)
                    logger.info("rollouts that were made without %s are scored with %s", name, flag)
