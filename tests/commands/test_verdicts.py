"""The verdict judges the right rollouts, and names no winner where the data cannot tell."""

from collections import Counter

import numpy as np
import pytest

import bioreward
from bioreward._runs.analysis import statistics
from rollouts import go_row, label_row, label_run, mostly_right
from support import MF, ROOT, close_to, read_jsonl, terms, write_jsonl


def case(name):
    return ROOT / f"tests/cases/verdicts/{name}.jsonl.gz"


def codes(summary):
    return [finding["code"] for finding in summary["findings"]]


@pytest.mark.parametrize(
    ("name", "opening", "scope"),
    [
        ("steps", "B is better than A: 1.200", "100 examples at steps 6 to 7"),
        ("overfit", "B is worse than A: 0.700", "40 examples of the eval part at step 3"),
        ("fail", "Neither A nor B wins, as failed rollouts decide", "100 examples"),
        ("tiny", "Under 8 examples are too few to tell", "2 examples"),
    ],
)
def test_comparisons(cli, name, opening, scope):
    verdict = cli("compare", case(f"{name}-a"), case(f"{name}-b"), "--json").json()["verdict"]
    assert verdict.startswith(opening)
    assert verdict.endswith(f"That is on {scope}.")


def test_an_overfitted_run(cli):
    summary = cli("score", case("overfit-b"), "--json", "-o", "out.jsonl").json()
    assert (summary["part"], summary["count"], summary["reward"]) == ("eval", 160, close_to(0.7))
    assert summary["judged"] == {"steps": [3], "examples": 40, "reward": close_to(0.7)}
    assert "no_better_than_baseline" in codes(summary)
    assert "The train part, which is not judged, ends at 1.200." in summary["verdict"]
    assert (len(summary["steps"]), len(read_jsonl("out.jsonl"))) == (4, 560)
    assert all(step["baseline"] for step in summary["steps"] + summary["eval_steps"])
    trained = cli("score", case("overfit-b"), "--json", "--part", "train").json()
    assert (trained["judged"]["reward"], codes(trained)) == (close_to(1.2), [])


def test_an_eval_curve_beside_one_training_step(cli):
    summary = cli("score", case("onestep-evalcurve"), "--json").json()
    assert summary["judged"]["reward"] == close_to(1.2)
    assert summary["best_baseline"]["outcome"] == "better"


def test_the_baseline_is_chosen_on_the_steps_that_are_judged(cli):
    best = cli("score", case("shift"), "--json").json()["best_baseline"]
    assert (best["policy"], best["difference"]) == ("always no", close_to(0))


def test_empty_replies(cli):
    assert "unreadable" in codes(cli("score", case("empty-replies"), "--json").json())


@pytest.mark.parametrize(("step", "steps"), [("2", [2]), ("1:3", [1, 2, 3]), ("all", [*range(8)])])
def test_steps_may_be_chosen(cli, step, steps):
    assert (
        cli("score", case("steps-a"), "--step", step, "--json").json()["judged"]["steps"] == steps
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--step", "99"], "they run from 0 to 1"),
        (["--step", "last"], "a number, FIRST:LAST or all"),
        (["--part", "eval"], "has no eval part"),
        (["--votes"], "goes with --submission"),
    ],
)
def test_a_choice_that_leaves_nothing(cli, flags, cause):
    rows = [label_row("no", step=step, part="train") for step in range(2)]
    assert cause in cli("score", write_jsonl("run.jsonl", rows), *flags).error()


@pytest.mark.parametrize("mark", ["eval", "val", "Validation", "test"])
def test_other_names_for_the_eval_part(cli, mark):
    rows = [label_row("no", id=1, split="train"), label_row("yes", id=1, split=mark)]
    flags = ["--column", "part=split", "--by-example", "examples.jsonl", "--json"]
    summary = cli("score", write_jsonl("run.jsonl", rows), *flags).json()
    assert (summary["part"], summary["reward"]) == ("eval", 1.2)
    assert [row["part"] for row in read_jsonl("examples.jsonl")] == ["train", "eval"]


def test_compared_runs_use_the_eval_part_only_if_each_that_marks_parts_has_one(cli):
    both = label_run(lambda g, rng: "no", part="train") + label_run(lambda g, rng: g, part="eval")
    write_jsonl("both.jsonl", both)
    for marks, part in [({"part": "train"}, "train"), ({}, "eval")]:
        other = write_jsonl("other.jsonl", label_run(mostly_right, **marks))
        assert cli("compare", "both.jsonl", other, "--json").json()["a"]["part"] == part


