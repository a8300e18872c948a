"""A prompt with its gold, as every task hands it to the adapters."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args
from uuid import uuid4

if TYPE_CHECKING:
    from datasets import Dataset

Part: TypeAlias = Literal["train", "eval"]
PARTS = get_args(Part)


@dataclass(frozen=True, slots=True)
class Example:
    user_prompt: str
    answer: str
    """Gold, as the scorer takes it."""
    info: dict[str, Any]
    identities: tuple[str, ...] = ()
    """Two examples that share any of these are the same question."""
    truncated: tuple[str, ...] = ()
    """The fields that were cut to fit the prompt."""


def chat_messages(system_prompt: str | None, user_prompt: str) -> list[dict[str, str]]:
    """An empty system prompt is left out."""
    system = [{"role": "system", "content": system_prompt}] if system_prompt else []
    return [*system, {"role": "user", "content": user_prompt}]


def to_dataset(examples: Sequence[Example], system_prompt: str) -> "Dataset":
    import pyarrow as pa
    from datasets import Dataset

    def as_row(example: Example) -> dict[str, Any]:
        prompt = chat_messages(system_prompt, example.user_prompt)
        return {"prompt": prompt, "answer": example.answer, "info": example.info}

    def arrow_type(value: Any) -> Any:
        """Every leaf is text. Inferred types would depend on which lists happen to be empty."""
        if isinstance(value, dict):
            return pa.struct({name: arrow_type(member) for name, member in value.items()})
        if isinstance(value, list):
            return pa.list_(arrow_type(value[0] if value else ""))
        return pa.string()

    schema = pa.schema(arrow_type(as_row(examples[0])))
    rows = map(as_row, examples)
    batches = iter(lambda: list(islice(rows, 4096)), [])
    table = pa.Table.from_batches([pa.RecordBatch.from_pylist(rows, schema) for rows in batches])
    # Without a fingerprint, datasets would pickle and hash the whole table.
    return Dataset(table, fingerprint=uuid4().hex[:16])


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_limit(name: str, value: int, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or (value < least and value != -1):
        raise ValueError(f"{name} must be {least} or more, or -1 for no limit, not {value!r}")


def limit_of(value: int) -> int | None:
    """A limit as a slice takes it."""
    return None if value == -1 else value
