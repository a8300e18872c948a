"""Which questions make each part."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from bioreward._io import notes
from bioreward._io.cells import CellReader
from bioreward._io.locate import open_source
from bioreward._io.sources import Schema, Source
from bioreward._task.data import Data, Part
from bioreward._task.example import Example
from bioreward._task.loading.cache import cached, uncached
from bioreward._task.loading.dataset import as_dataset
from bioreward._task.loading.ready_made import is_ready_made, read_ready_made, warn_of_unused
from bioreward._task.options import CharLimit, Input, RowLimit, limit_of
from bioreward.pubmedqa._prompt import SYSTEM_PROMPT, build_prompt, end_of
from bioreward.pubmedqa._reward import LABELS, WEIGHTS
from bioreward.pubmedqa._rows import (
    KEY_COLUMNS,
    PROMPT_COLUMNS,
    SCHEMA,
    UNLABELLED,
    plain_id,
    read_id,
    read_label,
    read_question,
    saved_gold,
)

if TYPE_CHECKING:
    from datasets import Dataset


@cache
def official_test_ids() -> frozenset[str]:
    lines = Path(__file__).with_name("official_test_pmids.txt").read_text().splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))


class PubMedQAData(Data):
    TARGETS = ("gold", "arbitrary")

    num_examples: RowLimit = -1
    """Use the first N training questions; -1 for all."""
    config: str = "pqa_artificial"
    """The Hub config to train on: pqa_artificial or pqa_labeled."""
    dataset_name: Input[str] = "qiaojin/PubMedQA"
    """A Hub data set, a file, a folder, or "sample"."""
    holdout: Literal["random", "official"] = "random"
    """Evaluate on a random tenth, or on the official 500 test questions."""
    seed: int = 42
    """For the random split, and for `balance`."""
    balance: bool = False
    """Downsample each training class to the smallest."""
    num_eval_examples: RowLimit = -1
    """Use the first N eval questions; -1 for all."""
    revision: str | None = None
    """A commit of the Hub data set."""
    max_context_chars: CharLimit = -1
    """Keep this much of the end of the abstract, where the results are; -1 for no limit."""

    def has_eval_part(self) -> bool:
        with notes.holding():
            return not is_ready_made(self._open("train", SCHEMA))

    def _load(self, part: Part) -> Sequence[Example]:
        if self.config == "pqa_unlabeled":
            raise ValueError(
                "pqa_unlabeled has no labels to reward; use pqa_artificial or pqa_labeled"
            )
        source = self._open(part, SCHEMA)
        return cached(
            lambda: self._examples(part, source, needs_gold=True),
            dict(self) | {"part": part},
            [source.files],
        )

    def _questions(self, part: Part | None) -> list[Example]:
        return uncached(
            lambda: self._examples(part, self._open(part, UNLABELLED), needs_gold=False)
        )

    def _demonstrations(
        self, part: Part, targets: str, perfect_reply: Callable[[str], str]
    ) -> Iterable[tuple[Example, str]]:
        if targets == "gold":
            return super()._demonstrations(part, targets, perfect_reply)
        return zip(self._load(part), cycle(map(perfect_reply, LABELS)))

    def _open(self, part: Part | None, schema: Schema) -> Source:
        config = "pqa_labeled" if (part, self.holdout) == ("eval", "official") else self.config
        return open_source(
            self.dataset_name, schema, split="train", config=config, revision=self.revision
        )

    def _examples(
        self, part: Part | None, source: Source, *, needs_gold: bool
    ) -> Iterable[Example]:
        read = self._ready_made if is_ready_made(source) else self._from_rows
        return read(part, source, needs_gold=needs_gold)

    def _ready_made(self, part: Part | None, source: Source, *, needs_gold: bool) -> list[Example]:
        def checked(example: Example) -> Example:
            gold = saved_gold(example.gold) if needs_gold or example.gold else ""
            return replace(example, gold=gold)

        if part == "eval":
            raise ValueError(
                f"{source.name} has no eval part: ready-made examples are not split, so all of "
                "them are the train part"
            )
        warn_of_unused(self, ("holdout", "seed", "balance", "max_context_chars"), source)
        examples = read_ready_made(source, checked, limit_of(self.num_examples))
        if needs_gold:
            ids = [plain_id(example.info["id"]) for example in examples]
            _warn_of_test_questions(ids, "Leave them out")
            _note_label_shares(part, [example.gold for example in examples])
        return examples

    def _from_rows(
        self, part: Part | None, source: Source, *, needs_gold: bool
    ) -> Iterator[Example]:
        cells = CellReader()
        ids, labels = _read_keys(source, cells, needs_pmids=self.holdout == "official")
        if needs_gold:
            _check_labels(source, labels)
        if not (rows := self._rows(part, ids, labels)):
            raise ValueError(f"{source.name} has too few rows to make a {part} part")

        for row, record in zip(rows, source.records(PROMPT_COLUMNS, rows), strict=True):
            question, context = read_question(record, cells)
            shown = end_of(context, limit_of(self.max_context_chars))
            is_cut = len(shown) < len(context)
            text = sha256(f"{question}\n{context}".encode()).hexdigest()
            yield Example(
                build_prompt(question, shown, is_cut=is_cut),
                labels[row],
                {"id": ids[row] or f"row-{row + 1}"},
                identities=(text, f"id {ids[row]}") if ids[row] else (text,),
                truncated=("context",) if is_cut else (),
                system_prompt=SYSTEM_PROMPT,
            )
        cells.log(source.name)
        if needs_gold:
            _note_label_shares(part, [labels[row] for row in rows])

    def _rows(self, part: Part | None, ids: list[str], labels: list[str]) -> Sequence[int]:
        # Without labels nothing is trained on, so there is nothing to hold out at random.
        if part is None or (self.holdout == "random" and not any(labels)):
            limit = self.num_eval_examples if part == "eval" else self.num_examples
            return range(len(ids))[: limit_of(limit)]
        return self._eval_rows(ids) if part == "eval" else self._train_rows(ids, labels)

    def _eval_rows(self, ids: list[str]) -> list[int]:
        if self.holdout == "random":
            return self._random_split(len(ids))["test"][: limit_of(self.num_eval_examples)]
        official = official_test_ids()
        rows = [row for row, pmid in enumerate(ids) if pmid in official]
        if len(rows) != len(official) or not official.issubset(ids):
            raise ValueError(
                f"holdout='official' needs each of the {len(official)} official test questions "
                f"once, by pubid; {self.dataset_name} has {len(rows)} rows of them"
            )
        return rows[: limit_of(self.num_eval_examples)]

    def _train_rows(self, ids: list[str], labels: list[str]) -> list[int]:
        official = official_test_ids()
        if self.holdout == "random":
            rows = self._random_split(len(ids))["train"]
        else:
            rows = [row for row, pmid in enumerate(ids) if pmid not in official]
        if self.balance:
            rows = _balanced(rows, labels, self.seed)
        rows = rows[: limit_of(self.num_examples)]
        _warn_of_test_questions([ids[row] for row in rows], "Pass holdout='official'")
        return rows

    def _random_split(self, size: int) -> dict[str, list[int]]:
        """Splits row numbers, which gives the rows that splitting the whole data set would."""
        from datasets import Dataset

        if size < 2:
            raise ValueError(f"{self.dataset_name} needs two rows or more, for train and eval")
        parts = Dataset.from_dict({"row": range(size)}).train_test_split(
            test_size=0.1, seed=self.seed
        )
        return {name: part.with_format("numpy")[:]["row"].tolist() for name, part in parts.items()}


def _read_keys(
    source: Source, cells: CellReader, *, needs_pmids: bool
) -> tuple[list[str], list[str]]:
    """Every row's PMID, if it has one, and label."""
    ids, labels = [], []
    for record in source.records(KEY_COLUMNS):
        ids.append(read_id(record, cells, must_be_pmid=needs_pmids))
        labels.append(read_label(record, cells))
    return ids, labels


