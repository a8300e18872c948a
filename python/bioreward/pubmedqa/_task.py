"""The PubMedQA task, as the adapters and the command line see it."""

from collections.abc import Sequence
from typing import Any

from bioreward._data.examples import Example
from bioreward._native import PUBMEDQA_METRICS
from bioreward._task import Policy, Task
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._evaluate import LabelFigures
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._prompt import SYSTEM_PROMPT
from bioreward.pubmedqa._scorer import PubMedQAScorer
from bioreward.pubmedqa._submission import pubmedqa_submission


def _owns_gold(cell: Any) -> bool:
    return isinstance(cell, str) and cell.strip().lower() in LABELS


def _read_gold(cell: Any) -> str:
    if not _owns_gold(cell):
        raise ValueError(f"bad gold: {cell!r:.40} is not yes, no or maybe")
    return str(cell).strip().lower()


def _reply(label: str) -> str:
    return f"<answer>{label}</answer>"


def _baselines(known: Sequence[Example]) -> dict[str, Policy]:
    def always(label: str) -> Policy:
        return lambda example: _reply(label)

    return {f"always {label}": always(label) for label in LABELS}


def _label_shares(examples: Sequence[Example]) -> dict[str, float]:
    return {label: sum(e.answer == label for e in examples) / len(examples) for label in LABELS}


PUBMEDQA = Task(
    id="pubmedqa-yesno",
    data_type=PubMedQAData,
    scorer_type=PubMedQAScorer,
    metrics=PUBMEDQA_METRICS,
    profiles=(),
    system_prompt=SYSTEM_PROMPT,
    owns_gold=_owns_gold,
    read_gold=_read_gold,
    perfect_reply=_reply,
    baselines=_baselines,
    label_shares=_label_shares,
    figures=LabelFigures,
    submission=pubmedqa_submission,
    demo_policies=("always yes", "always maybe"),
    demo_metrics=("correct_label", "format_reward", "answered_yes"),
)
