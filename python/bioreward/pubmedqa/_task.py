"""The PubMedQA task, as the adapters and the commands see it."""

from typing import Any

from bioreward._base.task import Task
from bioreward._native import PUBMEDQA_METRICS
from bioreward.pubmedqa import _baselines, _rows
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._evaluate import LabelFigures
from bioreward.pubmedqa._predictions import LabelPredictions
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._scorer import PubMedQAScorer
from bioreward.pubmedqa._scoring import PubMedQAScoring
from bioreward.pubmedqa._submission import pubmedqa_submission


class PubMedQA(Task[PubMedQAData, PubMedQAScoring, PubMedQAScorer]):
    id = "pubmedqa-yesno"
    data_type = PubMedQAData
    scoring_type = PubMedQAScoring
    metrics = PUBMEDQA_METRICS
    accuracy_metric = "correct_label"
    id_columns = ("pubid",)
    demo_policies = ("always yes", "always maybe")
    demo_metrics = ("correct_label", "format_reward", "answered_yes")

    plain_id = staticmethod(_rows.plain_id)
    perfect_reply = staticmethod(_baselines.perfect_reply)
    baselines = staticmethod(_baselines.baselines)
    label_shares = staticmethod(_baselines.label_shares)
    figures = staticmethod(LabelFigures)
    predictions = staticmethod(LabelPredictions)
    submission = staticmethod(pubmedqa_submission)

    def owns_gold(self, cell: Any) -> bool:
        return isinstance(cell, str) and cell.strip().lower() in LABELS

    def read_gold(self, cell: Any) -> str:
        if not self.owns_gold(cell):
            raise ValueError(f"bad gold: {cell!r:.40} is not yes, no or maybe")
        return str(cell).strip().lower()


PUBMEDQA = PubMedQA()
