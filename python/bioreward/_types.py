"""Type aliases for what the scorers take."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from bioreward._native import GoGold

Reply: TypeAlias = str | Sequence[Any] | None
AnyGoGold: TypeAlias = GoGold | Mapping[str, Iterable[str] | None] | str
StrPath: TypeAlias = str | os.PathLike[str]
Weights: TypeAlias = Mapping[str, float]
