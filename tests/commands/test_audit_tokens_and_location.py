"""What `audit` adds when it is given an ontology or a tokenizer."""

import json

import pytest

import bioreward
from support import CC, PROFILES, write_jsonl

GO = ("audit", "bioreason-go-rl")
SAMPLE = ("--dataset-name", "sample", "--ontology", "sample")
LOCATION = "location, else candidates"


def rewards_of(outcome):
    return {name: by_profile[PROFILES[0]] for name, by_profile in outcome.json()["rewards"].items()}


@pytest.mark.parametrize("flags", [[], ["--propagate"]])
def test_the_location_gives_its_aspect_away(cli, flags):
    ontology = bioreward.Ontology("sample")
    places = {
        "Cell membrane; Multi-pass membrane protein. Nucleus": ["GO:0005886", "GO:0005634"],
        "Cytoplasm. Note=Not in the mitochondrion; nucleus": ["GO:0005737"],
        "Nowhere that GO knows": ["GO:0005634"],
    }
    rows = [
        {
            "sequence": "M" * number,
            "subcellular_location": location,
            "go_cc": sorted(set(terms).union(*map(ontology.ancestors, terms))),
            "go_pred": "Cellular Component (CC): "
            + ", ".join(["GO:0005634", *ontology.ancestors("GO:0005634")]),
        }
        for number, (location, terms) in enumerate(places.items(), 1)
    ]
    audit = [*GO, "--dataset-name", write_jsonl("rows.jsonl", rows), "--json", *flags]
    rewards = rewards_of(cli(*audit, "--ontology", "sample"))
    assert rewards[LOCATION] == 1 > rewards["copied candidates"]
    omitted = cli(*audit, "--ontology", "sample", "--omit-evidence", "location")
    assert LOCATION not in rewards_of(omitted)


@pytest.mark.extended
def test_the_location_beats_the_candidates_on_the_real_test_rows(cli, data):
    files = ["--dataset-name", data / "bioreason/test.jsonl"]
    files += ["--ontology", data / "ontology/go-2022-07-01.obo.gz"]
    assert cli(*GO, *files, "--json").json()["must_beat"][PROFILES[0]]["policy"] == LOCATION


def test_short_baselines_earn_what_long_ones_do(cli):
    long, short = (
        rewards_of(cli(*GO, *SAMPLE, "--json", *flags)) for flags in ([], ["--propagate"])
    )
    assert short["perfect answer"] == 1
    assert short == pytest.approx(long, abs=0.03)


@pytest.fixture
def words(tmp_path):
    """A tokenizer that makes one token of each word, and whose file asks to cut and pad."""
    tokenizers = pytest.importorskip("tokenizers")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_truncation(8)
    tokenizer.enable_padding(length=8)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    return tmp_path / "tokenizer.json"


def test_token_counts_and_the_settings_that_follow(cli, words):
    rows = [
        {"sequence": "M" * n, "go_cc": ["GO:0005575"], "protein_names": "word " * 10 * n}
        | {"go_pred": f"Cellular Component (CC): {', '.join(f'GO:{i:07}' for i in range(n))}"}
        for n in range(1, 102)
    ]
    flags = ["--dataset-name", write_jsonl("rows.jsonl", rows), "--tokenizer", words]
    summary = cli(*GO, *flags, "--system-prompt", "Two words.", "--json").json()
    examples = bioreward.go.load_examples(dataset_name="rows.jsonl")
    lengths = [2 + len(prompt[-1]["content"].split()) for prompt in examples["prompt"]]
    assert summary["tokens"] == {
        "prompts": {"median": lengths[50], "p95": lengths[95], "max": lengths[100]},
        "copied candidates": {"median": 71, "p95": 116, "max": 121},
        "perfect answer": {"median": 21, "p95": 21, "max": 21},
    }
    assert 1088 < lengths[100] <= 1152
    assert summary["length_settings"] == {
        "TRL": {"max_completion_length": 192},
        "verl": {"data.max_prompt_length": 1216, "data.max_response_length": 192},
        "prime-rl": {"seq_len": 1408, "max_completion_tokens": 192},
    }


def test_token_counts_for_pubmedqa_from_a_models_folder(cli, words):
    printed = cli("audit", "pubmedqa-yesno", *SAMPLE[:2], "--tokenizer", words.parent).out
    assert "perfect answer 1 1 1" in " ".join(printed.split())
    assert "TRL: max_completion_length=128" in printed


@pytest.mark.parametrize("name", ["absent.json", "rows.json"])
def test_a_tokenizer_that_cannot_be_loaded_gets_one_line(cli, words, name):
    words.with_name("rows.json").write_text(json.dumps({CC: []}))
    assert f"could not load the tokenizer {name}" in cli(*GO, "--tokenizer", name).error()
