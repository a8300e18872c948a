"""BioReason-Pro's files of results, and any file of proteins or annotations as gold."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from bioreward._io.cells import CellReader
from bioreward._io.records import Record, Row
from bioreward._task.benchmark_files import BenchmarkFiles
from bioreward.go._data.gold_file import read_gold_file
from bioreward.go._data.proteins import warn_of_missing_ancestors
from bioreward.go._data.rows import GOLD_COLUMNS, read_gold
from bioreward.go._eval.submission import write_cafa_files
from bioreward.go._prompt.candidates import parse_candidates
from bioreward.go._reward.gold import saved_gold
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scoring import GoScoring

_RENAMED = {
    "generation": "completion",
    "generated_response": "completion",
    "input_prompt": "prompt",
}


class GoFiles(BenchmarkFiles):
    id_columns = ("protein_id",)
    reply_columns = ("generated_response", "generation")
    gold_columns = tuple(GOLD_COLUMNS.values())
    result_names = (r".*_k\d\d\.json",)

    write_submission = staticmethod(write_cafa_files)

    def in_our_columns(self, row: Row) -> Row:
        ours = {name: row[column] for column, name in _RENAMED.items() if column in row}
        if "generated_response" in row:
            ours["failed"] = str(row.get("success")).lower() == "false"
        if "answer" not in row and any(column in row for column in self.gold_columns):
            record = Record("", "", row)
            try:
                ours["answer"] = read_gold(record, CellReader())
            except ValueError as error:
                # The caller knows the row's place.
                raise ValueError(str(error).removeprefix(str(record.error("")))) from None
        if isinstance(go_pred := row.get("go_pred"), str):
            # Only baselines read the candidates, so a reward never waits on them.
            with suppress(ValueError):
                candidates = parse_candidates(go_pred)
                ours["info"] = {"candidates": {a: list(ids) for a, ids in candidates.items()}}
        return ours | row

    def asked_for(self, gold: str, row: Row) -> tuple[str, str]:
        aspect = row.get("go_aspect")
        if aspect is None and "example" in row:
            # A scored file has it only in the example's name.
            aspect = next((a for a in ASPECTS if row["example"] == f"{row.get('id')} {a}"), None)
        if aspect in ASPECTS:
            return str(aspect), saved_gold({str(aspect): json.loads(gold).get(aspect)})
        return "", gold

    def read_gold_file(self, path: Path, options: Mapping[str, Any]) -> Iterable[Record]:
        return read_gold_file(
            path, GoScoring.checked(ontology=options.get("ontology")).loaded_ontology()
        )

    def check_gold_file(self, path: Path, golds: Iterable[str], options: Mapping[str, Any]) -> None:
        if not (scoring := GoScoring.checked(**options)).propagate:
            warn_of_missing_ancestors(map(json.loads, golds), str(path), scoring.loaded_ontology())
