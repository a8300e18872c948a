"""How the commands show a task's examples and metrics."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bioreward._task.example import Example


class Presentation:
    meanings: Mapping[str, str] = {}
    """What each metric and figure measures, in a few words for the report."""
    label_metrics: Mapping[str, str] = {}
    """For each label that a reply can give, the metric that is 1 when it does."""
    typical_baselines: tuple[str, ...] = ()
    """The baselines whose replies are about as long as a trained model's."""

    def subject(self, user_prompt: str) -> str:
        """What a prompt asks about, in a line."""
        return user_prompt.strip().partition("\n")[0]

    def label_shares(self, examples: Sequence[Example]) -> dict[str, float]:
        counts = Counter(example.gold for example in examples)
        return {gold: count / len(examples) for gold, count in counts.most_common(10)}
