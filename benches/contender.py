"""One side of a race."""

import json
import time


class Contender:
    """Something to time. `prepare` runs untimed before each round, and gives `run` its argument."""

    def __init__(self, name, count, run, prepare=None):
        self.name, self._count, self._run, self._prepare = name, count, run, prepare
        self.seconds_each = float("inf")

    def arguments(self):
        return (self._prepare(),) if self._prepare else ()

    def __call__(self, *arguments):
        start = time.perf_counter()
        self._run(*arguments)
        self.seconds_each = min(self.seconds_each, (time.perf_counter() - start) / self._count)

    def __str__(self):
        rate, microseconds = 1 / self.seconds_each, self.seconds_each * 1e6
        return f"{self.name:<36}{rate:>14,.1f} /s{microseconds:>16,.2f} us"


def scoring_a_batch(name, scorer, replies, golds, **options):
    return Contender(
        name, len(replies), lambda: scorer.score_batch(replies, golds, **options).rewards
    )


def json_loads(replies):
    def parse_each():
        for reply in replies:
            json.loads(reply)

    return Contender("json.loads", len(replies), parse_each)
