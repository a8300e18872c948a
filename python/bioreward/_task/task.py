"""All that the adapters and the commands know about a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from bioreward._task.benchmark_files import BenchmarkFiles
from bioreward._task.data import Data
from bioreward._task.diagnostics import Diagnostics
from bioreward._task.example import Example
from bioreward._task.figures import Figures
from bioreward._task.predictions import Predictions
from bioreward._task.presentation import Presentation
from bioreward._task.scorer import Scorer
from bioreward._task.scoring import Scoring

Policy: TypeAlias = Callable[[Example], str]
"""Writes a reply without a model."""

ScoringT = TypeVar("ScoringT", bound=Scoring)
ScorerT = TypeVar("ScorerT", bound=Scorer)


class Task(ABC, Generic[ScoringT, ScorerT]):
    id: str
    """The ID of its environment."""
    data_type: type[Data]
    scoring_type: type[ScoringT]
    metrics: tuple[str, ...]
    """Every metric that some scorer of the task computes."""
    accuracy_metric: str
    """The metric that says how right an answer is, whatever its format."""
    format_metric: str | None = None
    """The metric that pays for format alone."""
    profiles: tuple[str, ...] = ()
    """The values of `reward_profile`, the default first."""

    @abstractmethod
    def owns_gold(self, cell: Any) -> bool:
        """Whether a saved `answer` cell looks like this task's, even if it is damaged."""

    @abstractmethod
    def read_gold(self, cell: Any) -> str:
        """A saved `answer` cell as the scorer takes it. Raises ValueError if it is bad gold."""

    @abstractmethod
    def perfect_reply(self, gold: str, scoring: ScoringT) -> str: ...

    @abstractmethod
    def baselines(
        self, known: Sequence[Example], asked: Sequence[Example], scoring: ScoringT
    ) -> dict[str, Policy]:
        """Policies for prompts like those of `asked`, which know only the gold of `known`."""

    # The optional parts. A task works in every command but `predict` without them.

    files = BenchmarkFiles()
    presentation = Presentation()

    def figures(self, scorer: ScorerT) -> Figures:
        return Figures()

    def diagnostics(self, scorer: ScorerT) -> Diagnostics:
        return Diagnostics()

    def predictions(self, scorer: ScorerT) -> Predictions:
        raise ValueError(f"{self.id} cannot make a table of predictions")


AnyTask: TypeAlias = Task[Any, Any]
