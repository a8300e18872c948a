"""The general distance. Our time includes reading the trees; x-ted gets its own ready-made."""

import random

import pytest

from bioreward import tree_edit_distance
from contender import Contender, race
from workload import preorder

pytestmark = pytest.mark.heavy

PARENT_OF = {
    "random": lambda node, rng: rng.randrange(node),
    "flat": lambda node, rng: 0,
    "chain": lambda node, rng: node - 1,
    # A spine of nine nodes in ten, with leaves on both sides of it.
    "deep": lambda node, rng: node - 2 if node % 10 == 2 else node - 1,
}


def build(shape, size, rng):
    nodes = [(f"n{rng.randrange(20)}", []) for _ in range(size)]
    for node in range(1, size):
        siblings = nodes[PARENT_OF[shape](node, rng)][1]
        siblings.insert(rng.randint(0, len(siblings)), nodes[node])
    return nodes[0]


def test_general_distance(report):
    x_ted = pytest.importorskip("xted").x_ted_compute

    def times_as_fast(shape, size):
        rng = random.Random(size)
        a, b = build(shape, size, rng), build(shape, size, rng)
        arguments = (*preorder(a), *preorder(b))
        ours, peer = race(
            Contender(1, lambda: tree_edit_distance(a, b)),
            Contender(1, lambda: x_ted(*arguments)),
            rounds=max(3, 3000 // size),
        )
        assert ours.result == peer.result
        return peer.seconds / ours.seconds

    report("times as fast as x-ted, at 50, 300 and 2,000 nodes")
    for shape in PARENT_OF:
        ratios = [times_as_fast(shape, size) for size in (50, 300, 2000)]
        report(f"{shape:<8}" + "".join(f"{ratio:>7.1f}" for ratio in ratios))
        assert min(ratios) > 0.25
