"""GO-GPT's guesses: read from `go_pred`, and fitted to the prompt's budget."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, chain, zip_longest
from sys import maxsize
from typing import NamedTuple, TypeAlias

from bioreward.go._reward.profiles import ASPECTS

Candidates: TypeAlias = dict[str, dict[str, str]]
"""Aspect to ID to label, the general terms first. A label is the ID, and its name if it has one."""
_Lists: TypeAlias = Mapping[str, list[str]]

NAME_SEPARATOR = "; "
"""Names hold commas."""
_HEADING = re.compile(
    r"\n[^\w\n]*+(molecular.function|biological.process|cellular.component)"
    r"\s*+(?:\(\w++\))?\s*+:",
    re.IGNORECASE,
)
_ASPECT_BY_INITIAL = {aspect[0]: aspect for aspect in ASPECTS}
# Names hold commas and brackets, so only the next ID marks where one ends.
_ID_START = re.compile(r"GO:(?=[0-9])")
_DIGITS = re.compile(r"[0-9]{7}(?![0-9])")
_ID_CHARS = len("GO:0000000")


class Shown(NamedTuple):
    text: str
    ids: dict[str, list[str]]


def label_of(term: str, name: str) -> str:
    return f"{term} ({name})" if name else term


def name_in(label: str) -> str:
    return label[_ID_CHARS + len(" (") : -1]


@lru_cache(maxsize=1 << 16)  # A data set has millions of candidates, and few distinct ones.
def _entry(text: str) -> tuple[str, str]:
    """An ID and its label, from the text that follows `GO:`."""
    if not _DIGITS.match(text):
        raise ValueError("go_pred holds an ID that is not 'GO:' and seven digits")
    bracketed = (line.partition("(")[2].rpartition(")") for line in text[7:].split("\n"))
    term, name = f"GO:{text[:7]}", next((name for name, closer, _ in bracketed if closer), "")
    return term, label_of(term, name)


def parse_candidates(go_pred: str) -> Candidates:
    candidates: Candidates = {aspect: {} for aspect in ASPECTS}
    before, *sections = _HEADING.split(f"\n{go_pred}")
    if before and re.search(r"\w" if sections else r"\S", before):
        raise ValueError("go_pred must be lines such as 'Molecular Function (MF): GO:0005488, ...'")
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        labels = candidates[_ASPECT_BY_INITIAL[heading[0].lower()]]
        for term, label in map(_entry, _ID_START.split(body)[1:]):
            labels.setdefault(term, label)
    return candidates


def fit_candidates(candidates: Candidates, max_chars: int | None) -> Shown:
    """Drops names before IDs, and takes from the aspects in turn.

    General terms keep their IDs longest, as the likeliest to be right. Specific terms keep their
    names longest, as the ones that a model is least likely to know.
    """
    ids = {aspect: list(labels) for aspect, labels in candidates.items()}
    labels = {aspect: list(labels.values()) for aspect, labels in candidates.items()}
    text = _render(labels)
    if max_chars is None or len(text) <= max_chars:
        return Shown(text, ids)

    if (room := max_chars - len(_render(ids))) >= 0:
        name_chars = [[len(label) - _ID_CHARS for label in each[::-1]] for each in labels.values()]
        for aspect, named in zip(ids, _afforded_in_turn(name_chars, room), strict=True):
            bare = max(len(ids[aspect]) - named, 0)
            labels[aspect][:bare] = ids[aspect][:bare]
        return Shown(_render(labels), ids)

    return _first_that_fit(ids, ids, ", ", max_chars)


def fit_names(candidates: Candidates, max_chars: int | None) -> Shown:
    """For labels that are names alone. It takes from the aspects in turn."""
    ids = {aspect: list(labels) for aspect, labels in candidates.items()}
    names = {aspect: list(labels.values()) for aspect, labels in candidates.items()}
    return _first_that_fit(ids, names, NAME_SEPARATOR, maxsize if max_chars is None else max_chars)


def _first_that_fit(ids: _Lists, labels: _Lists, separator: str, max_chars: int) -> Shown:
    costs = [
        [len(label) + len(separator if n else f"\n{aspect}: ") for n, label in enumerate(own)]
        for aspect, own in labels.items()
    ]
    # The first line has no line break before it.
    counts = dict(zip(ids, _afforded_in_turn(costs, max_chars + 1), strict=True))
    kept = {aspect: labels[aspect][:count] for aspect, count in counts.items()}
    return Shown(_render(kept, separator), {a: ids[a][:count] for a, count in counts.items()})


def _afforded_in_turn(costs: Collection[Iterable[int]], budget: int) -> list[int]:
    """How many turns each list gets, if all their firsts are bought, then their seconds, and on."""
    in_turn = chain.from_iterable(zip_longest(*costs, fillvalue=0))
    turns = bisect_right(list(accumulate(in_turn)), budget)
    return [len(range(first, turns, len(costs))) for first in range(len(costs))]


def _render(labels: _Lists, separator: str = ", ") -> str:
    return "\n".join(f"{aspect}: {separator.join(own)}" for aspect, own in labels.items() if own)
