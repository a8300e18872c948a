"""What the commands read from replies besides their scores: facts, answers and free text."""

import json

import pytest

from bioreward import GoScorer, PubMedQAScorer
from bioreward.go._reward.scorer import FreeTextScorer
from support import BP, CC, GOLD, MF, reply_of, terms

STRICT = reply_of(GOLD)


def test_go_facts():
    reply = reply_of({MF: terms(1, 1, 2), CC: terms(3)}, functional_summary=" é. ")
    shown = {MF: [*terms(2, 3, 2), None], BP: terms(1), CC: "GO:0000003", 1: terms(3)}
    facts = GoScorer()._facts([f"{STRICT} {reply}", f"<think>{reply}"], [shown, "anything"])
    assert {name: list(column) for name, column in facts.items()} == {
        "cut_off": [0, 0],
        "answers": [2, 0],
        "summary_length": [2, 0],
        "mf_terms": [2, 0],
        "bp_terms": [0, 0],
        "cc_terms": [1, 0],
        "candidates": [3, 0],
        "copied": [1, 0],
    }


def test_an_answer_is_cut_off_wherever_it_stops():
    whole = json.dumps({"a": ["é\n", None, True, -1.5e20, {}], **json.loads(STRICT)}, indent=1)
    cut = [whole[:length] for length in range(1, len(whole))]
    ended = [whole, "", "No idea.", whole[:-1] + ",}", "a {set} of words"]
    facts = GoScorer()._facts(cut + ended, [None] * len(cut + ended))
    assert [
        text for text, is_cut in zip(cut + ended, facts["cut_off"], strict=True) if is_cut
    ] == cut


@pytest.mark.parametrize(
    ("reply", "cut_off", "answers"),
    [
        ("<answer>no</answer>", 0, 1),
        ("<answer>no", 1, 0),
        ("<answer>no</answ", 1, 0),
        ("<answer>no</answer><answer>no</answer><answer>", 1, 2),
        ("<answer>no</think>no", 0, 0),
    ],
)
def test_pubmedqa_facts(reply, cut_off, answers):
    facts = PubMedQAScorer()._facts([reply])
    assert (*facts["cut_off"], *facts["answers"]) == (cut_off, answers)


def test_arrays_hold_the_same_numbers_as_lists():
    scores = GoScorer().score_batch([STRICT, None, STRICT + "."], [GOLD] * 3)
    arrays = {name: list(column) for name, column in scores._arrays().items()}
    assert arrays == {"reward": scores.rewards} | scores.metrics


def test_reading_without_gold():
    replies = [reply_of(GOLD), reply_of({}), "<think>" + STRICT, "No idea."]
    statuses = ["ok", "no_terms", "unfinished_reasoning", "no_answer"]
    assert list(map(GoScorer()._status, replies)) == statuses


def test_free_text_grades_each_id_in_its_own_aspect(obo):
    reply = (
        "<think>Perhaps GO:0005515.</think>It binds ATP (GO:0005524, go_0005524) in the cytosol, "
        "GO:0005829, and é GO:0000999; not cargo_0009987 or GO:00099871."
    )
    gold = {MF: terms(5524), CC: terms(5829, 5737)}
    assert GoScorer(ontology=obo).score(reply, gold).status == "no_answer"
    scorer = FreeTextScorer(ontology=obo)
    score = scorer.score(reply, gold)
    names = "go_mf_f1", "go_cc_f1", "go_term_count", "go_repeat_count", "go_unknown_term_rate"
    assert [score.metrics[name] for name in names] == [1, 2 / 3, 2, 0, 1 / 3]
    assert scorer.explain(reply, gold).aspects[CC]["missed"] == terms(5737)
    assert FreeTextScorer(ontology=obo, propagate=True).score(reply, gold).reward == 0.9

    as_json = [reply_of({MF: terms(999, 5524, 5829)})]
    assert scorer._predicted_terms([reply]) == GoScorer()._predicted_terms(as_json)
    overlaps = GoScorer(ontology=obo)._cafa_overlaps(as_json, [gold])
    assert scorer._cafa_overlaps([reply], [gold]) == overlaps


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (reply_of({MF: terms(5524)}), "loose_format"),
        ("GO:0000999", "no_terms"),
        ("Go", "no_answer"),
    ],
)
def test_free_text_earns_no_format_credit(obo, reply, status):
    score = FreeTextScorer(ontology=obo).score(reply, {MF: terms(5524)})
    assert (score.status, score.metrics["json_format_score"]) == (status, 0)


def test_free_text_needs_an_ontology():
    with pytest.raises(ValueError, match="free text needs an ontology"):
        FreeTextScorer()
