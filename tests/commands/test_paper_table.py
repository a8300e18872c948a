"""The table for a paper, and the figures that take an example's samples together."""

import csv
import gzip
import random
import re
from pathlib import Path

import pytest

import bioreward
from rollouts import go_row, go_run, label_row, skilled
from support import ASPECTS, MF, close_to, real_ontology_files, reply_of, terms, write_jsonl


def assert_equal_to_cafaeval(cli, rows, obo, ia):
    from cafaeval.evaluation import cafa_eval

    flags = ["--ontology", obo, "--ia", ia, "--submission", "cafa", "--votes", "--json"]
    ours = cli("score", write_jsonl("run.jsonl", rows), *flags).json()["cafa"]
    columns = ([row[name] for row in rows] for name in ("completion", "answer"))
    ids = [row["id"] for row in rows]
    evaluated = bioreward.go.evaluate(*columns, bioreward.Ontology(obo, ia), ids=ids)
    table, _ = cafa_eval(str(obo), "cafa/predictions", "cafa/ground_truth.tsv", str(ia), n_cpu=1)
    by_aspect = dict(list(table.reset_index().groupby("ns")))
    assert by_aspect.keys() == ours.keys()
    for aspect, own in by_aspect.items():
        expected = {"fmax": own["f"].max(), "smin": own["s"].min()}
        expected |= {"fmax_weighted": own["f_w"].max(), "smin_weighted": own["s_w"].min()}
        for figures in (ours[aspect], evaluated[aspect]):
            assert {name: figures[name] for name in expected} == close_to(expected, 1e-9)
        assert ours[aspect]["fmax"] != ours[aspect]["f"]


@pytest.mark.filterwarnings("ignore:gold has terms", "ignore:The inplace keyword")
def test_fmax_and_smin_are_cafaevals(cli, obo, ia):
    obo.write_text(re.sub(r" \{source.*\}", "", obo.read_text()))
    ia.write_text(ia.read_text() + "GO:0009987\t0.5\nGO:0005829\t1.5\n")
    rng, pool = random.Random(1), terms(3674, 5515, 1948, 5524, 9987, 50794, 5737, 5829, 5)
    rows = [
        go_row({MF: rng.sample(gold + pool, 2)}, {MF: gold}, id=f"P{n}")
        for n in range(60)
        for gold in [rng.sample(pool, 3)]
        for _ in range(rng.choice([1, 3, 7, 10]))
    ]
    assert_equal_to_cafaeval(cli, rows, obo, ia)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:gold has terms", "ignore:The inplace keyword")
def test_fmax_and_smin_on_the_real_rows(cli, real_rows):
    compressed, ia = real_ontology_files()
    Path("go.obo").write_bytes(gzip.decompress(compressed.read_bytes()))
    rng = random.Random(0)
    rows = [
        go_row(
            {
                a: [t for t in row.candidates[a] + row.gold[a] if rng.random() < 0.1]
                for a in ASPECTS
            },
            row.gold,
            id=f"P{n}",
        )
        for n, row in enumerate(real_rows[::2])
        for _ in range(rng.choice([4, 7]))
    ]
    assert_equal_to_cafaeval(cli, rows, "go.obo", ia)


def test_samples_of_a_protein_count_as_one_protein(obo):
    gold = {MF: terms(5524)}
    replies, ids = [reply_of(gold)] * 9 + [None], ["A"] * 9 + ["B"]
    figures = bioreward.go.evaluate(replies, [gold] * 10, obo, ids=ids, bootstrap=200)[MF]
    assert (figures["recall"], figures["recall_interval"]) == (0.5, [0, 1])
    assert figures["fmax"] == close_to(2 / 3)
    with pytest.raises(ValueError, match="'A' have different gold"):
        bioreward.go.evaluate([None] * 2, [gold, {MF: terms(5515)}], obo, ids="AA")
    with pytest.raises(ValueError, match="2 replies and 1 IDs"):
        bioreward.go.evaluate([None] * 2, [gold] * 2, obo, ids=["A"])


def test_majority_and_pass_at_k(cli):
    samples = {1: "yes yes no", 2: "no no yes", 3: "yes no ?", 4: "? ? ? no"}
    rows = [label_row(label, id=n) for n, labels in samples.items() for label in labels.split()]
    rows.append(label_row("", id=1, error="503"))
    flags = ["--submission", "out.json", "--votes", "--json"]
    summary = cli("score", write_jsonl("run.jsonl", rows), *flags).json()
    assert summary["majority_accuracy"] == (1 + 0 + 0.5 + 0) / 4
    assert summary["pass_at_k"] == close_to({"1": 1 / 3, "2": (1 + 2 / 3 + 2 / 3) / 4, "3": 3 / 4})
    assert Path("out.json").read_text().count('"no"') == 2
    assert "pass@3" in cli("score", "run.jsonl").out


@pytest.mark.extended
def test_three_runs_and_their_table(cli):
    policies = {"a": lambda gold, shown, rng: shown, "b": skilled, "c": lambda *_: "No idea."}
    runs = [write_jsonl(f"{name}.jsonl", go_run(policy)) for name, policy in policies.items()]
    summary = cli("compare", *runs, "-o", "table.csv", "--report", "page.html", "--json").json()
    openings = [each["verdict"][:19] for each in summary["comparisons"]]
    assert openings == ["B is better than A:", "C is worse than A: "]
    assert summary["comparisons"][0] == cli("compare", *runs[:2], "--json").json()
    printed, page = cli("compare", *runs).out, Path("page.html").read_text(encoding="utf-8")
    assert all(opening in text for opening in openings for text in (printed, page))

    with Path("table.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    table = {row["name"]: row for row in rows}
    baselines = summary["comparisons"][0]["baselines"]
    assert (next(iter(rows[0])), list(table)) == ("name", [*runs, *baselines])
    assert {name: float(table[name]["reward"]) for name in baselines} == close_to(baselines)
    for figure, expected in [
        ("reward", summary["comparisons"][0]["b"]["reward"]),
        (f"{MF}_f1", summary["comparisons"][0]["figures"][f"{MF} f1"]["b"]),
    ]:
        low, value, high = (float(table["b.jsonl"][figure + end]) for end in ("_low", "", "_high"))
        assert low < value == close_to(expected)
        assert value < high
    assert list(bioreward.compare_runs(*runs).to_pandas()) == list(rows[0])
