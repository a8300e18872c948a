"""What both tasks share: the statuses that need no answer, and the weighted sum."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from bioreward._native import BatchScore, Score
from bioreward._task.scorer import Markers, Reply, Weights, checked_markers, checked_weights
from bioreward.reference._reply import MARKERS, SURROGATE, text_of, trimmed


class Scorer(ABC):
    metric_names: tuple[str, ...]

    def __init__(
        self, weights: Weights, require_reasoning_end: bool, reasoning_markers: Markers | None
    ) -> None:
        self.weights = checked_weights(weights, self.metric_names)
        self._require_reasoning_end = require_reasoning_end
        pair = checked_markers(reasoning_markers)
        self._openers, self._closers = zip(*MARKERS, *([pair] if pair else []), strict=True)

    @abstractmethod
    def _read_gold(self, gold: Any) -> Any:
        """Gold in the form that `_measure` takes. Raises if it is bad."""

    @abstractmethod
    def _measure(self, text: str, gold: Any) -> tuple[str, Mapping[str, float]]:
        """The status of a visible text, and its metrics. Those left out are 0."""

    def _visible(self, reply: Reply) -> tuple[str, str | None]:
        """The text to grade; or none, and the status that says why."""
        text, follows_reasoning = text_of(reply)
        text = SURROGATE.sub("\ufffd", text)
        ends = [text.rindex(closer) + len(closer) for closer in self._closers if closer in text]
        text = text[max(ends, default=0) :]
        is_open = any(opener in text for opener in self._openers)
        if is_open or (self._require_reasoning_end and not (ends or follows_reasoning)):
            return "", "unfinished_reasoning"
        if len(text.encode()) > 2**20:
            return "", "too_long"
        return trimmed(text), None

    def score(self, reply: Reply, gold: Any) -> Score:
        gold = self._read_gold(gold)
        text, refusal = self._visible(reply)
        status, measured = (refusal, {}) if refusal else self._measure(text, gold)
        metrics = {name: float(measured.get(name, 0)) for name in self.metric_names}
        reward = math.fsum(weight * metrics[name] for name, weight in self.weights.items())
        return Score(reward, metrics, status)

    def score_batch(
        self, replies: Iterable[Reply], golds: Iterable[Any], workers: int = 1
    ) -> BatchScore:
        """Takes `workers` as the native scorers do, and always uses one."""
        scores = [self.score(reply, gold) for reply, gold in zip(replies, golds, strict=True)]
        rows = [score.metrics for score in scores]
        return BatchScore(
            [score.reward for score in scores],
            {name: [row[name] for row in rows] for name in self.metric_names},
            [score.status for score in scores],
        )

    def reward_batch(
        self, replies: Iterable[Reply], golds: Iterable[Any], workers: int = 1
    ) -> list[float]:
        return self.score_batch(replies, golds).rewards
