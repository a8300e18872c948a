"""A reply as one row for each term that it names."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from bioreward._task.predictions import Prediction
from bioreward._task.scorer import Reply
from bioreward.go._eval.votes import Votes
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import GoScorer


class TermPredictions:
    id_column = "protein_id"
    columns: tuple[str, ...] = ("aspect", "go_id", "name", "summary")

    def __init__(self, scorer: GoScorer) -> None:
        self._scorer = scorer

    def read(self, reply: Reply) -> Prediction:
        answer = self._scorer.parse(reply) or {}
        summary = answer.pop("functional_summary", None) or ""
        rows = [
            {"aspect": aspect, "go_id": term, "summary": summary} | self._lookup(term, aspect)
            for aspect, terms in answer.items()
            for term in sorted(set(terms))
        ]
        return Prediction(self._scorer._status(reply), rows)

    def voted(self, replies: Sequence[Reply]) -> list[dict[str, str]]:
        """Ancestors have rows too, since their shares are not those of any one term below."""
        written = [self.read(reply).rows for reply in replies]
        rows = {row["go_id"]: row for own in reversed(written) for row in own}
        summary = next((row["summary"] for own in written for row in own), "")
        shares, ontology = self._votes.shares(replies), self._scorer._ontology
        if ontology is not None:
            rows = {term: row for term, row in rows.items() if term not in ontology} | {
                term: {"aspect": ontology.aspect(term), "go_id": term, "name": ontology.name(term)}
                for term in shares
            }
        for term in rows.keys() - shares.keys():
            shares[term] = fmean(any(row["go_id"] == term for row in own) for own in written)
        ranked = sorted(rows, key=lambda t: (ASPECTS.index(rows[t]["aspect"]), -shares[t], t))
        return [rows[term] | {"summary": summary, "score": repr(shares[term])} for term in ranked]

    @cached_property
    def _votes(self) -> Votes:
        return Votes(self._scorer)

    def _lookup(self, term: str, aspect: str) -> dict[str, str]:
        """Models invent IDs, and a biologist should not have to find that out."""
        if (ontology := self._scorer._ontology) is None:
            return {}
        if ontology.is_obsolete(term):
            return {"name": ontology.name(term), "problem": "the term is obsolete"}
        if term not in ontology:
            return {"problem": "the term is not in the ontology"}
        if (home := ontology.aspect(term)) != aspect:
            return {"name": ontology.name(term), "problem": f"the term belongs to {home}"}
        return {"name": ontology.name(term)}
