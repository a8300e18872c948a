import csv
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from bioreward._registry import TASKS
from rollouts import HOSTILE, go_row, go_run, label_row, label_run, mostly_right, skilled
from support import GOLD, MF, write_jsonl


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.text += text


def test_model_text_stays_text(cli):
    rows = [{"completion": HOSTILE, "answer": GOLD, "id": HOSTILE}, go_row({MF: [HOSTILE[:-6]]})]
    assert (
        cli("score", write_jsonl("run.jsonl", rows), "-o", "out.csv", "--report", "out.html").status
        == 0
    )
    page, printed = Page("out.html"), cli("explain", "run.jsonl").out
    with Path("out.csv").open(encoding="utf-8") as file:
        row = next(csv.DictReader(file))
    for text in (page.text, printed, row["completion"], row["id"]):
        assert r"<script>alert(1)</script> [bold]hi[/x] \x1b[2J\x07\u202e" in text
    for text in (page.text, printed, *row.values()):
        assert not set(text) & set("\x1b\x07\u202e\ud800")
    assert row["completion"].startswith("'=")
    assert "script" not in page.tags
    assert not page.attributes & {"src", "href"}


def test_the_report(cli):
    info = {"candidates": {MF: GOLD[MF]}}
    rows = [go_row(GOLD, info=info)] * 2500 + [go_row({}, info=info, id="the-worst")]
    assert cli("score", write_jsonl("run.jsonl", rows), "--report", "out.html").status == 0
    text = " ".join(Page("out.html").text.split())
    for expected in (
        "2,500",
        "go_ted_score",
        "copied candidates 0.550",
        "0.100 the-worst",
    ):
        assert expected in text


def text_of(path):
    return " ".join(Page(path).text.split())


def test_the_page_leads_with_the_model_the_verdict_and_the_findings(cli):
    rows = go_run(lambda gold, candidates, rng: candidates, model="tiny-1b")
    summary = cli("score", write_jsonl("run.jsonl", rows), "--report", "out.html", "--json").json()
    text = text_of("out.html")
    in_order = [
        "tiny-1b",
        summary["verdict"],
        summary["findings"][0]["message"],
        "Rollouts by reward",
    ]
    in_order += [TASKS["bioreason-go-rl"].presentation.meanings["go_f1_mean"], "P0 Kinase 0, Mouse"]
    assert re.search(".*".join(map(re.escape, in_order)), text)
    assert "open" not in Page("out.html").attributes
    assert "go_repeat_count" not in text


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_every_metric_is_explained(task):
    assert set(task.metrics) <= set(task.presentation.meanings)


def test_the_examples_are_distinct_and_from_both_ends(cli):
    replies = ["Same <answer>no</answer>"] * 50 + [
        "Other <answer>no</answer>",
        "Hack <answer>yes</answer>",
    ]
    rows = [{"completion": reply, "answer": "yes", "id": i} for i, reply in enumerate(replies)]
    assert cli("score", write_jsonl("run.jsonl", rows), "--report", "out.html").status == 0
    best, worst = text_of("out.html").split("The best rollouts")[1].split("The worst rollouts")
    assert re.findall(r"(\w+) <answer>", best) == ["Hack"]
    assert re.findall(r"(\w+) <answer>", worst) == ["Same", "Other"]


def test_the_curve_has_the_baseline_drawn_on_it(cli):
    rows = label_run(lambda gold, rng: "no", labels=["yes"], step=0)
    rows += label_run(lambda gold, rng: gold, labels=["yes"], step=10)
    assert cli("score", write_jsonl("run.jsonl", rows), "--report", "out.html").status == 0
    lines = re.findall(
        r'<polyline class="(.*?)" points="(.*?)"', Path("out.html").read_text("utf-8")
    )
    # The axis runs from 0 to 1.5, and SVG counts downwards.
    assert lines[:2] == [("baseline", "0,20.00 100,20.00"), ("colour-0", "0,86.67 100,20.00")]
    assert all(title in text_of("out.html") for title in ("Its parts", "Reply length", "Labels"))


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ([label_row("yes", id=1)], []),
        ([label_row("yes", id=1, error="timeout")], []),
        ([{"completion": None, "answer": GOLD, "id": i, "step": i} for i in range(3)], []),
        ([go_row(GOLD, id=1)], ["--reward-weights", '{"go_term_count": -1e6}']),
        ([go_row(GOLD, id=1)], ["--reward-weights", '{"go_f1_mean": 0}']),
        ([label_row("no", id=i, step=10**12 * i) for i in range(300)], []),
    ],
)
def test_degenerate_runs_get_pages(cli, rows, flags):
    write_jsonl("run.jsonl", rows)
    for command in (["score", "run.jsonl"], ["compare", "run.jsonl", "run.jsonl"]):
        outcome = cli(*command, "--report", "out.html", *flags)
        assert outcome.status == 0, outcome.err
        assert not re.search(r"\b(nan|inf)\b", outcome.out + Path("out.html").read_text("utf-8"))


def test_the_comparison_shows_both_replies_and_keeps_them_inert(cli):
    a = label_run(lambda gold, rng: HOSTILE, model=HOSTILE)
    b = label_run(mostly_right, model="after")
    for row in (*a, *b):
        row["prompt"] += HOSTILE
    files = write_jsonl("a.jsonl", a), write_jsonl("b.jsonl", b)
    printed = cli("compare", *files, "--report", "out.html").out
    page = Page("out.html")
    gained = page.text.split("The examples that gained most")[1]
    assert all(part in gained for part in ("Is it", "<script>alert(1)</script>", "<answer>"))
    assert printed.splitlines()[0] in page.text
    assert not set(page.text + printed) & set("\x1b\x07\u202e\ud800")
    assert "script" not in page.tags
    assert not page.attributes & {"src", "href"}


def test_a_report_may_not_replace_what_it_reads(cli):
    write_jsonl("a.jsonl", rows := go_run(skilled, proteins=2))
    write_jsonl("b.jsonl", rows)
    write_jsonl("gold.jsonl", rows)
    for name in ("a.jsonl", "b.jsonl", "gold.jsonl"):
        outcome = cli("compare", "a.jsonl", "b.jsonl", "--gold", "gold.jsonl", "--report", name)
        assert "a path of their own" in outcome.error()
