"""The GO scorer's arguments, as the environment and the commands take them."""

from bioreward._base.options import Input
from bioreward._base.scoring import Scoring
from bioreward.go._ontology import OntologyOption
from bioreward.go._profiles import DEFAULT_PROFILE
from bioreward.go._scorer import GoScorer


class GoScoring(Scoring):
    RECORDED = ("propagate",)

    reward_profile: str = DEFAULT_PROFILE
    """Which weights make the reward."""
    ontology: OntologyOption = None
    """The path of go-basic.obo, a GO release such as 2023-01-01, or `sample`."""
    ia: Input[str | None] = None
    """The path of IA.txt, which adds the weighted CAFA metrics."""
    propagate: bool = False
    """Short answers: only the most specific terms are written, and the ontology adds the rest."""

    def scorer(self) -> GoScorer:
        return GoScorer(**dict(self))
