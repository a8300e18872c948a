"""Makes text that a model wrote safe to show."""

import re

SURROGATE = re.compile(r"[\ud800-\udfff]")
# Control codes other than tab and newline, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Spells out, as escapes, the characters that a terminal or browser would act on."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}... ({len(text) - limit:,} more characters)"


def escape_cell(text: str) -> str:
    """Text for a saved table's cell, which no spreadsheet runs and no terminal obeys."""
    text = printable(text.replace("\r\n", "\n").replace("\r", "\n").lstrip(" \t\n"))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
