"""What the model is shown."""

from collections.abc import Sequence

SYSTEM_PROMPT = (
    "You answer biomedical research questions from the abstract that you are given. Reason briefly "
    "about what its results show. Then give your label, which is yes, no or maybe, exactly once, "
    "between <answer> and </answer> tags."
)


def build_prompt(question: str, passages: Sequence[tuple[str, str]]) -> str:
    """`passages` holds each one's section label, which may be empty, and its text."""
    lines = (f"{label}: {text}" if label else text for label, text in passages)
    context = "\n".join(line.replace("\n", " ") for line in lines)
    return f"Question: {question}\n\nContext:\n{context}\n\nAnswer with yes, no, or maybe."
