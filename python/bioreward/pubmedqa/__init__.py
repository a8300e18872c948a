"""PubMedQA: examples, and the figures for a paper."""

from bioreward.pubmedqa._data import load_examples
from bioreward.pubmedqa._eval import evaluate

__all__ = ["evaluate", "load_examples"]
