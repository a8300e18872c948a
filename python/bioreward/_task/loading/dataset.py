"""A task's examples as the `datasets.Dataset` that trainers take."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bioreward._task.example import Example
from bioreward._task.loading.cache import fingerprint, stored
from bioreward._task.loading.example_table import OWN_COLUMNS, ExampleTable, write_examples

if TYPE_CHECKING:
    from datasets import Dataset


def as_dataset(examples: Sequence[Example], system_prompt: str | None) -> "Dataset":
    table = _as_table(examples, system_prompt)

    from datasets import Dataset
    from datasets.table import InMemoryTable, MemoryMappedTable

    # `Dataset.map` keeps its results beside a data set's file, and must be able to.
    if table.file and os.access(table.file.parent, os.W_OK):
        rows = MemoryMappedTable(table.arrow, str(table.file))
    else:
        rows = InMemoryTable(table.arrow)
    return Dataset(rows.drop(OWN_COLUMNS), fingerprint=table.key)


def _as_table(examples: Sequence[Example], system_prompt: str | None) -> ExampleTable:
    def reworded(examples: Iterable[Example]) -> Iterable[Example]:
        if system_prompt is None:
            return examples
        return (replace(example, system_prompt=system_prompt) for example in examples)

    if not isinstance(examples, ExampleTable):
        key = fingerprint([each.messages(system_prompt), each.gold, each.info] for each in examples)
        return stored(key, lambda sink: write_examples(sink, list(reworded(examples))))
    if system_prompt is None:
        return examples
    key, schema = fingerprint([examples.key, system_prompt]), examples.arrow.schema
    return stored(key, lambda sink: write_examples(sink, reworded(examples), schema))
