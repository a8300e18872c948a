"""The GO task, as the adapters and the commands see it."""

from bioreward._native import GO_METRICS
from bioreward._task.task import Task
from bioreward.go._data.options import GoData
from bioreward.go._eval import baselines
from bioreward.go._eval.benchmark_files import GoFiles
from bioreward.go._eval.diagnostics import GoDiagnostics
from bioreward.go._eval.figures import GoFigures
from bioreward.go._eval.predictions import TermPredictions
from bioreward.go._eval.presentation import GoPresentation
from bioreward.go._reward import gold
from bioreward.go._reward.profiles import DEFAULT_PROFILE, PROFILES
from bioreward.go._reward.scorer import GoScorer
from bioreward.go._reward.scoring import GoScoring


class Go(Task[GoScoring, GoScorer]):
    id = "bioreason-go-rl"
    data_type = GoData
    scoring_type = GoScoring
    metrics = GO_METRICS
    accuracy_metric = "go_f1_mean"
    format_metric = "json_format_score"
    profiles = tuple(dict.fromkeys([DEFAULT_PROFILE, *PROFILES]))

    owns_gold = staticmethod(gold.looks_like_gold)
    read_gold = staticmethod(gold.saved_gold)
    perfect_reply = staticmethod(baselines.perfect_reply)
    baselines = staticmethod(baselines.baselines)

    files = GoFiles()
    presentation = GoPresentation()
    figures = staticmethod(GoFigures)
    diagnostics = staticmethod(GoDiagnostics)
    predictions = staticmethod(TermPredictions)


GO = Go()
