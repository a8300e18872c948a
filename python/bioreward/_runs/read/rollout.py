"""A rollout, whichever tool saved it."""

import json
import math
from hashlib import blake2b
from typing import Any, NamedTuple

from bioreward._io.records import Row
from bioreward._runs.read.cells import (
    flag_in,
    info_in,
    name_in,
    number_in,
    part_in,
    step_in,
    word_in,
)
from bioreward._runs.read.messages import saved_prompt, saved_reply, user_text
from bioreward._task.data import Part
from bioreward._task.example import Example
from bioreward._task.scorer import Reply, after_reasoning
from bioreward._task.task import AnyTask

VERBATIM = "bioreward_verbatim"
"""A column that marks a completion as the model's own text, whatever it looks like."""
OWN_ID = "bioreward_id"
"""A column for an ID that is known to name the example, and not the rollout."""
SETTINGS = "bioreward_settings"
"""A column for the scoring options that the run recorded."""
WEIGHTS = "bioreward_weights"
"""A column for the weight of each reward that the run gave, whether it is ours or not."""
CAVEAT = "bioreward_caveat"
"""A column for a sentence that the verdict must add, unless the run marks its parts."""
_TOKEN_LIMIT = ("length", "max_tokens", "max_output_tokens")


class Rollout(NamedTuple):
    gold: str
    prompt: Any
    info: dict[str, Any]
    row: int
    """Its place in the input, from 1. Broken rows count, so skipping them moves nothing."""
    reply: str
    id: str | None = None
    group: str | None = None
    """Shared by the rollouts of one prompt; None if the file does not say."""
    example: str | None = None
    """Like `group`, but the example's own ID where it has one, which holds from run to run."""
    aspect: str = ""
    """Empty unless the prompt asked about this one alone."""
    step: int | None = None
    part: Part | None = None
    """Whether a trainer made it to learn from or to evaluate; None if the file does not say."""
    model: str | None = None
    failed: bool = False
    """Whether the run recorded an error or a timeout for it."""
    hit_limit: bool = False
    """Whether the run recorded that the token limit ended it."""
    follows_reasoning: bool = False
    recorded_reward: float = math.nan
    """What the run itself gave it; NaN if the file does not say."""

    def as_scored(self) -> Reply:
        return after_reasoning(self.reply) if self.follows_reasoning else self.reply

    def as_example(self) -> Example:
        return Example(
            user_text(self.prompt), self.gold, self.info | {"id": self.example or self.row}
        )

    def notes(self) -> list[str]:
        """What the run recorded that its score does not show."""
        failed = (
            "This rollout failed: the run recorded an error or a timeout. It is scored as saved."
        )
        hit_limit = "The run recorded that the token limit ended this reply."
        return [failed] * self.failed + [hit_limit] * self.hit_limit


def rollout_of(cells: Row, row: int, task: AnyTask, warnings: list[str]) -> Rollout:
    """From a row in our columns. What is passed over is added to `warnings`."""
    aspect, gold = task.files.asked_for(task.read_gold(cells["answer"]), cells)
    reply, follows_reasoning = cells["completion"], False
    if not (cells.get(VERBATIM) and isinstance(reply, str)):
        reply, follows_reasoning = saved_reply(reply, warnings)
    (own_id, plain_id), cell = ids_in(cells, task), cells.get
    group = _first_name(cell("group"), cell("example_id"), cell("doc_id"))
    # A plain `id` may name the rollout and not its prompt, so it is the last resort.
    group = group or own_id or _digest(cell("prompt")) or plain_id
    example = own_id or group
    if aspect and (name := own_id or plain_id):
        example = group = f"{name} {aspect}"
    return Rollout(
        row=row,
        reply=reply,
        gold=gold,
        id=own_id or plain_id,
        group=group,
        example=example,
        aspect=aspect,
        step=step_in(cell("step"), warnings),
        part=part_in(cell("part"), warnings),
        prompt=cell("prompt"),
        info=info_in(cell("info")),
        model=name_in(cell("model")),
        failed=flag_in(cell("error")) or flag_in(cell("failed")) or flag_in(cell("is_timeout")),
        hit_limit=word_in(cell("finish_reason")) in _TOKEN_LIMIT or flag_in(cell("is_truncated")),
        follows_reasoning=follows_reasoning or flag_in(cell("follows_reasoning")),
        recorded_reward=number_in(cell("reward")),
    )


def ids_in(cells: Row, task: AnyTask) -> tuple[str | None, str | None]:
    """The ID that is known to name the example, and the plain `id`."""
    files, in_info = task.files, info_in(cells.get("info")).get("id", cells.get("info.id"))
    own = _first_name(cells.get(OWN_ID), in_info, *map(cells.get, files.id_columns))
    plain = name_in(cells.get("id"))
    return own and files.plain_id(own), plain and files.plain_id(plain)


def _first_name(*cells: Any) -> str | None:
    return next(filter(None, map(name_in, cells)), None)


def _digest(prompt: Any) -> str | None:
    if not (prompt := saved_prompt(prompt)):
        return None
    return blake2b(json.dumps(prompt, default=str).encode(), digest_size=8).hexdigest()
