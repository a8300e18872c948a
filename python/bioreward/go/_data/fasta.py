"""FASTA, as rows in a protein's columns."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from bioreward._io.limits import MAX_ROW_BYTES, over
from bioreward._io.lines import BOM, check_decoded, read_lines
from bioreward._io.records import Record, Records, RequiredColumns
from bioreward.go._data.uniprot import header_cells

SUFFIXES = (".fasta", ".fa", ".faa", ".fas", ".fsa", ".pep")


def read_fasta(path: Path, required: RequiredColumns) -> Records:
    for number, header, body in _entries(path):
        try:
            cells = header_cells(check_decoded(header).strip())
            row = cells | {"sequence": _sequence(cells["protein_id"], body)}
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        yield Record(str(path), f"line {number}", row)


def _entries(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each header's line number and text, and what follows it."""
    start, header, body = 0, "", StringIO()
    for number, line in enumerate(read_lines(path), 1):
        line = line.removeprefix(BOM).strip()
        if line.startswith(">"):
            if start:
                yield start, header, body.getvalue()
            start, header, body = number, line[1:], StringIO()
        elif line and not line.startswith((";", "#")):
            if not start:
                raise ValueError(f"{path}, line {number}: FASTA starts with a '>' header")
            if body.tell() + body.write(line) > MAX_ROW_BYTES:
                raise ValueError(f"{path}, line {start}: the sequence is {over(MAX_ROW_BYTES)}")
    if start:
        yield start, header, body.getvalue()


def _sequence(protein_id: str, body: str) -> str:
    """Empty if it holds anything but residues, so that the protein is left out and counted."""
    sequence = "".join(check_decoded(body).split()).rstrip("*.")
    if ">" in sequence:
        raise ValueError(f"the sequence of {protein_id} has '>', as if a line end were lost")
    return sequence.upper() if sequence.isascii() and sequence.isalpha() else ""
