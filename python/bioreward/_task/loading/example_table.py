"""Examples in Arrow, in the columns that trainers take."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any, overload

from bioreward._task.example import Example

OWN_COLUMNS = ["identities", "truncated"]
"""The columns that only `audit` needs, and that a data set for trainers leaves out."""
_BATCH_ROWS = 512


def write_examples(sink: Any, examples: Iterable[Example], schema: Any = None) -> None:
    """There must be at least one. Types are those of a list's every row, or a stream's first."""
    import pyarrow as pa

    def as_row(example: Example) -> dict[str, Any]:
        return {
            "prompt": example.messages(),
            "answer": example.gold,
            "info": example.info,
            "identities": list(example.identities),
            "truncated": list(example.truncated),
        }

    def with_text_for_nothing(kind: Any) -> Any:
        """An empty list is one of text, so that no type depends on which rows come first."""
        if pa.types.is_struct(kind):
            return pa.struct({field.name: with_text_for_nothing(field.type) for field in kind})
        if pa.types.is_list(kind):
            return pa.list_(with_text_for_nothing(kind.value_type))
        return pa.string() if pa.types.is_null(kind) else kind

    rows = map(as_row, examples)
    batch = list(islice(rows, None if isinstance(examples, list) else _BATCH_ROWS))
    schema = schema or pa.schema(with_text_for_nothing(pa.infer_type(batch)))
    with pa.ipc.new_stream(sink, schema) as writer:
        while batch:
            writer.write_table(pa.Table.from_pylist(batch, schema), _BATCH_ROWS)
            batch = list(islice(rows, _BATCH_ROWS))


class ExampleTable(Sequence[Example]):
    """What `write_examples` wrote. Rows become Python objects only as they are used."""

    def __init__(self, stream: Any, key: str) -> None:
        import pyarrow as pa

        self.file = stream if isinstance(stream, Path) else None
        self.key = key
        self.arrow = pa.ipc.open_stream(
            pa.memory_map(str(stream)) if self.file else stream
        ).read_all()

    def __len__(self) -> int:
        return len(self.arrow)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> list[Example]: ...
    def __getitem__(self, index: int | slice) -> Example | list[Example]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        return self._convert(chosen, 1)[0]

    def __iter__(self) -> Iterator[Example]:
        for start in range(0, len(self), _BATCH_ROWS):
            yield from self._convert(start, _BATCH_ROWS)

    def _convert(self, start: int, count: int) -> list[Example]:
        columns = self.arrow.slice(start, count).to_pydict().values()
        return [
            Example(
                user["content"],
                gold,
                info,
                tuple(identities),
                tuple(truncated),
                system_prompt=intern(system[0]["content"]) if system else "",
            )
            for (*system, user), gold, info, identities, truncated in zip(*columns, strict=True)
        ]
