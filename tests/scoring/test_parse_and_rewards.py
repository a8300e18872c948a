"""`parse` and `reward_batch`. `agreed_score` also holds both to the reference on every reply."""

import json

import pytest

from bioreward import GoScorer, Ontology, PubMedQAScorer, _native
from support import BP, CC, GOLD, MF, PROFILES, reply_of


def test_parse_gives_the_graded_answer_without_junk_or_ancestors():
    answer = {MF: ["go_0005524 (ATP binding)", "a kinase", 7], BP: "GO:0006468", "note": 1}
    reply = f"<think>{reply_of(GOLD)}</think>So: {json.dumps(answer)}"
    assert GoScorer(propagate=True, ontology="sample").parse(reply) == {
        "functional_summary": None,
        MF: ["GO:0005524"],
        BP: ["GO:0006468"],
        CC: [],
    }
    assert GoScorer().parse(reply_of(GOLD)) == json.loads(reply_of(GOLD))


@pytest.mark.parametrize(
    "reply", [None, "", "No idea.", f"<think>{reply_of(GOLD)}<answer>no</answer>"]
)
@pytest.mark.parametrize("scorer", [GoScorer, PubMedQAScorer])
def test_parse_gives_none_without_an_answer(scorer, reply):
    assert scorer().parse(reply) is None


def test_parse_gives_the_label():
    messages = [{"role": "assistant", "content": "<answer>no</answer> <answer>Yes.</answer>"}]
    assert PubMedQAScorer().parse(messages) == "yes"
    assert PubMedQAScorer().parse("<answer>perhaps</answer>") is None


@pytest.mark.filterwarnings("ignore:gold has terms")
@pytest.mark.parametrize("propagate", [False, True])
def test_each_metric_alone_gives_the_same_bits(real_rows, real_ontology, propagate):
    replies = [reply_of(row.candidates) for row in real_rows]
    replies += [reply.replace('["GO:', '["junk", "GO:0005524", "GO:') for reply in replies]
    golds, options = [row.gold for row in real_rows] * 2, {"propagate": propagate}
    for weights in [
        *({"reward_weights": {name: 0.7}} for name in _native.GO_METRICS),
        *({"reward_profile": profile} for profile in PROFILES),
    ]:
        scorer = GoScorer(ontology=real_ontology, **options, **weights)
        expected = scorer.score_batch(replies, golds).rewards
        assert scorer.reward_batch(replies, golds, workers=2) == expected


@pytest.mark.parametrize("propagate", [False, True])
@pytest.mark.parametrize("metric", _native.GO_METRICS)
def test_each_metric_alone_on_awkward_replies(obo, ia, metric, propagate):
    gold = {MF: ["GO:0005515"], CC: ["GO:0005829"]}
    lists = [[], ["GO:0005524"], ["GO:0005515", "GO:0001948"], ["GO:9999999", "junk", "GO:0005829"]]
    replies = [reply_of({MF: first, CC: second}) for first in lists for second in lists]
    scorer = GoScorer(reward_weights={metric: 1}, ontology=Ontology(obo, ia), propagate=propagate)
    golds = [gold] * len(replies)
    assert scorer.reward_batch(replies, golds) == scorer.score_batch(replies, golds).metrics[metric]


def test_reward_batch_names_bad_gold():
    with pytest.raises(ValueError, match=r"\[1\]|index 1"):
        GoScorer().reward_batch(["", ""], [GOLD, {MF: ["kinase"]}])
