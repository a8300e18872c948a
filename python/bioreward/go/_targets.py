"""The replies that supervised training teaches."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from bioreward._base.example import Example
from bioreward.go._ontology import Ontology
from bioreward.go._profiles import ASPECTS
from bioreward.go._rows import Protein
from bioreward.go._uniprot import without_citations

_Lists: TypeAlias = Mapping[str, Sequence[str]]

_LEADS = dict(zip(ASPECTS, ("Function", "Process", "Location"), strict=True))


def gold_reply(protein: Protein, ontology: Ontology | None, *, short: bool) -> str:
    def name_of(term: str) -> str:
        return next(filter(None, _names(term, protein, ontology)), "")

    specific = _most_specific(protein.gold, ontology)
    summary = (
        " ".join(without_citations(protein.evidence["function"]).split())
        or _summary(specific, name_of, per_aspect=3)
        or "The protein has the functions that are listed."
    )
    return _reply(summary, specific if short else protein.gold)


def copied_reply(example: Example, protein: Protein, ontology: Ontology | None) -> str:
    """It holds nothing that the prompt does not show, so it teaches no answers."""

    def name_of(term: str) -> str:
        names = _names(term, protein, ontology)
        return next((name for name in names if f"{term} ({name})" in example.user_prompt), "")

    shown = example.info["candidates"]
    summary = _summary(_most_specific(shown, ontology), name_of, per_aspect=1)
    return _reply(summary or "The candidate terms.", shown)


def _reply(summary: str, lists: _Lists) -> str:
    return json.dumps({"functional_summary": summary, **lists}, ensure_ascii=False)


def _most_specific(lists: _Lists, ontology: Ontology | None) -> _Lists:
    if ontology is None:
        return lists
    return {aspect: ontology._most_specific(terms, aspect) for aspect, terms in lists.items()}


def _names(term: str, protein: Protein, ontology: Ontology | None) -> list[str]:
    """The ontology's name for it, then the row's own."""
    known = [ontology.name(term)] if ontology is not None and term in ontology else []
    return known + [names[term] for names in protein.candidates.values() if term in names]


def _summary(lists: _Lists, name_of: Callable[[str], str], per_aspect: int) -> str:
    """Names the last few terms of each list: candidates end with the specific ones."""
    sentences = []
    for aspect, terms in lists.items():
        if names := list(filter(None, map(name_of, terms)))[-per_aspect:]:
            sentences.append(f"{_LEADS[aspect]}: {'; '.join(names)}.")
    return " ".join(sentences)
