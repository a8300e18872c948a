"""Reading by blocks changes no row, and stops at the stated limits."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioreward._io import lines
from bioreward._io.files import read_records
from bioreward._io.limits import MAX_CELL_CHARS, MAX_DOCUMENT_BYTES, MAX_ROW_BYTES
from bioreward._io.records import RequiredColumns
from bioreward.go._data.options import GoData
from support import terms, write_jsonl, write_parquet


def read(path):
    records = read_records(path, RequiredColumns([("a",)]))
    return [str(each) if isinstance(each, ValueError) else each[1:] for each in records]


def load(path, **arguments):
    return GoData(dataset_name=path, **arguments).load("train")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("block", [4, 5, 7, 64])
def test_where_a_block_ends_does_not_matter(tmp_path, monkeypatch, encoding, block):
    monkeypatch.setattr(lines, "BLOCK_BYTES", block)
    table, rows = tmp_path / "t.csv", tmp_path / "t.jsonl"
    table.write_bytes('a,b\r\n1,"x\r\ny"\r\n\r\n€é,2\r3,é'.encode(encoding))
    assert read(table) == [
        ("line 2", {"a": "1", "b": "x\ny"}),
        ("line 5", {"a": "€é", "b": "2"}),
        ("line 6", {"a": "3", "b": "é"}),
    ]
    rows.write_bytes('{"a": 1}\r\n\r\n{"A": "€é"}'.encode(encoding))
    assert read(rows) == [("line 1", {"a": 1}), ("line 3", {"a": "€é"})]


@pytest.mark.parametrize(
    "value",
    [
        '"\\ud800"',
        "NaN",
        "-Infinity",
        "1e999",
        "-0.0",
        "0.1e-320",
        "9" * 400,
        "[" * 300 + "]" * 300,
    ],
    ids=lambda value: value[:10],
)
def test_json_lines_are_read_as_json_reads_them(tmp_path, value):
    (tmp_path / "t.jsonl").write_text(f'{{"a": {value}}}\n')
    assert repr(read(tmp_path / "t.jsonl")) == repr([("line 1", {"a": json.loads(value)})])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_the_only_accent_may_be_far_into_the_file(tmp_path, encoding):
    (tmp_path / "t.csv").write_bytes(("a,b\n" + f"1,{'x' * 9999}\n" * 200 + "é,2").encode(encoding))
    assert read(tmp_path / "t.csv")[-1] == ("line 202", {"a": "é", "b": "2"})


@given(st.text(st.characters(exclude_characters="\r\0\ufeff", exclude_categories=["Cs"])))
def test_valid_utf8_is_always_read_as_utf8(tmp_path, text):
    (tmp_path / "t.txt").write_bytes(f"{text}\n".encode())
    assert list(lines.read_lines(tmp_path / "t.txt")) == text.split("\n")


@pytest.mark.parametrize("accent", ["", "é"])
def test_zero_bytes_in_a_cell_do_not_make_a_file_utf16(tmp_path, accent):
    cell = accent + "x\0" * 200
    (tmp_path / "t.csv").write_bytes(f"a,b\n1,{cell}\n".encode())
    assert read(tmp_path / "t.csv") == [("line 2", {"a": "1", "b": cell})]


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_a_damaged_line_of_utf8_garbles_no_other(tmp_path, end):
    (tmp_path / "t.csv").write_bytes(f"a,b{end}1,é{end}".encode() + b"2,\xe9")
    first, damaged = read(tmp_path / "t.csv")
    assert first == ("line 2", {"a": "1", "b": "é"})
    assert "line 3: the byte 0xe9" in damaged


def test_zstd_in_several_frames(tmp_path):
    import pyarrow as pa

    frames = b"".join(
        pa.compress(part, "zstd", asbytes=True) for part in (b'{"a": 1}\n{"a', b'": 2}')
    )
    skippable = b"\x5e\x2a\x4d\x18\x02\0\0\0ab"
    path = tmp_path / "t.jsonl.zst"
    path.write_bytes(frames + skippable)
    assert read(path) == [("line 1", {"a": 1}), ("line 2", {"a": 2})]
    path.write_bytes(frames[:-3])
    with pytest.raises(ValueError, match="cut off or damaged"):
        read(path)


def test_a_broken_line_costs_no_other(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"a": 1}\n["a"]\n{"a": 3}\n')
    first, broken, last = read(tmp_path / "t.jsonl")
    assert (first[1], last[1]) == ({"a": 1}, {"a": 3})
    assert "line 2: a row must be a JSON object" in broken


@pytest.mark.parametrize(
    ("name", "start", "filler", "cause"),
    [
        ("p.jsonl", '{"sequence": "', "M", "line 1: the line is over the limit of 64 MiB"),
        ("p.csv", "sequence,go_mf\n", "M", "line 2: the line is over"),
        ("p.csv", 'sequence,go_mf\n"', "M" * 1023 + "\n", "line 2: the row is over"),
        ("p.jsonl", "", "\n", "lines in a row are blank"),
        ("p.json", "[", " " * 1021 + "0,\n", "document over the limit of 256 MiB"),
        ("p.fasta", ">P1\n", "M" * 1023 + "\n", "line 1: the sequence is over"),
    ],
    ids=lambda value: value[:16],
)
@pytest.mark.extended
def test_a_gzip_bomb_is_refused(tmp_path, name, start, filler, cause):
    megabyte = gzip.compress(filler.encode() * ((1 << 20) // len(filler)))
    limit = MAX_DOCUMENT_BYTES if name == "p.json" else MAX_ROW_BYTES
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(start.encode()) + megabyte * ((limit >> 20) + 2))
    with pytest.raises(ValueError, match=cause):
        load(path)


def test_a_parquet_row_that_is_too_large(tmp_path):
    rows = [{"a": "x"}, {"a": "y"}, {"a": "z" * (MAX_ROW_BYTES + 1)}]
    write_parquet(tmp_path / "t.parquet", rows)
    with pytest.raises(ValueError, match="row 3: the row is over the limit"):
        read(tmp_path / "t.parquet")


def test_a_large_dictionary_is_no_large_row(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = [f"{number}{'x' * (1 << 20)}" for number in range(70)]
    pq.write_table(pa.table({"a": pa.array(texts).dictionary_encode()}), tmp_path / "t.parquet")
    assert [cells["a"] for _, cells in read(tmp_path / "t.parquet")] == texts


def test_cells_and_gold_that_are_too_large(tmp_path):
    row = {"protein_id": "P1", "sequence": "MK", "go_mf": terms(*range(10_000))}
    assert len(load(write_jsonl(tmp_path / "p.jsonl", [row]))) == 1
    for rows, cause in [
        ([row, row | {"protein_id": "P2", "go_cc": terms(1)}], "line 2: the gold of P2 has 10,001"),
        ([row, row | {"go_mf": terms(10_000)}], "line 1: the gold of P1 has 10,001"),
        ([row | {"organism": "x" * (MAX_CELL_CHARS + 1)}], "line 1: organism is over the limit"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load(write_jsonl(tmp_path / "p.jsonl", rows))
