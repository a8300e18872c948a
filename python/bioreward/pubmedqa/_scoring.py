"""The PubMedQA scorer's arguments, as the environment and the commands take them."""

from bioreward._base.scoring import Scoring
from bioreward.pubmedqa._scorer import PubMedQAScorer


class PubMedQAScoring(Scoring):
    def scorer(self) -> PubMedQAScorer:
        return PubMedQAScorer(**dict(self))
