"""The general distance. Our time includes reading the trees; the peers get theirs ready-made."""

import random

import pytest
from edist.ted import standard_ted
from xted import x_ted_compute

from bioreward import tree_edit_distance
from contender import Contender
from workload import preorder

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


@pytest.mark.parametrize("size", [50, 300, 2000])
@pytest.mark.parametrize("shape", PARENT_OF)
def test_general_distance(race, shape, size):
    rng = random.Random(size)
    a, b = build(shape, size, rng), build(shape, size, rng)
    (parents_a, labels_a, children_a), (parents_b, labels_b, children_b) = preorder(a), preorder(b)
    distances = set()

    def timed(name, function, *arguments):
        return Contender(name, 1, lambda: distances.add(int(function(*arguments))))

    race(
        timed("tree_edit_distance", tree_edit_distance, a, b),
        (timed("x-ted", x_ted_compute, parents_a, labels_a, parents_b, labels_b), 1),
        (timed("edist", standard_ted, labels_a, children_a, labels_b, children_b), 1),
        rounds={50: 50, 300: 5}.get(size, 1),
    )
    assert len(distances) == 1
