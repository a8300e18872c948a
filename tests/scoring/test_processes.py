"""Scorers in threads, in other processes, and under Ctrl-C."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bioreward import GoGold, GoScorer, Ontology, PubMedQAScorer
from support import BP, MF, ROOT, reply_of, terms

GOLDS = [GoGold({MF: terms(5524, *range(i % 7)), BP: terms(9987)}) for i in range(1000)]
REPLIES = [reply_of({MF: terms(5515, *range(i % 11))})[: 9999 if i % 5 else i] for i in range(1000)]

pytestmark = pytest.mark.filterwarnings("ignore:gold has terms")


@pytest.fixture
def scorer(obo, ia):
    weights = {"go_ted_score": 1, "go_cafa_f1_weighted": 0.5}
    return GoScorer(reward_weights=weights, ontology=Ontology(obo, ia))


def test_a_bad_reply_leaves_its_neighbours_alone(scorer):
    singles = [scorer.score(reply, gold) for reply, gold in zip(REPLIES, GOLDS, strict=True)]
    assert {score.status for score in singles} == {"ok", "no_answer"}
    for workers in (1, 2, 7, -1):
        batch = scorer.score_batch(REPLIES, GOLDS, workers=workers)
        assert batch.rewards == [score.reward for score in singles]
        assert batch.statuses == [score.status for score in singles]


def test_eight_threads(scorer):
    with ThreadPoolExecutor(8) as pool:
        batches = list(pool.map(lambda i: scorer.score_batch(REPLIES, GOLDS, 1 + i % 2), range(64)))
    assert batches == [scorer.score_batch(REPLIES, GOLDS)] * 64


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.extended
def test_other_processes_after_a_parallel_batch(scorer, obo, method):
    expected = scorer.score_batch(REPLIES, GOLDS, workers=2)
    obo.unlink()
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(scorer.score_batch, (REPLIES, GOLDS, 2)).get(120) == expected


def test_datasets_map(scorer):
    from datasets import Dataset

    gold = GOLDS[3]
    rows = Dataset.from_dict({"reply": REPLIES})
    scored = rows.map(lambda row: {"reward": scorer.score(row["reply"], gold).reward}, num_proc=2)
    assert list(scored["reward"]) == scorer.score_batch(REPLIES, [gold] * 1000).rewards


def test_pickles_keep_their_arguments():
    scorer = PubMedQAScorer(reward_weights={"answered_no": 3}, require_reasoning_end=True)
    copy = pickle.loads(pickle.dumps(scorer))
    replies = ["<answer>no</answer>", "</think><answer>no</answer>"]
    assert copy.score_batch(replies, ["yes"] * 2).rewards == [0, 3]
    score = copy.score(replies[1], "no")
    assert pickle.loads(pickle.dumps(score)) == score


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.extended
def test_ctrl_c_stops_a_batch_that_would_take_hours(workers):
    code = f"""
import bioreward, hostile, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
replies = [hostile.overlapping_objects()] * 100_000
golds = [bioreward.GoGold(hostile.LARGE_GOLD)] * 100_000
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
bioreward.GoScorer().score_batch(replies, golds, {workers})
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "tests", capture_output=True, timeout=120
    )
    assert done.returncode == -signal.SIGINT, done.stderr
