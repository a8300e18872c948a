"""Each limit, just inside and just outside; and the worst replies that we know."""

import json

import pytest

from bioreward import GoScorer, PubMedQAScorer
from hostile import GO_REPLIES, LARGE_GOLD, MIB, answer
from support import GOLD, MF, agreed_score, reply_of, terms

ONE_TERM = {MF: terms(3)}


@pytest.mark.parametrize("name", GO_REPLIES)
@pytest.mark.extended
def test_hostile_replies_get_a_score(name):
    build, status = GO_REPLIES[name]
    reply = build()
    score = GoScorer("ted_f1_presence_v1").score(reply, LARGE_GOLD)
    assert (score.status, 0 <= score.reward < 1) == (status, True)
    assert PubMedQAScorer().score(reply, "yes").reward == 0


@pytest.mark.parametrize("filler", ["x", "é", "→", "\ud800"], ids=ascii)
@pytest.mark.parametrize("reasoning", ["", "é" * 5000 + "</think>"], ids=["bare", "reasoned"])
def test_the_size_limit_counts_utf8_bytes(filler, reasoning):
    reply = reply_of(GOLD)
    count, rest = divmod(MIB - len(reply), len(filler.encode(errors="surrogatepass")))
    at_limit = reasoning + filler * count + " " * rest + reply
    assert agreed_score(at_limit, GOLD).status == "loose_format"
    assert agreed_score(at_limit + " ", GOLD).status == "too_long"


@pytest.mark.parametrize("filler", ["x", "é"])
@pytest.mark.parametrize(
    ("template", "require_end", "status"),
    [
        ("{long}", False, "too_long"),
        ("{long}", True, "unfinished_reasoning"),
        ("<think>{long}", False, "unfinished_reasoning"),
        ("<think></think>{long}", True, "too_long"),
        ("</think>{long}<|channel|>analysis", False, "unfinished_reasoning"),
        ("</think><think>{long}assistantfinal{reply}", True, "ok"),
        ("assistantfinal{long}</think>{reply}{gap}", True, "ok"),
        ("</think>{long}assistantfinal{reply}{gap}", True, "ok"),
    ],
)
def test_reasoning_is_dropped_before_the_size_is_judged(filler, template, require_end, status):
    reply = template.format(long=filler * (MIB + 1), reply=reply_of(GOLD), gap=" " * 5000)
    assert agreed_score(reply, GOLD, require_reasoning_end=require_end).status == status


@pytest.mark.parametrize("item", ["GO:0000003", "go_0000003", 1])
def test_the_value_limit(item):
    assert agreed_score(answer(*[item] * 9_997), ONE_TERM).status == "loose_format"
    assert agreed_score(answer(*[item] * 9_998), ONE_TERM).status == "no_answer"


def test_overwritten_duplicates_count_as_values():
    def overwriting(count):
        return json.dumps({MF: terms(1) * count})[:-1] + ", " + answer()[1:]

    assert agreed_score(overwriting(9_996), ONE_TERM).metrics["go_mf_f1"] == 1
    assert agreed_score(overwriting(9_997), ONE_TERM).status == "no_answer"


@pytest.mark.parametrize("start", ["1", "-1", "0.", "1e"])
def test_the_number_limit(start):
    def with_number(length):
        return answer("N").replace('"N"', start.ljust(length, "1"))

    assert agreed_score(with_number(100), ONE_TERM).status == "loose_format"
    assert agreed_score(with_number(101), ONE_TERM).status == "no_answer"


@pytest.mark.extended
@pytest.mark.parametrize("more", [{}, {"k": []}, {MF: [1]}], ids=["plain", "extra key", "junk"])
def test_the_tree_limit(more):
    def score(count):
        fields = {"biological_process": terms(*range(3, 3 + count))} | more
        return agreed_score(json.dumps(fields), {"biological_process": terms(3, 4, 5)})

    most = (20_000 - 7 - {"k": 2, MF: 3}.get(next(iter(more), None), 0)) // 3
    assert score(most).metrics["go_ted_score"] > 0
    assert score(most + 1).metrics["go_ted_score"] == 0
    assert score(most + 1).metrics["go_bp_f1"] > 0
