"""Gene Ontology function prediction: examples, and the figures for a paper."""

from bioreward.go._data.options import load_examples
from bioreward.go._eval.evaluate import evaluate
from bioreward.go._eval.submission import export_cafa

__all__ = ["evaluate", "export_cafa", "load_examples"]
