import gzip
import shutil
from itertools import count

import pytest

import support
from bioreward import GoGold, GoScorer, Ontology
from bioreward.go import evaluate, export_cafa
from contender import Contender, json_loads, scoring_a_batch
from support import close_to, reply_of
from workload import go_rows

pytestmark = [
    pytest.mark.skipif(not support.DATA, reason="set BIOREWARD_TEST_DATA for the ontology"),
    pytest.mark.filterwarnings("ignore:gold has terms"),
]

TEST_PROTEINS = 8_630


@pytest.fixture
def unseen_copy(tmp_path):
    """A path is loaded once per process, so each round needs a new one."""
    numbers = count()
    return lambda: shutil.copy(support.real_ontology_files()[0], tmp_path / f"{next(numbers)}.gz")


def test_loading(race, unseen_copy):
    ia = support.real_ontology_files()[1]
    loading = Contender("Ontology, with IA", 1, lambda path: Ontology(path, ia), unseen_copy)
    race(loading, rounds=5)
    assert loading.seconds_each < 0.5


def test_scoring(race):
    replies = [reply_of(row.candidates) for row in go_rows()] * 10
    golds = [GoGold(row.gold) for row in go_rows()] * 10
    with_ontology = GoScorer(ontology=Ontology(*support.real_ontology_files()))
    race(
        scoring_a_batch("with the ontology", with_ontology, replies, golds),
        (scoring_a_batch("without", GoScorer(), replies, golds), 3),
    )


def test_short_answers(race):
    ontology = Ontology(*support.real_ontology_files())
    long = [row.candidates for row in go_rows()] * 10
    short = [{a: ontology._most_specific(ids, a) for a, ids in lists.items()} for lists in long]
    golds = [GoGold(row.gold) for row in go_rows()] * 10
    scorer = GoScorer("ted_f1_presence_v1", ontology=ontology, propagate=True)
    race(
        scoring_a_batch("score_batch, propagate", scorer, list(map(reply_of, short)), golds),
        (json_loads(list(map(reply_of, long))), 1),
        rounds=50,
    )


def test_evaluate_against_cafaeval(race, request, tmp_path, unseen_copy):
    if not request.config.getoption("--cafaeval", False):
        pytest.skip("pass --cafaeval; it takes minutes and 7 GB")
    from cafaeval.evaluation import cafa_eval

    rows = (go_rows() * 44)[:TEST_PROTEINS]
    replies, golds = [reply_of(row.candidates) for row in rows], [row.gold for row in rows]
    compressed, ia = support.real_ontology_files()
    (obo := tmp_path / "go.obo").write_bytes(gzip.decompress(compressed.read_bytes()))
    export_cafa(replies, golds, range(TEST_PROTEINS), tmp_path)
    paths = [
        str(path) for path in (obo, tmp_path / "predictions", tmp_path / "ground_truth.tsv", ia)
    ]
    ours, theirs = [], []
    race(
        Contender(
            "evaluate",
            1,
            lambda path: ours.append(evaluate(replies, golds, Ontology(path, ia))),
            unseen_copy,
        ),
        (
            Contender("cafaeval", 1, lambda: theirs.append(cafa_eval(*paths, th_step=0.99)[0])),
            1 / 50,
        ),
        rounds=1,
    )
    for row in theirs[0].reset_index().to_dict("records"):
        assert ours[0][row["ns"]]["f_weighted"] == close_to(row["f_w"], 1e-9)
