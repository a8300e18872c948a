"""Times several ways of doing one job against each other."""

import time

FEWEST_ROUNDS = 3


class Contender:
    """A job on `count` items. `prepare` makes the input of `run` for each round, untimed."""

    def __init__(self, count, run, prepare=None):
        self._count, self._run, self._prepare = count, run, prepare
        self._times = []
        self.result = None

    def run_once(self):
        arguments = [self._prepare()] if self._prepare else []
        start = time.perf_counter()
        result = self._run(*arguments)
        self._times.append(time.perf_counter() - start)
        self.result = result

    @property
    def seconds(self):
        """For one item, in the best round. Noise only ever adds time."""
        assert len(self._times) >= FEWEST_ROUNDS
        return min(self._times) / self._count


def race(*contenders, rounds=FEWEST_ROUNDS):
    """They take turns, so that all of them meet the same noise."""
    for _ in range(rounds):
        for contender in contenders:
            contender.run_once()
    return contenders
