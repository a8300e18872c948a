"""`bioreward.go.evaluate` against cafaeval."""

import csv
import random
import re

import pytest

from bioreward import GoScorer, Ontology
from bioreward.go import evaluate, export_cafa
from support import (
    ASPECTS,
    BP,
    MF,
    close_to,
    real_go_rows,
    real_ontology_files,
    reply_of,
    terms,
    write_real_ontology_around,
)

pytestmark = pytest.mark.filterwarnings("ignore:gold has terms")

THEIR_NAMES = {"precision": "pr", "recall": "rc", "f": "f", "s": "s", "coverage": "cov"}
THEIR_NAMES |= {f"{ours}_weighted": f"{theirs}_w" for ours, theirs in THEIR_NAMES.items()}


def assert_same_figures(ours, their_rows):
    theirs = {row["ns"]: row for row in their_rows}
    assert theirs.keys() == ours.keys() == set(ASPECTS)
    for aspect, figures in ours.items():
        expected = {name: float(theirs[aspect][column]) for name, column in THEIR_NAMES.items()}
        assert figures == close_to(expected, 1e-9)


def randomised_replies(golds, ontology, obo_text):
    """Leaves only, alternative, obsolete, unknown and misplaced IDs, and no answer at all."""
    rng = random.Random(0)
    alt_ids = re.findall(r"^alt_id: (GO:\d+)", obo_text, re.MULTILINE)
    ids = re.findall(r"^id: (GO:\d+)", obo_text, re.MULTILINE)
    obsolete = [term for term in ids if ontology.is_obsolete(term)]
    for gold in golds:
        known = {term for terms in gold.values() for term in terms if term in ontology}
        leaves = sorted(known.difference(*map(ontology.ancestors, known)))
        lists = {aspect: [] for aspect in ASPECTS}
        for pool in (leaves, leaves, alt_ids, obsolete, ids, terms(9999999)):
            for term in rng.sample(pool, min(len(pool), rng.randrange(3))):
                lists[rng.choice(ASPECTS)].append(term)
        yield rng.choice([reply_of(lists)] * 5 + ["No idea.", "<think>" + reply_of(lists)])


def check_against_a_live_run(golds, obo, ia, folder):
    from cafaeval.evaluation import cafa_eval

    ontology = Ontology(obo, ia)
    replies = list(randomised_replies(golds, ontology, obo.read_text()))
    export_cafa(replies, golds, [f"P{i}" for i in range(len(golds))], folder)
    paths = (str(path) for path in (obo, folder / "predictions", folder / "ground_truth.tsv", ia))
    table, _ = cafa_eval(*paths, th_step=0.99)
    assert_same_figures(evaluate(replies, golds, ontology), table.reset_index().to_dict("records"))


def test_a_live_run_on_a_small_ontology(obo, ia, tmp_path):
    # cafaeval itself cannot read a qualifier after is_a, which go-basic.obo does not have.
    obo.write_text(re.sub(r" \{source.*\}", "", obo.read_text()))
    ia.write_text(ia.read_text() + "GO:0009987\t0.5\nGO:0005829\t1.5\n")
    rng, pool = random.Random(1), terms(3674, 5515, 1948, 5524, 9987, 50794, 5737, 5829, 5)
    golds = [{rng.choice(ASPECTS): rng.sample(pool, rng.randint(1, 3))} for _ in range(300)]
    check_against_a_live_run(golds, obo, ia, tmp_path / "export")


@pytest.mark.extended
def test_a_live_run_on_the_real_rows(real_rows, tmp_path):
    obo, ia = write_real_ontology_around(tmp_path / "go.obo", real_rows), real_ontology_files()[1]
    check_against_a_live_run([row.gold for row in real_rows], obo, ia, tmp_path / "export")


@pytest.mark.parametrize("split", ["train", "test"])
def test_saved_runs_on_the_real_rows(data, real_ontology, split):
    rows = real_go_rows([split])
    ours = evaluate(
        [reply_of(row.candidates) for row in rows], [r.gold for r in rows], real_ontology
    )
    with (data / "bioreason" / f"{split}.cafaeval.tsv").open() as table:
        assert_same_figures(ours, csv.DictReader(table, delimiter="\t"))


def test_the_reward_is_the_figure_for_one_protein(real_rows, real_ontology):
    scorer = GoScorer(ontology=real_ontology)
    for row in real_rows:
        reply = reply_of(row.candidates)
        aspects, metrics = (
            evaluate([reply], [row.gold], real_ontology),
            scorer.score(reply, row.gold).metrics,
        )
        for suffix in ("", "_weighted"):
            mean = sum(figures[f"f{suffix}"] for figures in aspects.values()) / len(aspects)
            assert metrics[f"go_cafa_f1{suffix}"] == close_to(mean)


def test_bootstrap_intervals(obo):
    gold = {MF: terms(5524)}
    replies, golds = [reply_of(gold), None] * 200, [gold] * 400
    first, again, other = (evaluate(replies, golds, obo, bootstrap=500, seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert list(first) == [MF]
    assert first[MF]["precision_interval"] == [1, 1]
    # Half of 400 are right: 0.5 ± 1.96 * 0.025.
    assert first[MF]["recall_interval"] == close_to([0.451, 0.549], 0.01)


def test_nothing_to_evaluate_or_nothing_answered(obo):
    with pytest.raises(ValueError, match="no replies"):
        evaluate([], [], obo)
    figures = evaluate([None], [{BP: terms(9987)}], obo)
    assert figures == {BP: {"precision": 0, "recall": 0, "f": 0, "s": 2, "coverage": 0}}


@pytest.mark.parametrize("ids", [["a", "a"], ["a", "b c"], ["a"]])
def test_an_export_that_cafaeval_would_misread_is_refused(tmp_path, ids):
    with pytest.raises(ValueError, match="IDs"):
        export_cafa([None] * 2, [{BP: terms(1)}] * 2, ids, tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_models_own_reasoning_markers(obo, tmp_path, caplog):
    gold = {MF: terms(5524)}
    replies, options = [f"<<{reply_of(gold)}"], {"reasoning_markers": ("<<", ">>")}
    assert evaluate(replies, [gold], obo)[MF]["f"] == 1
    assert evaluate(replies, [gold], obo, **options)[MF]["f"] == 0
    export_cafa(replies, [gold], ["P1"], tmp_path, **options)
    assert (tmp_path / "predictions/bioreward.tsv").read_text() == ""
    assert "the submission is empty" in caplog.text
