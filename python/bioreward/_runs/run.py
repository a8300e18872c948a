"""One run, read and scored."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from bioreward._base.figures import Array
from bioreward._base.log import logger
from bioreward._runs.reader import Reader
from bioreward._runs.rollouts import Rollout
from bioreward._runs.samples import AnswerSample, ExampleSample
from bioreward._runs.scored import Grader, Scored
from bioreward._runs.standing import Standing, baselines_on, standing
from bioreward._runs.tally import Keys, Tally


class Run:
    """Its figures are known once `batches` has been gone through."""

    def __init__(self, reader: Reader, grader: Grader) -> None:
        self.reader, self.grader = reader, grader
        self.tally = Tally(grader.scorers, grader.weights)
        self.answers = AnswerSample()
        self._examples = ExampleSample()

    def batches(self) -> Iterator[tuple[Scored, Keys]]:
        for batch in self.reader.batches():
            scored = self.grader.score(batch)
            keys = self.tally.add(scored)
            self.answers.add(scored, keys)
            self._examples.add(scored, keys)
            yield scored, keys

    def again(self, positions: Collection[int]) -> Iterator[tuple[int, Rollout]]:
        """These rollouts, in order. They are read anew, so that no text need be held for long."""
        wanted, start = sorted(set(positions), reverse=True), 0
        pieces = self.reader.pieces(on_bad_row=lambda row, error: None)
        while wanted:
            # Whatever there is to say about the files has been said.
            was_disabled, logger.disabled = logger.disabled, True
            try:
                piece = next(pieces, None)
            finally:
                logger.disabled = was_disabled
            if piece is None:
                raise self._changed()
            while wanted and wanted[-1] < start + len(piece.rows):
                rollout = piece.at((position := wanted.pop()) - start)
                if not self.tally.holds(position, rollout):
                    raise self._changed()
                yield position, rollout
            start += len(piece.rows)

    def _changed(self) -> ValueError:
        return ValueError(f"{self.reader.name} changed while it was read")

    @cached_property
    def _baselines(self) -> tuple[dict[str, Array], Array, Array]:
        """Their rewards on the sample; the rollouts of its examples; and which example each is."""
        examples = self._examples.examples()
        sampled, keys = np.array(list(examples)), self.tally.keys.examples
        order = np.argsort(sampled)
        every = self.tally.examples
        rollouts = np.flatnonzero(every.spread(np.isin(every.keys, sampled)))
        owners = order[np.searchsorted(sampled[order], keys[rollouts])]
        return baselines_on(list(examples.values()), self.grader), rollouts, owners

    def baseline_means(self) -> dict[str, float]:
        """Each policy's reward, had it been given this run's prompts. The best comes first."""
        baselines, _, examples = self._baselines
        means = {name: float(rewards[examples].mean()) for name, rewards in baselines.items()}
        return dict(sorted(means.items(), key=lambda item: -round(item[1], 12)))

    def baseline_by_step(self, policy: str) -> list[float | None]:
        """By position in the tally's steps. None where a step has no example of the sample."""
        baselines, rollouts, examples = self._baselines
        steps, count = self.tally.keys.steps[rollouts], len(self.tally.steps)
        sums = np.bincount(steps, baselines[policy][examples], count).tolist()
        sizes = np.bincount(steps, minlength=count).tolist()
        return [total / size if size else None for total, size in zip(sums, sizes, strict=True)]

    @cached_property
    def standing(self) -> Standing | None:
        """At the latest steps. The baseline is chosen on all, as a few would favour a lucky one."""
        baselines, rollouts, examples = self._baselines
        baselines = {best: baselines[best] for best in list(self.baseline_means())[:1]}
        is_latest = np.isin(self.tally.keys.steps[rollouts], self.tally.latest_positions())
        sums = np.bincount(examples, self.tally.reward[rollouts] * is_latest)
        return standing(baselines, sums, np.bincount(examples, is_latest))

    @property
    def is_sampled(self) -> bool:
        """Whether the baselines leave out any example."""
        return len(self._baselines[1]) < len(self.tally)
