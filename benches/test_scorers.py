"""Rewards a second, on one thread. A row fails on a wrong result, or past its wide guard."""

import json
from functools import cache
from importlib.util import find_spec

import pytest

from bioreward import GoGold, GoScorer, PubMedQAScorer, reference, trl, verl
from contender import Contender, race
from support import close_to, reply_of
from workload import (
    ONTOLOGY,
    go_rows,
    most_specific,
    preorder,
    pubmedqa_replies,
    tree_of,
    with_ancestors,
)

pytestmark = pytest.mark.filterwarnings("ignore:gold has terms")

TREE_PROFILE = "ted_f1_presence_v1"
COPIES = 10
ROUNDS = 30
EVERY = 10
"""zss takes a twentieth of a second for a reply, so it scores every tenth row."""


class Answers:
    """Each row's candidates as its reply, in the forms that callers have them."""

    def __init__(self, title, *, short):
        self.title, self.rows = title, go_rows()
        self.options = {"propagate": True, "ontology": ONTOLOGY} if short else {}
        self._graded = with_ancestors if short else dict
        written = [(most_specific if short else dict)(row.candidates) for row in self.rows]
        self.replies = [reply_of(lists) for lists in written] * COPIES
        self.messages = [[{"role": "assistant", "content": reply}] for reply in self.replies]
        self.gold_texts = [json.dumps(row.gold) for row in self.rows] * COPIES
        self.golds = [GoGold(row.gold) for row in self.rows] * COPIES
        self.infos = [
            {"id": row.id, "candidates": lists, "propagate": short}
            for row, lists in zip(self.rows, written, strict=True)
        ] * COPIES

    def scorer(self, *profile):
        return GoScorer(*profile, **self.options)

    @cache  # noqa: B019
    def zss(self):
        scorer, count = reference.GoScorer(**self.options), len(self.rows)
        replies, golds = self.replies[:count:EVERY], self.gold_texts[:count:EVERY]
        return race(Contender(len(replies), lambda: scorer.score_batch(replies, golds)))[0]

    @cache  # noqa: B019
    def x_ted(self):
        """It gets the graded trees ready-made. Our tree scores must follow from its distances."""
        if find_spec("xted") is None:
            return None
        from xted import x_ted_compute

        pairs = [[tree_of(self._graded(lists)) for lists in row[1:]] for row in self.rows]
        arguments = [(*preorder(answer), *preorder(gold)) for answer, gold in pairs]
        [peer] = race(Contender(len(pairs), lambda: [x_ted_compute(*each) for each in arguments]))
        # A repeat is a node of the tree, and does not widen the scale.
        leaves = [
            max(sum(len(set(ids)) for ids in self._graded(lists).values()) for lists in row[1:])
            for row in self.rows
        ]
        expected = [max(0, 1 - d / scale) for d, scale in zip(peer.result, leaves, strict=True)]
        ours = self.scorer().score_batch(self.replies, self.golds).metrics["go_ted_score"]
        assert ours == close_to(expected * COPIES)
        return peer


LONG, SHORT = Answers("GO, long answers", short=False), Answers("GO, short answers", short=True)
both_lengths = pytest.mark.parametrize("answers", [LONG, SHORT], ids=["long", "short"])


def parse_long_replies():
    for reply in LONG.replies:
        json.loads(reply)


@pytest.fixture
def go_row(add_row):
    """`run` returns the rewards. `guard` is how many times as fast as zss it must be."""

    def go_row(answers, case, run, *, guard, goal=None, profile=(), has_tree=True, prepare=None):
        count = len(answers.replies)
        ours, json_loads = race(
            Contender(count, run, prepare), Contender(count, parse_long_replies), rounds=ROUNDS
        )
        zss, x_ted = answers.zss(), answers.x_ted() if has_tree else None
        add_row(
            answers.title, case, ours, reference=zss, x_ted=x_ted, json_loads=json_loads, goal=goal
        )
        weights, metrics = answers.scorer(*profile).weights, zss.result.metrics
        expected = [
            sum(weight * metrics[name][row] for name, weight in weights.items())
            for row in range(len(zss.result))
        ]
        assert ours.result[::EVERY] == close_to(expected * COPIES)
        assert zss.seconds / ours.seconds > guard

    return go_row


