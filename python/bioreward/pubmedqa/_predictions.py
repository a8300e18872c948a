"""A reply as a row with its label."""

from bioreward._base.predictions import Prediction
from bioreward._base.scorer import Reply
from bioreward.pubmedqa._scoring import PubMedQAScoring


class LabelPredictions:
    id_column = "pubid"
    columns: tuple[str, ...] = ("label",)

    def __init__(self, scoring: PubMedQAScoring) -> None:
        self._scorer = scoring.scorer()

    def read(self, reply: Reply) -> Prediction:
        # The status does not depend on gold.
        status, label = self._scorer.score(reply, "yes").status, self._scorer.parse(reply)
        return Prediction(status, [] if label is None else [{"label": label}])
