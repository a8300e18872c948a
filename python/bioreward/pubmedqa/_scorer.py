"""The PubMedQA scorer."""

from typing import Any, Self

from bioreward import _native
from bioreward._base.explanation import Explanation, explanation_of
from bioreward._base.scorer import Reply, Weights, checked_weights
from bioreward.pubmedqa._profiles import WEIGHTS


class PubMedQAScorer(_native.PubMedQAScorer):
    """Scores yes, no or maybe in `<answer>` tags.

    Args:
        reward_weights: metric to weight, in place of 1.0 `correct_label` + 0.2 `format_reward`.
        require_reasoning_end: give 0 to a reply without a reasoning closer such as `</think>`.
    """

    _arguments: dict[str, Any]

    def __new__(
        cls, *, reward_weights: Weights | None = None, require_reasoning_end: bool = False
    ) -> Self:
        metrics = _native.PUBMEDQA_METRICS
        weights = checked_weights(WEIGHTS if reward_weights is None else reward_weights, metrics)
        vector = [weights.get(metric, 0.0) for metric in metrics]
        self = super().__new__(cls, vector, require_reasoning_end)
        self._arguments = {
            "reward_weights": weights,
            "require_reasoning_end": require_reasoning_end,
        }
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[()], dict[str, Any]]:
        return (), self._arguments

    @property
    def weights(self) -> dict[str, float]:
        """The metrics that make the reward, and their weights."""
        return dict(self._arguments["reward_weights"])

    @property
    def metric_names(self) -> tuple[str, ...]:
        return _native.PUBMEDQA_METRICS

    def explain(self, reply: Reply, gold: str) -> Explanation:
        """What was graded, and how the reward adds up."""
        return explanation_of(self.score(reply, gold), self.weights, *self._explain(reply))
