"""The forms that replies, gold and configuration may take, and the errors for the rest."""

import json
from importlib.resources import files
from types import MappingProxyType, SimpleNamespace

import numpy as np
import pytest

import bioreward
from bioreward import GoGold, GoScorer, PubMedQAScorer
from support import BP, GOLD, MF, PROFILES, agreed_score, reply_of, run_program, terms

RIGHT, WRONG = "<answer>yes</answer>", "<answer>no</answer>"


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.mark.parametrize(
    ("reply", "reward"),
    [
        ([assistant(WRONG), assistant(RIGHT), {"role": "user", "content": WRONG}], 1.2),
        ((SimpleNamespace(role="assistant", content=RIGHT),), 1.2),
        ([MappingProxyType(assistant(RIGHT))], 1.2),
        (
            [
                assistant(
                    [
                        {"type": "thinking", "text": WRONG},
                        {"type": "text", "text": "<answer>y"},
                        SimpleNamespace(type="text", text="es</answer>"),
                        {"type": "text", "text": None},
                    ]
                )
            ],
            1.2,
        ),
        (np.str_(RIGHT), 1.2),
        ([assistant(RIGHT), assistant(None, reasoning_content=RIGHT)], 0),
        ([{"role": "assistant"}], 0),
        ([{"role": "user", "content": RIGHT}], 0),
        ([], 0),
        ([assistant([{"type": "output_text", "text": RIGHT}], type="message")], 1.2),
        ([assistant(RIGHT), {"type": "function_call", "name": "f"}], 1.2),
        ([{"role": "model", "content": RIGHT}], 1.2),
        ([{"role": "model", "parts": [{"text": RIGHT}]}], 1.2),
        ([{"from": "human", "value": WRONG}, {"from": "gpt", "value": RIGHT}], 1.2),
        ([assistant(RIGHT), {"role": "environment", "content": WRONG}], 1.2),
        # A model can write each of these.
        ([{"role": "assistant", "tool_calls": [{"id": "1"}]}], 0),
        ([{"role": "assistant", "reasoning_content": RIGHT}], 0),
        ([assistant([{"type": "refusal", "refusal": "No."}, {"type": "tool_use"}])], 0),
        ([{"role": "model", "parts": [{"function_call": {"name": "f"}}]}], 0),
        ([{"type": "reasoning", "summary": []}], 0),
        (json.dumps([assistant(RIGHT, reasoning_content=WRONG)]), 0),
    ],
)
def test_reply_forms(reply, reward):
    assert agreed_score(reply, "yes", "PubMedQAScorer").reward == reward


@pytest.mark.parametrize(
    "reply",
    [
        *[1, b"yes", assistant(RIGHT), [RIGHT], [assistant(1)], [assistant([RIGHT])]],
        [{"role": "bot", "content": RIGHT}],
        [{"role": "assistant", "text": RIGHT}],
        [SimpleNamespace(role="assistant", message=RIGHT)],
        [assistant([{"type": "markdown", "text": RIGHT}])],
        [assistant([{"type": "text", "value": RIGHT}])],
        [assistant([{"body": RIGHT}])],
    ],
)
def test_a_wrong_type_of_reply_is_named_by_index(reply):
    with pytest.raises(TypeError, match="reply at index 1"):
        PubMedQAScorer().score_batch([RIGHT, reply], ["yes", "yes"])


