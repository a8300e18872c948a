"""Rollouts per second through the installed verifiers, against a model that answers at once."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from bioreward._verifiers.scripted import scripted_model
from contender import Contender
from support import reply_of, write_jsonl
from workload import go_rows

HERE = Path(__file__).parent


@pytest.fixture
def side(tmp_path):
    """Starts one side of a race in a process of its own, so that the model costs it nothing."""
    rows = go_rows()
    columns = ("go_mf", "go_bp", "go_cc")
    # The sequence carries the row's number to the script.
    table = [
        {"sequence": f"#{i}#", **dict(zip(columns, r.gold.values(), strict=True))}
        for i, r in enumerate(rows)
    ]
    path, replies = (
        write_jsonl(tmp_path / "rows.jsonl", table),
        [reply_of(r.candidates) for r in rows],
    )

    @contextmanager
    def side(name, kind, first_on_path=None):
        paths = filter(None, [first_on_path, os.environ.get("PYTHONPATH")])
        with subprocess.Popen(
            [sys.executable, HERE / "rollout_worker.py", json.dumps([kind, path, url])],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as worker:

            def ask(order):
                print(order, file=worker.stdin, flush=True)
                assert worker.stdout.readline() == "done\n"

            ask("roll out")
            yield Contender(name, len(rows), lambda _: ask("roll out"), lambda: ask("collect"))

    with scripted_model(lambda model, prompt: replies[int(prompt.split("#")[1])]) as url:
        yield side


def test_against_a_bare_taskset(race, side):
    with side("bioreward", "ours") as ours, side("a bare taskset", "bare") as bare:
        race(ours, (bare, 1 / 0.9), rounds=7)


def test_against_the_first_release(race, side):
    if not (baseline := os.environ.get("BIOREWARD_BASELINE")):
        pytest.skip("set BIOREWARD_BASELINE to a folder in which 0.1.0 is installed")
    with side("bioreward", "ours") as ours, side("bioreward 0.1.0", "ours", baseline) as released:
        race(ours, (released, 1 / 1.2), rounds=7)


def test_against_the_reference_scorer(race, side):
    with side("bioreward", "ours") as ours, side("zss reference", "zss") as zss:
        race(ours, (zss, None), rounds=1)
