"""Figures for each example, group or step."""

import numpy as np
import pyarrow as pa

from bioreward._task.figures import Array

TIE = 1e-12
"""Rewards closer than this differ only by rounding."""


class GroupBy:
    """Items gathered by key. Each method gives one value for each key, in the keys' order."""

    def __init__(self, keys: Array) -> None:
        self.keys, self.firsts, self.index, self.sizes = np.unique(keys, True, True, True)

    def __len__(self) -> int:
        return len(self.keys)

    def aggregate(self, values: Array, function: str) -> Array:
        """`function` is one of Arrow's, such as "sum" or "max"."""
        table = pa.table({"key": self.index, "value": values})
        grouped = table.group_by("key", use_threads=False).aggregate([("value", function)])
        result: Array = grouped.sort_by("key")[f"value_{function}"].to_numpy()
        return result

    def sums(self, values: Array) -> Array:
        return self.aggregate(values.astype(float), "sum")

    def means(self, values: Array) -> Array:
        return self.aggregate(values.astype(float), "mean")

    def are_constant(self, values: Array) -> Array:
        return self.aggregate(values, "max") - self.aggregate(values, "min") <= TIE

    def is_best(self, values: Array) -> Array:
        """For each item, whether no other with its key is higher."""
        is_best: Array = values >= self.aggregate(values, "max")[self.index] - TIE
        return is_best

    def first_best(self, values: Array) -> Array:
        """The position of the first item with the highest value."""
        positions = np.where(self.is_best(values), np.arange(len(values)), len(values))
        return self.aggregate(positions, "min")
