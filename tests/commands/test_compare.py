import json
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from bioreward import score_run
from bioreward._runs.analysis.pairing import Pairing
from bioreward._runs.analysis.statistics import mean_interval
from bioreward.go import evaluate
from rollouts import go_row, go_run, label_row, label_run, mostly_right, skilled
from support import BP, GOLD, MF, close_to, real_ontology_files, reply_of, write_jsonl


def compared(cli, a, b, *flags):
    return cli("compare", write_jsonl("a.jsonl", a), write_jsonl("b.jsonl", b), "--json", *flags)


def test_each_example_counts_once_and_the_interval_is_scipys(cli):
    answers = {"a": ["yyyn", "n", "nn", "y", "ny", "y"], "b": ["y", "yn", "nnnnny", "n", "yy"]}
    a, b = (
        [
            label_row({"y": "yes", "n": "no"}[letter], pubid=number)
            for number, letters in enumerate(run, 1)
            for letter in letters
        ]
        for run in answers.values()
    )
    summary = compared(
        cli, a, [*b[::-1], label_row("no", pubid=8), label_row("no", pubid=9)]
    ).json()
    first, second = ([each.count("y") / len(each) for each in run[:5]] for run in answers.values())
    expected = list(stats.ttest_rel(second, first).confidence_interval())
    assert (summary["examples"], summary["only_in_a"], summary["only_in_b"]) == (5, 1, 2)
    for figures in (summary, summary["metrics"]["correct_label"]):
        assert figures["difference"] == close_to(np.mean(second) - np.mean(first))
        assert figures["difference_interval"] == close_to(expected, 1e-9)
    assert [(each["id"], each["difference"]) for each in summary["lost"]] == [("4", -1)]
    assert [each["id"] for each in summary["gained"]] == ["5", "2", "1", "3"]
    assert summary["verdict"].startswith("Under 8 examples are too few")
    assert "left out: 1 only in A and 2 only in B" in cli("compare", "a.jsonl", "b.jsonl").out


@pytest.mark.parametrize("count", [2, 3, 4, 7, 30, 31, 501, 502, 10_000])
def test_students_interval(count):
    values = np.random.default_rng(count).normal(size=count)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values) == pytest.approx(list(expected), rel=1e-7)


@pytest.mark.extended
def test_the_interval_covers_the_true_difference_with_unequal_groups(tmp_path):
    """Easy questions get more rollouts in A and fewer in B, which misleads a mean of rollouts."""
    random, trials, examples = np.random.default_rng(0), 1000, 40
    ease = random.uniform(size=trials * examples)

    def scored(chances, sizes):
        """All the trials as one run. The IDs sort by trial."""
        rows = [
            label_row("yes" if is_right else "no", id=f"Q{number:05}")
            for number, chance in enumerate(chances)
            for is_right in random.uniform(size=sizes[number]) < chance
        ]
        return score_run(write_jsonl(tmp_path / "run.jsonl", rows))._selections[0].whole

    first = scored(0.8 * ease, 1 + (6 * ease).astype(int))
    a, b = Pairing([first, scored(0.3 + 0.6 * ease, 4 - (4 * ease).astype(int))]).runs
    changes = (b.example_means("reward") - a.example_means("reward")).reshape(trials, examples)
    covered = sum(low <= 0.2 <= high for low, high in map(mean_interval, changes))
    assert 0.93 <= covered / trials <= 0.97


def test_a_gain_that_is_format_alone(cli):
    b = go_run(lambda gold, candidates, rng: candidates)
    spoilt = ["No idea.", "So: {}", "{}", "{}"]
    a = [row | {"completion": spoilt[i % 4].format(row["completion"])} for i, row in enumerate(b)]
    summary = compared(cli, a, b).json()
    assert summary["format_credit"] == close_to(0.05)
    assert summary["format_answers"] == close_to(0.9 * 6 / 13 / 4)
    assert summary["verdict"] == (
        "B is better than A: 0.515 against 0.362, a difference of +0.154 (95% interval +0.154 to "
        "+0.154). Format alone accounts for +0.154 of that (+0.050 in credit for it, +0.104 in "
        "readable answers), which leaves +0.000 for what the answers say. B is no better than the "
        "best policy that knows nothing (copied candidates, 0.515). That is on 30 examples."
    )


def test_a_gain_that_owes_nothing_to_format_and_one_baseline_for_both(cli):
    a = go_run(lambda gold, candidates, rng: candidates)
    b = [row | {"info": {"id": row["info"]["id"]}} for row in go_run(skilled)]
    summary = compared(cli, a, b).json()
    assert "None of that comes from format. B is better than the best" in summary["verdict"]
    assert [summary[side]["best_baseline"]["policy"] for side in "ab"] == ["copied candidates"] * 2
    assert "copies_candidates" in [finding["code"] for finding in summary["a"]["findings"]]
    assert summary["b"]["findings"] == []
    assert summary["gained"][0]["subject"].startswith("Kinase ")
    assert compared(cli, b, a).json()["verdict"].startswith("B is worse than A")


