"""The rewards in plain Python on zss: slow, readable, and the oracle for the native scorers.

Nothing here is computed by the Rust core. The ontology metrics are held to cafaeval instead.
"""

try:
    import zss as _zss  # noqa: F401
except ImportError as error:
    raise ImportError("bioreward.reference needs zss: install the `reference` extra") from error

from bioreward.reference._go import GoScorer
from bioreward.reference._pubmedqa import PubMedQAScorer

__all__ = ["GoScorer", "PubMedQAScorer"]
