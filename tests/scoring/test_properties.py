"""What no policy should be able to exploit."""

import json

from hypothesis import given
from hypothesis import strategies as st

import strategies
from bioreward import GoScorer, PubMedQAScorer
from support import PROFILES, reply_of

SCORERS = [GoScorer(profile) for profile in PROFILES]
COUNTS = ("go_term_count", "go_repeat_count")


@given(strategies.answer_pairs(), strategies.gold, st.randoms())
def test_list_and_key_order_never_matter(pairs, gold, random):
    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in random.sample(list(value), len(value))}
        if isinstance(value, list):
            return [shuffled(item) for item in random.sample(value, len(value))]
        return value

    answer = dict(pairs)
    scorer = SCORERS[1]
    assert scorer.score(json.dumps(shuffled(answer)), shuffled(gold)) == scorer.score(
        json.dumps(answer), gold
    )


@given(
    strategies.term_lists.filter(lambda lists: any(lists.values())),
    strategies.disjoint_gold,
    st.data(),
)
def test_a_repeat_never_raises_a_reward(lists, gold, data):
    aspect, term = data.draw(st.sampled_from([(a, term) for a in lists for term in lists[a]]))
    padded = lists | {aspect: [*lists[aspect], term]}
    for scorer in SCORERS:
        assert (
            scorer.score(reply_of(padded), gold).reward
            <= scorer.score(reply_of(lists), gold).reward
        )


reasoning = st.tuples(
    strategies.go_reply | strategies.pubmedqa_reply, st.sampled_from(strategies.CLOSERS)
).map("".join)


@given(reasoning, strategies.go_reply, strategies.gold, strategies.pubmedqa_reply, strategies.label)
def test_reasoning_never_changes_a_score(reasoning, go_reply, gold, label_reply, label):
    for scorer, reply, answer in [
        (SCORERS[1], go_reply, gold),
        (PubMedQAScorer(), label_reply, label),
    ]:
        assert scorer.score(reasoning + reply, answer) == scorer.score(reply, answer)


@given(
    strategies.go_reply | strategies.pubmedqa_reply | st.text(), strategies.gold, strategies.label
)
def test_rewards_are_finite_and_in_range(reply, gold, label):
    assert 0 <= PubMedQAScorer().score(reply, label).reward <= 1.2
    for scorer in SCORERS:
        score = scorer.score(reply, gold)
        assert 0 <= score.reward <= 1
        assert tuple(score.metrics) == scorer.metric_names
        assert all(0 <= v <= (10_000 if name in COUNTS else 1) for name, v in score.metrics.items())
