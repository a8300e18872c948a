"""A file as people really save it loads as a clean one does, or says what is wrong."""

import gzip
import json

import pytest

from bioreward.go import load_examples
from support import write_jsonl, write_parquet

ROWS = [
    {
        "protein_id": "007",
        "protein_names": "Café, type 2",
        "sequence": "MKV",
        "go_mf": ["GO:0000001", "GO:0000002"],
    },
    {"protein_id": "1E5", "protein_names": "NA", "sequence": "MAA", "go_mf": ["GO:0000003"]},
]
HEADER = "protein_id,protein_names,sequence,go_mf\n"
CSV = HEADER + '007,"Café, type 2",MKV,GO:0000001 GO:0000002\n1E5,NA,MAA,GO:0000003\n'
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def delimited(delimiter):
    return CSV.replace(",", delimiter).replace(f"Café{delimiter}", "Café,")


def with_gold(cell):
    return CSV.replace("GO:0000001 GO:0000002", '"' + cell.replace('"', '""') + '"')


SAVED = {
    "plain.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "utf16.txt": delimited("\t").encode("utf-16"),
    "utf16-without-bom.csv": CSV.encode("utf-16-be"),
    "cp1252.csv": CSV.encode("cp1252"),
    "semicolons.csv": "sep=;\n" + delimited(";"),
    "tabs.TSV": delimited("\t"),
    "header.csv": CSV.replace(HEADER, "Protein ID, PROTEIN_NAMES , Sequence,GO-MF\n"),
    "blank-rows.csv": "\n" + CSV.replace("\n", "\n,,,\n\n"),
    "title.csv": 'My "best" sequence, go_mf list,,\nexported today\n\n' + CSV,
    "empty-columns.csv": CSV.replace("\n", ",,\n"),
    "wrapped-sequence.csv": CSV.replace("MKV", '"MK\nV"'),
    "json-list.csv": with_gold('["GO:0000001", "GO:0000002"]'),
    "python-list.csv": with_gold("['GO:0000002', 'GO:0000001']"),
    "numpy-list.csv": with_gold("['GO:0000001'\n 'GO:0000002']"),
    "commas.csv": with_gold("GO:0000001,GO:0000002"),
    "semicolon-ids.csv": with_gold("GO:0000001; GO:0000002;"),
    "utf32.csv": CSV.encode("utf-32"),
    "unpacked-by-a-browser.csv.gz": CSV,
    "zipped.csv.gz": gzip.compress(CSV.encode("cp1252")),
    "zipped.jsonl.gz": gzip.compress(JSONL.encode()),
    "utf16.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "keys.jsonl": JSONL.replace("go_mf", "GO MF"),
    "list.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"data": ROWS}),
    "lines.json": JSONL,
}

BROKEN = {
    "short.csv": (CSV + "P3,Name\n", "line 4: 2 cells under 4 columns"),
    "unquoted.csv": (CSV + "P3,a,MK,GO:0000001,GO:0000002\n", "line 4: 5 cells .* needs quotes"),
    "quotes.csv": (
        CSV + 'P3,"open,MK,GO:0000001\nP4,a,MK,GO:0000001\n',
        "line 4: unbalanced quotes",
    ),
    "after-title.csv": (
        "Title\n" + CSV.replace("GO:0000003", "GO:3"),
        "line 4: go_mf holds 'GO:3'",
    ),
    "mixed.csv": (CSV.encode() + "P3,é,MK,GO:0000001\n".encode("cp1252"), "line 4: the byte 0xe9"),
    "twice.csv": (
        CSV.replace("protein_id", "Sequence"),
        "line 1: the column sequence appears twice",
    ),
    "no-gold.csv": (CSV.replace("go_mf", "go_ids"), "no go_mf or go_bp or go_cc column .*go_ids"),
    "no-sequence.jsonl": (JSONL.replace("sequence", "seq"), "no sequence column"),
    "empty-gold.csv": (HEADER + "P1,a,MK,\n", "no row with gold"),
    "header.csv": (HEADER, "has no rows"),
    "empty.json": ("", "has no rows"),
    "cut.jsonl": (JSONL[:-9], "line 2: not JSON"),
    "deep.jsonl": ("[" * 100_000, "line 1: "),
    "list.jsonl": (JSONL + "[]\n", "line 3: a row must be a JSON object"),
    "cut.json": (json.dumps(ROWS, indent=1)[:-9], r"not JSON: .*\(line \d+, column"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-9], "cut off or damaged"),
    "cut-utf16.csv": (CSV.encode("utf-16")[:-1], "cut off or damaged|line 3"),
    "text.parquet": (CSV, "not a readable Parquet file"),
    "book.xlsx": ("PK", "workbook, which is not read: save"),
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(path):
    return load_examples(dataset_name=str(path)).to_list()


@pytest.fixture
def clean(tmp_path):
    examples = load(write_jsonl(tmp_path / "clean.jsonl", ROWS))
    assert [example["info"]["id"] for example in examples] == ["007", "1E5"]
    assert "Protein: NA" in examples[1]["prompt"][1]["content"]
    return examples


@pytest.mark.parametrize("name", SAVED)
def test_text_files(tmp_path, clean, name):
    assert load(save(tmp_path / name, SAVED[name])) == clean


def test_parquet_and_folders(tmp_path, clean):
    from datasets import Dataset, DatasetDict

    write_parquet(tmp_path / "rows.parquet", ROWS)
    Dataset.from_list(ROWS).save_to_disk(tmp_path / "one")
    DatasetDict(train=Dataset.from_list(ROWS), dev=Dataset.from_list(ROWS[1:])).save_to_disk(
        tmp_path / "two"
    )
    for name in ("rows.parquet", "one", "two"):
        assert load(tmp_path / name) == clean
    assert (
        load_examples("eval", dataset_name=tmp_path / "two", eval_split="dev").to_list()
        == clean[1:]
    )


@pytest.mark.parametrize("name", BROKEN)
def test_broken_files(tmp_path, name):
    content, cause = BROKEN[name]
    with pytest.raises(ValueError, match=f"{name}.*({cause})"):
        load(save(tmp_path / name, content))


def test_what_was_inferred_is_logged(tmp_path, caplog):
    text = "Title\n" + delimited(";").replace("protein_id", "accession")
    load(save(tmp_path / "rows.csv", text.encode("cp1252")))
    for inference in (
        "cp1252",
        "header on line 2",
        "';'",
        "not used: accession",
        "as a list of IDs",
    ):
        assert inference in caplog.text


def test_sources_that_are_not_there(tmp_path):
    with pytest.raises(FileNotFoundError, match="no such file"):
        load("absent.csv")
    with pytest.raises(ValueError, match="could not read the folder"):
        load(tmp_path)
    with pytest.raises(ConnectionError, match="set dataset_name to a local file or 'sample'"):
        load("some/hub-name")
