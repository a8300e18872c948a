"""The GO scorer. Every call computes every metric, and nothing is kept between replies."""

import json

import pytest
from xted import x_ted_compute

from bioreward import GoGold, GoScorer, reference
from contender import Contender, json_loads, scoring_a_batch
from support import reply_of
from workload import enlarged, go_rows, preorder, tree_of

SCORER = GoScorer("ted_f1_presence_v1")
ROWS = go_rows()
REPLIES = [reply_of(row.candidates) for row in ROWS] * 10
GOLDS = [GoGold(row.gold) for row in ROWS] * 10


def batch(name, replies=REPLIES, golds=GOLDS, workers=1):
    return scoring_a_batch(name, SCORER, replies, golds, workers=workers)


def x_ted(pairs):
    arguments = [(*preorder(tree_of(a))[:2], *preorder(tree_of(b))[:2]) for a, b in pairs]
    return Contender(
        "x-ted, distance alone", len(pairs), lambda: [x_ted_compute(*a) for a in arguments]
    )


def test_batch(race):
    race(batch("score_batch"), (json_loads(REPLIES), 0.33), rounds=50)


def test_batch_against_other_tree_distances(race):
    zss = scoring_a_batch("zss reference", reference.GoScorer(), REPLIES[:200], GOLDS[:200])
    race(batch("score_batch"), (x_ted([row[1:] for row in ROWS]), None), (zss, None), rounds=3)


def test_batch_with_every_column_read(race):
    def score_and_read():
        scores = SCORER.score_batch(REPLIES, GOLDS)
        return scores.rewards, scores.metrics, scores.statuses

    race(
        Contender("score_batch, all as lists", len(REPLIES), score_and_read),
        (json_loads(REPLIES), 0.75),
    )


def test_one_call_at_a_time(race):
    pairs = list(zip(REPLIES, [json.dumps(row.gold) for row in ROWS] * 10, strict=True))
    ours = Contender(
        "score, gold as JSON text",
        len(pairs),
        lambda: [SCORER.score(r, g).reward for r, g in pairs],
    )
    race(ours, (json_loads(REPLIES), 2))


@pytest.mark.parametrize(
    ("sentence", "limit"),
    [("The kinase domain suggests a role. ", 1.5), ("The β-sheet → a role in Ca²⁺ flux. ", 3)],
    ids=["ASCII", "non-ASCII"],
)
def test_28_kb_of_reasoning(race, sentence, limit):
    def on_fresh_strings(name, prefix):
        return Contender(
            name,
            len(REPLIES),
            lambda replies: SCORER.score_batch(replies, GOLDS).rewards,
            prepare=lambda: [prefix + reply for reply in REPLIES],
        )

    reasoning = f"<think>{sentence * (28_672 // len(sentence))}</think>\n"
    race(on_fresh_strings("with reasoning", reasoning), (on_fresh_strings("without", "\n"), limit))


def test_ten_times_the_size(race):
    pairs = [(enlarged(row.candidates, 10), enlarged(row.gold, 10)) for row in ROWS]
    large = batch("10x the terms", [reply_of(a) for a, _ in pairs], [GoGold(b) for _, b in pairs])
    race(large, (batch("usual size"), 30), (x_ted(pairs), 1 / 50), rounds=3)


def test_two_workers(race):
    replies, golds = (REPLIES * 33)[:65_536], (GOLDS * 33)[:65_536]
    race(batch("workers=2", replies, golds, 2), (batch("workers=1", replies, golds), 1 / 1.6))
