"""The GO reward."""

import json
import re
from collections.abc import Callable, Mapping
from statistics import fmean
from typing import Any

from bioreward._native import GoGold
from bioreward._task.options import StrPath
from bioreward._task.scorer import Markers, Reply, Weights
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.profiles import ASPECTS, DEFAULT_PROFILE, check_term_names, chosen_weights
from bioreward.reference._json import DECODER, Object, distance, is_readable, tree_of
from bioreward.reference._ontology import Ontology
from bioreward.reference._reply import SPACE
from bioreward.reference._scorer import Scorer

SUMMARY = "functional_summary"
EXACT_ID = re.compile(r"GO:[0-9]{7}")
NAMED_TERM = re.compile(r"[ \t\r\n]*[Gg][Oo][:_]([0-9]{7})(?![0-9])")

Gold = dict[str, set[str]]


class GoScorer(Scorer):
    """Takes the arguments of `bioreward.GoScorer`, but no `ia`.

    `ontology` is a path or a name, since the reference reads the file itself. It serves
    `propagate` and `term_names`, and adds no metrics.
    """

    metric_names = (
        "json_format_score",
        "go_f1_mean",
        "go_f1_all_aspects",
        "go_ted_score",
        "aspect_presence_accuracy",
        "go_mf_f1",
        "go_bp_f1",
        "go_cc_f1",
        "go_pair_f1",
        "go_pair_precision",
        "go_pair_recall",
        "go_term_count",
        "go_repeat_count",
        "empty_aspect_accuracy",
    )

    def __init__(
        self,
        reward_profile: str = DEFAULT_PROFILE,
        *,
        reward_weights: Weights | None = None,
        require_reasoning_end: bool = False,
        reasoning_markers: Markers | None = None,
        ontology: StrPath | None = None,
        propagate: bool = False,
        term_names: bool = False,
    ) -> None:
        weights = chosen_weights(reward_profile, reward_weights)
        super().__init__(weights, require_reasoning_end, reasoning_markers)
        if propagate and ontology is None:
            raise ValueError("propagate needs an ontology")
        check_term_names(term_names, propagate)
        self._term_names = term_names
        self._ontology = Ontology(ontology) if propagate and ontology is not None else None

    def parse(self, reply: Reply) -> dict[str, Any] | None:
        found = find_answer(self._visible(reply)[0])
        if found is None:
            return None
        fields = dict(found[0].pairs)
        summary = fields[SUMMARY] if isinstance(fields.get(SUMMARY), str) else None
        terms = {a: terms_named_by(self._items(fields.get(a))) for a in ASPECTS}
        if self._ontology is not None:
            terms = {a: self._ontology.primary(terms[a]) for a in ASPECTS}
        return {SUMMARY: summary, **terms}

    def _items(self, value: Any) -> list[Any]:
        """With `term_names`, an item that is a term's name becomes that term's ID."""
        if self._ontology is None or not self._term_names:
            return items_of(value)
        named = self._ontology.term_named
        return [(is_text(item) and named(item)) or item for item in items_of(value)]

    def _graded(self, terms: list[str], aspect: str) -> list[str]:
        return terms if self._ontology is None else self._ontology.propagated(terms, aspect)

    def _read_gold(self, gold: AnyGoGold) -> Gold:
        if isinstance(gold, GoGold):
            gold = gold._lists()
        lists = json.loads(gold) if isinstance(gold, str) else gold
        if not isinstance(lists, Mapping) or set(lists) - set(ASPECTS):
            raise ValueError(f"bad gold: expected a mapping with keys among {ASPECTS}")
        ids = [item for items in lists.values() for item in items or []]
        if not ids or not all(map(is_exact_id, ids)):
            raise ValueError("bad gold: expected at least one ID, each GO: and seven digits")
        return {a: set(self._graded(list(lists.get(a) or []), a)) for a in ASPECTS}

    def _measure(self, text: str, gold: Gold) -> tuple[str, Mapping[str, float]]:
        found = find_answer(text)
        if found is None:
            return "no_answer", {}
        answer, source = found
        fields = dict(answer.pairs)
        strict = source == text and has_strict_form(
            answer, is_text if self._term_names else is_exact_id
        )
        items = {aspect: self._items(fields.get(aspect)) for aspect in ASPECTS}
        terms = {a: terms_named_by(items[a]) for a in ASPECTS}
        if not any(terms.values()):
            return "no_terms", {"json_format_score": strict}

        terms = {a: self._graded(terms[a], a) for a in ASPECTS}
        junk = {a: [item for item in items[a] if not term_named_by(item)] for a in ASPECTS}
        repeats = {a: len(terms[a]) - len(set(terms[a])) for a in ASPECTS}
        p = {a: len(set(terms[a])) + len(junk[a]) for a in ASPECTS}
        g = {a: len(gold[a]) for a in ASPECTS}
        h = {a: len(gold[a].intersection(terms[a])) for a in ASPECTS}
        f1 = {a: 2 * h[a] / (p[a] + g[a]) if p[a] + g[a] else 1 for a in ASPECTS}
        all_p, all_g, all_h, all_repeats = (sum(each.values()) for each in (p, g, h, repeats))

        fields.pop(SUMMARY, None)
        fields |= {a: terms[a] + junk[a] for a in ASPECTS}
        return "ok" if strict else "loose_format", {
            "json_format_score": strict,
            "go_f1_mean": fmean(f1[a] for a in ASPECTS if g[a]),
            "go_f1_all_aspects": fmean(f1.values()),
            "go_ted_score": tree_score(fields, gold, all_repeats),
            "aspect_presence_accuracy": fmean((p[a] > 0) == (g[a] > 0) for a in ASPECTS),
            "go_mf_f1": f1["molecular_function"],
            "go_bp_f1": f1["biological_process"],
            "go_cc_f1": f1["cellular_component"],
            "go_pair_f1": 2 * all_h / (all_p + all_g),
            "go_pair_precision": all_h / all_p,
            "go_pair_recall": all_h / all_g,
            "go_term_count": all_p,
            "go_repeat_count": all_repeats,
            "empty_aspect_accuracy": fmean([p[a] == 0 for a in ASPECTS if not g[a]] or [1]),
        }


