import json

import pytest

from bioreward.pubmedqa import evaluate
from support import close_to


def tagged(labels):
    return [f"<answer>{label}</answer>" for label in labels]


def test_unanswered_is_wrong_and_not_a_class():
    figures = evaluate([*tagged(["yes", "no", "perhaps"]), None], ["yes", "yes", "no", "no"])
    assert figures["accuracy"] == 1 / 4
    assert figures["macro_f1"] == close_to((2 / 3 + 0 + 0) / 3)
    assert figures["confusion"]["yes"] == {"yes": 1, "no": 1, "maybe": 0, "unanswered": 0}
    assert figures["confusion"]["no"]["unanswered"] == 2


@pytest.mark.parametrize(
    ("right", "interval"), [(0, [0, 0.2775]), (5, [0.2366, 0.7634]), (10, [0.7225, 1])]
)
def test_the_wilson_interval(right, interval):
    figures = evaluate(tagged(["yes"] * right + ["no"] * (10 - right)), ["yes"] * 10)
    assert figures["accuracy_interval"] == close_to(interval, 1e-4)


def test_nothing_to_evaluate():
    with pytest.raises(ValueError, match="no replies"):
        evaluate([], [])


def test_published_models(data):
    truth = json.loads((data / "pubmedqa/test_ground_truth.json").read_text())
    models = json.loads((data / "pubmedqa/model_predictions.json").read_text())
    assert len(models) == 10
    for model in models.values():
        figures = evaluate(tagged(model["predictions"][pmid] for pmid in truth), truth.values())
        assert figures["accuracy"] == close_to(model["accuracy"])
        assert figures["macro_f1"] == close_to(model["macro_f1"])
    always_yes = evaluate(tagged(["yes"] * 500), truth.values())
    assert (always_yes["accuracy"], round(always_yes["macro_f1"], 4)) == (0.552, 0.2371)


def test_a_models_own_reasoning_markers():
    replies = ["<<<answer>no</answer>", "<<Hm.>><answer>no</answer>"]
    assert evaluate(replies, ["no"] * 2)["accuracy"] == 1
    assert evaluate(replies, ["no"] * 2, reasoning_markers=("<<", ">>"))["accuracy"] == 0.5
