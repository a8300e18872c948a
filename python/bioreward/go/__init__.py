"""Gene Ontology function prediction: examples, and the figures for a paper."""

from bioreward.go._cafa import evaluate
from bioreward.go._data import load_examples
from bioreward.go._submission import export_cafa

__all__ = ["evaluate", "export_cafa", "load_examples"]
