"""A second load is served from the cache of `datasets`, and is never stale."""

import gc
import gzip
import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from bioreward import go, pubmedqa
from bioreward._io import sources
from bioreward._task.loading import cache
from bioreward.go._data.options import GoData
from support import MF, invented_questions, terms, write_jsonl, write_parquet, write_pubmedqa_hub

GO_PRED = "Molecular Function: GO:0005488, GO:0005524"
ROWS = [
    {
        "protein_id": f"P{n}",
        "sequence": "MKV" * n,
        "go_pred": GO_PRED,
        "go_mf": terms(5524) * (n > 1),
    }
    for n in range(1, 601)
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty cache, which keeps even small sources."""
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_WORTH_KEEPING_BYTES", 0)
    return tmp_path / "cache" / "bioreward"


@pytest.fixture
def name(tmp_path):
    return write_jsonl(tmp_path / "rows.jsonl", ROWS)


def rewrite_unseen(path, old, new):
    """Keeps the size and the time, as `rsync` and `cp -p` may."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_second_load_reads_no_rows_and_says_the_same(name, caplog, monkeypatch):
    def load():
        caplog.clear()
        with pytest.warns(UserWarning, match="lacks ancestors") as warned:
            rows = go.load_examples(dataset_name=name).to_list()
        return rows, caplog.record_tuples, [str(each.message) for each in warned]

    first = load()
    assert "dropped 1 of 600 rows" in caplog.text
    monkeypatch.delattr(sources, "read_records")
    assert load() == first


def test_a_load_that_fails_leaves_the_garbage_collector_on(tmp_path):
    broken = write_jsonl(tmp_path / "broken.jsonl", [*ROWS, ROWS[-1] | {"go_mf": ["GO:1"]}])
    with pytest.raises(ValueError, match="seven digits"):
        GoData(dataset_name=broken).load("train")
    assert gc.isenabled()


def test_cached_examples_are_those_that_were_made(name, monkeypatch):
    kept = GoData(dataset_name=name, max_sequence_chars=9).load("train")
    monkeypatch.setattr(cache, "_WORTH_KEEPING_BYTES", 1 << 40)
    made = GoData(dataset_name=name, max_sequence_chars=9).load("train")
    assert (type(made), type(kept).__name__) == (list, "ExampleTable")
    assert (list(kept), kept[-1], kept[500:520:3]) == (made, made[-1], made[500:520:3])
    with pytest.raises(IndexError):
        kept[len(made)]


def test_whatever_shapes_the_examples_is_in_the_key(tmp_path, name):
    def first(**arguments):
        return go.load_examples(dataset_name=name, **arguments)[0]

    assert "MKVMKV" in first()["prompt"][1]["content"]
    assert "MKVMKV" not in first(max_sequence_chars=3)["prompt"][1]["content"]
    assert first(system_prompt="Hi") == first() | {
        "prompt": [{"role": "system", "content": "Hi"}, first()["prompt"][1]]
    }
    rewrite_unseen(tmp_path / "rows.jsonl", '["GO:0005524"]', '["GO:0005515"]')
    assert "GO:0005515" in first()["answer"]

    table = tmp_path / "terms.tsv"
    table.write_text("P2\tGO:0003674\tF\n")
    assert "GO:0003674" in first(annotations=table)["answer"]
    rewrite_unseen(table, "3674", "5488")
    assert "GO:0005488" in first(annotations=table)["answer"]

    held_out = {"eval_dataset_name": tmp_path / "eval.jsonl", "exclude_eval_overlap": True}
    for row, remains in [(ROWS[1], "P3"), (ROWS[2], "P2")]:
        write_jsonl(tmp_path / "eval.jsonl", [row])
        assert first(**held_out)["info"]["id"] == remains


def test_the_ontology_and_our_own_source_are_in_the_key(name, obo, monkeypatch):
    def load():
        return go.load_examples(dataset_name=name, propagate=True, ontology=obo)

    assert load()[0]["info"]["candidates"][MF] == terms(5524)
    obo.write_text(obo.read_text().replace("ATP binding", "another name"))
    assert "(another name)" in load()[0]["prompt"][1]["content"]
    before = load().cache_files
    monkeypatch.setattr(cache, "_own_digest", lambda: b"the next release")
    assert load().cache_files != before


def test_a_data_set_is_keyed_on_its_content(tmp_path):
    from datasets import Dataset

    for rows in (ROWS[1:3], ROWS[3:5]):
        Dataset.from_list(rows).save_to_disk(tmp_path / "saved")
        examples = go.load_examples(dataset_name=tmp_path / "saved")
        assert examples[0]["info"]["id"] == rows[0]["protein_id"]


def test_a_file_that_changes_under_a_load_is_not_kept(name, folder):
    def make():
        yield from GoData(dataset_name="sample", num_examples=1).questions(None)
        write_jsonl(name, ROWS[:5])

    with pytest.raises(ValueError, match="changed while it was being read"):
        cache.cached(make, {}, [[folder.parent.parent / "rows.jsonl"]])
    assert not [entry for entry in folder.iterdir() if entry.is_dir()]


@pytest.mark.parametrize("file", ["examples.arrow", "manifest.json"])
def test_a_damaged_entry_is_made_again(name, folder, file):
    rows = go.load_examples(dataset_name=name).to_list()
    [path] = folder.glob(f"*/{file}")
    path.write_bytes(path.read_bytes()[:-8])
    again = go.load_examples(dataset_name=name)
    assert again.to_list() == rows
    assert again.cache_files


@pytest.mark.parametrize("fault", ["no folder", "full disk"])
def test_a_cache_that_cannot_be_written_is_no_error(name, folder, monkeypatch, caplog, fault):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        if fault == "no folder":
            folder.parent.touch()
        else:
            patch.setattr(Path, "write_text", full_disk)
        examples = go.load_examples(dataset_name=name)
    assert (len(examples.map(dict)), examples.cache_files) == (599, [])
    assert caplog.text.count("dropped 1 of 600") == 1


@pytest.mark.extended
def test_many_workers_share_one_entry_and_one_fingerprint(name, folder):
    code = """
import sys, bioreward
from bioreward._task.loading import cache
cache._WORTH_KEEPING_BYTES = 0
loads = [bioreward.go.load_examples(dataset_name=name) for name in (sys.argv[1], "sample")]
print([[len(each), each._fingerprint, each.map(dict).cache_files] for each in loads])
"""
    command = [sys.executable, "-c", code, name]
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    [printed] = {worker.communicate()[0] for worker in workers}
    assert printed.startswith("[[599, ")
    assert printed.count("cache-") == 2
    assert len([entry for entry in folder.iterdir() if entry.is_dir()]) == 2


def test_a_folder_that_is_rewritten_with_its_old_time(tmp_path):
    (tmp_path / "rows").mkdir()
    write_jsonl(path := tmp_path / "rows" / "train.jsonl", ROWS[1:3])
    assert "GO:0005524" in go.load_examples(dataset_name=path.parent)[0]["answer"]
    rewrite_unseen(path, '["GO:0005524"]', '["GO:0005515"]')
    assert "GO:0005515" in go.load_examples(dataset_name=path.parent)[0]["answer"]


def test_an_entry_with_damaged_bytes_is_made_again(name, folder):
    rows = go.load_examples(dataset_name=name).to_list()
    [path] = folder.glob("*/examples.arrow")
    path.write_bytes(path.read_bytes().replace(b"GO:0005524", b"GO:0005525"))
    assert go.load_examples(dataset_name=name).to_list() == rows


def test_the_official_questions_are_warned_of_again(tmp_path):
    rows = [row | {"pubid": 21645374} for row in invented_questions(5)]
    write_parquet(tmp_path / "rows.parquet", rows)
    for _ in range(2):
        with pytest.warns(UserWarning, match="official test questions"):
            pubmedqa.load_examples(dataset_name=tmp_path / "rows.parquet")


COMMIT = "0123456789" * 4


@pytest.fixture
def downloaded(tmp_path, folder):
    """Leaves one config of PubMedQA in the cache, in the folder that a download gets."""
    import datasets

    def download(config):
        write_pubmedqa_hub(tmp_path / "hub", **{config: invented_questions(20)})
        loaded = datasets.load_dataset(str(tmp_path / "hub/qiaojin/PubMedQA"), config)
        [made] = folder.parent.glob(f"pub_med_qa/{config}/0.0.0/*/")
        assert json.loads((made / "dataset_info.json").read_text())["config_name"] == config
        place = folder.parent / "qiaojin___pub_med_qa" / config / "0.0.0" / COMMIT
        place.parent.mkdir(parents=True)
        made.rename(place)
        return loaded

    return download


@pytest.mark.parametrize("config", ["pqa_labeled", "pqa_artifical"])
def test_offline_another_config_is_not_served_in_silence(downloaded, config):
    downloaded("pqa_artificial")
    assert len(pubmedqa.load_examples()) == 18
    with pytest.raises(ValueError, match=f"not in reach.*{config}.*pqa_artificial"):
        pubmedqa.load_examples(config=config)


def test_offline_a_data_set_without_configs_loads(downloaded):
    downloaded("default")
    assert len(pubmedqa.load_examples()) == 18


def test_offline_a_revision_cannot_be_honoured(downloaded):
    downloaded("pqa_artificial")
    with pytest.warns(UserWarning, match=f"'v1' cannot be honoured offline.*{COMMIT}"):
        pubmedqa.load_examples(revision="v1")
    with warnings.catch_warnings(action="error", category=UserWarning):
        pubmedqa.load_examples(revision=COMMIT)


def test_a_source_that_is_small_only_because_it_is_packed_is_kept(name, folder, monkeypatch):
    packed = Path(f"{name}.gz")
    packed.write_bytes(gzip.compress(Path(name).read_bytes()))
    monkeypatch.setattr(cache, "_WORTH_KEEPING_BYTES", 2 * packed.stat().st_size)
    GoData(dataset_name=packed, propagate=True, ontology="sample").load("train")
    assert list(folder.glob("*/examples.arrow"))
