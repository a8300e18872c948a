"""Whole rollouts through the installed verifiers, against a loopback model that answers at once."""

import asyncio
import json

import pytest

import bioreason_go_rl
import pubmedqa_yesno
from bioreward import reference
from bioreward._verifiers import installed_apis
from bioreward._verifiers.scripted import run_rollouts, scripted_model
from contender import Contender, race
from support import close_to, reply_of, write_jsonl
from workload import ONTOLOGY, go_rows, most_specific, pubmedqa_replies

pytestmark = [
    pytest.mark.skipif("v1" not in installed_apis(), reason="needs verifiers 0.3 or later"),
    pytest.mark.filterwarnings("ignore:gold has terms"),
]

ROLLOUTS = 32


@pytest.fixture
def roll_out(add_row, tmp_path, monkeypatch):
    """Races an environment against itself with the reference scorer. A prompt is a row's number."""
    from bioreward._verifiers.v1 import ScoringConfig

    def roll_out(case, entry, replies, golds, python_scorer, **options):
        rows = [{"prompt": str(number), "answer": gold} for number, gold in enumerate(golds)]
        path = write_jsonl(tmp_path / "rows.jsonl", rows)
        env = entry.load_environment(dataset_name=path, api="v1", **options)

        def rewards():
            return [each.reward for each in asyncio.run(run_rollouts(env, url, "scripted"))]

        def rewards_in_python():
            with monkeypatch.context() as patch:
                patch.setattr(ScoringConfig, "scorer", lambda config: python_scorer)
                return rewards()

        with scripted_model(lambda model, prompt: replies[int(prompt)]) as url:
            ours, python = race(
                Contender(len(rows), rewards), Contender(len(rows), rewards_in_python)
            )
        add_row("Whole rollouts through verifiers", case, ours, reference=python)
        assert len(set(ours.result)) > 1
        assert ours.result == close_to(python.result)
        assert ours.seconds < 3 * python.seconds

    return roll_out


def test_go(roll_out):
    rows, short = go_rows()[:ROLLOUTS], {"propagate": True, "ontology": ONTOLOGY}
    replies = [reply_of(most_specific(row.candidates)) for row in rows]
    golds = [json.dumps(row.gold) for row in rows]
    python = reference.GoScorer(**short)
    roll_out("GO, short answers", bioreason_go_rl, replies, golds, python, **short)


def test_pubmedqa(roll_out):
    roll_out("PubMedQA", pubmedqa_yesno, *pubmedqa_replies(ROLLOUTS), reference.PubMedQAScorer())
