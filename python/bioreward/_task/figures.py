"""The figures that a paper on a task would report, and their bootstrap intervals."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from bioreward._task.scorer import Reply
from bioreward._task.text_table import TextTable

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.typing.NDArray[Any]"
FiguresOfSums: TypeAlias = Callable[[Array], dict[str, float]]


NO_GOLD = object()
"""In place of the gold of an example that has none."""


class Samples(NamedTuple):
    """The replies to one example."""

    id: str
    replies: Sequence[Reply]
    gold: Any
    aspect: str = ""
    """Empty unless the prompt asked about this one alone."""


class Statistic(NamedTuple):
    """Figures that are functions of sums over examples, so that they can be resampled."""

    addends: Callable[[Samples], Array]
    figures: FiguresOfSums


class Figures:
    """Each is a function of sums, over rollouts or over examples. The base class has none."""

    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        """A row of numbers for each rollout."""
        import numpy as np

        return np.empty((len(replies), 0))

    def compared(self, sums: Array) -> dict[str, float]:
        """The figures in which two runs are compared. One that is undefined is left out."""
        return {}

    def across_samples(self, sizes: Collection[int]) -> Statistic | None:
        """The figures that take an example's replies together, given the numbers of replies."""
        return None

    def summary(self, sums: Array, across: Mapping[str, float], has_groups: bool) -> dict[str, Any]:
        """The task's keys of `--json`. `across` has the figures of `across_samples`."""
        return {}

    def tables(self, summary: Mapping[str, Any]) -> Iterable[TextTable]:
        return ()


def bootstrap_intervals(
    rows: Array, figures: FiguresOfSums, times: int, seed: int | Sequence[int] = 0
) -> dict[str, list[float]]:
    """Each figure's 95% interval, over the resamples of the rows in which it is defined."""
    import numpy as np

    draws = list(map(figures, _resampled_sums(rows, times, seed)))
    return {
        name: np.quantile(values, [0.025, 0.975]).tolist()
        for name in figures(rows.sum(axis=0))
        if (values := [draw[name] for draw in draws if name in draw])
    }


def _resampled_sums(rows: Array, times: int, seed: int | Sequence[int]) -> Iterator[Array]:
    import numpy as np

    random, count = np.random.default_rng(seed), len(rows)
    for start in range(0, times, 50):
        draws = (random.integers(count, size=count) for _ in range(min(50, times - start)))
        yield from np.array([np.bincount(draw, minlength=count) for draw in draws], float) @ rows
