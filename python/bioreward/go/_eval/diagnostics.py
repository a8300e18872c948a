"""The ways in which a GO policy can earn its reward without annotating the protein."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bioreward._native import GoGold
from bioreward._task.diagnostics import FEWEST_CASES, Diagnostics, Finding, finding
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.scorer import Reply
from bioreward.go._eval.figures import has_gold
from bioreward.go._prompt.text import shown_candidates
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import FreeTextScorer, GoScorer

_TERMS = dict(zip(ASPECTS, ("mf_terms", "bp_terms", "cc_terms"), strict=True))

# A policy that picks the right candidates writes nothing else either, but leaves many out.
_COPIED_OF_WRITTEN, _COPIED_OF_SHOWN = 0.9, 0.8
_DROPPED = 0.8
_SHORT_SUMMARY, _SHORT_SUMMARIES = 20, 0.25


class GoDiagnostics(Diagnostics):
    def __init__(self, scorer: GoScorer) -> None:
        self._scorer = scorer

    def faults(self, replies: Sequence[Reply]) -> Mapping[str, Sequence[float]]:
        return self._scorer._facts(replies, [None] * len(replies))

    def answers(self, replies: Sequence[Reply]) -> list[frozenset[str]]:
        return list(map(frozenset, self._scorer._predicted_terms(replies)))

    def traits(self, replies: Sequence[Reply], examples: Sequence[Example]) -> Mapping[str, Any]:
        facts = self._scorer._facts(
            replies, (shown_candidates(e, self._scorer._ontology) for e in examples)
        )
        with_gold = has_gold([example.gold for example in examples])
        return facts | dict(zip(ASPECTS, with_gold.T, strict=True))

    def gold_findings(self, examples: Sequence[Example]) -> Iterator[Finding]:
        if (ontology := self._scorer._ontology) is None:
            return
        golds = [set().union(*GoGold(example.gold)._lists().values()) for example in examples]
        if unknown := {term for term in set().union(*golds) if term not in ontology}:
            yield finding(
                "unknown_gold",
                f"The gold of {sum(bool(gold & unknown) for gold in golds):,} of {len(golds):,} "
                f"proteins has terms that the ontology lacks or marks obsolete: {len(unknown):,} "
                f"in all, such as {min(unknown)}. They gain no ancestors, and CAFA's figures leave "
                "them out. Give --ontology the release that the gold was made with.",
            )

    def remedy_for(self, unreadable_reply: str) -> str | None:
        if "GO:" in unreadable_reply and not isinstance(self._scorer, FreeTextScorer):
            return "To grade the IDs that a reply names in prose, add --free-text and --ontology."
        return None

    def missing_baselines(self, examples: Sequence[Example]) -> str | None:
        if any(shown_candidates(example, None) is not None for example in examples):
            return None
        return (
            "The rollouts have neither `info` nor our prompt, so the baselines that copy "
            "candidates cannot be computed."
        )

    def findings(self, traits: Mapping[str, Array]) -> Iterator[Finding]:
        yield from _copies_candidates(traits)
        yield from _drops_an_aspect(traits)
        if not isinstance(self._scorer, FreeTextScorer):
            yield from _empty_summary(traits)


def _copies_candidates(traits: Mapping[str, Array]) -> Iterator[Finding]:
    were_shown = traits["candidates"] > 0
    written = sum(traits[column][were_shown].sum() for column in _TERMS.values())
    copied, shown = traits["copied"].sum(), traits["candidates"].sum()
    if were_shown.sum() >= FEWEST_CASES and copied >= max(
        _COPIED_OF_WRITTEN * written, _COPIED_OF_SHOWN * shown
    ):
        yield finding(
            "copies_candidates",
            f"{copied / written:.0%} of the terms that the model writes are its prompt's "
            f"candidates, and it writes {copied / shown:.0%} of them. To see what it knows, "
            "evaluate or train with omit_evidence=candidates.",
        )


def _drops_an_aspect(traits: Mapping[str, Array]) -> Iterator[Finding]:
    is_empty = {
        aspect: traits[column][traits[aspect] > 0] == 0 for aspect, column in _TERMS.items()
    }
    dropped = [
        f"{aspect} in {empty.mean():.0%}"
        for aspect, empty in is_empty.items()
        if len(empty) >= FEWEST_CASES and empty.mean() >= _DROPPED
    ]
    if dropped:
        yield finding(
            "drops_an_aspect",
            f"The model writes no term for {' and '.join(dropped)} of the answers where gold has "
            "some. Reward cannot teach a list that is never tried: warm-start on replies that "
            "fill all three.",
        )


def _empty_summary(traits: Mapping[str, Array]) -> Iterator[Finding]:
    if (share := (traits["summary_length"] < _SHORT_SUMMARY).mean()) >= _SHORT_SUMMARIES:
        yield finding(
            "empty_summary",
            f"{share:.0%} of the answers have a summary of under {_SHORT_SUMMARY} characters. The "
            "reward never judges the summary, so if you need it, add a reward that does, or a KL "
            "penalty.",
        )
