"""Rows as other programs write them."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioreward import go, pubmedqa
from bioreward._io.literals import parse_literal
from bioreward.pubmedqa._data import PubMedQAData
from support import MF, ROOT, invented_questions, terms, write_jsonl

CASES = ROOT / "tests" / "cases" / "data"


def questions(name):
    return PubMedQAData(dataset_name=name).questions(None)


def test_lists_as_numpy_prints_them():
    assert "METHODS: We gave tea to forty adults.\nRESULTS: They slept no longer.\n" in (
        questions(CASES / "numpy-lists.csv")[0].user_prompt
    )


@pytest.mark.parametrize("writer", ["datasets", "flattened", "pandas"])
def test_what_the_real_writers_put_in_a_csv(tmp_path, writer):
    from datasets import Dataset

    def through_csv(rows):
        dataset = Dataset.from_list(rows)
        if writer == "pandas":
            dataset.to_pandas().to_csv(tmp_path / "rows.csv")
        else:
            (dataset.flatten() if writer == "flattened" else dataset).to_csv(tmp_path / "rows.csv")
        return tmp_path / "rows.csv", write_jsonl(tmp_path / "rows.jsonl", rows)

    saved, plain = through_csv(invented_questions(3, 'It\'s "5%" [sic], ... \\ α\u2009' * 9))
    assert questions(saved) == questions(plain)
    saved, plain = through_csv([{"sequence": "MK", "go_mf": terms(*range(3600, 3700))}])
    assert go.load_examples(dataset_name=saved)[0] == go.load_examples(dataset_name=plain)[0]
    saved, _ = through_csv([{"sequence": "MK", "go_mf": terms(*range(2000))}])
    with pytest.raises(ValueError, match="line 2: go_mf: numpy cut the list short"):
        go.load_examples(dataset_name=saved)


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_python_text_is_read_back(value):
    assert parse_literal(repr([value, None])) == [value, None]


def test_numpy_text_is_read_back():
    import numpy as np

    messages = [{"role": "user", "content": "a' 'b"}, {"role": "assistant", "content": "..."}]
    assert parse_literal(str(np.array(messages))) == messages
    info = {"id": np.str_("7"), "n": np.int64(2), "ids": np.array(["a", "b"]), "x": np.array([])}
    assert parse_literal(repr(info)) == {"id": "7", "n": 2, "ids": ["a", "b"], "x": []}
    assert math.isnan(parse_literal("{'x': nan}")["x"])


@pytest.mark.parametrize(
    "text",
    ["[1] We looked.", "[...]", "[a b]", "{'a'}", "{'a': 1 2}", "['a'", "[1}", "[] []", "[" * 9999],
    ids=lambda text: text[:15],
)
def test_other_text_is_no_literal(text):
    assert parse_literal(text) is None


def test_pubmedqa_as_its_authors_and_bigbio_publish_it():
    original, bigbio = map(
        questions, [CASES / "original-pubmedqa.json", CASES / "bigbio-pubmedqa.jsonl"]
    )
    assert [example.info["id"] for example in original] == ["100", "101", "102", "103"]
    assert [example.gold for example in bigbio] == ["yes", "no", "yes", "no"]
    assert [each.user_prompt for each in original] == [each.user_prompt for each in bigbio]
    assert original[0].user_prompt == (
        "Question: Does tea 0 help sleep?\n\nContext:\nMETHODS: We gave tea to forty adults.\n"
        "RESULTS: Sleep was recorded.\n\nAnswer with yes, no, or maybe."
    )


@pytest.mark.parametrize("part", ["train", "eval"])
def test_the_real_original_gives_the_examples_of_the_hub(data, part):
    original, hub = (
        pubmedqa.load_examples(part, dataset_name=data / "pubmedqa" / name, holdout="official")
        for name in ("ori_pqal.json.gz", "pqa_labeled.jsonl")
    )
    assert original.to_list() == hub.to_list()


def test_parquet_columns_that_are_not_used_are_named(tmp_path, caplog):
    from datasets import Dataset

    rows = invented_questions(3)
    plain = questions(write_jsonl(tmp_path / "rows.jsonl", rows))
    for dataset in (Dataset.from_list(rows), Dataset.from_list(rows).flatten()):
        caplog.clear()
        dataset.rename_column("question", "Question").to_parquet(tmp_path / "rows.parquet")
        assert questions(tmp_path / "rows.parquet") == plain
        assert "columns not used: long_answer" in caplog.text


def test_a_saved_viewer_response(tmp_path):
    [protein] = go.load_examples(dataset_name=CASES / "viewer-rows.json")
    assert json.loads(protein["answer"])[MF] == terms(3674)

    plain = invented_questions(3)
    rows = [{"row_idx": i, "row": row, "truncated_cells": []} for i, row in enumerate(plain)]
    path = tmp_path / "viewer.json"
    path.write_text(json.dumps({"features": [], "rows": rows}))
    assert questions(path) == questions(write_jsonl(tmp_path / "rows.jsonl", plain))
    rows[1]["truncated_cells"] = ["context"]
    path.write_text(json.dumps({"features": [], "rows": rows}))
    with pytest.raises(ValueError, match=r"viewer cut \['context'\] short .* row_idx 1"):
        questions(path)
