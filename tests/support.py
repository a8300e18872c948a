"""Builders and checks that the tests and the benchmarks share."""

import ast
import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import bioreward

ROOT = Path(__file__).parent.parent
DATA = Path(folder).resolve() if (folder := os.environ.get("BIOREWARD_TEST_DATA")) else None
"""Public data, which is never committed.

bioreason/     train.jsonl, test.jsonl and sft_train.jsonl, the first 100 rows of each split;
               *.cafaeval.tsv, cafaeval on their candidates; prose_replies.jsonl, 50 of its replies
human/         train.jsonl.gz and test.jsonl.gz, with sequences; DIAMOND's hits.tsv.gz
own-proteins/  GOReasoner's gor2023*, goa-2025.gaf, goa-yeast-2016.gaf and uniprot.fasta
ontology/      go-2022-07-01.obo.gz, and CAFA5's IA.txt
pubmedqa/      pqa_labeled.jsonl, ori_pqal.json.gz, test_ground_truth.json, model_predictions.json
               (medagents-benchmark) and untagged_replies.jsonl (medical-reasoning)
ted/, json/    the test cases of APTED, tree-similarity and JSONTestSuite
"""
OFFLINE = {
    "PRIME_RUNS_MODE": "disabled",
    "HF_DATASETS_OFFLINE": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this keeps Ray's servers on loopback.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}

MF, BP, CC = ASPECTS = ("molecular_function", "biological_process", "cellular_component")
PROFILES = ("json_go_f1_mean_v1", "ted_f1_presence_v1", "json_allaspect_f1_v1")
SUMMARY = (
    "A protein kinase that phosphorylates serine residues in response to stress. "
    "It works in the cytoplasm and the nucleus."
)
GOLD = {MF: ["GO:0004672", "GO:0005524"], BP: ["GO:0006468"], CC: []}


def terms(*numbers):
    return [f"GO:{number:07}" for number in numbers]


def reply_of(lists, **more):
    fields = {aspect: lists.get(aspect) or [] for aspect in ASPECTS}
    return json.dumps({"functional_summary": SUMMARY, **fields, **more})


def agreed_score(reply, gold, scorer="GoScorer", **options):
    """The native score, once the batch path and the reference are seen to agree with it."""
    native = getattr(bioreward, scorer)(**options)
    score = native.score(reply, gold)
    batch = native.score_batch([None, reply], [gold, gold])
    assert (batch.rewards[1], batch.statuses[1]) == (score.reward, score.status)
    assert {name: values[1] for name, values in batch.metrics.items()} == score.metrics
    assert native.reward_batch([None, reply], [gold, gold]) == batch.rewards

    in_python = getattr(bioreward.reference, scorer)(**options)
    assert in_python.parse(reply) == native.parse(reply)
    reference = in_python.score_batch([reply], [gold])
    shared = {n: v for n, v in score.metrics.items() if not re.match("go_(cafa|unknown)", n)}
    assert reference.statuses == [score.status]
    assert {name: value for name, [value] in reference.metrics.items()} == close_to(shared)
    assert reference.rewards == close_to([score.reward])
    return score


def close_to(expected, tolerance=1e-12):
    return pytest.approx(expected, abs=tolerance, rel=0)


def read_jsonl(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def write_parquet(path, rows):
    import pyarrow as pa
    import pyarrow.parquet as pq

    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path)


def write_bioreason_hub(root, train_file, test_file):
    parts = [("rl-reasoning-data", "train", train_file), ("test-data", "test", test_file)]
    for name, split, file in parts:
        path = root / f"wanglab/bioreason-pro-{name}/data/{split}-00000-of-00001.parquet"
        write_parquet(path, read_jsonl(file))


def write_pubmedqa_hub(root, **configs):
    folder = root / "qiaojin" / "PubMedQA"
    header = ["---", "configs:"]
    for config, rows in configs.items():
        write_parquet(folder / config / "train-00000-of-00001.parquet", rows)
        header += [
            f"- config_name: {config}",
            f"  data_files: [{{split: train, path: {config}/*}}]",
        ]
    (folder / "README.md").write_text("\n".join([*header, "---", ""]))


def invented_questions(count, passage="The treated group did better."):
    return [
        {
            "pubid": number + 1,
            "question": f"Does treatment {number} work?",
            "context": {
                "contexts": [f"We tried treatment {number}.", passage],
                "labels": ["METHODS", "RESULTS"],
            },
            "long_answer": "The conclusion gives it away.",
            "final_decision": "no" if number % 10 == 0 else "yes",
        }
        for number in range(count)
    ]


class GoRow(NamedTuple):
    id: str
    candidates: dict
    gold: dict


def real_go_rows(splits=("train", "test")):
    """Read without bioreward's own readers."""

    def ids(cell):
        return ast.literal_eval(cell) if isinstance(cell, str) else cell or []

    rows = []
    for split in splits:
        for row in read_jsonl(DATA / "bioreason" / f"{split}.jsonl"):
            guessed = [re.findall(r"GO:\d{7}", line) for line in row["go_pred"].splitlines()]
            gold = [ids(row[column]) for column in ("go_mf", "go_bp", "go_cc")]
            by_aspect = (dict(zip(ASPECTS, lists, strict=True)) for lists in (guessed, gold))
            rows.append(GoRow(row["protein_id"], *by_aspect))
    return rows


def real_ontology_files():
    return DATA / "ontology" / "go-2022-07-01.obo.gz", DATA / "ontology" / "IA.txt"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def error(self):
        """The one line of a failure."""
        assert self.status != 0
        assert self.out == ""
        [line] = [line for line in self.err.splitlines() if not line.startswith("bioreward: ")]
        assert line.startswith("error: ")
        return line


def write_real_ontology_around(path, rows):
    """Their terms, every 50th other, and all above those: cafaeval takes a minute on all of GO."""
    header, *stanzas = gzip.decompress(real_ontology_files()[0].read_bytes()).decode().split("\n\n")
    by_id = {term: s for s in stanzas for term in re.findall(r"(?m)^(?:alt_)?id: (GO:\d+)", s)}
    waiting = [t for row in rows for lists in row[1:] for ids in lists.values() for t in ids]
    waiting, kept = waiting + list(by_id)[::50], set()
    while waiting:
        if (stanza := by_id.get(waiting.pop())) and stanza not in kept:
            kept.add(stanza)
            waiting += re.findall(r"GO:\d{7}", stanza)
    others = (s for s in stanzas if s in kept or not s.startswith("[Term]"))
    path.write_text("\n\n".join([header, *others]))
    return path


def run_program(name, *arguments, cwd=None, timeout=600, max_files=None):
    """Runs a program of this environment, and returns what it printed."""
    command = [Path(sys.executable).with_name(name), *map(str, arguments)]
    if max_files:
        command = ["bash", "-c", f'ulimit -n {max_files} && exec "$@"', "bash", *command]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=timeout)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout + done.stderr
