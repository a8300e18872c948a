"""All that the flags and the task say about how a run is scored."""

from collections.abc import Iterable

from bioreward._io.log import logger
from bioreward._runs.read.rollout import Rollout
from bioreward._task.choice import ScoringChoice
from bioreward._task.options import UsageError
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask


class Grader:
    def __init__(self, task: AnyTask, choice: ScoringChoice, *, free_text: bool) -> None:
        self.task, self.choice, self.free_text = task, choice, free_text
        scorings = choice.scorings(task, default_profiles=task.profiles[:1])
        if free_text:
            scorings = {name: scoring.for_free_text() for name, scoring in scorings.items()}
        self.scorers = {name: scoring.scorer() for name, scoring in scorings.items()}
        # The first profile gives the run's reward, and its metrics.
        self.profile = next(iter(scorings))
        self.scoring: Scoring = scorings[self.profile]
        self.scorer = self.scorers[self.profile]
        self.weights = {name: weight for name, weight in self.scorer.weights.items() if weight}
        self.figures, self.diagnostics = task.figures(self.scorer), task.diagnostics(self.scorer)
        self._noted: set[str] = set()

    def refuse_several_profiles(self, command: str) -> None:
        if len(self.scorers) > 1:
            raise UsageError(f"{command} takes one --profile, or --reward-weights")

    def check_settings(self, rollouts: Iterable[Rollout]) -> None:
        """Examples that were made for one setting lose much of their reward under the other."""
        for rollout in rollouts:
            for name, recorded in self.scoring.mismatches(rollout.info).items():
                flag = f"--{name.replace('_', '-')}"
                if recorded is True:
                    raise ValueError(
                        f"row {rollout.row} was made with {name}=True, and would lose reward that "
                        f"it earned: score it with {flag}"
                    )
                if recorded is False and name not in self._noted:
                    self._noted.add(name)
                    logger.info("rollouts that were made without %s are scored with %s", name, flag)
