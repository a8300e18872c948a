"""Reasoning is never graded, whichever model wrote it and however it is handed over."""

import pickle
import warnings
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioreward import GoScorer, PubMedQAScorer
from bioreward._native import read_reply
from bioreward._task.scorer import after_reasoning
from strategies import joined
from support import GOLD, agreed_score, reply_of

RIGHT, DRAFT = "<answer>no</answer>", "First guess <answer>no</answer>, but let me"
HARMONY = "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final"
# A whole turn of each family, with places for the reasoning and the answer.
TURNS = {
    "Qwen": "<think>\n{}\n</think>\n\n{}<|im_end|>",
    "gpt-oss": HARMONY + "<|message|>{}<|return|>",
    "gpt-oss, JSON": HARMONY + " <|constrain|>json<|message|>{}<|return|>",
    "MedGemma": "<unused94>thought\n{}<unused95>{}<end_of_turn>",
    "Gemma 4": "<|channel>thought\n{}\n<channel|>{}<turn|>",
    "Mistral": "[THINK]{}[/THINK]{}</s>",
    "Seed-OSS": "<seed:think>{}</seed:think>{}<seed:eos>",
    "MiniMax M3": "<mm:think>{}</mm:think>{}[e~[",
    "Hy3": "<think:opensource>{}</think:opensource>{}<｜hy_eos:opensource｜>",
    "Command": "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "Kimi K3": "<|open|>think<|sep|>{}<|close|>think<|sep|><|open|>response<|sep|>{}"
    "<|close|>response<|sep|><|close|>message<|sep|><|end_of_msg|>",
    "Muse": " to=self<|message|>{}<|eom|><|start|>assistant to=user<|message|>{}<|eot|>",
    "Inkling": "<|content_thinking|>{}<|end_message|><|content_text|>{}<|end_message|>",
    "Laguna": "<think>{}</think>{}</assistant>",
}


def label_score(reply, **options):
    return agreed_score(reply, "no", "PubMedQAScorer", **options)


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.mark.parametrize("require_end", [False, True])
@pytest.mark.parametrize("padding", ["", "é" * 5000], ids=["short", "long"])
@pytest.mark.parametrize("family", TURNS)
def test_finishing_pays_and_a_draft_does_not(family, padding, require_end):
    turn, options = TURNS[family], {"require_reasoning_end": require_end}
    assert label_score(turn.format(padding + DRAFT, RIGHT), **options).reward == 1.2
    assert agreed_score(turn.format(padding + "{}", reply_of(GOLD)), GOLD, **options).reward == 1
    cut_off = label_score(turn.split("{}")[0] + padding + DRAFT, **options)
    assert (cut_off.reward, cut_off.status) == (0, "unfinished_reasoning")


@pytest.mark.parametrize("header", ["assistantfinal", "assistantfinal json"])
def test_gpt_oss_without_its_special_tokens(header):
    assert agreed_score(f"analysisIt cleaves esters.{header}{reply_of(GOLD)}", GOLD).reward == 1


def test_muse_without_its_special_tokens():
    finished, cut_off = f" to=self{DRAFT}assistant to=user{RIGHT}", f" to=self{DRAFT}"
    assert label_score(finished, require_reasoning_end=True).reward == 1.2
    assert label_score(cut_off, require_reasoning_end=True).status == "unfinished_reasoning"


def test_markers_of_ones_own_join_the_built_in_ones():
    markers = ["◁think▷", "◁/think▷"]
    finished, cut_off = f"◁think▷{DRAFT}◁/think▷{RIGHT}", f"◁think▷{DRAFT}"
    replies = [finished, cut_off, f"{DRAFT}</think>{RIGHT}"]
    assert [label_score(reply).reward for reply in replies] == [1, 1.2, 1.2]
    assert [label_score(r, reasoning_markers=markers).reward for r in replies] == [1.2, 0, 1.2]
    copy = pickle.loads(pickle.dumps(GoScorer(reasoning_markers=markers)))
    assert copy.score(cut_off + reply_of(GOLD), GOLD).status == "unfinished_reasoning"


