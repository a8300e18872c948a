"""Exact, fast rewards for biomedical reasoning."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

from bioreward import go, pubmedqa
from bioreward._native import (
    BatchScore,
    GoGold,
    Score,
    __version__,
    json_tree_distance,
    tree_edit_distance,
)
from bioreward._task.explanation import Explanation
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.scorer import GoScorer
from bioreward.pubmedqa._reward import PubMedQAScorer

if _TYPE_CHECKING:
    from bioreward._runs.api import compare_runs, score_run

__all__ = [
    "BatchScore",
    "Explanation",
    "GoGold",
    "GoScorer",
    "Ontology",
    "PubMedQAScorer",
    "Score",
    "__version__",
    "compare_runs",
    "go",
    "json_tree_distance",
    "pubmedqa",
    "score_run",
    "tree_edit_distance",
]


def __getattr__(name: str) -> _Any:
    if name in ("compare_runs", "score_run"):
        return getattr(_import_module(f"{__name__}._runs.api"), name)
    if name in ("reference", "trl", "verl"):
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
