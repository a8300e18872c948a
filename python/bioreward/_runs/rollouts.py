"""Rollouts, a column at a time: a Python call for each cell would cost more than scoring them."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import compress, repeat
from typing import Any, NamedTuple, TypeVar

from bioreward._base.scorer import Reply, after_reasoning
from bioreward._base.task import AnyTask
from bioreward._native import read_reply
from bioreward._readers.records import Needs
from bioreward._runs.cells import NO_INFO, flag_in, info_in, name_in, step_in
from bioreward._runs.layouts import HINT, OWN_ID, VERBATIM, Cells
from bioreward._runs.messages import may_be_messages, saved_prompt, saved_reply
from bioreward._runs.ownership import NAMING_COLUMNS, Ownership

T = TypeVar("T")

_NEEDS = Needs(("completion",), ("answer",), hint=HINT)
_TOKEN_LIMIT = ("length", "max_tokens", "max_output_tokens")
_ABSENT = object()


class Rollout(NamedTuple):
    row: int
    """Its place in the input, from 1. Broken rows count, so skipping them moves nothing."""
    reply: str
    gold: str
    id: str | None
    group: str | None
    """Shared by the rollouts of one prompt; None if the file does not say."""
    example: str | None
    """Like `group`, but the example's own ID where it has one, which holds from run to run."""
    step: int | None
    is_eval: bool
    """Whether a trainer made it to evaluate, and not to learn from."""
    prompt: Any
    info: dict[str, Any]
    model: str | None
    failed: bool
    """Whether the run recorded an error or a timeout for it."""
    hit_limit: bool
    """Whether the run recorded that the token limit ended it."""
    follows_reasoning: bool

    def as_scored(self) -> Reply:
        return after_reasoning(self.reply) if self.follows_reasoning else self.reply

    def notes(self) -> list[str]:
        """What the run recorded that its score does not show."""
        notes = {
            "This rollout failed: the run recorded an error or a timeout. It is scored as saved.": (
                self.failed
            ),
            "The run recorded that the token limit ended this reply.": self.hit_limit,
        }
        return [note for note, applies in notes.items() if applies]


class Batch(NamedTuple):
    """The fields of Rollout, as lists."""

    rows: list[int]
    replies: list[str]
    golds: list[str]
    ids: list[str | None]
    groups: list[str | None]
    examples: list[str | None]
    steps: list[int | None]
    is_eval: list[bool]
    prompts: list[Any]
    infos: list[dict[str, Any]]
    models: list[str | None]
    failed: list[bool]
    hit_limit: list[bool]
    follows_reasoning: list[bool]

    @classmethod
    def empty(cls) -> "Batch":
        return cls._make([] for _ in cls._fields)

    def extend(self, more: "Batch") -> None:
        columns: Iterable[Any] = self
        for column, cells in zip(columns, more, strict=True):
            column.extend(cells)

    def cut_at(self, index: int) -> tuple["Batch", "Batch"]:
        if index >= len(self.rows):
            return self, self.empty()
        before = Batch._make(each[:index] for each in self)
        return before, Batch._make(each[index:] for each in self)

    def at(self, index: int) -> Rollout:
        return Rollout._make(column[index] for column in self)

    def rollouts(self) -> Iterator[Rollout]:
        return map(Rollout._make, zip(*self, strict=True))

    def as_scored(self) -> Sequence[Reply]:
        if any(self.follows_reasoning):
            return [rollout.as_scored() for rollout in self.rollouts()]
        return self.replies


