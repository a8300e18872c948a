"""A table whose rows are whole examples, such as an export that was edited."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import Any

from bioreward._io import notes
from bioreward._io.cells import CellReader, checked_text, is_null
from bioreward._io.records import Record
from bioreward._io.sources import Source
from bioreward._task.example import Example
from bioreward._task.options import Options


def is_ready_made(source: Source) -> bool:
    return source.schema.is_ready_made(source.columns)


def read_ready_made(
    source: Source, checked: Callable[[Example], Example], limit: int | None
) -> list[Example]:
    """`checked` is the task's: it is given gold as the cell has it, and raises on a bad example."""
    import pyarrow as pa

    cells, examples = CellReader(), []
    records = source.records(source.schema.used_of(source.columns))
    for number, record in enumerate(islice(records, limit), 1):
        system_prompt, user_prompt = _read_prompt(record, cells)
        info = _read_info(record, cells)
        named = record._replace(cells=record.cells | info)
        own_id = cells.text(named, "id") or cells.text(record, source.schema.required.key)
        gold: Any = record.cells.get("answer")
        example = Example(
            user_prompt,
            "" if is_null(gold) else gold,
            info | {"id": own_id or f"row-{number}"},
            identities=(user_prompt, f"id {own_id}") if own_id else (user_prompt,),
            system_prompt=system_prompt,
        )
        try:
            examples.append(checked(example))
        except ValueError as error:
            raise record.error(error) from None
    try:
        pa.array([example.info for example in examples])
    except (pa.ArrowException, OverflowError) as error:
        raise ValueError(f"{source.name}: each key of info needs one type: {error}") from None
    cells.log(source.name)
    notes.inferred(f"{source.name}: {len(examples)} ready-made examples")
    return examples


def warn_of_unused(options: Options, names: Collection[str], source: Source) -> None:
    """It is no error, since the same options may be shaping the other part."""
    fields = type(options).model_fields
    if given := [name for name in names if getattr(options, name) != fields[name].default]:
        notes.warn(
            f"{source.name} holds ready-made examples, which are served as they are: "
            f"{', '.join(given)} had no effect on them"
        )


def _read_prompt(record: Record, cells: CellReader) -> tuple[str, str]:
    prompt = record.cells.get("prompt")
    if isinstance(prompt, str) and prompt.lstrip().startswith(("[{'", '[{"')):
        prompt = cells.literal(record, "prompt", prompt)
    match prompt:
        case str(user) | [{"role": "user", "content": str(user)}] if user.strip():
            return "", checked_text(record, "prompt", user)
        case [
            {"role": "system", "content": str(system)},
            {"role": "user", "content": str(user)},
        ] if user.strip():
            return checked_text(record, "prompt", system), checked_text(record, "prompt", user)
    raise record.error(
        "prompt must be text, or a user message after an optional system message, "
        f"not {record.cells.get('prompt')!r:.60}"
    )


def _read_info(record: Record, cells: CellReader) -> dict[str, Any]:
    info = record.cells.get("info")
    if not isinstance(info, dict):
        text = cells.text(record, "info")
        info = cells.literal(record, "info", text) if text else {}
    if not isinstance(info, dict):
        raise record.error(f"info must be an object, not {record.cells['info']!r:.60}")
    # Arrow gives each row the keys of all rows.
    return {key: value for key, value in info.items() if value is not None}
