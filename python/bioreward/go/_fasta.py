"""FASTA, as rows in a protein's columns."""

import re
from collections.abc import Iterator
from pathlib import Path

from bioreward._readers.limits import MAX_ROW_BYTES, over
from bioreward._readers.lines import check_decoded, decoded, read_lines
from bioreward._readers.records import Chunk, Needs
from bioreward.go._uniprot import header_cells

SUFFIXES = (".fasta", ".fa", ".faa", ".fas", ".fsa", ".pep")

_NOT_A_RESIDUE = re.compile(r"[^A-Za-z]")


def read_fasta(path: Path, needs: Needs) -> Iterator[Chunk]:
    for number, header, body in _entries(path):
        try:
            cells = header_cells(check_decoded(decoded(header)).strip())
            row = cells | {"sequence": _sequence(cells["protein_id"], body)}
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        yield Chunk(str(path), [row], [number])


def _entries(path: Path) -> Iterator[tuple[int, bytes, bytearray]]:
    """Each header's line number and text, and what follows it."""
    start, header, body = 0, b"", bytearray()
    for first, lines in read_lines(path):
        for number, line in enumerate(lines, first):
            line = line.removeprefix(b"\xef\xbb\xbf").strip()
            if line.startswith(b">"):
                if start:
                    yield start, header, body
                start, header, body = number, line[1:], bytearray()
            elif line and not line.startswith((b";", b"#")):
                if not start:
                    raise ValueError(f"{path}, line {number}: FASTA starts with a '>' header")
                body += line
        if len(body) > MAX_ROW_BYTES:
            raise ValueError(f"{path}, line {start}: the sequence is {over(MAX_ROW_BYTES)}")
    if start:
        yield start, header, body


def _sequence(protein_id: str, body: bytearray) -> str:
    sequence = "".join(check_decoded(decoded(body)).split()).rstrip("*")
    if not sequence:
        raise ValueError(f"{protein_id} has no sequence")
    if stranger := _NOT_A_RESIDUE.search(sequence):
        raise ValueError(
            f"the sequence of {protein_id} has {stranger[0]!r} at position {stranger.end()}, "
            "which is no amino acid"
        )
    return sequence.upper()
