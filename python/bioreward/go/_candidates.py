"""GO-GPT's guesses: read from `go_pred`, and fitted to the prompt's budget.

A data set has millions of them, so loops over terms are left to C where they can be.
"""

import re
from bisect import bisect_right
from itertools import accumulate, chain, islice, zip_longest
from typing import NamedTuple, TypeAlias

from bioreward.go._profiles import ASPECTS

Candidates: TypeAlias = dict[str, dict[str, str]]
"""Aspect to ID to name, the general terms first. A name may be empty."""

_HEADING = re.compile(
    r"\n[^\w\n]*+(molecular.function|biological.process|cellular.component)"
    r"\s*+(?:\(\w++\))?\s*+:",
    re.IGNORECASE,
)
_ASPECT_BY_INITIAL = {aspect[0]: aspect for aspect in ASPECTS}
# Names hold commas and brackets, so only the next ID marks where one ends.
_ID_START = re.compile(r"GO:(?=[0-9])")
_DIGITS = re.compile(r"[0-9]{7}(?![0-9])")
_BARE_CHARS = len("GO:0000000, ")


class Shown(NamedTuple):
    text: str
    ids: dict[str, list[str]]


class _Entries(dict[str, tuple[str, str]]):
    """An ID and its name, by the text that follows `GO:`. Few of those texts are distinct."""

    def __missing__(self, text: str) -> tuple[str, str]:
        if not _DIGITS.match(text):
            raise ValueError("go_pred holds an ID that is not 'GO:' and seven digits")
        bracketed = (line.partition("(")[2].rpartition(")") for line in text[7:].split("\n"))
        entry = f"GO:{text[:7]}", next((name for name, closer, _ in bracketed if closer), "")
        if len(text) < 256 and len(self) < 1 << 16:
            self[text] = entry
        return entry


_entry = _Entries().__getitem__


def parse_candidates(go_pred: str) -> Candidates:
    candidates: Candidates = {aspect: {} for aspect in ASPECTS}
    before, *sections = _HEADING.split(f"\n{go_pred}")
    if before and re.search(r"\w" if sections else r"\S", before):
        raise ValueError("go_pred must be lines such as 'Molecular Function (MF): GO:0005488, ...'")
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        try:
            entries = list(map(_entry, body.split("GO:")[1:]))
        except ValueError:
            # Unless the ID is a bad one, it was a name that held "GO:".
            entries = list(map(_entry, _ID_START.split(body)[1:]))
        aspect, names = _ASPECT_BY_INITIAL[heading[0].lower()], dict(entries)
        if candidates[aspect] or len(names) < len(entries):
            names = candidates[aspect]
            for term, name in entries:
                names.setdefault(term, name)
        candidates[aspect] = names
    return candidates


def fit_candidates(candidates: Candidates, max_chars: int | None) -> Shown:
    """Drops names before IDs, and takes from the aspects in turn.

    General terms keep their IDs longest, as the likeliest to be right. Specific terms keep their
    names longest, as the ones that a model is least likely to know.
    """
    ids = {aspect: list(names) for aspect, names in candidates.items()}
    named = list(map(len, ids.values()))
    if max_chars is not None:
        # Each line's heading ends in ": " where its last ID has no ", "; all but one end in "\n".
        headings = {aspect: len(aspect) + 1 for aspect in ids if ids[aspect]}
        room = max_chars + 1 - sum(headings.values()) - _BARE_CHARS * sum(named)
        if room < 0:
            costs = [[headings.get(a, 0) + _BARE_CHARS, *[_BARE_CHARS] * len(ids[a])] for a in ids]
            counts = _afforded_in_turn([each[:-1] for each in costs], max_chars + 1)
            ids = {a: ids[a][:count] for a, count in zip(ids, counts, strict=True)}
            return Shown(_render(ids), ids)
        costs = [
            [len(name) + len(" ()") if name else 0 for name in reversed(names.values())]
            for names in candidates.values()
        ]
        named = _afforded_in_turn(costs, room)
    labels = {}
    for (aspect, names), count in zip(candidates.items(), named, strict=True):
        bare = len(names) - count
        labels[aspect] = ids[aspect][:bare] + [
            f"{term} ({name})" if name else term for term, name in islice(names.items(), bare, None)
        ]
    return Shown(_render(labels), ids)


def _afforded_in_turn(costs: list[list[int]], budget: int) -> list[int]:
    """How many of each list are bought: each one's first, then each one's second, and so on."""
    if sum(map(sum, costs)) <= budget:
        return list(map(len, costs))
    in_turn = chain.from_iterable(zip_longest(*costs, fillvalue=0))
    turns = bisect_right(list(accumulate(in_turn)), budget)
    return [min(len(each), len(range(i, turns, len(costs)))) for i, each in enumerate(costs)]


def _render(labels: dict[str, list[str]]) -> str:
    return "\n".join([f"{aspect}: {', '.join(each)}" for aspect, each in labels.items() if each])
