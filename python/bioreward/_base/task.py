"""All that the adapters and the commands know about a task."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from bioreward._base.data import Data
from bioreward._base.example import Example
from bioreward._base.figures import Figures, Submission
from bioreward._base.habits import Habits
from bioreward._base.outputs import Outputs
from bioreward._base.predictions import Predictions
from bioreward._base.scorer import Scorer
from bioreward._base.scoring import Scoring

Policy: TypeAlias = Callable[[Example], str]
"""Writes a reply without a model."""

DataT = TypeVar("DataT", bound=Data)
ScoringT = TypeVar("ScoringT", bound=Scoring)
ScorerT = TypeVar("ScorerT", bound=Scorer)


class Task(ABC, Generic[DataT, ScoringT, ScorerT]):
    id: str
    """The ID of its environment."""
    data_type: type[DataT]
    scoring_type: type[ScoringT]
    metrics: tuple[str, ...]
    """Every metric that some scorer of the task computes."""
    accuracy_metric: str
    """The one that says how right an answer is, whatever its format."""
    format_metric: str | None = None
    """The one that pays for format alone."""
    label_metrics: Mapping[str, str] = {}
    """For each label that a reply can give, the metric that is 1 when it does."""
    meanings: Mapping[str, str] = {}
    """What each metric and figure measures, in a few words for the report."""
    profiles: tuple[str, ...] = ()
    """The values of `reward_profile`, the default first."""
    id_columns: tuple[str, ...] = ()
    """The columns that name an example in other people's files."""
    sized_policies: tuple[str, ...] = ()
    """The baselines whose replies a length limit must leave room for, beside the perfect one."""
    demo_short_answers: Mapping[str, Any] | None = None
    """The arguments with which the demo also shows shorter answers."""
    foreign_columns: tuple[str, ...] = ()
    """Those that hold a reply or gold in the benchmark's own files. See `own_columns`."""
    result_files: tuple[str, ...] = ()
    """Patterns for the names of those files, in a folder of results."""
    demo_policies: tuple[str, ...] = ()
    demo_metrics: tuple[str, ...] = ()

    @abstractmethod
    def owns_gold(self, cell: Any) -> bool:
        """Whether a saved `answer` cell looks like this task's, even if it is damaged."""

    @abstractmethod
    def read_gold(self, cell: Any) -> str:
        """A saved `answer` cell as the scorer takes it. Raises ValueError if it is bad gold."""

    @abstractmethod
    def perfect_reply(self, gold: str, scoring: ScoringT) -> str: ...

    @abstractmethod
    def baselines(self, known: Sequence[Example], scoring: ScoringT) -> dict[str, Policy]:
        """The policies that know nothing beyond the prompt and these examples' gold."""

    def prepared(self, golds: Sequence[str]) -> Sequence[Any]:
        """What `read_gold` gave, in the form that the scorer takes fastest."""
        return golds

    def plain_id(self, written: str) -> str:
        """An example's ID, without what a table may have added to it."""
        return written

    def own_columns(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        """The `completion`, `answer` and so on of a row that has one of `foreign_columns`."""
        return {}

    def subject(self, user_prompt: str) -> str:
        """What a prompt asks about, in a line."""
        return user_prompt.strip().partition("\n")[0]

    def free_text(self, scoring: ScoringT) -> ScoringT:
        """The same scoring, for replies that were written to another format."""
        raise ValueError(f"--free-text does not apply to {self.id}")

    def label_shares(self, examples: Sequence[Example]) -> dict[str, float]:
        counts = Counter(example.gold for example in examples)
        return {gold: count / len(examples) for gold, count in counts.most_common(10)}

    def figures(self, scorer: ScorerT) -> Figures:
        return Figures()

    def habits(self, scorer: ScorerT) -> Habits:
        return Habits()

    def predictions(self, scoring: ScoringT) -> Predictions:
        raise ValueError(f"{self.id} cannot make a table of predictions")

    def submission(
        self, path: Path, scorer: ScorerT, outputs: Outputs
    ) -> AbstractContextManager[Submission]:
        raise ValueError(f"{self.id} has no official format for --submission")


AnyTask: TypeAlias = Task[Any, Any, Any]
