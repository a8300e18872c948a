"""CSV cells that no spreadsheet runs and no terminal obeys, and the way back to their text.

Spelling out a control code can make or break a reply's JSON. So a row also keeps the original of
each cell that was altered, and a file that is scored again earns the same rewards.
"""

import json
from collections.abc import Mapping
from typing import Any

from bioreward._base.table import inert
from bioreward._readers.literals import parse_literal

ORIGINALS_COLUMN = "bioreward_originals"


def inert_cells(texts: Mapping[str, str | None]) -> dict[str, str]:
    cells = {name: inert(text or "") for name, text in texts.items()}
    altered = {name: text for name, text in texts.items() if text and text != cells[name]}
    # Inert too: it starts with a brace, and holds only printable ASCII.
    return cells | {ORIGINALS_COLUMN: json.dumps(altered)}


def restored_cells(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Undoes `inert_cells`, except in a cell that has been edited since."""
    originals = parse_literal(cells[ORIGINALS_COLUMN] or "{}")
    if not (isinstance(originals, dict) and all(isinstance(t, str) for t in originals.values())):
        raise ValueError(f"{ORIGINALS_COLUMN} is damaged: it must be a JSON object of texts")
    unedited = {name: text for name, text in originals.items() if cells.get(name) == inert(text)}
    return {**cells, **unedited}