def test_an_outage_is_not_taken_for_format(cli):
    b = label_run(lambda gold, rng: gold)
    a = [
        row | {"completion": None, "error": "503"} if i % 4 == 0 else row for i, row in enumerate(b)
    ]
    summary = compared(cli, a, b).json()
    assert (summary["difference"], summary["a"]["failed"]) == (close_to(0.3), 30)
    assert "Without the rollouts that failed, it is +0.000." in summary["verdict"]
    assert "Format alone" not in summary["verdict"]


@pytest.mark.parametrize(
    ("in_a", "in_b"),
    [
        (
            lambda n, i: {"id": n, "prompt": f"long {n}"},
            lambda n, i: {"id": n, "prompt": f"short {n}"},
        ),
        (lambda n, i: {"id": f"a{n}-{i}", "prompt": f"Q{n}"}, lambda n, i: {"prompt": f"Q{n}"}),
        (lambda n, i: {"id": 2 * n + i, "prompt": f"Q{n}"},) * 2,
        (lambda n, i: {"pubid": f"{n}.0"}, lambda n, i: {"info": {"id": n}, "example_id": 9 - n}),
        (lambda n, i: {"id": n, "step": i}, lambda n, i: {"id": n}),
    ],
    ids=["other prompts", "IDs of rollouts", "numbered rollouts", "other columns", "steps"],
)
def test_examples_are_paired_by_what_names_them(cli, in_a, in_b):
    a, b = (
        [
            label_row("yes", ["yes", "no"][n % 2], **cells(n, i))
            for n in range(1, 5)
            for i in range(2)
        ]
        for cells in (in_a, in_b)
    )
    summary = compared(cli, a, b).json()
    assert (summary["examples"], summary["only_in_a"], summary["difference"]) == (4, 0, 0)


def test_gold_may_be_written_another_way(cli):
    reordered = {BP: GOLD[BP], MF: GOLD[MF][::-1]}
    assert (
        compared(cli, [go_row({}, id=1)], [go_row(GOLD, reordered, id=1)]).json()["examples"] == 1
    )


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        (
            [label_row("no", id=1)],
            [label_row("no", "no", id=1)],
            "'1' has the gold yes in a.jsonl, and no",
        ),
        ([go_row({}, id=1)], [go_row({}, {MF: GOLD[MF]}, id=1)], "'1' has the gold"),
        (
            [label_row("no", g, id=1) for g in ("yes", "no")],
            [label_row("no", id=1)],
            "no in a.jsonl",
        ),
        ([label_row("no", id=1)], [label_row("no", id=2)], "no example in common"),
        ([label_row("no")], [label_row("no")], "--column id=PATH"),
        ([label_row("no", id=1)], [go_row(GOLD, id=1)], "a run of pubmedqa-yesno, and b.jsonl of"),
        ([label_row("no", id=1)], [], "b.jsonl has no rollouts"),
    ],
)
def test_runs_that_cannot_be_compared(cli, a, b, cause):
    assert cause in compared(cli, a, b).error()


def test_the_bootstrap_is_paired(cli):
    rows = label_run(mostly_right)
    figures = compared(cli, rows, rows).json()["figures"]
    assert [each["difference_interval"] for each in figures.values()] == [[0, 0]] * 2


@pytest.mark.extended
def test_the_ten_real_models_in_pairs(cli, data):
    models = json.loads((data / "pubmedqa" / "model_predictions.json").read_text())
    assert len(models) == 10
    gold = data / "pubmedqa" / "test_ground_truth.json"
    for pair in pairwise(models.values()):
        a, b = (
            [{"pubid": i, "completion": f"<answer>{label}</answer>"} for i, label in labels.items()]
            for labels in (model["predictions"] for model in pair)
        )
        summary = compared(cli, a, b, "--gold", gold).json()
        assert summary["examples"] == 500
        for name, figure in summary["figures"].items():
            assert [figure["a"], figure["b"]] == close_to([model[name] for model in pair], 1e-9)
        by_student = summary["metrics"]["correct_label"]["difference_interval"]
        assert summary["figures"]["accuracy"]["difference_interval"] == close_to(by_student, 0.005)


@pytest.mark.filterwarnings("ignore:gold has terms")
def test_cafa_figures_on_the_real_rows(cli, real_rows, real_ontology):
    answers = {
        "a": [{MF: r.candidates[MF][:3]} for r in real_rows],
        "b": [r.candidates for r in real_rows],
    }
    a, b = (
        [
            go_row(lists, row.gold, id=i)
            for i, (lists, row) in enumerate(zip(run, real_rows, strict=True))
        ]
        for run in answers.values()
    )
    obo, ia = real_ontology_files()
    figure = compared(cli, a, b, "--ontology", obo, "--ia", ia).json()["figures"][
        f"{MF} cafa f_weighted"
    ]
    for side, run in answers.items():
        expected = evaluate(map(reply_of, run), [row.gold for row in real_rows], real_ontology)
        assert figure[side] == close_to(expected[MF]["f_weighted"])
    low, high = figure["difference_interval"]
    assert 0 < low < figure["difference"] < high
