"""The compiled core. `bioreward` exports what is public, and adds to the scorers and `Ontology`."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias, final

from typing_extensions import disjoint_base

_Reply: TypeAlias = str | Sequence[Any] | None
_Gold: TypeAlias = GoGold | Mapping[str, Iterable[str] | None] | str
_Tree: TypeAlias = tuple[Hashable, Sequence[_Tree]]

__all__ = [
    "ASPECTS",
    "GO_METRICS",
    "MAX_GOLD_TERMS",
    "PUBMEDQA_METRICS",
    "STATUSES",
    "BatchScore",
    "GoGold",
    "GoScorer",
    "Ontology",
    "PubMedQAScorer",
    "Score",
    "__version__",
    "go_metrics",
    "json_tree_distance",
    "read_reply",
    "reply_text",
    "tree_edit_distance",
]

__version__: str
STATUSES: tuple[str, ...]
ASPECTS: tuple[str, ...]
GO_METRICS: tuple[str, ...]
PUBMEDQA_METRICS: tuple[str, ...]
MAX_GOLD_TERMS: int

@final
class Score:
    """The score of one reply."""

    def __new__(cls, reward: float, metrics: dict[str, float], status: str) -> Self: ...
    @property
    def reward(self) -> float:
        """The weighted sum of the metrics. It is always finite."""
    @property
    def metrics(self) -> dict[str, float]:
        """Every metric of the scorer, weighted or not, under the same keys for any reply."""
    @property
    def status(self) -> str:
        """`ok`, `loose_format`, `no_terms`, `no_answer`, `unfinished_reasoning` or `too_long`."""

@final
class BatchScore:
    """The scores of a batch, as columns in the order of its replies."""

    def __new__(
        cls, rewards: list[float], metrics: dict[str, list[float]], statuses: list[str]
    ) -> Self: ...
    @property
    def rewards(self) -> list[float]:
        """Each reply's reward."""
    @property
    def metrics(self) -> dict[str, list[float]]:
        """For each metric, each reply's value."""
    @property
    def statuses(self) -> list[str]:
        """Each reply's status."""
    def __len__(self) -> int: ...
    def _arrays(self) -> dict[str, array[float]]:
        """`reward` and each metric, without a Python object for each number."""

@final
class GoGold:
    """Gold that is checked and parsed once, which makes it the fastest form to score against.

    Args:
        gold: a mapping of aspect to IDs such as "GO:0005524", or its JSON text. An aspect may be
            missing or None. `ValueError` unless there are 1 to 10,000 IDs, all well formed.
    """

    def __new__(cls, gold: _Gold) -> Self: ...
    def _lists(self) -> dict[str, list[str]]: ...
    def _lengths(self) -> tuple[int, int, int]:
        """The number of terms in each of `ASPECTS`."""

@disjoint_base
class Ontology:
    def __new__(cls, obo: str, ia: str | None, *, from_text: bool = False) -> Self: ...
    @property
    def release(self) -> str | None:
        """The file's `data-version`, such as "releases/2023-01-01", or None."""
    @property
    def has_ia(self) -> bool:
        """Whether information accretion weights were loaded."""
    def name(self, term: str) -> str:
        """The name of a current or obsolete term. `KeyError` if it is unknown."""
    def resolve(self, term: str) -> str:
        """The primary ID of a current term. `KeyError` if it is unknown or obsolete."""
    def aspect(self, term: str) -> str:
        """The aspect of a current term. `KeyError` if it is unknown or obsolete."""
    def ancestors(self, term: str) -> set[str]:
        """A current term's ancestors, without itself. `KeyError` if it is unknown or obsolete."""
    def is_obsolete(self, term: str) -> bool:
        """Whether the ontology has `term`, marked as obsolete."""
    def __contains__(self, term: str, /) -> bool:
        """Whether `term` is the primary or an alternative ID of a current term."""
    def __len__(self) -> int:
        """The number of current terms."""
    def _most_specific(self, terms: Iterable[str], aspect: str) -> list[str]:
        """The IDs that propagation would not add for another, as given, in order and once each."""
    def _with_ancestors(self, terms: Iterable[str], aspect: str) -> list[str]:
        """`terms` as `propagate=True` grades them: sorted primary IDs, with their ancestors."""
    def _names(self, aspect: str) -> dict[str, str]:
        """Each current term of an aspect, with its name, in the file's order."""
    def _term_named(self, name: str) -> str | None:
        """The current term that `term_names=True` takes this name or synonym for."""
    def _texts(self) -> tuple[str, str | None]: ...

