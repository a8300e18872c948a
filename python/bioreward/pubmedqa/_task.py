"""The PubMedQA task, as the adapters and the commands see it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from bioreward._base.habits import Habits
from bioreward._base.scorer import Reply
from bioreward._base.task import Task
from bioreward._native import PUBMEDQA_METRICS
from bioreward.pubmedqa import _baselines, _rows
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._evaluate import MEANINGS, LabelFigures, answered_labels
from bioreward.pubmedqa._predictions import LabelPredictions
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._scorer import PubMedQAScorer
from bioreward.pubmedqa._scoring import PubMedQAScoring
from bioreward.pubmedqa._submission import pubmedqa_submission


class _LabelHabits(Habits):
    def __init__(self, scorer: PubMedQAScorer) -> None:
        self._scorer = scorer

    def faults(self, replies: Sequence[Reply]) -> Mapping[str, Sequence[float]]:
        return self._scorer._facts(replies)

    def answers(self, replies: Sequence[Reply], golds: Sequence[str]) -> list[str]:
        return answered_labels(self._scorer, replies)


class PubMedQA(Task[PubMedQAData, PubMedQAScoring, PubMedQAScorer]):
    id = "pubmedqa-yesno"
    data_type = PubMedQAData
    scoring_type = PubMedQAScoring
    metrics = PUBMEDQA_METRICS
    accuracy_metric = "correct_label"
    format_metric = "format_reward"
    label_metrics = MappingProxyType({label: f"answered_{label}" for label in LABELS})
    meanings = MEANINGS
    id_columns = ("pubid",)
    foreign_columns = ("final_decision",)
    demo_policies = ("always yes", "always maybe")
    demo_metrics = ("correct_label", "format_reward", "answered_yes")

    owns_gold = staticmethod(_rows.is_label)
    read_gold = staticmethod(_rows.saved_gold)
    perfect_reply = staticmethod(_baselines.perfect_reply)
    baselines = staticmethod(_baselines.baselines)
    label_shares = staticmethod(_baselines.label_shares)
    habits = staticmethod(_LabelHabits)
    predictions = staticmethod(LabelPredictions)
    submission = staticmethod(pubmedqa_submission)

    def plain_id(self, written: str) -> str:
        # Full-width digits are the same PMID.
        return _rows.plain_id(unicodedata.normalize("NFKC", written))

    def own_columns(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        return {"answer": cells["final_decision"]}

    def subject(self, user_prompt: str) -> str:
        question = re.search(r"^Question: (.*)", user_prompt, re.MULTILINE)
        return question[1] if question else super().subject(user_prompt)

    def figures(self, scorer: PubMedQAScorer) -> LabelFigures:
        return LabelFigures()


PUBMEDQA = PubMedQA()
