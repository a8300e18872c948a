"""Makes one protein of the rows that repeat it, such as those of a table with one term a row."""

from collections.abc import Iterable
from dataclasses import replace

from bioreward._io import notes
from bioreward.go._data.rows import Protein


def merged(proteins: Iterable[Protein], *, always: bool) -> list[Protein]:
    """Rows that share an ID become one, unless every repeat has the same gold, as in upsampling.

    Any row may add to the first protein, so all are read however few are wanted.
    """
    rows, must_merge = list(proteins), always
    wholes: dict[str | int, Protein] = {}
    for number, row in enumerate(rows):
        key = row.id if row.has_own_id else number
        if (whole := wholes.setdefault(key, row)) is not row:
            must_merge |= whole.gold != row.gold
            wholes[key] = _joined(whole, row)
    if not must_merge or len(wholes) == len(rows):
        return rows
    source = rows[0].origin.source
    notes.inferred(
        f"{source}: merged {len(rows)} rows into {len(wholes)} protein(s), by protein_id"
    )
    return list(wholes.values())


def _joined(whole: Protein, row: Protein) -> Protein:
    if row.sequence and whole.sequence and row.sequence != whole.sequence:
        raise row.origin.error(f"{row.id} has another sequence on {whole.origin.place}")
    return replace(
        whole,
        sequence=whole.sequence or row.sequence,
        gold={aspect: sorted({*terms, *row.gold[aspect]}) for aspect, terms in whole.gold.items()},
        evidence={kind: text or row.evidence[kind] for kind, text in whole.evidence.items()},
        go_pred=whole.go_pred or row.go_pred,
    )
