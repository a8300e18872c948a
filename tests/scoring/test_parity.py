"""The native scorers against the reference."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioreward
import strategies
from support import GOLD, PROFILES, agreed_score, read_jsonl, reply_of


@given(strategies.answer_text(), strategies.gold)
def test_answers_on_and_off_the_schema(reply, gold):
    agreed_score(reply, gold, reward_profile="ted_f1_presence_v1")


@given(strategies.go_reply, strategies.gold, st.sampled_from([False] * 5 + [True]))
def test_go_replies(reply, gold, require_end):
    agreed_score(reply, gold, require_reasoning_end=require_end)


@given(strategies.pubmedqa_reply, strategies.label, st.sampled_from([False] * 5 + [True]))
def test_pubmedqa_replies(reply, gold, require_end):
    agreed_score(reply, gold, "PubMedQAScorer", require_reasoning_end=require_end)


long_piece = st.builds(
    lambda unit, count: unit * count,
    st.sampled_from(["x", " ", "é", "→", "🧬", "\ud800"]),
    st.integers(470, 520) | st.integers(2000, 2050) | st.integers(4050, 4100),
)


@given(
    strategies.joined(long_piece | st.sampled_from([*strategies.MARKERS[:6], reply_of(GOLD)]), 7),
    st.booleans(),
)
def test_long_replies_that_are_searched_from_the_end(reply, require_end):
    agreed_score(reply, GOLD, require_reasoning_end=require_end)


@pytest.mark.extended
def test_real_candidates(real_rows):
    assert len(real_rows) == 200
    for row in real_rows:
        assert agreed_score(reply_of(row.candidates), row.gold).status == "ok"


@pytest.mark.parametrize("profile", PROFILES)
def test_real_gold_earns_exactly_one(real_rows, profile):
    golds = [row.gold for row in real_rows]
    assert (
        bioreward.GoScorer(profile).score_batch(map(reply_of, golds), golds).rewards == [1.0] * 200
    )


def test_real_untagged_replies_earn_nothing(data):
    rows = read_jsonl(data / "pubmedqa" / "untagged_replies.jsonl")
    rewards = [
        agreed_score(row["completion"], row["gold"], "PubMedQAScorer").reward for row in rows
    ]
    assert rewards == [0] * 120
