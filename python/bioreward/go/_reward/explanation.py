"""The part of an explanation that lists terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import fill

from bioreward._task.explanation import Explanation, named_list
from bioreward.go._reward.profiles import ASPECTS, F1_METRICS

_LINE_WIDTH = 100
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
