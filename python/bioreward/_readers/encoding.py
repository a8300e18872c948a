"""Opens a text file, gzipped or not, in whichever encoding it was saved."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from bioreward._base.log import logger

_UNDECODED = re.compile(r"[\udc80-\udcff]")
_DECODED_NON_ASCII = re.compile(r"[^\x00-\x7f\udc80-\udcff]")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Line ends become `\\n`. Bytes that do not decode are left for `check_decoded` to find."""
    with path.open("rb") as raw:
        is_gzipped = raw.peek(2).startswith(b"\x1f\x8b")
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if is_gzipped else raw
        try:
            encoding = _encoding_of(stream)
            if encoding != "utf-8-sig":
                logger.info("%s: read as %s", path, encoding)
            stream.seek(0)
            with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
                yield text
        except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeDecodeError) as error:
            raise ValueError(f"{path} is cut off or damaged: {error}") from None


def check_decoded(text: str) -> None:
    if not text.isascii() and (match := _UNDECODED.search(text)):
        raise ValueError(
            f"the byte 0x{ord(match[0]) & 0xFF:02x} is not text; save the file as UTF-8"
        )


def _encoding_of(stream: IO[bytes]) -> str:
    chunk = stream.read(1 << 20)
    if chunk.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in chunk[:2]:
        return "utf-16-le" if chunk[0] else "utf-16-be"
    # One well-formed multi-byte character settles it: cp1252 text almost never makes one.
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    has_other_bytes = False
    while chunk:
        text = decoder.decode(chunk)
        if not text.isascii():
            if _DECODED_NON_ASCII.search(text):
                return "utf-8-sig"
            has_other_bytes = True
        chunk = stream.read(1 << 20)
    return "cp1252" if has_other_bytes or decoder.decode(b"", final=True) else "utf-8-sig"
