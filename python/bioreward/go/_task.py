"""The GO task, as the adapters and the commands see it."""

from types import MappingProxyType

from bioreward._base.task import Task
from bioreward._native import GO_METRICS
from bioreward.go import _baselines, _gold
from bioreward.go._cafa import CafaFigures
from bioreward.go._data import GoData
from bioreward.go._predictions import TermPredictions
from bioreward.go._profiles import DEFAULT_PROFILE, PROFILES
from bioreward.go._scorer import GoScorer
from bioreward.go._scoring import GoScoring
from bioreward.go._submission import cafa_submission


class Go(Task[GoData, GoScoring, GoScorer]):
    id = "bioreason-go-rl"
    data_type = GoData
    scoring_type = GoScoring
    metrics = GO_METRICS
    accuracy_metric = "go_f1_mean"
    profiles = tuple(dict.fromkeys([DEFAULT_PROFILE, *PROFILES]))
    id_columns = ("protein_id",)
    sized_policies = ("copied candidates",)
    demo_short_answers = MappingProxyType({"propagate": True, "ontology": "sample"})
    demo_policies = ("copied candidates", "roots only")
    demo_metrics = ("go_f1_mean", "go_ted_score", "json_format_score")

    owns_gold = staticmethod(_gold.looks_like_gold)
    read_gold = staticmethod(_gold.saved_gold)
    perfect_reply = staticmethod(_baselines.perfect_reply)
    baselines = staticmethod(_baselines.baselines)
    label_shares = staticmethod(_baselines.label_shares)
    figures = staticmethod(CafaFigures)
    predictions = staticmethod(TermPredictions)
    submission = staticmethod(cafa_submission)


GO = Go()
