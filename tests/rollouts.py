"""Saved rollouts, for the tests of `score` and `compare`."""

import json
import random

from support import ASPECTS, GOLD, reply_of, terms

HOSTILE = '=1+1,@x <script>alert(1)</script> [bold]hi[/x] \x1b[2J\x07\u202e\ud800 "q"'


def label_row(answer, gold="yes", **more):
    return {"completion": f"<answer>{answer}</answer>", "answer": gold, **more}


def go_row(lists, gold=GOLD, **more):
    return {"completion": reply_of(lists), "answer": json.dumps(gold), **more}


def go_run(policy, *, proteins=30, rollouts=4, **more):
    """`policy(gold, candidates, rng)` gives a reply, or its lists."""
    rng, rows = random.Random(0), []
    for number in range(proteins):
        pools = {
            a: terms(*range(n := number * 100 + 20 * i, n + 10)) for i, a in enumerate(ASPECTS)
        }
        gold = {aspect: pool[:6] for aspect, pool in pools.items()}
        candidates = {aspect: pool[3:] for aspect, pool in pools.items()}
        for _ in range(rollouts):
            reply = policy(gold, candidates, rng)
            rows.append(
                {
                    "prompt": f"Protein: Kinase {number}\nOrganism: Mouse\n\nSequence: MKV",
                    "completion": reply if isinstance(reply, str) else reply_of(reply),
                    "answer": json.dumps(gold),
                    "info": {"id": f"P{number}", "candidates": candidates},
                    **more,
                }
            )
    return rows


def skilled(gold, candidates, rng):
    return {aspect: rng.sample(ids, rng.randint(4, 6)) for aspect, ids in gold.items()}


def label_run(policy, *, labels=("yes", "no", "maybe"), questions=30, rollouts=4, **more):
    """`policy(gold, rng)` gives a label, or a whole reply."""
    rng, rows = random.Random(0), []
    for number in range(questions):
        gold = labels[number % len(labels)]
        for reply in (policy(gold, rng) for _ in range(rollouts)):
            row = label_row(
                reply, gold, pubid=number + 1, prompt=f"Question: Is it {number}?", **more
            )
            rows.append(row | {"completion": reply} if " " in reply else row)
    return rows


def mostly_right(gold, rng):
    return gold if rng.random() < 0.8 else rng.choice(["yes", "no"])
