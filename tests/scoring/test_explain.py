import pytest
from hypothesis import given

import strategies
from bioreward import GoScorer, PubMedQAScorer
from support import BP, GOLD, MF, close_to, reply_of, terms

STRICT = reply_of(GOLD)


@given(strategies.go_reply, strategies.gold)
def test_an_explanation_agrees_with_the_score(reply, gold):
    scorer = GoScorer("ted_f1_presence_v1")
    explanation, score = scorer.explain(reply, gold), scorer.score(reply, gold)
    assert (explanation.reward, explanation.status) == (score.reward, score.status)
    assert sum(part["contribution"] for part in explanation.parts.values()) == close_to(
        score.reward
    )
    assert bool(explanation.format_problems) != bool(score.metrics["json_format_score"])

    def count(*kinds):
        return sum(len(items[kind]) for items in explanation.aspects.values() for kind in kinds)

    assert count("hit", "missed") == sum(map(len, gold.values()))
    assert count("hit") == close_to(score.metrics["go_pair_recall"] * count("hit", "missed"))
    assert count("repeated") == score.metrics["go_repeat_count"]
    if score.status != "no_terms":
        assert count("hit", "extra", "junk") == score.metrics["go_term_count"]


def test_items_by_kind_with_names(obo):
    reply = reply_of({MF: ["GO:0005524", "go_0005524", "GO:0005515", {"id": 1}, "GO:0000005"]})
    explanation = GoScorer(ontology=obo).explain(reply, {MF: terms(5488, 5524)})
    assert explanation.aspects[MF] == {
        "hit": ["GO:0005524"],
        "missed": ["GO:0005488"],
        "extra": ["GO:0000005", "GO:0005515"],
        "repeated": ["GO:0005524"],
        "junk": ['{"id": 1}'],
    }
    assert "missed (1): GO:0005488 (binding)" in str(explanation)
    assert explanation.names["GO:0000005"].startswith("obsolete")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("I do not know.", "there is no JSON object"),
        ("{}", "no JSON object has an aspect key"),
        (f'{{x}} é\n{{"é": ["GO:0000001"], "{MF}": [],}}', "trailing comma at line 2 column 48"),
        (f'{{"{MF}": ["GO:0000001"] "a"}}', "expected `,` or `}` at line 1 column 39"),
        (f'{{"{MF}": ' + "[" * 20, "nested more than 16 containers deep"),
        ("<think>" + STRICT, "the reasoning never ends"),
        ("x" * 2**21, "over 1 MiB"),
        ("So: " + STRICT, "text before"),
        (STRICT + ".", "text after"),
        (reply_of(GOLD, notes=1), 'unexpected key "notes"'),
        (reply_of(GOLD, functional_summary=" "), "functional_summary is blank"),
        (STRICT[:-1] + f', "{BP}": []}}', f"the key {BP} appears 2 times"),
        (STRICT.replace(', "cellular_component": []', ""), "cellular_component is missing"),
        (reply_of(GOLD | {BP: "GO:0006468"}), f"{BP} is not a list"),
        (reply_of(GOLD | {BP: ["go:0006468"]}), f'{BP} holds "go:0006468"'),
    ],
    ids=lambda value: value[:20],
)
def test_the_reason_for_lost_format_credit(reply, problem):
    [found] = GoScorer().explain(reply, GOLD).format_problems
    assert problem in found


def test_pubmedqa():
    explanation = PubMedQAScorer().explain(
        "a</think> <answer>no</answer><answer>\x1b[2J</answer>", "no"
    )
    assert explanation.text == "<answer>no</answer><answer>\x1b[2J</answer>"
    assert "2 <answer> blocks" in explanation.format_problems[0]
    assert "not yes, no or maybe" in explanation.format_problems[1]
    assert "\x1b" not in str(explanation)
