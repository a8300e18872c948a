"""A task's examples as the `datasets.Dataset` that trainers take."""

from itertools import islice
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from bioreward._base.data import Data, Part
from bioreward._base.example import Example, chat_messages

if TYPE_CHECKING:
    from datasets import Dataset


def as_dataset(data: Data, part: Part, system_prompt: str | None) -> "Dataset":
    import pyarrow as pa
    from datasets import Dataset

    examples, instructions = data.load(part), data.instructions(system_prompt)

    def as_row(example: Example) -> dict[str, Any]:
        prompt = chat_messages(instructions, example.user_prompt)
        return {"prompt": prompt, "answer": example.gold, "info": example.info}

    def arrow_type(value: Any) -> Any:
        """Inferred types would depend on which lists happen to be empty."""
        if isinstance(value, dict):
            return pa.struct({name: arrow_type(member) for name, member in value.items()})
        if isinstance(value, list):
            return pa.list_(arrow_type(value[0] if value else ""))
        return pa.bool_() if isinstance(value, bool) else pa.string()

    schema = pa.schema(arrow_type(as_row(examples[0])))
    rows = map(as_row, examples)
    batches = iter(lambda: list(islice(rows, 4096)), [])
    table = pa.Table.from_batches([pa.RecordBatch.from_pylist(rows, schema) for rows in batches])
    # Without a fingerprint, datasets would pickle and hash the whole table.
    return Dataset(table, fingerprint=uuid4().hex[:16])