@both_lengths
def test_reward_batch(go_row, answers):
    scorer = answers.scorer()
    go_row(
        answers,
        "reward_batch, default profile",
        lambda: scorer.reward_batch(answers.replies, answers.golds),
        guard=1000,
        goal=0.25 if answers is SHORT else None,
        has_tree=False,
    )


@both_lengths
def test_score_batch(go_row, answers):
    scorer = answers.scorer(TREE_PROFILE)
    go_row(
        answers,
        "score_batch, every metric",
        lambda: scorer.score_batch(answers.replies, answers.golds).rewards,
        guard=1000,
        profile=[TREE_PROFILE],
    )


@both_lengths
def test_one_call(go_row, answers):
    scorer, pairs = answers.scorer(), list(zip(answers.messages, answers.gold_texts, strict=True))
    go_row(
        answers,
        "score, chat messages, gold as JSON text",
        lambda: [scorer.score(reply, gold).reward for reply, gold in pairs],
        guard=500,
        goal=0.75 if answers is SHORT else None,
    )


def test_after_reasoning(go_row):
    """The strings are fresh in each round, since Python keeps the UTF-8 of one that was read."""
    scorer, sentence = SHORT.scorer(), "The β-sheet suggests a role in Ca²⁺ flux. "
    reasoning = f"<think>{sentence * (8192 // len(sentence))}</think>\n"
    go_row(
        SHORT,
        "score_batch, after 8 KB of reasoning",
        lambda replies: scorer.score_batch(replies, SHORT.golds).rewards,
        prepare=lambda: [reasoning + reply for reply in SHORT.replies],
        guard=500,
    )


def test_answers_by_name(add_row):
    scorer, plain = (
        kind(**SHORT.options, term_names=True) for kind in (GoScorer, reference.GoScorer)
    )
    by_id, named = SHORT.scorer(), scorer._ontology._as_name
    lists = [info["candidates"] for info in SHORT.infos]
    replies = [reply_of({a: list(map(named, ids)) for a, ids in each.items()}) for each in lists]
    ours, ids = race(
        Contender(len(replies), lambda: scorer.reward_batch(replies, SHORT.golds)),
        Contender(len(replies), lambda: by_id.reward_batch(SHORT.replies, SHORT.golds)),
        rounds=ROUNDS,
    )
    few = slice(0, len(SHORT.rows), EVERY)
    [zss] = race(
        Contender(
            len(replies[few]), lambda: plain.reward_batch(replies[few], SHORT.gold_texts[few])
        )
    )
    ratio = ours.seconds / ids.seconds
    add_row(
        SHORT.title,
        f"reward_batch by name, {ratio:.2f}x the time by ID",
        ours,
        reference=zss,
        goal=1.5,
        measured=ratio,
    )
    assert ours.result == ids.result
    assert ours.result[few] == close_to(zss.result)
    assert zss.seconds / ours.seconds > 1000


def test_trl(go_row):
    reward, logged = trl.go_reward(**SHORT.options), {}
    go_row(
        SHORT,
        "TRL's reward function, with its logging",
        lambda: reward(
            completions=SHORT.messages,
            answer=list(SHORT.gold_texts),
            info=SHORT.infos,
            log_metric=logged.__setitem__,
            log_extra=logged.__setitem__,
        ),
        guard=250,
        goal=1.3,
    )
    assert {"go_ted_score", "status_ok", "info"} <= logged.keys()


def test_verl(go_row):
    rollouts = list(zip(SHORT.replies, SHORT.gold_texts, SHORT.infos, strict=True))
    go_row(
        SHORT,
        "verl's compute_score",
        lambda: [
            verl.compute_score("bioreason-go-rl", *rollout, **SHORT.options)["score"]
            for rollout in rollouts
        ],
        guard=250,
        goal=2,
    )


@pytest.mark.parametrize("case", ["reward_batch", "score"])
def test_pubmedqa(add_row, case):
    replies, golds = pubmedqa_replies(3000)

    def timed(scorer):
        def one_by_one():
            return [scorer.score(*pair).reward for pair in zip(replies, golds, strict=True)]

        def together():
            return scorer.reward_batch(replies, golds)

        return Contender(len(replies), one_by_one if case == "score" else together)

    ours, python = race(timed(PubMedQAScorer()), timed(reference.PubMedQAScorer()), rounds=10)
    add_row("PubMedQA", case, ours, reference=python)
    assert ours.result == python.result
    assert python.seconds / ours.seconds > 3
