"""The text of a saved reply or prompt, in whichever shape it was saved."""

import re
from typing import Any

from bioreward._io.cells import is_null
from bioreward._io.literals import parse_literal
from bioreward._native import read_reply

_KEYS = r"""\s*\{\s*["'](?:role|content|from)["']\s*:"""
# The first is worth parsing; the second is worth a warning if it does not parse.
_may_be_messages = re.compile(rf"\s*(?:(?:array\()?\[\s*(?:\{{|\w+\(\w+=)|{_KEYS})").match
_looks_like_messages = re.compile(rf"\s*(?:array\()?\[(?:{_KEYS}|\s*\w*Message\w*\(\w+=)").match

_USER_ROLES = ("user", "human")


def saved_reply(cell: Any, warnings: list[str]) -> tuple[str, bool]:
    """Its text, and whether that followed reasoning in a field of its own."""
    try:
        return read_reply(None if is_null(cell) else _messages(cell))
    except (ValueError, TypeError):
        # A model may write anything, so no text is an error.
        if not isinstance(cell, str):
            raise
    warnings.append(
        "the completion looks like saved messages, but they are cut off or in no known shape, so "
        "it is scored as the model's own text"
    )
    return read_reply(cell)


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
    if isinstance(cell, str) and _may_be_messages(cell):
        parsed = parse_literal(cell)
        items = parsed if isinstance(parsed, list) else [parsed]
        if any(map(_role, items)):
            return items
        if _looks_like_messages(cell):
            raise ValueError
    if isinstance(cell, list):
        # Where messages differ in their types, `datasets` stores each as JSON.
        return [(isinstance(item, str) and parse_literal(item)) or item for item in cell]
    return [cell] if isinstance(cell, dict) else cell


def _role(message: Any) -> Any:
    return message.get("role") or message.get("from") if isinstance(message, dict) else None
