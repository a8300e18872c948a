"""Replies and gold to time, and the same trees in the forms that the peers take."""

import random
from functools import cache

import support
from support import ASPECTS, GoRow, terms

# Roughly the mean sizes in the real rows: candidates, and gold where an aspect has any.
_SEEDED_SIZES = dict(zip(ASPECTS, [(10, 12), (26, 24), (10, 11)], strict=True))


@cache
def go_rows():
    if support.DATA:
        return support.real_go_rows()
    rng, rows = random.Random(0), []
    for number in range(200):
        candidates, gold = {}, {}
        with_gold = rng.sample(ASPECTS, rng.choice([1, 1, 1, 2, 2, 3]))
        for aspect, means in _SEEDED_SIZES.items():
            guessed, known = (rng.randint(2, 2 * mean - 2) for mean in means)
            pool = terms(*rng.sample(range(2_000_000), max(guessed, known) * 3 // 2))
            candidates[aspect] = rng.sample(pool, guessed)
            gold[aspect] = rng.sample(pool, known) if aspect in with_gold else []
        rows.append(GoRow(f"P{number}", candidates, gold))
    return rows


def enlarged(lists, times):
    """Each term becomes `times` terms, so the overlap of two sets keeps its proportion."""

    def copies(term):
        return terms(*((int(term[3:]) + 999_983 * copy) % 10**7 for copy in range(times)))

    return {
        aspect: [each for term in ids for each in copies(term)] for aspect, ids in lists.items()
    }


def tree_of(lists):
    return "{}", [
        (aspect, [(term, []) for term in sorted(lists[aspect])]) for aspect in sorted(lists)
    ]


def preorder(tree):
    """Parents and labels for x-ted, and children for edist."""
    parents, labels, children, stack = [], [], [], [(tree, -1)]
    while stack:
        (label, subtrees), parent = stack.pop()
        if parent >= 0:
            children[parent].append(len(labels))
        stack += [(subtree, len(labels)) for subtree in reversed(subtrees)]
        parents.append(parent)
        labels.append(label)
        children.append([])
    return parents, labels, children
