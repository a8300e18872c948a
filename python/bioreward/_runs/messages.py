"""The text of a saved reply or prompt, in whichever shape it was saved."""

import re
from typing import Any

from bioreward._native import read_reply
from bioreward._readers.cells import is_null
from bioreward._readers.literals import parse_literal

_KEYS = r"""\s*\{\s*["'](?:role|content|from)["']\s*:"""
# The first is worth parsing; the second can only be messages, whether or not it parses.
may_be_messages = re.compile(rf"\s*(?:(?:array\()?\[\s*(?:\{{|\w+\(\w+=)|{_KEYS})").match
_must_be_messages = re.compile(rf"\s*(?:array\()?\[(?:{_KEYS}|\s*\w*Message\w*\(\w+=)").match

_USER_ROLES = ("user", "human")


def saved_reply(cell: Any) -> tuple[str, bool]:
    """Its text, and whether that followed reasoning in a field of its own."""
    return read_reply(None if is_null(cell) else _messages(cell))


def saved_prompt(cell: Any) -> Any:
    """Messages as a list, however they were saved; anything else as it is."""
    try:
        return None if is_null(cell) else _messages(cell)
    except ValueError:
        return cell


def user_text(prompt: Any) -> str:
    """What the user said last. A prompt is only shown, so one of any other shape is no error."""
    if isinstance(prompt := saved_prompt(prompt), list):
        said = [message for message in prompt if _role(message) in _USER_ROLES]
        prompt = said[-1].get("content", said[-1].get("value")) if said else ""
    if isinstance(prompt, list):
        prompt = "".join(str(part.get("text") or "") for part in prompt if isinstance(part, dict))
    return prompt if isinstance(prompt, str) else ""


def _messages(cell: Any) -> Any:
    if isinstance(cell, str) and may_be_messages(cell):
        parsed = parse_literal(cell)
        items = parsed if isinstance(parsed, list) else [parsed]
        if any(map(_role, items)):
            return items
        if _must_be_messages(cell):
            raise ValueError(
                "the completion looks like messages saved as text, but they are cut off or in "
                f"no shape that is known: {cell[:60]!r}"
            )
    if isinstance(cell, list):
        # Where messages differ in their types, `datasets` stores each as JSON.
        return [(isinstance(item, str) and parse_literal(item)) or item for item in cell]
    return [cell] if isinstance(cell, dict) else cell


def _role(message: Any) -> Any:
    return message.get("role") or message.get("from") if isinstance(message, dict) else None
