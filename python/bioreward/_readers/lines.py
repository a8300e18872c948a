"""The lines of a text file, compressed or not, in whichever encoding it was saved."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from bioreward._readers import notes
from bioreward._readers.limits import MAX_ROW_BYTES, over

BLOCK_BYTES = 1 << 19

_UNDECODED = re.compile(r"[\udc80-\udcff]")
_UTF8_CHARACTER = re.compile(
    rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
)


class Lines(NamedTuple):
    first: int
    """The number of the first line."""
    lines: list[bytes]
    """In UTF-8, with `\\n` as the line end. Only the first can be much longer than a block."""


def read_lines(path: Path, limit: int = MAX_ROW_BYTES) -> Iterator[Lines]:
    """A block at a time. Bytes that are not text are left for `check_decoded` to find."""
    number, blank = 1, 0
    unfinished: list[bytes] = []
    for block in _with_plain_line_ends(_in_utf8(path)):
        lines = io.BytesIO(block).readlines()
        unfinished.append(lines[0])
        if sum(map(len, unfinished)) > limit:
            raise ValueError(f"{path}, line {number}: the line is {over(limit)}")
        # Blank lines compress to nothing, and each takes time to pass over.
        blank = blank + len(lines) if block.isspace() else 0
        if blank > 1 << 22:
            raise ValueError(f"{path}, line {number}: millions of lines in a row are blank")
        if lines[0].endswith(b"\n"):
            lines[0] = b"".join(unfinished)
            unfinished = [] if lines[-1].endswith(b"\n") else [lines.pop()]
            yield Lines(number, lines)
            number += len(lines)
    if unfinished:
        yield Lines(number, [b"".join(unfinished)])


def decoded(line: bytes | bytearray) -> str:
    return line.decode("utf-8", "surrogateescape")


def check_decoded(text: str) -> str:
    if not text.isascii() and (match := _UNDECODED.search(text)):
        raise ValueError(
            f"the byte 0x{ord(match[0]) & 0xFF:02x} is not text; save the file as UTF-8"
        )
    return text


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw:
        stream = _decompressed(raw)
        try:
            while block := stream.read(BLOCK_BYTES):
                yield block
        except (EOFError, zlib.error, OSError) as error:
            raise _damaged(path, error) from None


def _decompressed(raw: io.BufferedReader) -> Any:
    start = raw.peek(4)
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        import pyarrow as pa

        return pa.CompressedInputStream(raw, "zstd")
    return gzip.GzipFile(fileobj=raw) if start.startswith(b"\x1f\x8b") else raw


def _damaged(path: Path, error: Exception) -> ValueError:
    return ValueError(f"{path} is cut off or damaged: {error}")


def _in_utf8(path: Path) -> Iterator[bytes]:
    blocks = _blocks(path)
    try:
        first = next(blocks, b"")
        if encoding := _wide_encoding(first):
            yield from _recoded(path, chain([first], blocks), encoding)
            return
        if first.startswith(codecs.BOM_UTF8):
            yield from chain([first.removeprefix(codecs.BOM_UTF8)], blocks)
            return
        # The encoding need not be known until a byte depends on it.
        for block in chain([first], blocks):
            if block.isascii():
                yield block
            elif _UTF8_CHARACTER.search(block) or _has_utf8(path):
                yield from chain([block], blocks)
            else:
                yield from _recoded(path, chain([block], blocks), "cp1252")
    except UnicodeError as error:
        raise _damaged(path, error) from None


def _wide_encoding(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return None


def _has_utf8(path: Path) -> bool:
    """One well-formed multi-byte character settles it: cp1252 text almost never makes one."""
    before = b""
    others = (block for block in _blocks(path) if not block.isascii())
    for block in islice(others, MAX_ROW_BYTES // BLOCK_BYTES // 4):
        if _UTF8_CHARACTER.search(before + block):
            return True
        before = block[-3:]
    return False


def _recoded(path: Path, blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    notes.inferred(f"{path}: read as {encoding}")
    for text in codecs.iterdecode(blocks, encoding, "surrogateescape"):
        yield text.encode("utf-8", "surrogateescape")


def _with_plain_line_ends(blocks: Iterable[bytes]) -> Iterator[bytes]:
    after_return = False
    for block in blocks:
        if after_return:
            block = block.removeprefix(b"\n")
        after_return = block.endswith(b"\r")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            yield block
