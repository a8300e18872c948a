"""What a task adds to the summary of a run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from bioreward._task.scorer import Reply
from bioreward._task.text_table import TextTable

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.typing.NDArray[Any]"


class Figures:
    """The figures that a paper on the task would report. The base class has none.

    Each is a function of sums over rollouts, so that any of them can be resampled.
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

    def tables(self, summary: Mapping[str, Any]) -> Iterable[TextTable]:
        return ()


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
