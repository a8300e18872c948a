"""Predictions and gold in the files that cafaeval reads."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bioreward._files import replacing
from bioreward._native import GoGold, predicted_terms
from bioreward._types import AnyGoGold, Reply, StrPath


def export_cafa(
    replies: Iterable[Reply],
    golds: Iterable[AnyGoGold],
    ids: Iterable[str],
    directory: StrPath,
    *,
    require_reasoning_end: bool = False,
) -> None:
    """Writes `predictions/bioreward.tsv` and `ground_truth.tsv` under `directory`.

    `ids` names each reply's protein. Every term that an answer names is predicted with score 1.
    """
    with cafa_submission(Path(directory), require_reasoning_end) as submission:
        submission.add(ids, replies, golds)


@dataclass
class _Submission:
    predictions: IO[str]
    ground_truth: IO[str]
    require_reasoning_end: bool
    seen: set[str] = field(default_factory=set)

    def add(self, ids: Iterable[str], replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> None:
        ids, golds = [str(each) for each in ids], list(golds)
        predicted = predicted_terms(replies, self.require_reasoning_end)
        if not len(ids) == len(predicted) == len(golds):
            raise ValueError(f"got {len(predicted)} replies, {len(golds)} golds and {len(ids)} IDs")
        for protein, terms, gold in zip(ids, predicted, golds, strict=True):
            # cafaeval splits lines at any space, and merges the rows that share an ID.
            if protein.split() != [protein] or protein in self.seen:
                raise ValueError(f"CAFA needs distinct protein IDs without spaces: {protein!r}")
            self.seen.add(protein)
            try:
                gold_terms = sorted(set().union(*GoGold(gold)._lists().values()))
            except ValueError as error:
                raise ValueError(f"{protein}: {error}") from None
            self.predictions.writelines(f"{protein}\t{term}\t1.00\n" for term in terms)
            self.ground_truth.writelines(f"{protein}\t{term}\n" for term in gold_terms)


@contextmanager
def cafa_submission(directory: Path, require_reasoning_end: bool) -> Iterator[_Submission]:
    # cafaeval takes a folder of predictions, so gold must stay outside it.
    (directory / "predictions").mkdir(parents=True, exist_ok=True)
    with (
        replacing(directory / "predictions" / "bioreward.tsv") as predictions_path,
        replacing(directory / "ground_truth.tsv") as ground_truth_path,
        predictions_path.open("w", encoding="utf-8") as predictions,
        ground_truth_path.open("w", encoding="utf-8") as ground_truth,
    ):
        yield _Submission(predictions, ground_truth, require_reasoning_end)
