"""What the model is shown."""

import re
from collections.abc import Sequence

SYSTEM_PROMPT = (
    "You answer biomedical research questions from the abstract that you are given. Reason briefly "
    "about what its results show. Then give your label, which is yes, no or maybe, exactly once, "
    "between <answer> and </answer> tags."
)
_WORD_START = re.compile(r"(?<=\s)\S")


def context_of(passages: Sequence[tuple[str, str]]) -> str:
    """`passages` holds each one's section label, which may be empty, and its text."""
    lines = (f"{label}: {text}" if label else text for label, text in passages)
    return "\n".join(line.replace("\n", " ") for line in lines)


def end_of(context: str, max_chars: int | None) -> str:
    """Where the results are. It starts with a whole word, lest 120 mg be read as 20 mg."""
    if max_chars is None or len(context) <= max_chars:
        return context
    start = len(context) - max_chars
    word = _WORD_START.search(context, start)
    return context[word.start() if word else start :]


def build_prompt(question: str, context: str, *, is_cut: bool = False) -> str:
    title = "Context (truncated to its end)" if is_cut else "Context"
    return f"Question: {question}\n\n{title}:\n{context}\n\nAnswer with yes, no, or maybe."