@disjoint_base
class GoScorer:
    def __new__(
        cls,
        weights: dict[str, float],
        require_reasoning_end: bool,
        reasoning_markers: tuple[str, str] | None,
        ontology: Ontology | None,
        reading: tuple[bool, bool, bool],
    ) -> Self: ...
    def score(self, reply: _Reply, gold: _Gold) -> Score:
        """Scores one reply. Whatever a model wrote gets a score; bad gold raises `ValueError`.

        Args:
            reply: a string, None, or a list of chat messages, of which the model's last is read.
            gold: a `GoGold`, a mapping of aspect to IDs, or that mapping's JSON text.
        """
    def score_batch(
        self, replies: Iterable[_Reply], golds: Iterable[_Gold], workers: int = 1
    ) -> BatchScore:
        """Scores each reply against its gold, as `score` does, with the GIL released.

        Args:
            replies: one reply for each rollout.
            golds: one gold for each reply.
            workers: the number of threads, or -1 for one on each core.
        """
    def reward_batch(
        self, replies: Iterable[_Reply], golds: Iterable[_Gold], workers: int = 1
    ) -> list[float]:
        """The rewards of `score_batch`, sooner: only the metrics that have weight are computed."""
    def parse(self, reply: _Reply) -> dict[str, Any] | None:
        """The answer that would be graded, or None if there is none.

        It has `functional_summary` (None unless it is a string) and each aspect's IDs, in the order
        written and in their exact form, without junk or added ancestors.
        """
    def _explain(
        self, reply: _Reply, gold: _Gold
    ) -> tuple[str | None, list[str], dict[str, dict[str, list[str]]]]: ...
    def _facts(
        self, replies: Iterable[_Reply], candidates: Iterable[object]
    ) -> dict[str, array[float]]:
        """The columns of `rust/core/src/go/facts.rs`, given each reply's `info["candidates"]`."""
    def _status(self, reply: _Reply) -> str:
        """The status of a reply, which does not depend on gold."""
    def _predicted_terms(self, replies: Iterable[_Reply]) -> list[list[str]]:
        """The distinct IDs that each reply's answer names, in any aspect."""
    def _cafa_overlaps(self, replies: Iterable[_Reply], golds: Iterable[_Gold]) -> list[float]:
        """Flat values of shape (reply, counts or weights, aspect, hit or extra or missed)."""

@disjoint_base
class PubMedQAScorer:
    def __new__(
        cls,
        weights: dict[str, float],
        require_reasoning_end: bool,
        reasoning_markers: tuple[str, str] | None,
    ) -> Self: ...
    def score(self, reply: _Reply, gold: str) -> Score:
        """Scores one reply, in any form that `GoScorer` takes, against "yes", "no" or "maybe"."""
    def score_batch(
        self, replies: Iterable[_Reply], golds: Iterable[str], workers: int = 1
    ) -> BatchScore:
        """Scores each reply against its gold, on `workers` threads, or one on each core for -1."""
    def reward_batch(
        self, replies: Iterable[_Reply], golds: Iterable[str], workers: int = 1
    ) -> list[float]:
        """The rewards of `score_batch`."""
    def parse(self, reply: _Reply) -> str | None:
        """The label that would be graded, or None if there is none."""
    def _explain(self, reply: _Reply) -> tuple[str | None, list[str]]: ...
    def _facts(self, replies: Iterable[_Reply]) -> dict[str, array[float]]:
        """`cut_off`, which is 1 if a text ends inside a block, and `answers`, its blocks."""

def tree_edit_distance(a: _Tree, b: _Tree) -> int:
    """The edit distance between two ordered trees, each written as `(label, [children])`.

    Labels are any hashable values. Inserting, deleting and relabelling a node each cost 1.
    """

def json_tree_distance(a: str, b: str) -> int:
    """The edit distance between the trees of two JSON texts, with keys and items sorted."""

def reply_text(reply: _Reply) -> str:
    """The text of a reply: itself, or the content of the model's last message."""

def read_reply(reply: _Reply) -> tuple[str, bool]:
    """The text of a reply, and whether finished reasoning came with it in a field of its own."""

def go_metrics(ontology: Ontology | None) -> list[str]:
    """The metrics that a scorer with this ontology computes."""
