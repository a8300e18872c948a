"""The checks that a protein's row gets, for an example that comes ready-made."""

import json
from dataclasses import replace

from bioreward._io.records import Record
from bioreward._task.example import Example
from bioreward.go._data.rows import EXACT_ID, Protein
from bioreward.go._prompt.text import LONG_ANSWERS, NAMED_ANSWERS, SHORT_ANSWERS
from bioreward.go._reward.gold import saved_gold
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scoring import GoScoring

_MADE_WITH = {
    LONG_ANSWERS.instructions: {"propagate": False},
    SHORT_ANSWERS.instructions: {"propagate": True},
    NAMED_ANSWERS.instructions: {"propagate": True, "term_names": True},
}


def checked_example(example: Example, *, recorded: dict[str, bool], needs_gold: bool) -> Example:
    # An edit may have dropped `info`, and our own instructions tell as much.
    told = GoScoring.recorded_in(_MADE_WITH.get(example.system_prompt, {}) | example.info)
    for name, made_with in told.items():
        if made_with != (loaded_with := recorded.get(name, False)):
            raise ValueError(
                f"this example was made with {name}={made_with!r} and is being loaded with "
                f"{name}={loaded_with}, so its reward would not be the one that its prompt "
                "describes"
            )
    gold = saved_gold(example.gold) if needs_gold or example.gold else ""
    info = {"id": "", "candidates": {}} | example.info | recorded
    return replace(example, gold=gold, info=info | {"candidates": _by_aspect(info["candidates"])})


def _by_aspect(candidates: object) -> dict[str, list[str]]:
    if isinstance(candidates, dict) and candidates.keys() <= set(ASPECTS):
        lists = {aspect: candidates.get(aspect) or [] for aspect in ASPECTS}
        if all(EXACT_ID.fullmatch(str(term)) for terms in lists.values() for term in terms):
            return lists
    raise ValueError(f"info's candidates must map aspects to IDs, not {candidates!r:.60}")


def protein_of(example: Example) -> Protein:
    """It has gold, and no evidence."""
    lists = json.loads(example.gold)
    gold = {aspect: sorted(set(lists.get(aspect) or ())) for aspect in ASPECTS}
    return Protein(example.info["id"], True, "", {"function": ""}, "", gold, Record("", "", {}))
