import csv
import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from aiohttp import web

import bioreward
from bioreward._predict import endpoint, reply_log
from bioreward._verifiers.scripted import chat_endpoint, chat_response, scripted_model
from flaky import DROP, FlakyModel
from support import CC, MF, SUMMARY, invented_questions, read_jsonl, reply_of, write_jsonl

ATP_BINDING = reply_of({MF: ["GO:0005524"]})
AT_ONCE = {"retry-after-ms": "1"}


def fasta(*sequences):
    Path("new.fasta").write_text("".join(f">P{i}\n{each}\n" for i, each in enumerate(sequences, 1)))
    return ["bioreason-go-rl", "--dataset-name", "new.fasta"]


def table(path="out.tsv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.endswith("tsv") else ","))


@pytest.fixture
def predict(cli):
    def predict(url, *arguments, output="out.tsv"):
        return cli("predict", *arguments, "--base-url", url, "-m", "mine", "-o", output)

    return predict


def test_a_row_for_each_term_or_a_row_that_says_why(predict):
    replies = {
        "MAAA": reply_of({MF: ["GO:0005524", "GO:0005524", "GO:9999999"], CC: ["GO:0004672"]}),
        "MCCC": "I do not know.",
        "MDDD": reply_of({}),
        "MEEE": f"<think>{ATP_BINDING}",
    }

    async def complete(request):
        prompt = (await request.json())["messages"][-1]["content"]
        if "MFFF" in prompt:
            return web.json_response({"error": {"message": "the prompt is too long"}}, status=400)
        if "MGGG" in prompt:
            return web.Response(text="<html>a proxy's page</html>")
        [reply] = [reply for sequence, reply in replies.items() if sequence in prompt]
        return chat_response("mine", reply, "length" if "MEEE" in prompt else "stop")

    with chat_endpoint(complete) as url:
        outcome = predict(url, *fasta(*replies, "MFFF", "MGGG"), "--ontology", "sample")
    assert (outcome.status, "1 of 6 have an answer" in outcome.out) == (0, True)
    *answered, too_long, not_json = [list(row.values()) for row in table()]
    assert list(table()[0]) == ["protein_id", "aspect", "go_id", "name", "summary", "problem"]
    assert answered == [
        ["P1", MF, "GO:0005524", "ATP binding", SUMMARY, ""],
        ["P1", MF, "GO:9999999", "", SUMMARY, "the term is not in the ontology"],
        ["P1", CC, "GO:0004672", "protein kinase activity", SUMMARY, f"the term belongs to {MF}"],
        ["P2", "", "", "", "", "the reply holds no answer"],
        ["P3", "", "", "", "", "the answer names no term"],
        ["P4", "", "", "", "", "the reasoning never ends; the token limit cut the reply"],
    ]
    assert (too_long[0], "the prompt is too long" in too_long[-1]) == ("P5", True)
    assert (not_json[0], "not a chat completion" in not_json[-1]) == ("P6", True)


@pytest.mark.parametrize(
    ("env_id", "task", "options"),
    [
        ("bioreason-go-rl", bioreward.go, {"omit_evidence": "location", "system_prompt": "Hi."}),
        ("bioreason-go-rl", bioreward.go, {"ontology": "sample", "propagate": True}),
        ("pubmedqa-yesno", bioreward.pubmedqa, {"max_context_chars": 50}),
    ],
)
def test_the_prompt_is_the_training_prompt_and_the_replies_can_be_scored(
    cli, predict, env_id, task, options
):
    def flags(options):
        return [
            f"--{name}" + ("" if value is True else f"={value}") for name, value in options.items()
        ]

    examples = task.load_examples("eval", dataset_name="sample", **options)
    model = FlakyModel(lambda model, prompt: f"{ATP_BINDING}<answer>yes</answer>")
    with model.serving() as url:
        data = [env_id, "--dataset-name", "sample", "--part", "eval", *flags(options)]
        assert predict(url, *data, "-c", 1, "--sampling", '{"temperature": 0}').status == 0
    assert [body for body, _ in model.requests] == [
        {"model": "mine", "messages": prompt, "temperature": 0} for prompt in examples["prompt"]
    ]
    scoring = options if "propagate" in options else {}
    summary = cli("score", "out.replies.jsonl", *flags(scoring), "--json").json()
    scorer = (bioreward.GoScorer if task is bioreward.go else bioreward.PubMedQAScorer)(**scoring)
    rewards = [scorer.score(model.script("", ""), gold).reward for gold in examples["answer"]]
    assert summary["reward"] == pytest.approx(sum(rewards) / len(rewards))


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_questions_without_labels(predict, output):
    rows = [
        {name: row[name] for name in ("pubid", "question", "context")}
        for row in invented_questions(3)
    ]
    replies = ["<answer>No.</answer>", "<answer>perhaps</answer>", "<answer>yes</answer>"]
    with scripted_model(lambda model, prompt: replies[int(prompt.split()[3])]) as url:
        data = ["pubmedqa-yesno", "--dataset-name", write_jsonl("rows.jsonl", rows)]
        assert predict(url, *data, output=output).status == 0
    written = read_jsonl(output) if output.endswith("l") else pq.read_table(output).to_pylist()
    assert written == [
        {"pubid": "1", "label": "no", "problem": ""},
        {"pubid": "2", "label": "", "problem": "the answer cannot be read"},
        {"pubid": "3", "label": "yes", "problem": ""},
    ]


@pytest.mark.parametrize("output", ["out.tsv", "out.csv"])
def test_model_text_stays_inert(predict, output):
    summary = '=HYPERLINK("x")\n\t@a,+b \x1b[2J\u202e'
    reply = json.dumps({"functional_summary": summary, MF: ["GO:0005524", "=1+1"]})
    with scripted_model(lambda model, prompt: reply) as url:
        assert predict(url, *fasta("MAAA"), output=output).status == 0
    [row] = table(output)
    assert row["summary"].startswith("""'=HYPERLINK("x") @a,+b \\x1b[2J\\u202e""")
    assert len(Path(output).read_text(encoding="utf-8").splitlines()) == 2


@pytest.mark.parametrize("flags", [[], ["--api-key-var", "MY_KEY"]])
def test_only_the_key_that_is_named_is_sent(predict, monkeypatch, flags):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private")
    monkeypatch.setenv("MY_KEY", "for-this-server")
    model = FlakyModel(lambda model, prompt: ATP_BINDING)
    with model.serving() as url:
        assert predict(url, *fasta("MAAA"), *flags).status == 0
    [(_, headers)] = model.requests
    assert headers.get("Authorization") == ("Bearer for-this-server" if flags else None)
    assert "private" not in str(headers)
    assert os.environ["OPENAI_API_KEY"] == "private"


def test_a_refusal_stops_at_once_and_does_not_show_the_key(predict, monkeypatch):
    async def refuse(request):
        return web.json_response(
            {"error": f"bad key {request.headers['Authorization']}"}, status=401
        )

    monkeypatch.setenv("MY_KEY", "secret")
    with chat_endpoint(refuse) as url:
        error = predict(url, *fasta("MAAA", "MCCC"), "--api-key-var", "MY_KEY").error()
    assert ("--api-key-var" in error, "secret" in error) == (True, False)
    assert [path.name for path in Path().iterdir()] == ["new.fasta"]


@pytest.mark.parametrize(("count", "cause"), [(2, "gave no reply"), (200, "32 times in a row")])
def test_a_server_that_is_down(predict, monkeypatch, count, cause):
    monkeypatch.setattr(endpoint, "_RETRIES", 0)
    model = FlakyModel(lambda model, prompt: ATP_BINDING, 503)
    with model.serving() as url:
        data = fasta(*("M" + "A" * length for length in range(count)))
        assert cause in predict(url, *data).error()
    assert len(model.requests) < 45
    assert not Path("out.tsv").exists()


def test_a_failed_request_is_asked_again_by_the_next_run(predict):
    model = FlakyModel(lambda model, prompt: ATP_BINDING)
    with model.serving() as url:
        assert predict(url, *fasta("MAAA")).status == 0
        model.faults = (400,)
        assert predict(url, *fasta("MAAA", "MCCC")).status == 0
        assert [bool(row["problem"]) for row in table()] == [False, True]
        assert predict(url, *fasta("MAAA", "MCCC")).status == 0
    assert [(row["protein_id"], row["problem"]) for row in table()] == [("P1", ""), ("P2", "")]
    assert [row["id"] for row in read_jsonl("out.replies.jsonl")] == ["P1", "P2"]
    assert len(model.answered) == 2


@pytest.mark.extended
def test_killed_half_way_and_run_again(predict):
    data = fasta(*("M" + "A" * length for length in range(60)))
    model = FlakyModel(lambda model, prompt: ATP_BINDING, 429, 500, headers=AT_ONCE.copy, delay=0.1)
    log = Path("out.replies.jsonl")
    with model.serving() as url:
        flags = [*data, "-c", "4", "--base-url", url, "-m", "mine", "-o", "out.tsv"]
        with subprocess.Popen([sys.executable, "-m", "bioreward", "predict", *flags]) as process:
            while process.poll() is None and len(model.answered) < 24:
                time.sleep(0.01)
            process.kill()
        assert model.most_in_flight == 4
        assert {path.name for path in Path().iterdir()} == {"new.fasta", log.name}
        # As if the kill had come in the middle of a line.
        log.write_bytes(log.read_bytes()[:-20])
        saved = [
            json.loads(line)["prompt"][-1]["content"] for line in log.read_text().splitlines()[:-1]
        ]
        model.faults = (DROP, 503)
        assert predict(url, *data, "-c", 20).status == 0
    assert 10 < len(saved) < 60
    assert {Counter(model.answered)[prompt] for prompt in saved} == {1}
    proteins = [f"P{number}" for number in range(1, 61)]
    assert [(row["protein_id"], row["go_id"]) for row in table()] == [
        (p, "GO:0005524") for p in proteins
    ]
    assert sorted(row["id"] for row in read_jsonl(log)) == sorted(proteins)


@pytest.mark.parametrize(("ending", "requests"), [("abort", 2), ("error", 2), ("length", 1)])
def test_a_reply_that_the_server_broke_off_is_asked_for_again(predict, ending, requests):
    endings = [ending, "stop"]

    async def complete(request):
        is_first = "MAAA" in str(await request.json())
        return chat_response("mine", ATP_BINDING, endings.pop(0) if is_first else "stop")

    with chat_endpoint(complete) as url:
        assert predict(url, *fasta("MAAA", "MCCC")).status == 0
        assert (ending in table()[0]["problem"]) == (requests == 2)
        assert predict(url, *fasta("MAAA", "MCCC")).status == 0
    assert (len(endings), table()[0]["go_id"]) == (2 - requests, "GO:0005524")


def test_an_output_that_is_in_use_is_refused(predict):
    with scripted_model(lambda model, prompt: ATP_BINDING) as url:
        with reply_log.locked(Path("out.replies.jsonl")):
            assert "in use by another run" in predict(url, *fasta("MAAA"), output="out.csv").error()
        assert predict(url, *fasta("MAAA")).status == 0


def test_the_timeout(predict, monkeypatch):
    monkeypatch.setattr(endpoint, "_RETRIES", 0)
    with FlakyModel(lambda model, prompt: ATP_BINDING, delay=1).serving() as url:
        assert "timed out" in predict(url, *fasta("MAAA"), "--timeout", 0.05).error()


def test_a_proxy_that_will_carry_the_key_is_named(predict, monkeypatch, caplog):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MY_KEY", "secret")
    with scripted_model(lambda model, prompt: ATP_BINDING) as url:
        # The server is its own proxy, so the request stays on loopback.
        monkeypatch.setenv("http_proxy", url.removesuffix("/v1"))
        for count, exempt in [(1, ""), (1, "127.0.0.1")]:
            monkeypatch.setenv("no_proxy", exempt)
            assert predict(url, *fasta("MAAA"), "--api-key-var", "MY_KEY").status == 0
            assert caplog.text.count("HTTP_PROXY will carry each request, and your key") == count


def test_an_answer_by_name_is_written_as_ids(cli, predict):
    flags = ["--propagate", "--term-names", "--ontology", "sample", "--submission", "cafa"]
    with scripted_model(lambda model, prompt: reply_of({MF: ["atp binding"]})) as url:
        assert predict(url, *fasta("MAAA"), *flags).status == 0
    assert [row["go_id"] for row in table()] == ["GO:0005524"]
    assert Path("cafa/predictions/bioreward.tsv").read_text() == "P1\tGO:0005524\t1.00\n"


def test_samples_give_vote_shares_and_a_submission(predict):
    lists = [{MF: ["GO:0005524"]}, {MF: ["GO:0005515", "GO:9999999"]}, {MF: ["GO:0005524"]}]
    replies = [*map(reply_of, lists), "No idea."]
    flags = [*fasta("MAAA"), "--ontology", "sample", "-c", 1]
    with scripted_model(lambda model, prompt: replies.pop(0)) as url:
        assert predict(url, *flags).status == 0
        assert predict(url, *flags, "--samples", 4, "--submission", "cafa").status == 0
    scores = {row["go_id"]: float(row["score"]) for row in table()}
    expected = {"GO:0005488": 0.75, "GO:0005524": 0.5, "GO:0005515": 0.25, "GO:9999999": 0.25}
    assert (replies, expected.items() <= scores.items()) == ([], True)
    del scores["GO:9999999"]
    lines = map(str.split, Path("cafa/predictions/bioreward.tsv").read_text().splitlines())
    assert {term: float(score) for _, term, score in lines} == scores
    assert not Path("cafa/ground_truth.tsv").exists()


def test_saved_replies_are_never_mixed_up_or_lost(cli, predict):
    log = Path("out.replies.jsonl")
    with scripted_model(lambda model, prompt: ATP_BINDING) as url:
        assert predict(url, *fasta("MAAA", "MCCC")).status == 0
        saved = log.read_text()
        assert "another prompt" in predict(url, *fasta("MAAA", "MDDD")).error()
        data = [*fasta("MAAA"), "--base-url", url, "-o", "out.tsv"]
        assert "another model" in cli("predict", *data, "-m", "other").error()
        assert predict(url, *fasta("MAAA")).status == 0
        assert (len(table()), log.read_text()) == (1, saved)
        log.write_text("my notes")
        assert "not a reply that predict saved" in predict(url, *fasta("MAAA")).error()
    assert log.read_text() == "my notes"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "Missing option '--base-url'"),
        (["--base-url", "localhost:8000"], "is not a URL"),
        (["--api-key-var", "NOT_SET"], "no environment variable"),
        (["--sampling", '{"stream": true}'], "'stream' is not"),
        (["-o", "out.xlsx"], "must end in"),
        (["--dataset-name", "rows.jsonl", "-o", "rows.jsonl"], "a path of their own"),
    ],
)
def test_bad_input_gets_one_line_and_sends_nothing(cli, flags, cause):
    write_jsonl("rows.jsonl", [{"sequence": "MAAA"}])
    model = FlakyModel(lambda model, prompt: ATP_BINDING)
    with model.serving() as url:
        usual = [*fasta("MAAA"), "-m", "mine", "-o", "out.tsv", *["--base-url", url] * bool(flags)]
        assert cause in cli("predict", *usual, *flags).error()
    assert model.requests == []
