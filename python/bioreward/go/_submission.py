"""Predictions and gold in the files that cafaeval reads."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bioreward._base.options import StrPath
from bioreward._base.outputs import Outputs
from bioreward._base.scorer import Reply
from bioreward._native import GoGold
from bioreward.go._gold import AnyGoGold
from bioreward.go._scorer import GoScorer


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
    scorer = GoScorer(require_reasoning_end=require_reasoning_end)
    with Outputs() as outputs, cafa_submission(Path(directory), scorer, outputs) as submission:
        submission.add(ids, replies, golds)


@dataclass
class _Submission:
    predictions: IO[str]
    ground_truth: IO[str]
    scorer: GoScorer
    seen: set[str] = field(default_factory=set)

    def add(self, ids: Iterable[str], replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> None:
        ids, golds = [str(each) for each in ids], list(golds)
        predicted = self.scorer._predicted_terms(replies)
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
def cafa_submission(path: Path, scorer: GoScorer, outputs: Outputs) -> Iterator[_Submission]:
    # cafaeval takes a folder of predictions, so gold must stay outside it.
    outputs.make_folder(path / "predictions")
    predictions_path = outputs.stage(path / "predictions" / "bioreward.tsv")
    ground_truth_path = outputs.stage(path / "ground_truth.tsv")
    with (
        predictions_path.open("w", encoding="utf-8") as predictions,
        ground_truth_path.open("w", encoding="utf-8") as ground_truth,
    ):
        yield _Submission(predictions, ground_truth, scorer)
