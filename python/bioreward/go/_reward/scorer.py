"""The GO scorer."""

from dataclasses import replace
from typing import Any, ClassVar, Self

from bioreward import _native
from bioreward._task.explanation import Explanation, explanation_of
from bioreward._task.options import StrPath
from bioreward._task.scorer import Markers, Reply, Weights, checked_markers, checked_weights
from bioreward.go._reward.explanation import GoExplanation, explained_names
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.ontology import Ontology, as_ontology
from bioreward.go._reward.profiles import DEFAULT_PROFILE, check_term_names, chosen_weights


# A subclass rather than a wrapper, so that `score` is called without a Python frame.
class GoScorer(_native.GoScorer):
    """Scores GO answers.

    Args:
        reward_profile: which weights make the reward: "json_go_f1_mean_v1", "ted_f1_presence_v1"
            or "json_allaspect_f1_v1". Every metric is computed under each.
        reward_weights: metric to weight, in place of the profile's.
        require_reasoning_end: give 0 to a reply that does not show the end of its reasoning, by a
            closer such as `</think>` or by a separate reasoning field. Set it when the chat
            template opens the reasoning, since a cut-off draft then looks like an answer.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
        ontology: an `Ontology`, the path of an OBO file, a GO release such as "2023-01-01", or
            "sample". It adds the CAFA metrics, and names to explanations.
        ia: the path of CAFA's `IA.txt`, which adds `go_cafa_f1_weighted`. An `Ontology` brings its
            own.
        propagate: add their ancestors to the answer's terms and to gold's before comparing them,
            so that a model need write only the most specific terms. It needs `ontology`, and
            examples that were loaded with `propagate=True`.
        term_names: answers by name. An item may be a current term's name, or an exact synonym that
            only one term has. It needs `propagate`, and examples that were loaded with it.
    """

    _READS_FREE_TEXT: ClassVar[bool] = False
    _arguments: dict[str, Any]

    def __new__(
        cls,
        reward_profile: str = DEFAULT_PROFILE,
        *,
        reward_weights: Weights | None = None,
        require_reasoning_end: bool = False,
        reasoning_markers: Markers | None = None,
        ontology: Ontology | StrPath | None = None,
        ia: StrPath | None = None,
        propagate: bool = False,
        term_names: bool = False,
    ) -> Self:
        weights = checked_weights(
            chosen_weights(reward_profile, reward_weights), _native.GO_METRICS
        )
        markers = checked_markers(reasoning_markers)
        check_term_names(term_names, propagate)
        if ontology is not None:
            ontology = as_ontology(ontology, ia)
        elif ia is not None or propagate or cls._READS_FREE_TEXT:
            needy = "ia" if ia is not None else "propagate" if propagate else "free text"
            raise ValueError(f'{needy} needs an ontology: pass ontology= too, such as "2023-01-01"')
        metrics = _native.go_metrics(ontology)
        for metric in weights:
            if metric not in metrics:
                files = "ontology= and ia=" if metric.endswith("_weighted") else "ontology="
                raise ValueError(f"reward_weights has {metric}, which needs {files}")
        reading = propagate, term_names, cls._READS_FREE_TEXT
        self = super().__new__(cls, weights, require_reasoning_end, markers, ontology, reading)
        self._arguments = {
            "reward_weights": weights,
            "require_reasoning_end": require_reasoning_end,
            "reasoning_markers": markers,
            "ontology": ontology,
            "propagate": propagate,
            "term_names": term_names,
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
        return tuple(_native.go_metrics(self._arguments["ontology"]))

    @property
    def _ontology(self) -> Ontology | None:
        ontology: Ontology | None = self._arguments["ontology"]
        return ontology

    def explain(self, reply: Reply, gold: AnyGoGold) -> Explanation:
        """What was graded, which terms were right and wrong, and how the reward adds up."""
        text, problems, aspects = self._explain(reply, gold)
        written = {aspect: kinds.pop("names") for aspect, kinds in aspects.items()}
        if not self._arguments["propagate"]:
            for kinds in aspects.values():
                del kinds["inferred_hit"], kinds["inferred_extra"]
        shared = explanation_of(self.score(reply, gold), self.weights, text, problems)
        explanation = replace(GoExplanation(**vars(shared)), aspects=aspects)
        if (ontology := self._ontology) is None:
            return explanation
        items = (item for kinds in aspects.values() for items in kinds.values() for item in items)
        names = {i: ontology.name(i) for i in items if i in ontology or ontology.is_obsolete(i)}
        named, suggestions = explained_names(written, ontology)
        return replace(explanation, names=names, named=named, suggestions=suggestions)


class FreeTextScorer(GoScorer):
    """Grades the IDs named anywhere in the visible text, each in its own aspect.

    For evaluating a model that has another format. It is no training reward: invented IDs are free.
    """

    _READS_FREE_TEXT = True
