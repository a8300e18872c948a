"""The part of an explanation that lists terms."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import islice
from textwrap import fill

from bioreward._task.explanation import Explanation, named_list
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS, F1_METRICS

_LINE_WIDTH = 100
_NAMES_SHOWN, _NAMES_SUGGESTED, _LONGEST_NAME = 50, 10, 400
# Terms in an aspect that has no gold do not move these.
_BLIND_WITHOUT_GOLD = {
    "json_format_score",
    "go_f1_mean",
    "go_pair_recall",
    "go_cafa_f1",
    "go_cafa_f1_weighted",
}


@dataclass(frozen=True)
class GoExplanation(Explanation):
    def _details(self) -> Iterator[str]:
        if self.named or self.suggestions:
            yield from ("", "names:")
        for name, term in islice(self.named.items(), _NAMES_SHOWN):
            yield f"  {name.strip()!r} is {term}"
        for name, closest in self.suggestions.items():
            yield f"  {name!r} is unknown, and earns nothing; the closest name is {closest!r}"
        for aspect, kinds in self.aspects.items():
            if any(kinds.values()):
                yield from ("", f"{aspect}:")
            for kind, items in kinds.items():
                if items:
                    line = (
                        f"{kind.replace('_', ' ')} ({len(items)}): {named_list(items, self.names)}"
                    )
                    yield fill(
                        line,
                        _LINE_WIDTH,
                        initial_indent="  ",
                        subsequent_indent="    ",
                        break_on_hyphens=False,
                    )
            if self._terms_are_free(aspect):
                yield "  these cost nothing: the reward skips an aspect in which gold has no term"

    def _terms_are_free(self, aspect: str) -> bool:
        kinds = self.aspects[aspect]
        has_gold = kinds["hit"] or kinds["missed"] or kinds.get("inferred_hit")
        blind = _BLIND_WITHOUT_GOLD | {F1_METRICS[other] for other in ASPECTS if other != aspect}
        weighted = {metric for metric, part in self.parts.items() if part["weight"]}
        return bool(kinds["extra"]) and not (has_gold or kinds["junk"]) and weighted <= blind


def explained_names(
    written: Mapping[str, list[str]], ontology: Ontology
) -> tuple[dict[str, str], dict[str, str]]:
    """What each aspect's names became, and the closest real name to those that are unknown."""
    aspects = {name: aspect for aspect, names in written.items() for name in names}
    named = {name: term for name in aspects if (term := ontology._term_named(name))}
    unknown = [name for name in aspects if name not in named and 0 < len(name) < _LONGEST_NAME]
    return named, {
        name: _closest(name, ontology._names(aspects[name]).values() or [""])
        for name in unknown[:_NAMES_SUGGESTED]
    }


def _closest(written: str, names: Iterable[str]) -> str:
    """difflib is slow, so it sees only the names that have the most of the words' beginnings."""
    stems = {word[:5] for word in re.findall(r"[a-z0-9]+", written.lower())[:12]}

    def likeness(name: str) -> tuple[int, int]:
        return sum(map(name.lower().__contains__, stems)), -abs(len(name) - len(written))

    likely = nlargest(300, names, key=likeness)
    return max(
        likely, key=lambda name: SequenceMatcher(None, written.lower(), name.lower()).ratio()
    )