class Parser:
    """Makes batches of rows that are in our columns. One bad row fails its whole batch."""

    def __init__(self, task: AnyTask | None) -> None:
        self.task = task
        self._ownership = Ownership(task)
        self._own_naming: tuple[Any, ...] | None = None
        self._known_gold = lru_cache(maxsize=4096)(self._gold)

    def batch(
        self, rows: list[Cells], numbers: Iterable[int], columns: Set[str], defaults: Cells
    ) -> Batch | None:
        """Rows of other environments are left out. `defaults` stand in for missing cells."""
        golds = self._golds(rows, columns)
        if None in golds:
            rows, numbers = list(compress(rows, golds)), compress(numbers, golds)
            if not (golds := list(filter(None, golds))):
                return None
        assert self.task is not None
        table = _Table(rows, columns, defaults)
        replies, follows_reasoning = _replies(table)
        infos = table.column("info", info_in, NO_INFO)
        own_ids = table.names(OWN_ID, read=self._own_id)
        if "info" in columns:
            own_ids = _or_else(own_ids, lambda: _each(self._own_id, _under("id", infos)))
        id_columns = self.task.id_columns
        own_ids = _or_else(own_ids, lambda: table.names(*id_columns, read=self._own_id))
        plain_ids = table.names("id", read=self._own_id)
        # A plain `id` may name the rollout and not its prompt, so it is the last resort.
        groups = _or_else(
            table.names("group", "example_id"),
            lambda: own_ids,
            lambda: _digests(table.cells("prompt")) if "prompt" in columns else plain_ids,
            lambda: plain_ids,
        )
        return Batch(
            rows=list(numbers),
            replies=replies,
            golds=golds,
            ids=_or_else(own_ids, lambda: plain_ids),
            groups=groups,
            examples=_or_else(own_ids, lambda: groups),
            steps=table.column("step", step_in, None),
            is_eval=table.column("part", lambda cell: cell == "eval", False),
            prompts=table.cells("prompt"),
            infos=infos,
            models=table.names("model"),
            failed=table.flags("error", "failed", "is_timeout"),
            hit_limit=_or_else(
                table.column("finish_reason", _is_token_limit, False),
                lambda: table.flags("is_truncated"),
            ),
            follows_reasoning=_or_else(follows_reasoning, lambda: table.flags("follows_reasoning")),
        )

    def _golds(self, rows: list[Cells], columns: Set[str]) -> list[Any]:
        cells = _under("answer", rows, _ABSENT)
        if _ABSENT in cells:
            _NEEDS.check("the row", rows[cells.index(_ABSENT)])
        is_named = not columns.isdisjoint(NAMING_COLUMNS)
        naming = [_under(name, rows) for name in NAMING_COLUMNS if is_named]
        try:
            return list(map(self._known_gold, cells, *naming))
        except TypeError:  # A cell that is a mapping cannot be looked up.
            return list(map(self._gold, cells, *naming))

    def _gold(self, cell: Any, *naming: Any) -> str | None:
        if self.task is not None and naming == self._own_naming:
            try:
                return self.task.read_gold(cell)
            except ValueError:
                pass  # It may be another task's.
        cells = dict(zip(NAMING_COLUMNS, naming, strict=False), answer=cell)
        if (owner := self._ownership.owner_of(cells)) is None:
            return None
        self.task, self._own_naming = owner, naming
        return owner.read_gold(cell)

    def _own_id(self, cell: Any) -> str | None:
        assert self.task is not None
        return (name := name_in(cell)) and self.task.plain_id(name)


class _Table(NamedTuple):
    rows: list[Cells]
    columns: Set[str]
    defaults: Cells

    def cells(self, name: str) -> list[Any]:
        default = self.defaults.get(name)
        if name not in self.columns:
            return [default] * len(self.rows)
        cells = _under(name, self.rows)
        return cells if default is None else [default if c is None else c for c in cells]

    def column(self, name: str, read: Callable[[Any], T], absent: T) -> list[T]:
        if name not in self.columns and name not in self.defaults:
            return [absent] * len(self.rows)
        return _each(read, self.cells(name))

    def names(self, *columns: str, read: Callable[[Any], str | None] = name_in) -> list[str | None]:
        """In each row, the first of these that it has."""
        return self._first(columns, read, None)

    def flags(self, *columns: str) -> list[bool]:
        return self._first(columns, flag_in, False)

    def _first(self, columns: Sequence[str], read: Callable[[Any], T], absent: T) -> list[T]:
        values = [absent] * len(self.rows)
        for name in columns:
            if name in self.columns or name in self.defaults:
                values = _or_else(values, partial(self.column, name, read, absent))
        return values


def _under(name: str, rows: list[Cells], absent: object = None) -> list[Any]:
    return list(map(dict.get, rows, repeat(name), repeat(absent)))


def _each(read: Callable[[Any], T], cells: list[Any]) -> list[T]:
    """Reads a cell that repeats only once."""
    if not set(map(type, cells)) <= {str, int, type(None)}:
        return list(map(read, cells))
    values = {cell: read(cell) for cell in set(cells)}
    return list(map(values.__getitem__, cells))


def _or_else(values: list[T], *fallbacks: Callable[[], list[T]]) -> list[T]:
    """Fills the gaps from each fallback in turn, and calls none that is not needed."""
    for fallback in fallbacks:
        if all(values):
            break
        others = fallback()
        values = [a or b for a, b in zip(values, others, strict=True)] if any(values) else others
    return values


def _replies(table: _Table) -> tuple[list[str], list[bool]]:
    cells = _under("completion", table.rows, _ABSENT)
    types = set(map(type, cells))
    if types == {str} and not any(map(may_be_messages, cells)):
        return cells, [False] * len(cells)
    if types == {list}:
        with suppress(TypeError):
            return _unzipped(list(map(read_reply, cells)))
    if _ABSENT in cells:
        _NEEDS.check("the row", table.rows[cells.index(_ABSENT)])
    read = [
        (cell, False) if is_verbatim and isinstance(cell, str) else saved_reply(cell)
        for cell, is_verbatim in zip(cells, table.cells(VERBATIM), strict=True)
    ]
    return _unzipped(read)


def _unzipped(read: list[tuple[str, bool]]) -> tuple[list[str], list[bool]]:
    return [text for text, _ in read], [follows for _, follows in read]


def _is_token_limit(reason: Any) -> bool:
    return isinstance(reason, str) and reason.strip().lower() in _TOKEN_LIMIT


def _digests(prompts: Sequence[Any]) -> list[str | None]:
    digests: list[str | None] = []
    for index, prompt in enumerate(prompts):
        if index and prompt == prompts[index - 1]:
            digests.append(digests[-1])
        elif not (prompt := saved_prompt(prompt)):
            digests.append(None)
        else:
            text = json.dumps(prompt, default=str)
            digests.append(blake2b(text.encode(), digest_size=8).hexdigest())
    return digests