@pytest.mark.parametrize(
    ("row", "trainer"),
    [({"output": "", "gts": "no"}, "verl"), (label_row("no", step=1, advantage=0), "TRL")],
)
def test_files_that_may_hold_both_parts_say_so(cli, row, trainer):
    write_jsonl("run.jsonl", [row | {"id": 1}])
    for command in (["score"], ["compare", "run.jsonl"]):
        assert f"{trainer} does not mark" in cli(*command, "run.jsonl").out.splitlines()[0]


def test_failures_do_not_make_a_run_worse_than_the_baseline(cli):
    rows = label_run(lambda gold, rng: gold)
    rows = [
        row | {"completion": None, "error": "503"} if n % 4 else row for n, row in enumerate(rows)
    ]
    summary = cli("score", write_jsonl("run.jsonl", rows), "--json").json()
    assert (summary["best_baseline"]["outcome"], codes(summary)) == ("failures decide", ["failed"])


def simulated(random, ease, skill, *, failures=0.0):
    """`skill(part, step)` is the share of the way from an example's ease to always being right."""
    return [
        label_row("yes" if is_right else "no", id=f"{part}{number}", step=step, part=part)
        | ({"completion": None, "error": "timeout"} if random.random() < failures else {})
        for part, steps in skill.items()
        for step, own in enumerate(steps)
        for number, is_right in enumerate(random.random(len(ease)) < ease + own * (1 - ease))
    ]


# What A and B learn, how often each fails, and the one outcome that would be a true winner.
SCENARIOS = {
    "late learner": ({"train": [0.6, 0.6, 0.6]}, {"train": [0, 0, 0.7]}, 0, "better"),
    "overfitter": (
        {"train": [0, 0.3], "eval": [0, 0.3]},
        {"train": [1, 1], "eval": [0.6, 0.1]},
        0,
        "worse",
    ),
    "equal runs": ({"eval": [0, 0.3]}, {"eval": [0.6, 0.3]}, 0, None),
    "unequal failures": ({"eval": [0.3]}, {"eval": [0.3]}, 0.3, None),
}


@pytest.mark.parametrize(
    "cases",
    [pytest.param(60, marks=pytest.mark.extended), pytest.param(1000, marks=pytest.mark.slow)],
)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_wrong_winner_is_rare(tmp_path, monkeypatch, scenario, cases):
    monkeypatch.setattr(statistics, "RESAMPLES", 0)
    random, outcomes = np.random.default_rng(0), Counter()
    first, second, failures, true = SCENARIOS[scenario]
    for count in np.geomspace(2, 500, cases).round().astype(int):
        ease = random.uniform(0.1, 0.7, count)
        a = write_jsonl(tmp_path / "a.jsonl", simulated(random, ease, first, failures=failures))
        b = write_jsonl(tmp_path / "b.jsonl", simulated(random, ease, second))
        outcomes[bioreward.compare_runs(a, b).summary["outcome"]] += 1
    print(scenario, outcomes)
    assert sum(outcomes[each] for each in {"better", "worse"} - {true}) <= 0.07 * cases
    assert true is None or outcomes[true] > 0


@pytest.mark.parametrize(
    "cases",
    [pytest.param(5, marks=pytest.mark.extended), pytest.param(200, marks=pytest.mark.slow)],
)
def test_a_true_gain_of_a_tenth_is_found(tmp_path, monkeypatch, cases):
    monkeypatch.setattr(statistics, "RESAMPLES", 0)
    random, gold, summaries = np.random.default_rng(0), {MF: terms(*range(4))}, []

    def run(name, chances):
        """Four terms of which each is right by chance, so F1 is the share that is right."""
        answers = np.arange(4) + 10 * (random.random((200, 4)) >= chances[:, None])
        rows = [go_row({MF: terms(*answer)}, gold, id=n) for n, answer in enumerate(answers)]
        return write_jsonl(tmp_path / name, rows)

    for _ in range(cases):
        ease = random.uniform(0.1, 0.8, 200)
        runs = run("a.jsonl", ease), run("b.jsonl", ease + 0.1 / 0.9)
        summaries.append(bioreward.compare_runs(*runs).summary)
    found = sum(each["outcome"] == "better" for each in summaries)
    print(found)
    assert np.mean([each["difference"] for each in summaries]) == close_to(0.1, 0.03)
    assert found >= 0.98 * cases