def find_answer(text: str) -> tuple[Object, str] | None:
    """The last readable object with an aspect key, and its source text."""
    found = None
    start = text.find("{")
    while start >= 0:
        try:
            value, end = DECODER.raw_decode(text, start)
            is_answer = any(key in ASPECTS for key, _ in value.pairs) and is_readable(value)
        except (ValueError, RecursionError):
            is_answer = False
        if is_answer:
            found = value, text[start:end]
        start = text.find("{", end if is_answer else start + 1)
    return found


def items_of(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def term_named_by(item: Any) -> str | None:
    match = NAMED_TERM.match(item) if isinstance(item, str) else None
    return f"GO:{match[1]}" if match else None


def terms_named_by(items: list[Any]) -> list[str]:
    return [term for term in map(term_named_by, items) if term]


def is_exact_id(item: Any) -> bool:
    return isinstance(item, str) and EXACT_ID.fullmatch(item) is not None


def is_text(item: Any) -> bool:
    return isinstance(item, str) and item != ""


def has_strict_form(answer: Object, is_item: Callable[[Any], bool]) -> bool:
    fields = dict(answer.pairs)
    return (
        sorted(key for key, _ in answer.pairs) == sorted([SUMMARY, *ASPECTS])
        and isinstance(fields[SUMMARY], str)
        and fields[SUMMARY].strip(SPACE) != ""
        and all(isinstance(fields[a], list) and all(map(is_item, fields[a])) for a in ASPECTS)
    )


def tree_score(fields: dict[str, Any], gold: Gold, repeats: int) -> float:
    answer_tree = tree_of(Object(list(fields.items())))
    gold_tree = tree_of(Object([(aspect, list(ids)) for aspect, ids in gold.items()]))
    if sum(answer_tree.depths()) > 20_000:
        return 0
    scale = max(len(answer_tree.depths()) - repeats, len(gold_tree.depths())) - 4
    return max(0, 1 - distance(answer_tree, gold_tree) / scale)
