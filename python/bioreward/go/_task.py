"""The GO task, as the adapters and the commands see it."""

import re
from types import MappingProxyType

from bioreward._base.task import Task
from bioreward._native import GO_METRICS
from bioreward.go import _baselines, _gold, _results
from bioreward.go._data import GoData
from bioreward.go._figures import MEANINGS, GoFigures
from bioreward.go._habits import GoHabits
from bioreward.go._predictions import TermPredictions
from bioreward.go._profiles import DEFAULT_PROFILE, PROFILES
from bioreward.go._scorer import FreeTextScorer, GoScorer
from bioreward.go._scoring import GoScoring
from bioreward.go._submission import cafa_submission


class _FreeTextScoring(GoScoring):
    def scorer(self) -> GoScorer:
        return FreeTextScorer(**dict(self))


class Go(Task[GoData, GoScoring, GoScorer]):
    id = "bioreason-go-rl"
    data_type = GoData
    scoring_type = GoScoring
    metrics = GO_METRICS
    accuracy_metric = "go_f1_mean"
    format_metric = "json_format_score"
    meanings = MEANINGS
    profiles = tuple(dict.fromkeys([DEFAULT_PROFILE, *PROFILES]))
    id_columns = ("protein_id",)
    sized_policies = ("copied candidates",)
    demo_short_answers = MappingProxyType({"propagate": True, "ontology": "sample"})
    foreign_columns = _results.COLUMNS
    result_files = _results.FILES
    demo_policies = ("copied candidates", "roots only")
    demo_metrics = ("go_f1_mean", "go_ted_score", "json_format_score")

    owns_gold = staticmethod(_gold.looks_like_gold)
    read_gold = staticmethod(_gold.saved_gold)
    prepared = staticmethod(_gold.prepared)
    perfect_reply = staticmethod(_baselines.perfect_reply)
    baselines = staticmethod(_baselines.baselines)
    label_shares = staticmethod(_baselines.label_shares)
    predictions = staticmethod(TermPredictions)
    own_columns = staticmethod(_results.own_columns)
    figures = staticmethod(GoFigures)
    habits = staticmethod(GoHabits)
    submission = staticmethod(cafa_submission)

    def subject(self, user_prompt: str) -> str:
        return ", ".join(re.findall(r"^(?:Protein|Organism): (.*)", user_prompt, re.MULTILINE))

    def free_text(self, scoring: GoScoring) -> GoScoring:
        if scoring.ontology is None:
            raise ValueError("--free-text needs --ontology, to put each term in its own aspect")
        return _FreeTextScoring.checked(**dict(scoring))


GO = Go()
