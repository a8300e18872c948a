"""A reply as a row with its label."""

from bioreward._base.predictions import Prediction
from bioreward._base.scorer import Reply
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._scoring import PubMedQAScoring


class LabelPredictions:
    id_column = "pubid"
    columns: tuple[str, ...] = ("label",)

    def __init__(self, scoring: PubMedQAScoring) -> None:
        self._scorer = scoring.scorer()

    def read(self, reply: Reply) -> Prediction:
        # What the reply answered does not depend on gold, so any will do.
        score = self._scorer.score(reply, LABELS[0])
        answered = [label for label in LABELS if score.metrics[f"answered_{label}"]]
        return Prediction(score.status, [{"label": label} for label in answered])
