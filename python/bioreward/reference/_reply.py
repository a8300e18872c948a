"""From a reply to its visible text."""

import re
from collections.abc import Mapping
from typing import Any

from bioreward._task.scorer import Reply

SPACE = " \t\r\n"
SURROGATE = re.compile(r"[\ud800-\udfff]")
MARKERS = [
    ("<think>", "</think>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|channel|>analysis", "<|channel|>final <|constrain|>json<|message|>"),
    ("<|channel|>analysis", "assistantfinal"),
    ("<|channel|>analysis", "assistantfinal json"),
    ("<unused94>", "<unused95>"),
    ("<|channel>", "<channel|>"),
    ("[THINK]", "[/THINK]"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<think:opensource>", "</think:opensource>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("to=self<|message|>", "assistant to=user<|message|>"),
    ("to=self<|message|>", "assistant to=user"),
    ("<|content_thinking|>", "<|content_text|>"),
]
START_OF_ANSWER = re.compile(r"\A(<\|START_(RESPONSE|TEXT)\|>|<\|open\|>response<\|sep\|>)")
END_OF_TURN = re.compile(
    r"(</s>|<eos>|<end_of_turn>|<｜end▁of▁sentence｜>|<turn\|>|<seed:eos>|<｜hy_eos:opensource｜>"
    r"|\[e~\[|</assistant>|<\|close\|>(response|message)<\|sep\|>|<\|[A-Za-z_]{1,32}\|>)\Z"
)
REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking", "thinking_blocks")
REASONING_TYPES = ("thinking", "reasoning", "reasoning_text", "redacted_thinking")


def text_of(reply: Reply) -> tuple[str, bool]:
    """The text, and whether it follows reasoning that came apart from it.

    Only the native scorers refuse messages of a shape that they cannot read.
    """
    if isinstance(reply, str):
        return reply, False
    if not isinstance(reply, list | tuple | None):
        raise TypeError("a reply is a string, None or a list of messages")
    messages = list(reply or [])
    while messages and field(messages[-1], "role", "from") not in ("assistant", "model", "gpt"):
        messages.pop()
    if not messages:
        return "", False
    *earlier, message = messages
    content = field(message, "content", "value", "parts") or []
    parts = [{"text": content}] if isinstance(content, str) else content
    text = "".join(field(part, "text") or "" for part in parts if is_text(part))
    has_reasoning = any(field(message, name) for name in REASONING_FIELDS) or any(
        map(is_reasoning, [*earlier[-1:], *parts])
    )
    return text, bool(text) and has_reasoning


def field(owner: Any, *names: str) -> Any:
    """The first of these keys or attributes that holds something."""
    values = (
        owner.get(n) if isinstance(owner, Mapping) else getattr(owner, n, None) for n in names
    )
    return next((value for value in values if value is not None), None)


def is_reasoning(part: Any) -> bool:
    kind = field(part, "type")
    return bool(field(part, "thought")) if kind is None else kind in REASONING_TYPES


def is_text(part: Any) -> bool:
    return field(part, "type") in ("text", "output_text", None) and not is_reasoning(part)


def trimmed(text: str) -> str:
    text = START_OF_ANSWER.sub("", text.strip(SPACE)).lstrip(SPACE)
    while token := END_OF_TURN.search(text[-64:]):
        text = text.removesuffix(token[0]).rstrip(SPACE)
    return text
