"""The text of a file, compressed or not, in whichever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from bioreward._io import notes
from bioreward._io.limits import MAX_BLANK_LINES, MAX_ROW_BYTES, over

BLOCK_BYTES = 1 << 16
BOM = "\ufeff"
"""Files that were joined end to end keep their byte order marks."""

_NARROW, _WIDE = ("cp1252",), ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Only the file's start can be wide: a reply further on may hold zero bytes of its own.
_starts_wide = re.compile(rb"\xff\xfe|\xfe\xff|[^\r\n]{0,999}[\r\n]?\0").match
# Shown any later line, chardet would take one damaged line of UTF-8 as proof of cp1252.
_FIRST_ACCENT = re.compile(rb"[\x80-\xff][^\r\n]{0,999}[\r\n]?")
_UNDECODED = re.compile(r"[\udc80-\udcff]")


def read_lines(path: Path) -> Iterator[str]:
    """Without their line ends. Bytes that are not text are left for `check_decoded` to find."""
    return split_lines(path, read_blocks(path, MAX_ROW_BYTES), MAX_ROW_BYTES)


def read_blocks(path: Path, longest_line: int) -> Iterator[str]:
    """The text in pieces, with every line end as a line feed."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        yield from map(line_ends.decode, _decoded(path, _decompressed(path, longest_line)))
    except UnicodeError as error:
        raise ValueError(f"{path} is cut off or damaged: {error}") from None


def split_lines(path: Path, blocks: Iterable[str], limit: int) -> Iterator[str]:
    count, blank, unfinished = 0, 0, ""
    for block in blocks:
        lines = (unfinished + block).split("\n")
        if len(longest := max(lines, key=len)) > limit:
            number = count + lines.index(longest) + 1
            raise ValueError(f"{path}, line {number}: the line is {over(limit)}")
        blank = blank + len(lines) if block.isspace() else 0
        if blank > MAX_BLANK_LINES:
            raise ValueError(f"{path}, line {count + 1}: millions of lines in a row are blank")
        unfinished = lines.pop()
        count += len(lines)
        yield from lines
    if unfinished:
        yield unfinished


def check_decoded(text: str) -> str:
    if not text.isascii() and (match := _UNDECODED.search(text)):
        raise ValueError(
            f"the byte 0x{ord(match[0]) & 0xFF:02x} is not text; save the file as UTF-8"
        )
    return text


def _decompressed(path: Path, longest_line: int) -> Iterator[bytes]:
    from xopen import xopen

    # Given no name, xopen goes by content. A browser may unpack a download and leave it `.gz`.
    with path.open("rb") as file, open(file.fileno(), "rb", closefd=False) as unnamed:
        try:
            with xopen(unnamed, "rb", threads=0) as stream:
                while block := stream.read(BLOCK_BYTES):
                    yield block + stream.readline(longest_line)
        except Exception as error:  # Each decompressor has errors of its own.
            raise ValueError(f"{path} is cut off or damaged: {error}") from None


def _decoded(path: Path, blocks: Iterator[bytes]) -> Iterator[str]:
    """The encoding is not needed until a byte depends on it, which may be far into the file."""
    for number, block in enumerate(blocks):
        if number == 0 and _starts_wide(block):
            encoding = _encoding_of(block[:2000], _WIDE)
        elif block.isascii():
            yield block.decode()
            continue
        else:
            start, end = next(_FIRST_ACCENT.finditer(block)).span()
            encoding = _encoding_of(block[max(start - 1000, 0) : end], _NARROW)
        if encoding != "utf-8":
            notes.inferred(f"{path}: read as {encoding}")
        texts = codecs.iterdecode(chain([block], blocks), encoding, "surrogateescape")
        yield next(texts, "").removeprefix(BOM)
        yield from texts


def _encoding_of(sample: bytes, encodings: tuple[str, ...]) -> str:
    import chardet

    found = chardet.detect(
        sample,
        include_encodings=("utf-8", *encodings),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
