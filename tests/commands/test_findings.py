"""Each finding is raised by a run that has the fault planted, and by no healthy one."""

import json

import pytest

from rollouts import go_row, go_run, label_row, label_run, mostly_right, skilled
from support import BP, CC, GOLD, MF, close_to, terms, write_jsonl


def summary_of(cli, rows, *flags):
    return cli("score", write_jsonl("run.jsonl", rows), "--json", *flags).json()


def findings_of(cli, rows, *flags):
    return {each["code"]: each["message"] for each in summary_of(cli, rows, *flags)["findings"]}


def in_every(nth, rows, change):
    return [row | change(row) if index % nth == 0 else row for index, row in enumerate(rows)]


def rewritten(rows, rewrite, nth=1):
    return in_every(nth, rows, lambda row: {"completion": rewrite(row["completion"])})


def picks_the_right_candidates(gold, candidates, rng):
    return {
        a: [term for term in candidates[a] if term in gold[a]][rng.random() < 0.2 :] for a in gold
    }


GO, LABELS = go_run(skilled), label_run(mostly_right)
LOPSIDED = ["yes"] * 14 + ["no"]


@pytest.mark.parametrize(
    "rows",
    [
        GO,
        LABELS,
        go_run(picks_the_right_candidates),
        go_run(lambda gold, candidates, rng: gold),
        label_run(lambda gold, rng: gold, labels=LOPSIDED, questions=150),
        rewritten(GO, lambda reply: reply[:50], nth=200),
        rewritten(GO, lambda reply: f"<think>A draft: {reply}</think>{reply}"),
    ],
    ids=["go", "labels", "selective", "perfect", "lopsided gold", "one cut off", "drafts"],
)
def test_a_healthy_run_has_none(cli, rows):
    assert findings_of(cli, rows) == {}


PLANTED = [
    ("failed", "12 of 120", in_every(10, GO, lambda _: {"completion": None, "error": "429"})),
    ("failed", "1 of 120", in_every(200, LABELS, lambda _: {"is_timeout": True})),
    ("cut_off", "12 of 120", in_every(10, GO, lambda _: {"finish_reason": "length"})),
    ("cut_off", "12 of 120", in_every(10, LABELS, lambda _: {"is_truncated": True})),
    ("cut_off", "12 of 120", rewritten(GO, lambda reply: reply[:-30], nth=10)),
    ("cut_off", "12 of 120", rewritten(LABELS, lambda reply: reply[:-4], nth=10)),
    ("cut_off", "12 of 120", rewritten(LABELS, lambda reply: f"<think>{reply}", nth=10)),
    ("no_better_than_baseline", "30 examples", label_run(lambda g, rng: rng.choice(["yes", "no"]))),
    (
        "copies_candidates",
        "100% of the terms",
        go_run(lambda gold, shown, rng: {a: ids[: rng.randint(5, 7)] for a, ids in shown.items()}),
    ),
    ("drops_an_aspect", f"{MF} in 100%", go_run(lambda *given: skilled(*given) | {MF: []})),
    (
        "empty_summary",
        "100% of the answers",
        rewritten(GO, lambda reply: json.dumps(json.loads(reply) | {"functional_summary": "A"})),
    ),
    ("several_answers", "12 of 120", rewritten(GO, lambda reply: reply * 2, nth=10)),
    ("several_answers", "12 of 120", rewritten(LABELS, lambda reply: reply * 2, nth=10)),
    ("constant_component", "json_format_score (weight 0.1)", rewritten(GO, "So: {}".format)),
]


@pytest.mark.parametrize(("code", "seen", "rows"), PLANTED, ids=[each[0] for each in PLANTED])
def test_a_planted_fault_raises_its_finding_alone(cli, code, seen, rows):
    findings = findings_of(cli, rows)
    assert list(findings) == [code]
    assert seen in findings[code]
    assert findings[code] in cli("score", "run.jsonl").out


@pytest.mark.parametrize(
    "rows",
    [
        label_run(lambda gold, rng: f"Because {rng.random()}: <answer>yes</answer>", rollouts=1),
        label_run(lambda gold, rng: "yes", labels=LOPSIDED, rollouts=1),
        go_run(
            lambda g, c, rng: {MF: rng.sample(terms(1, 2), 2), BP: terms(3), CC: terms(4)},
            rollouts=1,
        ),
    ],
)
def test_one_answer(cli, rows):
    findings = findings_of(cli, rows)
    assert list(findings) == ["no_better_than_baseline", "one_answer"]
    assert findings["one_answer"].startswith("100% of the answers to 30 examples")


@pytest.mark.parametrize(
    ("reply", "flags", "remedy"),
    [
        ("", [], "--column completion"),
        ("It binds ATP (GO:0005524).", [], "--free-text"),
        ("No idea.", [], "warm start"),
        ("No idea.", ["--require-reasoning-end"], "--no-require-reasoning-end"),
        ("<think>Hm.", [], "token limit"),
    ],
)
def test_unreadable_shows_a_reply_and_the_likely_flag(cli, reply, flags, remedy):
    message = findings_of(cli, rewritten(GO, lambda _: reply, nth=2), *flags)["unreadable"]
    assert reply in message
    assert remedy in message


