from itertools import cycle, islice

import pytest

import bioreward
import pubmedqa_yesno
import support
from contender import Contender, scoring_a_batch
from support import invented_questions, read_jsonl, write_pubmedqa_hub

ARTIFICIAL_ROWS = 211_269


def test_batch(race):
    golds = ["yes", "no", "maybe"] * 1000
    reasoning = (
        "The treated group did better than controls, and the difference was significant. " * 4
    )
    replies = [f"{reasoning}{i}\n<answer>{golds[i % 2]}</answer>" for i in range(len(golds))]
    native, reference = bioreward.PubMedQAScorer(), bioreward.reference.PubMedQAScorer()
    race(
        scoring_a_batch("score_batch", native, replies, golds),
        (scoring_a_batch("reference", reference, replies, golds), 1 / 3),
    )


@pytest.fixture
def artificial(tmp_path, monkeypatch):
    import datasets

    if support.DATA:
        rows = read_jsonl(support.DATA / "pubmedqa" / "pqa_labeled.jsonl")
    else:
        # As in the real rows: 1,340 characters in three or four passages, and 14 MeSH terms.
        passage = "The treated group did better than controls over the year of follow-up. "
        context = {
            "contexts": [passage * 5] * 4,
            "labels": ["RESULTS"] * 4,
            "meshes": ["Aged"] * 14,
        }
        rows = [row | {"context": context} for row in invented_questions(1000)]
    rows = [row | {"pubid": n} for n, row in enumerate(islice(cycle(rows), ARTIFICIAL_ROWS), 1)]
    write_pubmedqa_hub(tmp_path, pqa_artificial=rows)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


def test_loading_every_row(race, artificial):
    """One round, so the time includes datasets' first reading of the files."""
    loaded = []
    everything = Contender(
        "load_examples", 1, lambda: loaded.append(bioreward.pubmedqa.load_examples())
    )
    race(everything, rounds=1)
    assert len(loaded[0]) == ARTIFICIAL_ROWS * 9 // 10
    assert everything.seconds_each < 30


def test_loading_100_rows(race, artificial, monkeypatch):
    from bioreward.pubmedqa import _data

    pubmedqa_yesno.load_environment(dataset_name="sample")
    built, read = [], _data.read_question
    monkeypatch.setattr(_data, "read_question", lambda *row: built.append(row) or read(*row))
    race(Contender("num_examples=100", 1, lambda: pubmedqa_yesno.load_environment(100)), rounds=1)
    assert len(built) == 100