# Markers that overlap themselves, each other and the built-in ones.
AWKWARD = [("<<", ">>"), ("think>>", "/think>>"), ("é→", "→→"), ("<|c", "final <|con")]
PIECES = ["<", ">", "/", "think>", "é", "→", "<|channel|>final <|constrain|>json<|message|>", RIGHT]
filler = st.builds("{}{}".format, st.sampled_from("xé"), st.integers(460, 520).map(" ".__mul__))


@given(st.sampled_from(AWKWARD), st.booleans(), joined(st.sampled_from(PIECES) | filler, 12))
def test_awkward_markers_at_any_distance_from_the_end(markers, is_long, ending):
    label_score("ü" * 5000 * is_long + ending, reasoning_markers=markers)


@pytest.mark.parametrize(
    ("markers", "cause"),
    [
        ("<>", "pair of strings"),
        (("<a>",), "pair of strings"),
        (("<a>", None), "pair of strings"),
        (("<a>", ""), "more than space"),
        (("<a>", "x" * 101), "at most 100 bytes"),
        (("<a>", "<a>"), "cut-off reasoning would look finished"),
        (("</think>", "<think>"), "cut-off reasoning would look finished"),
    ],
)
@pytest.mark.parametrize("scorer", [GoScorer, PubMedQAScorer])
def test_bad_markers(scorer, markers, cause):
    with pytest.raises(ValueError, match=cause):
        scorer(reasoning_markers=markers)


@pytest.mark.parametrize(
    ("reply", "has_ended"),
    [
        ([assistant(RIGHT, reasoning_content=DRAFT)], True),
        ([assistant(RIGHT, reasoning_content=None, reasoning=DRAFT)], True),
        ([SimpleNamespace(role="assistant", content=RIGHT, thinking=DRAFT)], True),
        ([assistant([{"type": "thinking"}, {"type": "text", "text": RIGHT}])], True),
        ([{"type": "reasoning", "summary": []}, assistant(RIGHT)], True),
        ([{"role": "model", "parts": [{"text": DRAFT, "thought": True}, {"text": RIGHT}]}], True),
        (after_reasoning(RIGHT), True),
        ([assistant(RIGHT, reasoning_content="")], False),
        ([assistant(None, reasoning_content=DRAFT)], False),
        ([assistant("", reasoning_content=DRAFT)], False),
        ([assistant("", reasoning_content=DRAFT), assistant(RIGHT)], False),
        (RIGHT, False),
    ],
)
def test_a_separate_field_shows_the_end_of_reasoning(reply, has_ended):
    score = label_score(reply, require_reasoning_end=True)
    assert score.status == ("ok" if has_ended else "unfinished_reasoning")
    assert read_reply(reply)[1] == has_ended


def test_a_separate_field_does_not_excuse_an_opener():
    assert label_score(after_reasoning(f"<think>{DRAFT}")).status == "unfinished_reasoning"


def warnings_from(scorer, *batches):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for replies in batches:
            scorer.score_batch(replies[1:], ["no"] * len(replies[1:]))
            scorer.score(replies[0], "no")
    return [str(warning.message) for warning in caught]


def test_refusing_everything_warns_once():
    scorer = PubMedQAScorer(require_reasoning_end=True)
    assert warnings_from(scorer, [RIGHT] * 255) == []
    [message] = warnings_from(scorer, [RIGHT], [RIGHT] * 1000)
    assert "first 256 replies" in message
    assert "reasoning_markers" in message


def test_no_warning_once_a_reply_has_passed_or_without_the_setting():
    scorer = PubMedQAScorer(require_reasoning_end=True)
    assert warnings_from(scorer, [RIGHT] * 300 + ["</think>"], [RIGHT] * 300) == []
    assert warnings_from(PubMedQAScorer(), ["<think>"] * 300) == []