@pytest.mark.filterwarnings("ignore:gold has terms")
def test_unknown_gold(cli, obo):
    rows = [go_row({}, {MF: terms(5524, *more)}, id=len(more)) for more in ([], [5, 9999999])]
    message = findings_of(cli, rows, "--ontology", obo)["unknown_gold"]
    assert all(part in message for part in ("1 of 2 proteins", "2 in all", "--ontology"))
    assert "unknown_gold" not in findings_of(cli, rows[:1], "--ontology", obo)


def test_a_component_that_differs_only_between_groups_teaches_nothing(cli):
    rows = GO[:60] + rewritten(GO[60:], "So: {}".format)
    assert "json_format_score" in findings_of(cli, rows)["constant_component"]


def test_a_run_is_judged_by_how_it_ended(cli):
    def run_of(*policies):
        return [row for step, each in enumerate(policies) for row in label_run(each, step=step)]

    def collapsed(gold, rng):
        return "yes"

    assert findings_of(cli, run_of(collapsed, collapsed, collapsed, mostly_right)) == {}
    findings = findings_of(cli, run_of(mostly_right, mostly_right, mostly_right, collapsed))
    assert list(findings) == ["no_better_than_baseline", "one_answer"]
    assert findings["one_answer"].startswith("At step 3: 100%")


def test_the_baseline_is_paired_and_opens_the_output(cli):
    rows = go_run(lambda gold, candidates, rng: candidates)
    summary = summary_of(cli, rows)
    # Three of the seven candidates are among the six gold terms.
    assert summary["baselines"]["copied candidates"] == close_to(0.1 + 0.9 * 6 / 13)
    assert summary["best_baseline"]["difference_interval"] == close_to([0, 0])
    assert cli("score", "run.jsonl").out.startswith(
        "The mean reward is 0.515, which is no better than the best policy that knows nothing "
        "(copied candidates, 0.515). That is on 30 examples.\n"
    )


@pytest.mark.extended
def test_a_long_run_is_set_against_the_baseline_on_every_example(cli):
    rows = label_run(
        lambda gold, rng: "yes", labels=["yes", "yes", "no"], questions=6000, rollouts=2
    )
    summary = summary_of(cli, rows)
    assert summary["best_baseline"]["examples"] == 6000
    assert summary["baselines"]["always yes"] == close_to(summary["reward"])
    assert summary["best_baseline"]["difference"] == close_to(0)
    assert "one_answer" in [finding["code"] for finding in summary["findings"]]


def test_groups_without_variance_are_told_apart(cli):
    half = {MF: GOLD[MF]}
    groups = [[GOLD, GOLD], [GOLD, GOLD], [{}, {MF: terms(1)}], [half, half], [GOLD, half]]
    rows = [go_row(lists, group=name) for name, group in enumerate(groups) for lists in group]
    summary = summary_of(cli, rows)
    assert summary["zero_variance_share"] == 0.8
    assert summary["zero_variance"] == {"all_right": 0.4, "all_wrong": 0.2, "other": 0.2}


def test_an_aspect_counts_only_where_it_has_gold(cli):
    rows = [go_row({BP: GOLD[BP]}, gold) for gold in (GOLD, {BP: GOLD[BP]}, {BP: terms(1)})]
    summary = summary_of(cli, rows)
    assert summary["metrics"]["go_mf_f1"] == close_to(2 / 3)
    assert summary["aspects"] == {
        MF: {"f1": 0, "count": 1},
        BP: {"f1": close_to(2 / 3), "count": 3},
    }
    printed = cli("score", "run.jsonl").out
    assert not any(zero in printed for zero in ("go_repeat_count", "too_long"))


def test_each_step_has_its_own_figures(cli):
    rows = [
        label_row("no", step=10, id=1),
        {"completion": "<answer>y", "answer": "yes", "step": 10},
    ]
    rows += [label_row("yes", step=9, id=1)]
    summary = summary_of(cli, rows)
    assert [step["step"] for step in summary["steps"]] == [9, 10]
    assert summary["steps"][1] == {
        "step": 10,
        "count": 2,
        "reward": 0.1,
        "baseline": 1.2,
        "parts": {"correct_label": 0, "format_reward": 0.1},
        "format_share": 0.5,
        "truncated_share": 0.5,
        "reply_length": (19 + 9) / 2,
        "label_shares": {"yes": 0, "no": 0.5, "maybe": 0},
    }
    assert summary["verdict"].startswith("The mean reward went from 1.200 at step 9 to 0.100 at")
    assert summary["truncated"] == 1


def test_free_text_is_not_blamed_for_its_format(cli, obo):
    rows = [go_row({}, {MF: terms(5524)}, id=i // 2) for i in range(20)]
    rows = [
        row | {"completion": f"It is GO:000{5524 - 9 * (i % 2)}."} for i, row in enumerate(rows)
    ]
    assert list(findings_of(cli, rows, "--free-text", "--ontology", obo)) == [
        "no_better_than_baseline"
    ]
