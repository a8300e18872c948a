"""A task as a classic `SingleTurnEnv` (verifiers before 0.4)."""

import asyncio
import time
from collections.abc import Callable
from math import fsum
from operator import mul
from typing import Any

import verifiers

from bioreward._task.data import Data, Part
from bioreward._task.scorer import STATUS_METRICS, Reply, Scorer, logged_columns, logged_metrics
from bioreward._task.scoring import Scoring
from bioreward._verifiers.parts import Parts

# The installed release may have no classic API for a type checker to read.
vf: Any = verifiers


class ClassicEnv(vf.SingleTurnEnv):  # type: ignore[misc]
    def __init__(
        self, env_id: str, data: Data, scoring: Scoring, system_prompt: str | None, part: Part
    ) -> None:
        self._parts = parts = Parts(data, system_prompt)
        self.scorer = scoring.scorer()
        parts.examples(part)
        super().__init__(
            dataset=lambda: parts.dataset("train"),
            eval_dataset=(lambda: parts.dataset("eval")) if data.has_eval_part() else None,
            rubric=NativeRubric(self.scorer, scoring),
            env_id=env_id,
        )

    def __repr__(self) -> str:
        return self._parts.describe(self.env_id, self.scorer.weights)


class _Metric:
    """One metric as a stock reward function, for whatever lists or calls a rubric's functions."""

    def __init__(self, scorer: Scorer, name: str) -> None:
        self._scorer = scorer
        self.__name__ = name

    def __call__(self, completion: Reply, answer: str, **_: Any) -> float:
        return logged_metrics(self._scorer.score(completion, answer))[self.__name__]


class NativeRubric(vf.Rubric):  # type: ignore[misc]
    """Computes all its own functions in one native call, and others as the stock rubric does."""

    def __init__(self, scorer: Scorer, scoring: Scoring | None = None) -> None:
        self.scorer = scorer
        self._scoring = scoring
        names, weights = [*scorer.metric_names, *STATUS_METRICS["ok"]], scorer.weights
        super().__init__(
            funcs=[_Metric(scorer, name) for name in names],
            weights=[weights.get(name, 0.0) for name in names],
        )

    async def score_rollout(self, state: Any) -> None:
        if any(self._is_group_func(func) for func in self.funcs if not self._is_native(func)):
            raise ValueError("score_rollout cannot run group reward functions; use score_group")
        await self._score([state])

    async def score_group(self, states: list[Any]) -> None:
        if not states:
            return
        await self._score(states)
        mean = fsum(state["reward"] for state in states) / len(states)
        for state in states:
            state["advantage"] = state["reward"] - mean
            for step in state["trajectory"]:
                for key in ("advantage", "reward"):
                    if step[key] is None:
                        step[key] = state[key]

    async def _score(self, states: list[Any]) -> None:
        started = time.perf_counter()
        # A user may have swapped in rows that were loaded another way.
        if self._scoring is not None:
            for state in states:
                self._scoring.refuse_mismatch(state.get("info"))
        replies = [state["completion"] for state in states]
        native = logged_columns(self.scorer.score_batch(replies, [s["answer"] for s in states]))
        columns = [
            native[func.__name__] if self._is_native(func) else await self._call(func, states)
            for func in self.funcs
        ]
        names = self._get_reward_func_names()
        elapsed_ms = (time.perf_counter() - started) * 1000
        for state, values in zip(states, zip(*columns, strict=True), strict=True):
            # From `self.weights`, not the scorer's: a user may have changed or added to them.
            state["reward"] = fsum(map(mul, self.weights, values))
            state["metrics"] = dict(zip(names, values, strict=True))
            # Older releases leave timing to the rubric; later ones keep an object of their own.
            if isinstance(timing := state.get("timing"), dict) and "total_ms" in timing:
                timing["scoring_ms"] = elapsed_ms
                timing["total_ms"] += elapsed_ms

    def _is_native(self, func: Callable[..., Any]) -> bool:
        return isinstance(func, _Metric) and func._scorer is self.scorer

    async def _call(self, func: Callable[..., Any], states: list[Any]) -> list[float]:
        if self._is_group_func(func):
            return list(await self._call_group_reward_func(func, states))
        calls = (self._call_individual_reward_func(func, state) for state in states)
        return list(await asyncio.gather(*calls))
