"""Replies and gold to time, and the same trees in the forms that the peers take."""

import random
from functools import cache

import support
from bioreward import Ontology
from support import ASPECTS, GoRow, terms

ONTOLOGY = str(support.real_ontology_files()[0]) if support.DATA else "sample"

# The most leaves in an aspect, so that lists are about as long as in the real rows.
_SEEDED_LEAVES = dict(zip(ASPECTS, (2, 6, 2), strict=True))


@cache
def go_rows():
    """200 proteins, whose candidates and gold come with their ancestors."""
    return support.real_go_rows() if support.DATA else _seeded_rows()


def _seeded_rows():
    rng, ontology, rows = random.Random(0), Ontology(ONTOLOGY), []
    for number in range(200):
        candidates, gold = {}, {}
        with_gold = rng.sample(ASPECTS, rng.choice([1, 1, 1, 2, 2, 3]))
        for aspect, most in _SEEDED_LEAVES.items():
            pool = rng.sample(list(ontology._names(aspect)), most + 1)
            guessed, known = (
                ontology._with_ancestors(rng.sample(pool, rng.randint(1, most)), aspect)
                for _ in range(2)
            )
            candidates[aspect] = rng.sample(guessed, len(guessed))
            gold[aspect] = known if aspect in with_gold else []
        rows.append(GoRow(f"P{number}", candidates, gold))
    return rows


def most_specific(lists):
    ontology = Ontology(ONTOLOGY)
    return {aspect: ontology._most_specific(ids, aspect) for aspect, ids in lists.items()}


def with_ancestors(lists):
    ontology = Ontology(ONTOLOGY)
    return {aspect: ontology._with_ancestors(ids, aspect) for aspect, ids in lists.items()}


def pubmedqa_replies(count):
    """Four sentences and a label. Returns the golds too."""
    reasoning = "The treated group did better than controls, and the difference was significant. "
    golds = [("yes", "no", "maybe")[number % 3] for number in range(count)]
    return [f"{reasoning * 4}{n}\n<answer>{golds[n % 2]}</answer>" for n in range(count)], golds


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
    """Each node's parent and label, as x-ted takes them."""
    parents, labels, stack = [], [], [(tree, -1)]
    while stack:
        (label, subtrees), parent = stack.pop()
        stack += [(subtree, len(labels)) for subtree in reversed(subtrees)]
        parents.append(parent)
        labels.append(label)
    return parents, labels
