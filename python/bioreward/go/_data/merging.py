"""Makes one protein of the rows that repeat it, such as those of a table with one term a row."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bioreward._io import notes
from bioreward.go._data.rows import Protein


def merged(
    rows: Iterable[Protein], limit: int | None, *, gold_may_be_split: bool, always: bool
) -> Iterator[Protein]:
    """Rows that share an ID become one, unless every repeat has the same gold, as in upsampling.

    It reads enough for the first `limit` proteins, which is every row if their gold may be split.
    """
    firsts: dict[str, Protein] = {}
    sums: dict[str, Protein] = {}
    kept: deque[tuple[Protein, bool]] = deque()
    must_merge, count, distinct = always, 0, 0
    for count, row in enumerate(rows, 1):
        first = firsts.setdefault(row.id, row) if row.has_own_id else row
        if first is not row:
            if row.id not in sums:
                sums[row.id] = _copy(first)
            _add(sums[row.id], row)
            must_merge |= first.gold != row.gold
        distinct += first is row
        if first is row or not must_merge:
            kept.append((row, first is row))
        # A row with several aspects shows that this is no table of one term or aspect a row.
        gold_may_be_split &= sum(map(bool, row.gold.values())) < 2
        is_split = gold_may_be_split or (must_merge and not always)
        if limit and not is_split and (distinct if must_merge else count) >= limit:
            break

    firsts.clear()
    if must_merge and sums:
        source = kept[0][0].origin.source
        notes.inferred(f"{source}: merged {count} rows into {distinct} protein(s), by protein_id")
    # Each is let go as it is used, so that the rows and their prompts are never both in memory.
    while kept:
        row, is_first = kept.popleft()
        if not (must_merge and row.has_own_id and row.id in sums):
            yield row
        elif is_first:
            whole = sums[row.id]
            yield replace(whole, gold={a: sorted(set(terms)) for a, terms in whole.gold.items()})


def _copy(protein: Protein) -> Protein:
    gold = {aspect: list(terms) for aspect, terms in protein.gold.items()}
    return replace(protein, gold=gold, evidence=dict(protein.evidence))


def _add(whole: Protein, row: Protein) -> None:
    if row.sequence != whole.sequence:
        raise row.origin.error(f"{row.id} has another sequence on {whole.origin.place}")
    for aspect, terms in row.gold.items():
        whole.gold[aspect] += terms
    for kind, text in row.evidence.items():
        whole.evidence[kind] = whole.evidence[kind] or text
    whole.go_pred = whole.go_pred or row.go_pred
