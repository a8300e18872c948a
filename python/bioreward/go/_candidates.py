"""GO-GPT's guesses: read from `go_pred`, and fitted to the prompt's budget."""

import re
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple, TypeAlias

from bioreward.go._profiles import ASPECTS

Candidates: TypeAlias = dict[str, dict[str, str]]
"""Aspect to ID to name, the general terms first. A name may be empty."""

_HEADING = re.compile(
    r"\n[^\w\n]*+(molecular.function|biological.process|cellular.component)"
    r"\s*+(?:\(\w++\))?\s*+:",
    re.IGNORECASE,
)
# Names hold commas and brackets, so only the next ID marks where one ends.
_ID = re.compile(r"(GO:[0-9]{7})(?![0-9])")


class Shown(NamedTuple):
    text: str
    ids: dict[str, list[str]]


def parse_candidates(go_pred: str) -> Candidates:
    candidates: Candidates = {aspect: {} for aspect in ASPECTS}
    before, *sections = _HEADING.split(f"\n{go_pred}")
    if re.search(r"\w" if sections else r"\S", before):
        raise ValueError("go_pred must be lines such as 'Molecular Function (MF): GO:0005488, ...'")
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        pieces = _ID.split(body)
        terms = pieces[1::2]
        if body.count("GO:") > len(terms) and re.search(r"GO:[0-9]", " ".join(pieces[::2])):
            raise ValueError("go_pred holds an ID that is not 'GO:' and seven digits")
        names = candidates[_aspect_of(heading)]
        for term, name in zip(terms, map(_name_in, pieces[2::2]), strict=True):
            names.setdefault(term, name)
    return candidates


def _aspect_of(heading: str) -> str:
    return next(aspect for aspect in ASPECTS if aspect[0] == heading[0].lower())


@lru_cache(maxsize=1 << 16)
def _name_in(text: str) -> str:
    """What the outermost brackets hold, on the first line that has a pair."""
    for line in text.split("\n"):
        name, closer, _ = line.partition("(")[2].rpartition(")")
        if closer:
            return name
    return ""


def fit_candidates(candidates: Candidates, max_chars: int | None) -> Shown:
    """Drops names before IDs, and takes from the aspects in turn.

    General terms keep their IDs longest, as the likeliest to be right. Specific terms keep their
    names longest, as the ones that a model is least likely to know.
    """
    ids = {aspect: list(terms) for aspect, terms in candidates.items()}
    labels = {
        aspect: [f"{term} ({name})" if name else term for term, name in names.items()]
        for aspect, names in candidates.items()
    }
    text = _render(labels)
    if max_chars is None or len(text) <= max_chars:
        return Shown(text, ids)

    room = max_chars - len(_render(ids))
    if room < 0:
        turns = _in_turn(ids)
        while room < 0 and turns:
            aspect = turns.pop()
            room += len(ids[aspect].pop()) + (len(", ") if ids[aspect] else len(f"{aspect}: \n"))
        return Shown(_render(ids), ids)

    bare = {aspect: len(terms) for aspect, terms in ids.items()}
    for aspect in _in_turn(ids):
        last = bare[aspect] - 1
        room -= len(labels[aspect][last]) - len(ids[aspect][last])
        if room < 0:
            break
        bare[aspect] = last
    return Shown(_render({a: ids[a][: bare[a]] + labels[a][bare[a] :] for a in ids}), ids)


def _render(labels: dict[str, list[str]]) -> str:
    return "\n".join(f"{aspect}: {', '.join(each)}" for aspect, each in labels.items() if each)


def _in_turn(ids: dict[str, list[str]]) -> list[str]:
    """The aspects that have a first term, then those that have a second, and so on."""
    rounds = zip_longest(*([aspect] * len(terms) for aspect, terms in ids.items()))
    return list(filter(None, chain.from_iterable(rounds)))
