"""The GO scorer."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from bioreward import _native
from bioreward._base.explanation import Explanation, explanation_of
from bioreward._base.options import StrPath
from bioreward._base.scorer import Reply, Weights, checked_weights
from bioreward.go._gold import AnyGoGold
from bioreward.go._ontology import Ontology, as_ontology
from bioreward.go._profiles import ASPECTS, DEFAULT_PROFILE, chosen_weights


# A subclass rather than a wrapper, so that `score` is called without a Python frame.
class GoScorer(_native.GoScorer):
    """Scores GO answers.

    Args:
        reward_profile: which weights make the reward. Every metric is computed under each.
        reward_weights: metric to weight, in place of the profile's.
        require_reasoning_end: give 0 to a reply without a reasoning closer such as `</think>`.
        ontology: an `Ontology` or the path of an OBO file; adds the CAFA metrics.
        ia: the path of an information accretion file, when `ontology` is a path.
    """

    _arguments: dict[str, Any]

    def __new__(
        cls,
        reward_profile: str = DEFAULT_PROFILE,
        *,
        reward_weights: Weights | None = None,
        require_reasoning_end: bool = False,
        ontology: Ontology | StrPath | None = None,
        ia: StrPath | None = None,
    ) -> Self:
        weights = checked_weights(
            chosen_weights(reward_profile, reward_weights), _native.GO_METRICS
        )
        if ontology is not None:
            ontology = as_ontology(ontology, ia)
        elif ia is not None:
            raise ValueError("ia needs an ontology: pass ontology= too")
        metrics = _native.go_metrics(ontology)
        for metric in weights:
            if metric not in metrics:
                files = "ontology= and ia=" if metric.endswith("_weighted") else "ontology="
                raise ValueError(f"reward_weights has {metric}, which needs {files}")
        vector = [weights.get(metric, 0.0) for metric in metrics]
        self = super().__new__(cls, vector, require_reasoning_end, ontology)
        self._arguments = {
            "reward_weights": weights,
            "require_reasoning_end": require_reasoning_end,
            "ontology": ontology,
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
        return tuple(_native.go_metrics(self._arguments["ontology"]))

    @property
    def _ontology(self) -> Ontology | None:
        ontology: Ontology | None = self._arguments["ontology"]
        return ontology

    def _predicted_terms(self, replies: Iterable[Reply]) -> list[list[str]]:
        return _native.predicted_terms(replies, self._arguments["require_reasoning_end"])

    def _cafa_overlaps(self, replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> list[float]:
        return _native.cafa_overlaps(
            replies, golds, self._arguments["ontology"], self._arguments["require_reasoning_end"]
        )

    def explain(self, reply: Reply, gold: AnyGoGold) -> Explanation:
        """What was graded, which terms were right and wrong, and how the reward adds up."""
        text, problems, aspects = self._explain(reply, gold)
        names = {}
        if (ontology := self._arguments["ontology"]) is not None:
            items = (
                item for kinds in aspects.values() for items in kinds.values() for item in items
            )
            names = {i: ontology.name(i) for i in items if i in ontology or ontology.is_obsolete(i)}
        return replace(
            explanation_of(self.score(reply, gold), self.weights, text, problems),
            aspects={aspect: aspects[aspect] for aspect in ASPECTS},
            names=names,
        )
