"""What a task adds to the summary of a run, and to its outputs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from bioreward._base.scorer import Reply
from bioreward._base.table import Table

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.typing.NDArray[Any]"


class Figures:
    """The figures that a paper on the task would report. This one has none.

    Each is a function of sums over rollouts, so that a run can be streamed, and resampled.
    """

    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        """A row of numbers for each rollout."""
        import numpy as np

        return np.empty((len(replies), 0))

    def summary(self, sums: Array, *, has_groups: bool) -> dict[str, Any]:
        return {}

    def compared(self, sums: Array) -> dict[str, float]:
        """The figures in which two runs are compared. One that is undefined is left out."""
        return {}

    def tables(self, summary: Mapping[str, Any]) -> Iterable[Table]:
        return ()


class Submission(Protocol):
    """Writes a benchmark's own format, one rollout for each example."""

    def add(self, ids: Sequence[str], replies: Sequence[Reply], golds: Sequence[str]) -> None: ...


def resampled_sums(rows: Array, times: int, seed: int | Sequence[int]) -> Iterator[Array]:
    """The column sums of bootstrap resamples of the rows."""
    import numpy as np

    random, count = np.random.default_rng(seed), len(rows)
    # Weighing the rows reads them in order, where copying the drawn ones would miss the cache at
    # each. `@` would start BLAS's threads, which take many times as long on a busy machine.
    columns = np.ascontiguousarray(rows.T)
    for _ in range(times):
        weights = np.bincount(random.integers(count, size=count), minlength=count)
        yield np.einsum("ij,j->i", columns, weights.astype(float))
