"""Predictions and gold in the files that cafaeval reads."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bioreward._base.log import logger
from bioreward._base.options import StrPath
from bioreward._base.outputs import Outputs
from bioreward._base.scorer import Markers, Reply
from bioreward._base.table import inert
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
    reasoning_markers: Markers | None = None,
) -> None:
    """Writes `predictions/bioreward.tsv` and `ground_truth.tsv` under `directory`.

    Every term that an answer names is predicted with score 1. cafaeval adds the ancestors itself,
    so short answers need no option here.

    Args:
        replies: one reply for each protein, in any form that `GoScorer` takes.
        golds: each protein's gold.
        ids: each protein's ID. They must be distinct, and hold no spaces.
        directory: it is made if need be.
        require_reasoning_end: a reply that does not show the end of its reasoning predicts nothing.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
    """
    scorer = GoScorer(
        require_reasoning_end=require_reasoning_end, reasoning_markers=reasoning_markers
    )
    with Outputs() as outputs, cafa_submission(Path(directory), scorer, outputs) as submission:
        submission.add(ids, replies, golds)


@dataclass
class _Submission:
    predictions: IO[str]
    ground_truth: IO[str]
    scorer: GoScorer
    seen: set[str] = field(default_factory=set)
    altered: list[str] = field(default_factory=list)
    has_predictions: bool = False

    def add(self, ids: Iterable[str], replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> None:
        ids, golds = [str(each) for each in ids], list(golds)
        predicted = self.scorer._predicted_terms(replies)
        if not len(ids) == len(predicted) == len(golds):
            raise ValueError(f"got {len(predicted)} replies, {len(golds)} golds and {len(ids)} IDs")
        self.has_predictions |= any(predicted)
        for given, terms, gold in zip(ids, predicted, golds, strict=True):
            # Nothing here is quoted, so a spreadsheet would read a formula from inside quotes.
            protein = inert(f"'{given}" if given.startswith('"') else given)
            # cafaeval splits lines at any space, and merges the rows that share an ID.
            if given.split() != [given] or protein in self.seen:
                raise ValueError(f"CAFA needs distinct protein IDs without spaces: {given!r}")
            if protein != given:
                self.altered.append(protein)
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
        yield (submission := _Submission(predictions, ground_truth, scorer))
    if not submission.has_predictions:
        logger.warning("%s: no reply names a term, so the submission is empty", path)
    if altered := submission.altered:
        logger.warning(
            "%s: %d ID(s) that a spreadsheet or terminal would act on are written as text, such "
            "as %s, in both files",
            path,
            len(altered),
            altered[0],
        )
