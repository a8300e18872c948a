"""What a run's files say about the run as a whole."""

from dataclasses import dataclass, field
from typing import Any

from bioreward._io.records import Row
from bioreward._runs.read.cells import info_in
from bioreward._runs.read.rollout import CAVEAT, SETTINGS, WEIGHTS, Rollout
from bioreward._task.task import AnyTask


@dataclass
class Recorded:
    models: dict[str, None] = field(default_factory=dict)
    settings: list[Row] = field(default_factory=list)
    """Each distinct set of scoring options."""
    other_rewards: set[str] = field(default_factory=set)
    """The rewards that the user added to ours."""
    caveats: set[str] = field(default_factory=set)
    _last: tuple[Any, ...] = ()

    def add(self, row: Row, rollout: Rollout, task: AnyTask) -> None:
        if rollout.model:
            self.models[rollout.model] = None
        if rollout.part is None and CAVEAT in row:
            self.caveats.add(str(row[CAVEAT]))
        if (cells := (row.get(WEIGHTS), row.get(SETTINGS), rollout.info)) == self._last:
            return
        self._last, weights = cells, info_in(row.get(WEIGHTS))
        ours = {name: weights[name] for name in weights if name in task.metrics}
        self.other_rewards |= weights.keys() - ours.keys()
        in_info = task.scoring_type.recorded_in(rollout.info)
        settings = info_in(row.get(SETTINGS)) or {
            **({"reward_weights": ours} if ours else {}),
            **{name: value for name, value in in_info.items() if isinstance(value, bool)},
        }
        # Two that differ are enough to ask for a flag.
        if settings and len(self.settings) < 100 and settings not in self.settings:
            self.settings.append(settings)