def _check_labels(source: Source, labels: list[str]) -> None:
    if not any(labels):
        raise ValueError(f"{source.name} has no labels: final_decision is empty in every row")
    if not all(labels):
        raise next(source.records(KEY_COLUMNS, [labels.index("")])).error("the row has no label")


def _balanced(rows: list[int], labels: list[str], seed: int) -> list[int]:
    """Downsamples each class to the smallest, in an order that keeps every prefix even too."""
    shuffler = random.Random(seed)
    classes = [
        found for label in LABELS if (found := [row for row in rows if labels[row] == label])
    ]
    for members in classes:
        shuffler.shuffle(members)
    rounds = zip(*classes, strict=False)
    kept = [row for one_of_each in rounds for row in shuffler.sample(one_of_each, len(classes))]
    notes.inferred(f"balance: kept {len(kept)} of {len(rows)} training rows")
    return kept


def _warn_of_test_questions(training_ids: list[str], remedy: str) -> None:
    official = official_test_ids()
    if leaked := sum(each in official for each in training_ids):
        notes.warn(
            f"the training part has {leaked} of PubMedQA's {len(official)} official test "
            f"questions. {remedy} if you will report on them."
        )


def _note_label_shares(part: Part | None, labels: list[str]) -> None:
    counts = Counter(labels)
    [(majority, most)] = counts.most_common(1)
    shares = ", ".join(f"{counts[label] / len(labels):.1%} {label}" for label in LABELS)
    reward = WEIGHTS["correct_label"] * most / len(labels) + WEIGHTS["format_reward"]
    notes.inferred(
        f"PubMedQA {part} part: {len(labels)} questions, {shares}. "
        f"Always answering {majority} earns {reward:.2f} of {sum(WEIGHTS.values()):g} by default."
    )


def load_examples(
    part: Part = "train", *, system_prompt: str | None = None, **data_arguments: Any
) -> "Dataset":
    """The examples of one part, as the `datasets.Dataset` that TRL and other trainers take.

    Args:
        part: "train" or "eval".
        system_prompt: Replaces the instructions. With "", no system message is sent.
        **data_arguments: Those of `pubmedqa_yesno.load_environment` that choose rows and shape
            prompts, such as `dataset_name` and `holdout`. Its help explains each.

    Returns:
        The columns `prompt` (chat messages), `answer` (the gold label: yes, no or maybe) and
        `info` (the question's `id`).
    """
    return as_dataset(PubMedQAData.checked(**data_arguments).load(part), system_prompt)
