"""One side of `test_verifiers.py`. Obeys each line on stdin, and then prints "done"."""

import asyncio
import gc
import json
import sys

import verifiers.v1 as vf

import bioreason_go_rl
import bioreward
from bioreward._verifiers import v1
from bioreward._verifiers.scripted import run_rollouts

kind, rows, url = json.loads(sys.argv[1])
if kind == "bare":
    env = vf.load_environment(vf.resolve_env_config({"taskset": {"id": "bare-go", "rows": rows}}))
else:
    env = bioreason_go_rl.load_environment(rows, api="v1")
if kind == "zss":
    reference = bioreward.reference.GoScorer()
    v1.ScoringConfig.scorer = lambda config: reference

for order in sys.stdin:
    if order == "collect\n":
        gc.collect()
    else:
        asyncio.run(run_rollouts(env, url, "scripted"))
    print("done", flush=True)
