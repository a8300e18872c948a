"""The PubMedQA reward."""

import re
from collections.abc import Mapping

from bioreward._task.scorer import Markers, Reply, Weights
from bioreward.pubmedqa._reward import LABELS, WEIGHTS
from bioreward.reference._reply import SPACE
from bioreward.reference._scorer import Scorer

BLOCK = re.compile(r"<answer>((?:(?!<answer>).)*?)</answer>", re.DOTALL)


class PubMedQAScorer(Scorer):
    """Takes the arguments of `bioreward.PubMedQAScorer`."""

    metric_names = ("correct_label", "format_reward", *(f"answered_{label}" for label in LABELS))

    def __init__(
        self,
        *,
        reward_weights: Weights | None = None,
        require_reasoning_end: bool = False,
        reasoning_markers: Markers | None = None,
    ) -> None:
        super().__init__(
            WEIGHTS if reward_weights is None else reward_weights,
            require_reasoning_end,
            reasoning_markers,
        )

    def parse(self, reply: Reply) -> str | None:
        return label_of(BLOCK.findall(self._visible(reply)[0]))

    def _read_gold(self, gold: str) -> str:
        if gold not in LABELS:
            raise ValueError(f"bad gold: {gold!r} is not one of {LABELS}")
        return gold

    def _measure(self, text: str, gold: str) -> tuple[str, Mapping[str, float]]:
        blocks = BLOCK.findall(text)
        if not blocks:
            return "no_answer", {}
        label = label_of(blocks)
        well_formed = len(blocks) == 1 and label is not None
        return "ok" if well_formed else "loose_format", {
            "correct_label": label == gold,
            "format_reward": well_formed,
            **{f"answered_{each}": label == each for each in LABELS},
        }


def label_of(blocks: list[str]) -> str | None:
    label = blocks[-1].lower().strip(SPACE + ".!*_`\"'") if blocks else None
    return label if label in LABELS else None
