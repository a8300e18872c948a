"""The GO scorer's arguments, as the environment and the commands take them."""

from collections.abc import Mapping
from typing import Any

from bioreward._task.options import Input
from bioreward._task.scoring import Scoring
from bioreward.go._reward.ontology import Ontology, OntologyOption, as_ontology
from bioreward.go._reward.profiles import DEFAULT_PROFILE
from bioreward.go._reward.releases import needs_no_download
from bioreward.go._reward.scorer import FreeTextScorer, GoScorer


class GoScoring(Scoring):
    RECORDED = ("propagate", "term_names")

    reward_profile: str = DEFAULT_PROFILE
    """Which weights make the reward."""
    ontology: OntologyOption = None
    """The path of go-basic.obo, a GO release such as 2023-01-01, or `sample`."""
    ia: Input[str | None] = None
    """The path of IA.txt, which adds the weighted CAFA metrics."""
    propagate: bool = False
    """Short answers: only the most specific terms are written, and the ontology adds the rest."""
    term_names: bool = False
    """Answers by name: terms are written as their GO names. Needs propagate."""

    @classmethod
    def recorded_in(cls, info: Mapping[str, Any]) -> dict[str, Any]:
        """An example records `term_names` only where it is on."""
        if (propagate := info.get("propagate")) is None:
            return super().recorded_in(info)
        return {"propagate": propagate, "term_names": info.get("term_names") or False}

    def scorer(self) -> GoScorer:
        return GoScorer(**dict(self))

    @classmethod
    def is_at_hand(cls, name: str, value: Any) -> bool:
        is_file = name in ("ontology", "ia") and isinstance(value, str)
        return not is_file or needs_no_download(value)

    def for_free_text(self) -> "GoScoring":
        if self.ontology is None:
            raise ValueError("--free-text needs --ontology, to put each term in its own aspect")
        return _FreeTextScoring.checked(**dict(self))

    def loaded_ontology(self) -> Ontology | None:
        return None if self.ontology is None else as_ontology(self.ontology, self.ia)


class _FreeTextScoring(GoScoring):
    def scorer(self) -> GoScorer:
        return FreeTextScorer(**dict(self))
