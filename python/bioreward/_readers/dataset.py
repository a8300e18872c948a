"""A task's examples as the `datasets.Dataset` that trainers take."""

import os
from itertools import chain
from typing import TYPE_CHECKING

from bioreward._base.data import Data, Part
from bioreward._readers.cache import fingerprint, stored
from bioreward._readers.example_table import OWN_COLUMNS, ExampleTable

if TYPE_CHECKING:
    from datasets import Dataset


def as_dataset(data: Data, part: Part, system_prompt: str | None) -> "Dataset":
    table = _as_table(data, part, data.instructions(system_prompt))

    from datasets import Dataset
    from datasets.table import InMemoryTable, MemoryMappedTable

    # `Dataset.map` keeps its results beside a data set's file, and must be able to.
    if table.file and os.access(table.file.parent, os.W_OK):
        rows = MemoryMappedTable(table.arrow, str(table.file))
    else:
        rows = InMemoryTable(table.arrow)
    return Dataset(rows.drop(OWN_COLUMNS), fingerprint=table.key)


def _as_table(data: Data, part: Part, instructions: str) -> ExampleTable:
    examples = data.load(part)
    if not isinstance(examples, ExampleTable):
        contents = ([each.user_prompt, each.gold, each.info] for each in examples)
        return stored(fingerprint(chain([instructions], contents)), lambda: examples, instructions)
    if examples.instructions == instructions:
        return examples
    return stored(fingerprint([examples.key, instructions]), examples.streamed, instructions)
