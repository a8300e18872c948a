"""`score` on long runs, and the bootstrap on many proteins."""

import json
import subprocess
import sys

import pytest

import support
from bioreward import GoGold
from bioreward.go import evaluate
from contender import Contender
from support import BP, PROFILES, reply_of, terms
from test_limits import measure
from workload import go_rows

GROUP = 8
BARE_LOOP = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"
SCORE = """
from bioreward.cli import main
start = time.perf_counter()
assert main(sys.argv[1:]) == 0
print(time.perf_counter() - start, megabytes("VmHWM"))
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def write_run(path, count, *, as_trainer_logs=False):
    """Groups of eight, one of which is cut off. No two proteins have the same gold."""
    rows = go_rows()
    with path.open("w") as file:
        for number in range(count // GROUP):
            row, reply = rows[number % len(rows)], reply_of(rows[number % len(rows)].candidates)
            gold = row.gold | {BP: [*row.gold[BP], *terms(9_000_000 + number)]}
            line = {"example_id": number, "answer": json.dumps(gold)}
            if as_trainer_logs:
                info = {"id": f"P{number}", "candidates": row.candidates}
                line |= {"step": number // 64, "info": info, "finish_reason": "stop"}
            for text, times in [(reply, GROUP - 1), (reply[:-40], 1)]:
                saved = [{"role": "assistant", "content": text}] if as_trainer_logs else text
                file.write((json.dumps(line | {"completion": saved}) + "\n") * times)
    return path


@pytest.fixture
def run_file(tmp_path):
    yield (path := tmp_path / "run.jsonl")
    path.unlink()


@pytest.mark.parametrize("as_trainer_logs", [False, True], ids=["text", "messages, steps and info"])
def test_score_against_a_bare_loop(race, run_file, as_trainer_logs):
    """Each side is a process, so ours pays for its imports."""
    count = 200_000
    write_run(run_file, count, as_trainer_logs=as_trainer_logs)

    def process(name, *arguments):
        command = [sys.executable, *arguments, run_file]
        return Contender(
            name, count, lambda: subprocess.run(command, check=True, capture_output=True)
        )

    race(
        process("bioreward score", "-m", "bioreward", "score"),
        (process("a loop of json.loads", "-c", BARE_LOOP), 2),
        rounds=5,
    )


@on_linux
def test_memory_is_flat(report, run_file):
    """No text is kept. Both runs are long enough to fill the samples and the cache of gold."""
    small, large = (
        measure(SCORE, "score", write_run(run_file, count))[1] for count in (100_000, 300_000)
    )
    each = (large - small) * 2**20 / 200_000
    report(
        f"{small:.0f} MB for 100,000 rollouts, {large:.0f} MB for 300,000: {each:.0f} bytes each"
    )
    assert each < 100


@on_linux
def test_rescoring_a_million_rollouts(report, run_file, tmp_path):
    flags = [flag for name in PROFILES for flag in ("--profile", name)]
    flags += ["-o", tmp_path / "scored.parquet", "--report", tmp_path / "report.html"]
    seconds, peak = measure(SCORE, "score", write_run(run_file, 10**6), *flags)
    report(f"three profiles, a scored file and a report: {seconds:.0f} s, {peak:.0f} MB")
    assert peak < 500


@pytest.mark.skipif(not support.DATA, reason="set BIOREWARD_TEST_DATA for the ontology")
@pytest.mark.filterwarnings("ignore:gold has terms")
def test_the_bootstrap_is_linear(race):
    ontology = support.real_ontology_files()[0]

    def on(times):
        replies = [reply_of(row.candidates) for row in go_rows()] * times
        golds = [GoGold(row.gold) for row in go_rows()] * times
        return Contender(
            f"1,000 resamples of {len(golds):,} proteins",
            len(golds),
            lambda: evaluate(replies, golds, ontology, bootstrap=1000),
        )

    # The times are for each protein, so linear is 1.
    race(on(430), (on(43), 1.2), rounds=3)
