"""All that the flags and the task say about how a run is scored."""

import json
from collections.abc import Iterable
from typing import Any

from bioreward._io.log import logger
from bioreward._runs.read.rollout import Rollout
from bioreward._task.choice import ScoringChoice
from bioreward._task.options import UsageError
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask


class Grader:
    def __init__(self, task: AnyTask, choice: ScoringChoice, *, free_text: bool) -> None:
        self.task, self.free_text = task, free_text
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

    def settings(self) -> dict[str, Any]:
        """As the keywords of `score_run`, with values that JSON can hold."""
        options: dict[str, Any] = json.loads(json.dumps(dict(self.scoring), default=repr))
        options.pop("reward_profile", None)
        profiles = [name for name in self.scorers if name in self.task.profiles]
        named = {"profile": profiles[0] if len(profiles) == 1 else profiles} if profiles else {}
        return named | options | {"free_text": self.free_text}

    def check_settings(self, rollouts: Iterable[Rollout]) -> None:
        """A flag may score examples under another setting than their prompts describe."""
        for rollout in rollouts:
            for name, recorded in self.scoring.mismatches(rollout.info).items():
                if name not in self._noted:
                    self._noted.add(name)
                    logger.warning(
                        f"row {rollout.row} was made with {name}={recorded!r:.20} and is scored "
                        f"with {name}={not recorded}, which is not what its prompt describes"
                    )
