"""The PubMedQA task, as the adapters and the commands see it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bioreward._native import PUBMEDQA_METRICS
from bioreward._task.diagnostics import Diagnostics
from bioreward._task.example import Example
from bioreward._task.predictions import Prediction
from bioreward._task.presentation import Presentation
from bioreward._task.scorer import Reply
from bioreward._task.task import Policy, Task
from bioreward.pubmedqa._benchmark_files import PubMedQAFiles
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._eval import LabelFigures, answered_labels
from bioreward.pubmedqa._reward import LABELS, PubMedQAScorer, PubMedQAScoring
from bioreward.pubmedqa._rows import is_label, saved_gold

_MEANINGS = {
    "correct_label": "The label is the experts' label",
    "format_reward": "There is exactly one <answer> block, and it holds yes, no or maybe",
    **{f"answered_{label}": f"The label is {label}" for label in LABELS},
    "accuracy": "The share of labels that are right",
    "majority_accuracy": "The accuracy of each question's commonest label",
    "macro_f1": "The mean of the three labels' F1, which a model that never says maybe cannot fake",
}


class _Presentation(Presentation):
    meanings = _MEANINGS
    label_metrics: Mapping[str, str] = {label: f"answered_{label}" for label in LABELS}

    def subject(self, user_prompt: str) -> str:
        question = re.search(r"^Question: (.*)", user_prompt, re.MULTILINE)
        return question[1] if question else super().subject(user_prompt)

    def label_shares(self, examples: Sequence[Example]) -> dict[str, float]:
        return dict.fromkeys(LABELS, 0.0) | super().label_shares(examples)


class _Diagnostics(Diagnostics):
    def __init__(self, scorer: PubMedQAScorer) -> None:
        self._scorer = scorer

    def faults(self, replies: Sequence[Reply]) -> Mapping[str, Sequence[float]]:
        return self._scorer._facts(replies)

    def answers(self, replies: Sequence[Reply]) -> list[str]:
        return answered_labels(self._scorer, replies)


class _Predictions:
    id_column = "pubid"
    columns: tuple[str, ...] = ("label",)

    def __init__(self, scorer: PubMedQAScorer) -> None:
        self._scorer = scorer

    def read(self, reply: Reply) -> Prediction:
        # The status does not depend on gold.
        status, label = self._scorer.score(reply, "yes").status, self._scorer.parse(reply)
        return Prediction(status, [] if label is None else [{"label": label}])

    def voted(self, replies: Sequence[Reply]) -> list[dict[str, str]]:
        votes = Counter(filter(None, map(self._scorer.parse, replies))).most_common()
        return [{"label": label, "score": repr(count / len(replies))} for label, count in votes]


class PubMedQA(Task[PubMedQAScoring, PubMedQAScorer]):
    id = "pubmedqa-yesno"
    data_type = PubMedQAData
    scoring_type = PubMedQAScoring
    metrics = PUBMEDQA_METRICS
    accuracy_metric = "correct_label"
    format_metric = "format_reward"

    owns_gold = staticmethod(is_label)
    read_gold = staticmethod(saved_gold)

    files = PubMedQAFiles()
    presentation = _Presentation()
    figures = staticmethod(LabelFigures)
    diagnostics = staticmethod(_Diagnostics)
    predictions = staticmethod(_Predictions)

    def perfect_reply(self, gold: str, scoring: PubMedQAScoring) -> str:
        return f"<answer>{gold}</answer>"

    def baselines(
        self, known: Sequence[Example], asked: Sequence[Example], scoring: PubMedQAScoring
    ) -> dict[str, Policy]:
        def always(label: str) -> Policy:
            return lambda example: self.perfect_reply(label, scoring)

        return {f"always {label}": always(label) for label in LABELS}


PUBMEDQA = PubMedQA()
