import pytest
from hypothesis import given

import strategies
from bioreward import GoScorer, PubMedQAScorer
from bioreward._native import GO_METRICS
from support import BP, CC, GOLD, MF, close_to, reply_of, terms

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


@pytest.mark.parametrize(
    ("scorer", "reply", "gold"),
    [(PubMedQAScorer(), "The groups match.\n<answer>no", "no"), (GoScorer(), STRICT[:-1], GOLD)],
)
def test_an_answer_that_ends_mid_way_names_the_likely_causes(scorer, reply, gold):
    explanation = scorer.explain(reply, gold)
    assert explanation.reward == 0
    assert "a stop string or the token limit may have cut" in str(explanation)


@pytest.mark.filterwarnings("ignore:gold has terms")
@pytest.mark.parametrize("metric", GO_METRICS)
def test_terms_are_said_to_cost_nothing_only_when_they_do(metric, obo, ia):
    scorer = GoScorer(reward_weights={metric: 1}, ontology=obo, ia=ia)
    padded = scorer.explain(reply_of(GOLD | {CC: terms(5829, 5829, 999)}), GOLD)
    is_free = padded.reward == scorer.score(STRICT, GOLD).reward
    assert ("these cost nothing" in str(padded)) == is_free
    assert "cost nothing" not in str(scorer.explain(reply_of(GOLD | {BP: terms(9987)}), GOLD))


@pytest.mark.parametrize(
    "reply",
    [
        "x" * 500_000 + STRICT,
        reply_of({MF: terms(*range(9_000))}),
        reply_of({MF: ["y" * 10_000] * 90}),
        reply_of(GOLD, **{"k" * 500 + str(i): 1 for i in range(1000)}),
    ],
    ids=["text", "terms", "junk", "keys"],
)
def test_a_printed_explanation_is_cut_and_its_fields_are_not(reply):
    explanation = GoScorer().explain(reply, GOLD)
    assert explanation.text == reply
    assert len(str(explanation)) < 15_000
    assert str(explanation).endswith(reply[-100:])
