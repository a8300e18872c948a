"""Rollouts per second through the installed verifiers, against a model that answers at once."""

import asyncio
import gc
from types import SimpleNamespace

import pytest

import bioreason_go_rl
import bioreward
from bioreward._verifiers.scripted import run_rollouts, scripted_model
from contender import Contender
from support import reply_of, write_jsonl
from workload import go_rows


@pytest.mark.parametrize("peer", ["constant", "zss"])
def test_rollouts(race, tmp_path, monkeypatch, peer):
    from bioreward._verifiers import v1

    rows = go_rows()
    columns = ("go_mf", "go_bp", "go_cc")
    # The sequence carries the row's number to the script.
    table = [
        {"sequence": f"#{i}#", **dict(zip(columns, r.gold.values(), strict=True))}
        for i, r in enumerate(rows)
    ]
    env = bioreason_go_rl.load_environment(write_jsonl(tmp_path / "rows.jsonl", table), api="v1")
    replies = [reply_of(row.candidates) for row in rows]
    nothing = bioreward.Score(0, {"constant": 0}, "ok")

    with scripted_model(lambda model, prompt: replies[int(prompt.split("#")[1])]) as url:

        def rollouts(name, scorer=None):
            def run(_collected):
                with monkeypatch.context() as patch:
                    if scorer:
                        patch.setattr(v1.ScoringConfig, "scorer", lambda config: scorer)
                    asyncio.run(run_rollouts(env, url, "scripted"))

            # Otherwise one side pays for collecting the other's traces.
            return Contender(name, len(rows), run, prepare=gc.collect)

        if peer == "constant":
            constant = SimpleNamespace(weights={"constant": 1}, score=lambda reply, gold: nothing)
            race(rollouts("bioreward"), (rollouts("constant reward", constant), 1 / 0.9))
        else:
            zss = rollouts("zss reference", bioreward.reference.GoScorer())
            race(rollouts("bioreward"), (zss, None), rounds=2)
