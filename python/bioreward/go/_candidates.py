"""GO-GPT's guesses: read from `go_pred`, and fitted to the prompt's budget."""

import re
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from bioreward.go._profiles import ASPECTS

Candidates: TypeAlias = dict[str, dict[str, str]]
"""Aspect to ID to name, the general terms first. A name may be empty."""

_HEADING = re.compile(
    r"^\W*(molecular.function|biological.process|cellular.component)\s*(?:\(\w+\))?\s*:",
    re.IGNORECASE | re.MULTILINE,
)
# Names hold commas and brackets, so only the next ID marks where one ends.
_ID = re.compile(r"(GO:[0-9]{7})(?![0-9])")


class Shown(NamedTuple):
    text: str
    ids: dict[str, list[str]]


def parse_candidates(go_pred: str) -> Candidates:
    candidates: Candidates = {aspect: {} for aspect in ASPECTS}
    before, *sections = _HEADING.split(go_pred)
    if before.strip():
        raise ValueError("go_pred must be lines such as 'Molecular Function (MF): GO:0005488, ...'")
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        _, *terms = between = _ID.split(body)
        if any(re.search(r"GO:[0-9]", text) for text in between[::2]):
            raise ValueError("go_pred holds an ID that is not 'GO:' and seven digits")
        aspect = re.sub(r"\W", "_", heading.lower())
        for term, after in zip(terms[::2], terms[1::2], strict=True):
            name = re.search(r"\((.*)\)", after)
            candidates[aspect].setdefault(term, name[1] if name else "")
    return candidates


def fit_candidates(candidates: Candidates, max_chars: int | None) -> Shown:
    """Drops names before IDs, and takes from the aspects in turn.

    General terms keep their IDs longest, as the likeliest to be right. Specific terms keep their
    names longest, as the ones that a model is least likely to know.
    """
    ids = {aspect: list(terms) for aspect, terms in candidates.items()}
    labels = {(aspect, term): term for aspect, term in _in_turn(ids)}

    def render() -> str:
        lines = {aspect: ", ".join(labels[aspect, term] for term in ids[aspect]) for aspect in ids}
        return "\n".join(f"{aspect}: {line}" for aspect, line in lines.items() if line)

    length = len(render())
    while max_chars is not None and length > max_chars:
        (aspect, _), _ = labels.popitem()
        ids[aspect].pop()
        length = len(render())
    if len(labels) < sum(map(len, candidates.values())):
        return Shown(render(), ids)
    for aspect, term in _in_turn({aspect: terms[::-1] for aspect, terms in ids.items()}):
        if name := candidates[aspect][term]:
            length += len(name) + len(" ()")
            if max_chars is not None and length > max_chars:
                break
            labels[aspect, term] = f"{term} ({name})"
    return Shown(render(), ids)


def _in_turn(ids: dict[str, list[str]]) -> list[tuple[str, str]]:
    """Each aspect's first term, then each one's second, and so on."""
    rounds = zip_longest(*([(aspect, term) for term in terms] for aspect, terms in ids.items()))
    return [entry for entries in rounds for entry in entries if entry]
