"""Exact, fast rewards for biomedical reasoning."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from bioreward import go, pubmedqa
from bioreward._base.explanation import Explanation
from bioreward._native import (
    BatchScore,
    GoGold,
    Score,
    __version__,
    json_tree_distance,
    tree_edit_distance,
)
from bioreward.go._ontology import Ontology
from bioreward.go._scorer import GoScorer
from bioreward.pubmedqa._scorer import PubMedQAScorer

__all__ = [
    "BatchScore",
    "Explanation",
    "GoGold",
    "GoScorer",
    "Ontology",
    "PubMedQAScorer",
    "Score",
    "__version__",
    "go",
    "json_tree_distance",
    "pubmedqa",
    "tree_edit_distance",
]


def __getattr__(name: str) -> _ModuleType:
    if name in ("reference", "trl", "verl"):
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
