"""Loading the real ontology, and CAFA's evaluation."""

import gzip
import shutil
from itertools import count

import pytest

import support
from bioreward import GoGold, Ontology
from bioreward.go import evaluate, export_cafa
from contender import Contender, race
from support import close_to, reply_of
from workload import go_rows

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(not support.DATA, reason="set BIOREWARD_TEST_DATA for the ontology"),
    pytest.mark.filterwarnings("ignore:gold has terms"),
]

TEST_PROTEINS = 8_630


@pytest.fixture
def unseen_copy(tmp_path):
    """A path is loaded once per process, so each round needs a new one."""
    numbers = count()
    return lambda: shutil.copy(support.real_ontology_files()[0], tmp_path / f"{next(numbers)}.gz")


def test_loading(report, unseen_copy):
    ia = support.real_ontology_files()[1]
    [loading] = race(Contender(1, lambda path: Ontology(path, ia), unseen_copy), rounds=5)
    report(f"GO 2022-07-01 and IA: {loading.seconds:.2f} s")
    assert loading.seconds < 2


def test_the_bootstrap_is_linear(report):
    def on(times):
        replies = [reply_of(row.candidates) for row in go_rows()] * times
        golds = [GoGold(row.gold) for row in go_rows()] * times
        ontology = support.real_ontology_files()[0]
        return Contender(len(golds), lambda: evaluate(replies, golds, ontology, bootstrap=1000))

    many, few = race(on(430), on(43))
    report(f"with ten times the proteins, each takes {many.seconds / few.seconds:.2f}x as long")
    assert many.seconds < 3 * few.seconds


def test_evaluate_against_cafaeval(report, request, tmp_path, unseen_copy):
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
    ours, theirs = race(
        Contender(1, lambda path: evaluate(replies, golds, Ontology(path, ia)), unseen_copy),
        Contender(1, lambda: cafa_eval(*paths, th_step=0.99)[0]),
    )
    report(f"{ours.seconds:.2f} s, which is {theirs.seconds / ours.seconds:.0f}x as fast")
    for row in theirs.result.reset_index().to_dict("records"):
        assert ours.result[row["ns"]]["f_weighted"] == close_to(row["f_w"], 1e-9)
    assert theirs.seconds > 10 * ours.seconds
