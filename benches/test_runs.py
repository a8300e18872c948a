"""`bioreward score` on long runs, with a scored file and a report."""

import json

import pytest

from contender import Contender, race
from process import measure, on_linux
from support import BP, PROFILES, reply_of, terms
from workload import go_rows

pytestmark = [pytest.mark.heavy, on_linux]

GROUP = 8
SCORE = """
resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
from bioreward.cli import main
assert main(sys.argv[1:]) == 0
print(megabytes("VmHWM"))
"""


def write_run(path, count):
    """Groups of eight, one of which is cut off. No two proteins have the same gold."""
    rows = go_rows()
    with path.open("w") as file:
        for number in range(count // GROUP):
            row, reply = rows[number % len(rows)], reply_of(rows[number % len(rows)].candidates)
            gold = row.gold | {BP: [*row.gold[BP], *terms(9_000_000 + number)]}
            info = {"id": f"P{number}", "candidates": row.candidates}
            line = {"step": number // 64, "answer": json.dumps(gold), "info": info}
            for text, times in [(reply, GROUP - 1), (reply[:-40], 1)]:
                saved = [{"role": "assistant", "content": text}]
                file.write((json.dumps(line | {"completion": saved}) + "\n") * times)
    return path


def test_a_million_rollouts_under_a_cap_of_1500_mb(report, folder):
    flags = [flag for name in PROFILES for flag in ("--profile", name)]
    flags += ["-o", folder / "scored.parquet", "--report", folder / "report.html"]

    def scoring(count):
        path = write_run(folder / f"{count}.jsonl", count)
        return Contender(count, lambda: measure(SCORE, "score", path, *flags)[0])

    small, large = race(scoring(10**5), scoring(10**6))
    report(f"100,000 rollouts: {small.seconds * 10**5:.0f} s, {small.result:.0f} MB")
    report(f"1,000,000 rollouts: {large.seconds * 10**6:.0f} s, {large.result:.0f} MB")
    assert large.result < 10 * small.result
    assert large.seconds < 2 * small.seconds
