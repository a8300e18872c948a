"""The GO task, as the adapters and the command line see it."""

import json
from collections.abc import Mapping
from typing import Any

from bioreward._data.cells import parse_literal
from bioreward._native import GO_METRICS, GoGold
from bioreward._task import Task
from bioreward.go._baselines import baselines, label_shares, perfect_reply
from bioreward.go._cafa import CafaFigures
from bioreward.go._data import GoData
from bioreward.go._profiles import ASPECTS, DEFAULT_PROFILE, PROFILES
from bioreward.go._prompt import SYSTEM_PROMPT
from bioreward.go._scorer import GoScorer
from bioreward.go._submission import cafa_submission


def _owns_gold(cell: Any) -> bool:
    return isinstance(cell, str | Mapping) and any(aspect in cell for aspect in ASPECTS)


def _read_gold(cell: Any) -> str:
    if isinstance(cell, str) and "'" in cell:
        # pandas saves a dict as Python text.
        cell = parse_literal(cell) or cell
    if not isinstance(cell, str | Mapping):
        raise ValueError(f"bad gold: expected a JSON object, not {cell!r:.40}")
    gold = GoGold(cell)
    return cell if isinstance(cell, str) else json.dumps(gold._lists())


GO = Task(
    id="bioreason-go-rl",
    data_type=GoData,
    scorer_type=GoScorer,
    metrics=GO_METRICS,
    profiles=tuple(dict.fromkeys([DEFAULT_PROFILE, *PROFILES])),
    system_prompt=SYSTEM_PROMPT,
    owns_gold=_owns_gold,
    read_gold=_read_gold,
    perfect_reply=perfect_reply,
    baselines=baselines,
    label_shares=label_shares,
    figures=CafaFigures,
    submission=cafa_submission,
    demo_policies=("copied candidates", "roots only"),
    demo_metrics=("go_f1_mean", "go_ted_score", "json_format_score"),
)
