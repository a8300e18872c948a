"""How the commands show a protein and the GO metrics."""

import json
import re
from collections.abc import Sequence

from bioreward._task.example import Example
from bioreward._task.presentation import Presentation
from bioreward.go._eval.figures import COMPARED
from bioreward.go._reward.profiles import ASPECTS, F1_METRICS

_MEANINGS = {
    "json_format_score": "The reply is exactly the JSON object that was asked for",
    "go_f1_mean": "Agreement with gold's terms (F1), averaged over the aspects that have gold",
    "go_f1_all_aspects": "The same over all three aspects, so terms where gold has none cost",
    "go_ted_score": "How few edits turn the answer's tree into gold's",
    "aspect_presence_accuracy": "The share of aspects that are filled or empty as in gold",
    **{
        metric: f"F1 in {aspect}, where an empty list against empty gold counts as 1"
        for aspect, metric in F1_METRICS.items()
    },
    "go_pair_f1": "F1 over the terms of all three aspects together",
    "go_pair_precision": "The share of the answer's terms that are in gold",
    "go_pair_recall": "The share of gold's terms that are in the answer",
    "go_term_count": "Distinct terms and junk items in an answer",
    "go_repeat_count": "Terms that are written again in the same list",
    "empty_aspect_accuracy": "The share of the aspects without gold that are left empty",
    "go_cafa_f1": "F1 once every term's ancestors are added, as CAFA does",
    "go_cafa_f1_weighted": "The same, with rare terms weighing more",
    "go_unknown_term_rate": "The share of the answer's terms that the ontology lacks",
    **{f"{aspect} f1": "F1 over the proteins that have gold in it" for aspect in ASPECTS},
    **{f"{a} cafa {name}": meaning for a in ASPECTS for name, meaning in COMPARED.items()},
}


class GoPresentation(Presentation):
    meanings = _MEANINGS
    typical_baselines = ("copied candidates",)

    def subject(self, user_prompt: str) -> str:
        return ", ".join(re.findall(r"^(?:Protein|Organism): (.*)", user_prompt, re.MULTILINE))

    def label_shares(self, examples: Sequence[Example]) -> dict[str, float]:
        """The share of proteins that have gold in each aspect."""
        golds = [json.loads(example.gold) for example in examples]
        return {a: sum(bool(gold.get(a)) for gold in golds) / len(golds) for a in ASPECTS}
