"""What short answers save, in the tokens of a real tokenizer."""

from statistics import fmean

import pytest

import bioreward
import support
from bioreward.cli._token_counts import load_tokenizer, token_counts

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(not support.DATA, reason="needs the real rows and ontology"),
]


@pytest.mark.parametrize("model", ["HuggingFaceTB/SmolLM2-135M-Instruct", "openai-community/gpt2"])
def test_a_reply_that_copies_the_candidates(report, model):
    tokenizer = load_tokenizer(model)
    ontology, _ = support.real_ontology_files()
    replies, rewards = {}, {}
    short, named = {"propagate": True, "ontology": ontology}, bioreward.Ontology(ontology)._as_name
    for name, options in [("long", {}), ("short", short), ("names", short | {"term_names": True})]:
        rows = [
            row
            for split in ("train", "test")
            for row in bioreward.go.load_examples(
                dataset_name=support.DATA / "bioreason" / f"{split}.jsonl", **options
            )
        ]
        written = named if name == "names" else str
        shown = (row["info"]["candidates"] for row in rows)
        copies = [
            support.reply_of({a: list(map(written, each[a])) for a in each}) for each in shown
        ]
        scores = bioreward.GoScorer(**options).score_batch(copies, [r["answer"] for r in rows])
        prompts = ["\n".join(message["content"] for message in row["prompt"]) for row in rows]
        replies[name], rewards[name] = fmean(token_counts(tokenizer, copies)), fmean(scores.rewards)
        report(
            f"{name:<6} prompt {fmean(token_counts(tokenizer, prompts)):,.0f} tokens, "
            f"reply {replies[name]:,.0f} tokens, reward {rewards[name]:.4f}, on {len(rows)} rows"
        )
    report(f"short replies take {replies['long'] / replies['short']:.2f}x fewer")
    assert replies["long"] >= (4 if "SmolLM2" in model else 3) * replies["short"]
    assert rewards["names"] == pytest.approx(rewards["short"], abs=0.01)
    assert rewards["short"] == pytest.approx(rewards["long"], abs=0.01)
