"""The PubMedQA scorer, and its arguments as the environment and the commands take them."""

from typing import Any, Self

from bioreward import _native
from bioreward._task.explanation import Explanation, explanation_of
from bioreward._task.scorer import Markers, Reply, Weights, checked_markers, checked_weights
from bioreward._task.scoring import Scoring

LABELS = ("yes", "no", "maybe")
WEIGHTS: Weights = {"correct_label": 1.0, "format_reward": 0.2}


class PubMedQAScorer(_native.PubMedQAScorer):
    """Scores yes, no or maybe in `<answer>` tags.

    Args:
        reward_weights: metric to weight, in place of 1.0 `correct_label` + 0.2 `format_reward`.
        require_reasoning_end: give 0 to a reply that does not show the end of its reasoning, by a
            closer such as `</think>` or by a separate reasoning field. Set it when the chat
            template opens the reasoning, since a cut-off draft then looks like an answer.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
    """

    _arguments: dict[str, Any]

    def __new__(
        cls,
        *,
        reward_weights: Weights | None = None,
        require_reasoning_end: bool = False,
        reasoning_markers: Markers | None = None,
    ) -> Self:
        metrics = _native.PUBMEDQA_METRICS
        weights = checked_weights(WEIGHTS if reward_weights is None else reward_weights, metrics)
        markers = checked_markers(reasoning_markers)
        self = super().__new__(cls, weights, require_reasoning_end, markers)
        self._arguments = {
            "reward_weights": weights,
            "require_reasoning_end": require_reasoning_end,
            "reasoning_markers": markers,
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
        """Every metric that a score holds, in order."""
        return _native.PUBMEDQA_METRICS

    def explain(self, reply: Reply, gold: str) -> Explanation:
        """What was graded, and how the reward adds up."""
        return explanation_of(self.score(reply, gold), self.weights, *self._explain(reply))


class PubMedQAScoring(Scoring):
    def scorer(self) -> PubMedQAScorer:
        return PubMedQAScorer(**dict(self))
