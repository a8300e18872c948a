"""A table of whole examples, such as an edited export, as `dataset_name`."""

import json

import pytest

from bioreward import go, pubmedqa
from support import ASPECTS, GOLD, MF, invented_questions, write_jsonl

SHORT = {"propagate": True, "ontology": "sample"}
QUESTION = {"prompt": "Does it work?", "answer": "yes"}
PROTEIN = {"prompt": "What does it do?", "answer": json.dumps(GOLD)}


def loaded(task, folder, *rows, **options):
    path = write_jsonl(folder / "rows.jsonl", rows)
    return task.load_examples(dataset_name=path, **options).to_list()


@pytest.mark.parametrize(
    "save",
    [
        lambda rows, name: rows.to_parquet(f"{name}.parquet"),
        lambda rows, name: rows.to_json(f"{name}.jsonl"),
        lambda rows, name: rows.to_pandas().to_csv(f"{name}.csv", index=False),
        lambda rows, name: rows.save_to_disk(name),
    ],
    ids=["parquet", "jsonl", "pandas csv", "save_to_disk"],
)
@pytest.mark.parametrize(("task", "options"), [(go, {}), (go, SHORT), (pubmedqa, {})])
def test_examples_come_back_as_they_were_saved(tmp_path, task, options, save):
    rows = task.load_examples(dataset_name="sample", **options)
    save(rows, str(tmp_path / "edited"))
    [path] = tmp_path.iterdir()
    assert task.load_examples(dataset_name=path, **options).to_list() == rows.to_list()


def test_an_export_loads_whole(cli):
    assert (
        cli(
            "export",
            "pubmedqa-yesno",
            "--dataset-name",
            "sample",
            "--format",
            "trl",
            "-o",
            "qa.parquet",
        ).status
        == 0
    )
    expected = pubmedqa.load_examples(dataset_name="sample").to_list()
    assert pubmedqa.load_examples(dataset_name="qa.parquet").to_list() == expected
    assert len(pubmedqa.load_examples(dataset_name="qa.parquet", num_examples=3)) == 3


def test_text_is_one_user_message_and_info_keeps_other_keys(tmp_path):
    rows = [QUESTION, QUESTION | {"answer": "No", "info": {"id": "q7", "level": 2}}]
    prompt = [{"role": "user", "content": "Does it work?"}]
    assert loaded(pubmedqa, tmp_path, *rows) == [
        {"prompt": prompt, "answer": "yes", "info": {"id": "row-1", "level": None}},
        {"prompt": prompt, "answer": "no", "info": {"id": "q7", "level": 2}},
    ]
    [row] = loaded(pubmedqa, tmp_path, QUESTION, system_prompt="Be brief.")
    assert row["prompt"] == [{"role": "system", "content": "Be brief."}, *prompt]


def test_go_gold_may_be_an_object(tmp_path):
    [row] = loaded(go, tmp_path, PROTEIN | {"answer": GOLD}, **SHORT)
    assert json.loads(row["answer"]) == GOLD
    assert row["info"] == {"id": "row-1", "candidates": {a: [] for a in ASPECTS}, "propagate": True}


def test_the_tasks_own_columns_win(tmp_path):
    rows = invented_questions(10)
    assert loaded(pubmedqa, tmp_path, *(row | QUESTION for row in rows)) == loaded(
        pubmedqa, tmp_path, *rows
    )


@pytest.mark.parametrize(
    ("task", "edit", "cause"),
    [
        (pubmedqa, {"answer": "probably"}, "probably"),
        (pubmedqa, {"answer": None}, "gold|label|answer"),
        (pubmedqa, {"prompt": " "}, "prompt must be text"),
        (pubmedqa, {"prompt": [{"role": "assistant", "content": "Hi"}]}, "prompt must be text"),
        (pubmedqa, {"prompt": [{"role": "user", "content": "Hi"}] * 2}, "prompt must be text"),
        (pubmedqa, {"info": [1]}, "info"),
        (go, {"answer": "yes"}, "gold"),
        (go, {"answer": {MF: ["kinase"]}}, "kinase"),
        (go, {"answer": {MF: []}}, "gold"),
        (go, {"info": {"candidates": ["GO:0005524"]}}, "candidates must map aspects"),
        (go, {"info": {"propagate": True}}, "made with propagate=True"),
    ],
)
def test_a_bad_example_names_its_line(tmp_path, task, edit, cause):
    good = PROTEIN if task is go else QUESTION
    with pytest.raises(ValueError, match=f"rows.jsonl, line 2.*({cause})"):
        loaded(task, tmp_path, good, good | edit)


def test_our_own_instructions_tell_how_an_example_was_made(tmp_path):
    rows = go.load_examples(dataset_name="sample", **SHORT).remove_columns("info").to_list()
    assert len(loaded(go, tmp_path, *rows, **SHORT)) == 16
    with pytest.raises(ValueError, match="made with propagate=True"):
        loaded(go, tmp_path, *rows)


def test_options_without_an_effect_are_named(tmp_path):
    with pytest.warns(UserWarning, match="omit_evidence had no effect"):
        loaded(go, tmp_path, PROTEIN, omit_evidence="location")
    with pytest.warns(UserWarning, match="balance had no effect"):
        loaded(pubmedqa, tmp_path, QUESTION, balance=True)


def test_gold_without_ancestors_warns_as_other_data_does(tmp_path):
    with pytest.warns(UserWarning, match="lacks ancestors"):
        loaded(go, tmp_path, PROTEIN, ontology="sample")
