"""The replies that supervised training teaches."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from bioreward._task.example import Example
from bioreward.go._data.rows import Protein
from bioreward.go._data.uniprot import without_citations
from bioreward.go._prompt.candidates import Candidates, label_of, name_in
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS

_Lists: TypeAlias = Mapping[str, Sequence[str]]

_LEADS = dict(zip(ASPECTS, ("Function", "Process", "Location"), strict=True))


def gold_reply(protein: Protein, ontology: Ontology | None, *, short: bool, by_name: bool) -> str:
    candidates = protein.candidates()

    def name_of(term: str) -> str:
        return next(_names(term, candidates, ontology), "")

    specific = _most_specific(protein.gold, ontology)
    summary = (
        " ".join(without_citations(protein.evidence["function"]).split())
        or _summary(specific, name_of, per_aspect=3)
        or "The protein has the functions that are listed."
    )
    return _reply(summary, specific if short else protein.gold, ontology if by_name else None)


def copied_reply(
    example: Example, protein: Protein, ontology: Ontology | None, *, by_name: bool
) -> str:
    """It holds nothing that the prompt does not show, so it teaches no answers."""
    candidates = protein.candidates()

    def name_of(term: str) -> str:
        names = _names(term, candidates, ontology)
        labels = {name if by_name else label_of(term, name): name for name in names}
        return next((labels[label] for label in labels if label in example.user_prompt), "")

    shown = example.info["candidates"]
    summary = _summary(_most_specific(shown, ontology), name_of, per_aspect=1)
    return _reply(summary or "The candidate terms.", shown, ontology if by_name else None)


def _reply(summary: str, lists: _Lists, naming: Ontology | None) -> str:
    if naming is not None:
        lists = {aspect: list(map(naming._as_name, terms)) for aspect, terms in lists.items()}
    return json.dumps({"functional_summary": summary, **lists}, ensure_ascii=False)


def _most_specific(lists: _Lists, ontology: Ontology | None) -> _Lists:
    if ontology is None:
        return lists
    return {aspect: ontology._most_specific(terms, aspect) for aspect, terms in lists.items()}


def _names(term: str, candidates: Candidates, ontology: Ontology | None) -> Iterator[str]:
    """The ontology's name for it, then the row's own."""
    known = [ontology.name(term)] if ontology is not None and term in ontology else []
    return filter(None, known + [name_in(each.get(term, "")) for each in candidates.values()])


def _summary(lists: _Lists, name_of: Callable[[str], str], per_aspect: int) -> str:
    """Names the last few terms of each list: candidates end with the specific ones."""
    sentences = []
    for aspect, terms in lists.items():
        if names := list(filter(None, map(name_of, terms)))[-per_aspect:]:
            sentences.append(f"{_LEADS[aspect]}: {'; '.join(names)}.")
    return " ".join(sentences)
