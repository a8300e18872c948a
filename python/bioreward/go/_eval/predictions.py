"""A reply as one row for each term that it names."""

from bioreward._task.predictions import Prediction
from bioreward._task.scorer import Reply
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
