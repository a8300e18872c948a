"""The most that is read at once. Each is far above real use, and fits in 2 GB of memory."""

MAX_ROW_BYTES = 64 << 20
"""A rollout of 128,000 tokens, saved with their IDs and probabilities, is under a tenth of it."""
MAX_DOCUMENT_BYTES = 256 << 20
"""A whole JSON document. Every other format is streamed, and may be of any size."""
MAX_CELL_CHARS = 4_000_000
"""A cell that a prompt is made from. The longest known protein is about a hundredth of it."""
MAX_COLUMNS = 100_000
MAX_BLANK_LINES = 1 << 22
"""In a row. They compress to nothing, and each takes time to pass over."""


def over(limit: int) -> str:
    return f"over the limit of {limit >> 20} MiB"
