"""Predictions and gold in the files that cafaeval reads."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bioreward._io.escaping import escape_cell
from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._native import GoGold
from bioreward._task.figures import NO_GOLD, Samples
from bioreward._task.options import StrPath
from bioreward._task.scorer import Markers, Reply
from bioreward.go._eval.votes import Votes
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.scorer import GoScorer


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
    so short answers need no option here. For answers by name, use `score_run(submission=...)`.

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
    replies, golds, ids = list(replies), list(golds), list(map(str, ids))
    if not len(replies) == len(golds) == len(ids):
        raise ValueError(f"got {len(replies)} replies, {len(golds)} golds and {len(ids)} IDs")
    examples = map(Samples, ids, ([reply] for reply in replies), golds)
    with Outputs() as outputs:
        write_cafa_files(Path(directory), outputs, scorer, examples)


def write_cafa_files(
    path: Path, outputs: Outputs, scorer: GoScorer, examples: Iterable[Samples]
) -> None:
    # cafaeval takes a folder of predictions, so gold must stay outside it.
    outputs.make_folder(path / "predictions")
    given_ids: dict[tuple[str, str], str] = {}
    votes, ontology = cache(lambda: Votes(scorer)), scorer._ontology
    golds = []
    with outputs.stage(path / "predictions/bioreward.tsv").open("w", encoding="utf-8") as predicted:
        for given, replies, gold, aspect in examples:
            # Nothing here is quoted, so a spreadsheet would read a formula from inside quotes.
            protein = escape_cell(f"'{given}" if given.startswith('"') else given)
            # cafaeval splits lines at any space, and merges the rows that share an ID.
            if given.split() != [given] or (protein, aspect) in given_ids:
                raise ValueError(f"CAFA needs distinct protein IDs without spaces: {given!r}")
            given_ids[protein, aspect] = given
            try:
                gold_terms = () if gold is NO_GOLD else set().union(*GoGold(gold)._lists().values())
            except ValueError as error:
                raise ValueError(f"{protein}: {error}") from None
            if len(replies) == 1:
                scores = dict.fromkeys(scorer._predicted_terms(replies)[0], "1.00")
            else:
                # In full, as a rounded share might fall on the other side of a threshold.
                scores = {term: repr(share) for term, share in votes().shares(replies).items()}
            if aspect and ontology:
                scores = {
                    t: scores[t] for t in scores if t in ontology and ontology.aspect(t) == aspect
                }
            predicted.writelines(f"{protein}\t{term}\t{scores[term]}\n" for term in scores)
            golds.append("".join(f"{protein}\t{term}\n" for term in sorted(gold_terms)))
        if not predicted.tell():
            logger.warning("%s: no reply names a term, so the submission is empty", path)
    if any(golds):
        outputs.stage(path / "ground_truth.tsv").write_text("".join(golds), encoding="utf-8")
    if altered := [protein for (protein, _), given in given_ids.items() if protein != given]:
        logger.warning(
            f"{path}: {len(altered)} ID(s) that a spreadsheet or terminal would act on are written "
            f"as text, such as {altered[0]}, in both files"
        )
