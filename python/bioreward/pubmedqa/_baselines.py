"""Policies that know nothing about the question, for a trained model to beat."""

from collections.abc import Sequence

from bioreward._base.example import Example
from bioreward._base.task import Policy
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._scoring import PubMedQAScoring


def reply_of(label: str) -> str:
    return f"<answer>{label}</answer>"


def perfect_reply(gold: str, scoring: PubMedQAScoring) -> str:
    return reply_of(gold)


def baselines(known: Sequence[Example], scoring: PubMedQAScoring) -> dict[str, Policy]:
    def always(label: str) -> Policy:
        return lambda example: reply_of(label)

    return {f"always {label}": always(label) for label in LABELS}


def label_shares(examples: Sequence[Example]) -> dict[str, float]:
    golds = [example.gold for example in examples]
    return {label: golds.count(label) / len(golds) for label in LABELS}