@pytest.mark.parametrize(
    "gold",
    [
        json.dumps(GOLD, indent=2),
        json.dumps(GOLD).replace("GO", r"G\u004f").replace("[]", "null"),
        GoGold(GOLD),
        GoGold(GoGold(json.dumps(GOLD))),
        {MF: set(GOLD[MF]), BP: tuple(GOLD[BP] * 2)},
        MappingProxyType({MF: np.array(GOLD[MF]), BP: GOLD[BP], "cellular_component": None}),
    ],
)
def test_gold_forms(gold):
    assert GoScorer().score(reply_of(GOLD), gold).reward == 1
    assert GoGold(gold)._lengths() == (2, 1, 0)


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ({}, "no ID"),
        ({MF: [], BP: None}, "no ID"),
        ({MF: terms(1), "mf": []}, 'unknown key "mf"'),
        ({MF: ["GO:1"]}, "GO:1"),
        ({MF: ["go:0000001"]}, "go:0000001"),
        ({MF: ["GO:0000001 "]}, "seven digits"),
        ({MF: [5524]}, "5524"),
        ({MF: "GO:0000001"}, "must be a list"),
        ({MF: {"GO:0000001": 1}}, "must be a list"),
        ({MF: terms(*range(10_001))}, "10001 IDs"),
    ],
)
def test_bad_gold_is_named_by_index_even_if_the_reply_is_empty(gold, cause, as_text):
    golds = [GOLD] * 300 + [json.dumps(gold) if as_text else gold] * 300
    with pytest.raises(ValueError, match=f"gold at index 300: bad gold: .*{cause}"):
        GoScorer().score_batch([None] * 600, golds, workers=2)


@pytest.mark.parametrize(
    "text", ["", "[]", "{", json.dumps(GOLD) + "x", f'{{"{MF}": [], "{MF}": ["GO:0000001"]}}']
)
def test_bad_gold_text(text):
    with pytest.raises(ValueError, match="bad gold"):
        GoGold(text)


@pytest.mark.parametrize("scorer", [GoScorer(), PubMedQAScorer()])
def test_gold_of_the_wrong_type_or_task(scorer):
    with pytest.raises(TypeError, match="gold at index 0"):
        scorer.score_batch([""], [None])
    with pytest.raises(ValueError, match="bad gold"):
        scorer.score("", "Yes")


def test_batch_arguments():
    scorer = PubMedQAScorer()
    assert scorer.score_batch(iter([RIGHT]), np.array(["yes"]), workers=-1).rewards == [1.2]
    assert scorer.score_batch([], []).metrics == {name: [] for name in scorer.metric_names}
    with pytest.raises(ValueError, match="2 replies and 1 golds"):
        scorer.score_batch([RIGHT, RIGHT], ["yes"])
    with pytest.raises(TypeError, match="a batch is a list"):
        scorer.score_batch("abc", ["yes"] * 3)
    with pytest.raises(ValueError, match="workers"):
        scorer.score_batch([], [], workers=0)


def test_weights_replace_the_profile():
    weights = {"go_pair_recall": 2, "go_term_count": -0.25}
    assert agreed_score(reply_of(GOLD), GOLD, reward_weights=weights).reward == 1.25


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"reward_profile": "best"}, "".join(f"(?=.*{name})" for name in PROFILES)),
        ({"reward_weights": {"f1": 1}}, "unknown metric 'f1'.*go_f1_mean"),
        ({"reward_weights": {}}, "empty"),
        ({"reward_weights": {"go_f1_mean": float("nan")}}, "finite"),
        ({"reward_weights": {"go_term_count": 1e308}}, "finite"),
        ({"reward_weights": {"go_f1_mean": "1"}}, "finite"),
        ({"reward_weights": {"go_cafa_f1": 1}}, "needs ontology="),
        ({"ia": "IA.txt"}, "ia needs an ontology"),
    ],
)
def test_bad_configuration(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        GoScorer(**arguments)


def test_importing_loads_nothing_slow():
    modules = "sys, bioreward.cli, bioreward.trl, bioreward.verl, bioreason_go_rl"
    code = f"import {modules}; print(*sys.modules)"
    loaded = set(run_program("python", "-c", code).split())
    assert "bioreward" in loaded
    assert not loaded & {"verifiers", "datasets", "numpy", "pyarrow", "zss", "rich"}


def test_the_stubs_ship():
    assert all((files(bioreward) / name).is_file() for name in ("py.typed", "_native.pyi"))
