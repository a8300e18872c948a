"""Gold by protein ID, from any file that a load takes its gold from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bioreward._io.cells import CellReader
from bioreward._io.files import READERS, format_of
from bioreward._io.locate import open_source
from bioreward._io.records import MissingColumnError, Record
from bioreward.go._data.annotations import Annotations
from bioreward.go._data.found_terms import CAFA_EVIDENCE_CODES
from bioreward.go._data.proteins import gold_reader, records_of
from bioreward.go._data.rows import GOLD_COLUMNS, SCHEMA, Gold, no_gold
from bioreward.go._reward.ontology import Ontology

_SCHEMA = SCHEMA._replace(
    required=replace(SCHEMA.required, groups=[tuple(GOLD_COLUMNS.values())], instead=()),
    columns={*SCHEMA.columns, "id", "info"},
)


def read_gold_file(path: Path, ontology: Ontology | None) -> list[Record]:
    if path.is_dir():
        return list(_proteins(path, ontology))
    if format_of(path) in READERS:
        with suppress(MissingColumnError):
            return list(_proteins(path, ontology))
    golds = Annotations(path, CAFA_EVIDENCE_CODES).gold_for(None, "", ontology)
    return [Record(str(path), name, {"id": name, "answer": golds[name]}) for name in golds]


def _proteins(path: Path, ontology: Ontology | None) -> Iterator[Record]:
    """The rows that share an ID share one gold, which has the terms of them all."""
    source, cells = open_source(str(path), _SCHEMA, split=None), CellReader()
    gold_of = gold_reader(source, None, ontology, cells, needs_gold=True)
    golds: dict[str, Gold] = {}
    for record in records_of(source):
        if any((own := gold_of(record)).values()):
            name = cells.text(record, "protein_id") or cells.text(record, "id") or record.place
            whole = golds.setdefault(name, no_gold())
            for aspect, terms in own.items():
                whole[aspect] += terms
            yield record._replace(cells=record.cells | {"answer": whole})
