"""What both tasks share: the visible text, and the weighted sum."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from bioreward._base.scorer import Reply, Weights, checked_weights
from bioreward._native import BatchScore, Score

SPACE = " \t\r\n"
SURROGATE = re.compile(r"[\ud800-\udfff]")
CLOSER = re.compile(r"</think>|<\|channel\|>final<\|message\|>|assistantfinal")
OPENER = re.compile(r"<think>|<\|channel\|>analysis")
END_OF_TURN = re.compile(
    r"(</s>|<eos>|<end_of_turn>|<｜end▁of▁sentence｜>|<\|[A-Za-z_]{1,32}\|>)\Z"
)


class Scorer(ABC):
    metric_names: tuple[str, ...]

    def __init__(self, weights: Weights, require_reasoning_end: bool) -> None:
        self.weights = checked_weights(weights, self.metric_names)
        self._require_reasoning_end = require_reasoning_end

    @abstractmethod
    def _read_gold(self, gold: Any) -> Any:
        """Gold in the form that `_measure` takes. Raises if it is bad."""

    @abstractmethod
    def _measure(self, text: str, gold: Any) -> tuple[str, Mapping[str, float]]:
        """The status of a visible text, and its metrics. Those left out are 0."""

    def score(self, reply: Reply, gold: Any) -> Score:
        gold = self._read_gold(gold)
        *reasoning, text = CLOSER.split(SURROGATE.sub("\ufffd", text_of(reply)))
        measured: Mapping[str, float] = {}
        if OPENER.search(text) or (self._require_reasoning_end and not reasoning):
            status = "unfinished_reasoning"
        elif len(text.encode()) > 2**20:
            status = "too_long"
        else:
            status, measured = self._measure(trimmed(text), gold)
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


def text_of(reply: Reply) -> str:
    def field(owner: Any, name: str) -> Any:
        return owner.get(name) if isinstance(owner, Mapping) else getattr(owner, name, None)

    if isinstance(reply, str):
        return reply
    if not isinstance(reply, list | tuple | None):
        raise TypeError("a reply is a string, None or a list of messages")
    messages = [message for message in reply or [] if field(message, "role") == "assistant"]
    content = field(messages[-1], "content") if messages else None
    if isinstance(content, str):
        return content
    parts = [part for part in content or [] if field(part, "type") == "text"]
    return "".join(field(part, "text") or "" for part in parts)


def trimmed(text: str) -> str:
    text = text.strip(SPACE)
    while token := END_OF_TURN.search(text[-64:]):
        text = text.removesuffix(token[0]).rstrip(SPACE)
    return text
