"""CAFA's figures for a test set."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

from bioreward._native import GoGold
from bioreward._task.figures import Array, Samples, bootstrap_intervals
from bioreward._task.options import StrPath
from bioreward._task.scorer import Markers, Reply
from bioreward.go._eval.cafa import cafa_addends, figures_of
from bioreward.go._eval.votes import Votes
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.ontology import Ontology, as_ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import GoScorer


def evaluate(
    replies: Iterable[Reply],
    golds: Iterable[AnyGoGold],
    ontology: Ontology | StrPath,
    *,
    ids: Iterable[Hashable] | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    term_names: bool = False,
    require_reasoning_end: bool = False,
    reasoning_markers: Markers | None = None,
) -> dict[str, dict[str, Any]]:
    """Each aspect's `precision`, `recall`, `f`, `s` and `coverage`, as cafaeval computes them.

    An aspect in which no protein has gold is left out. CAFA adds every term's ancestors itself,
    so short answers need no option here.

    Args:
        replies: one reply for each protein, or several with `ids`, as `GoScorer` takes them.
        golds: each reply's gold.
        ontology: an `Ontology`, the path of an OBO file, a GO release such as "2023-01-01", or
            "sample". An `Ontology` with IA adds the `_weighted` form of each figure.
        ids: each reply's protein. Replies that share an ID are samples of it, and it counts once.
            This adds `fmax` and `smin`, with each term's vote share as its score.
        bootstrap: how many times to resample the proteins. If it is not 0, each figure also gets
            a 95% interval, under its name and `_interval`.
        seed: fixes those resamples.
        term_names: the replies give their terms by name.
        require_reasoning_end: a reply that does not show the end of its reasoning predicts nothing.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
    """
    import numpy as np

    if bootstrap < 0:
        raise ValueError(f"bootstrap is a number of resamples, not {bootstrap}")
    ontology = as_ontology(ontology)
    scorer = GoScorer(
        ontology=ontology,
        propagate=term_names,
        term_names=term_names,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
    )
    replies, golds = list(replies), list(golds)
    rows = cafa_addends(scorer, replies, golds)
    if not len(rows):
        raise ValueError("there are no replies to evaluate")
    own, voted = rows.shape[1], None
    if ids is not None:
        proteins = _rows_by_id(list(ids), golds)
        voted = Votes(scorer).best_thresholds({len(each) for each in proteins})
        samples = (Samples("", [replies[n] for n in each], golds[each[0]]) for each in proteins)
        means = [rows[each].mean(axis=0) for each in proteins]
        rows = np.hstack([means, list(map(voted.addends, samples))])

    def figures_in(aspect: str, sums: Array) -> dict[str, float]:
        best, prefix = voted.figures(sums[own:]) if voted else {}, f"{aspect} cafa "
        chosen = {name.removeprefix(prefix): best[name] for name in best if prefix in name}
        return figures_of(sums[:own], ontology)[aspect] | chosen

    results: dict[str, dict[str, Any]] = {}
    for aspect in figures_of(rows.sum(axis=0)[:own], ontology):
        number, figures = ASPECTS.index(aspect), partial(figures_in, aspect)
        with_gold = rows[rows[:, number * own // len(ASPECTS)] > 0]
        intervals = bootstrap_intervals(with_gold, figures, bootstrap, [seed, number])
        results[aspect] = figures(with_gold.sum(axis=0))
        results[aspect] |= {f"{name}_interval": ends for name, ends in intervals.items()}
    return results


def _rows_by_id(ids: list[Hashable], golds: list[AnyGoGold]) -> list[list[int]]:
    if len(ids) != len(golds):
        raise ValueError(f"got {len(golds)} replies and {len(ids)} IDs")
    rows: dict[Hashable, list[int]] = defaultdict(list)
    for row, name in enumerate(ids):
        rows[name].append(row)
        if GoGold(golds[row])._lists() != GoGold(golds[rows[name][0]])._lists():
            raise ValueError(f"the replies with the ID {name!r} have different gold")
    return list(rows.values())
