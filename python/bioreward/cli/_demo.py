"""`bioreward demo`."""

import json
import random
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

from bioreward._io.locate import SAMPLE
from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._registry import TASKS
from bioreward._task.example import Example
from bioreward._task.policies import PERFECT, policies_of
from bioreward._task.task import AnyTask, Policy
from bioreward._task.text_table import TextTable
from bioreward.cli._console import print_table
from bioreward.cli._flags import UserPath

_ROLLOUTS_EACH = 4


class _Plan(NamedTuple):
    """What the demo shows of one task."""

    file_name: str
    policies: tuple[str, str]
    """The obvious guess, and a poor one."""
    metrics: tuple[str, ...]
    variants: Mapping[str, Mapping[str, Any]]
    """The arguments of other forms of answer. The saved runs are in the first."""


_SHORT = {"propagate": True, "ontology": SAMPLE}
_PLANS = {
    "bioreason-go-rl": _Plan(
        "go",
        ("copied candidates", "roots only"),
        ("go_f1_mean", "go_ted_score", "json_format_score"),
        {"short": _SHORT, "by name": _SHORT | {"term_names": True}},
    ),
    "pubmedqa-yesno": _Plan(
        "pubmedqa",
        ("always yes", "always maybe"),
        ("correct_label", "format_reward", "answered_yes"),
        {},
    ),
}


@click.command()
@click.option(
    "-o",
    "--output",
    type=UserPath(file_okay=False),
    help="Also save scripted runs, before and after training, to try score and compare on.",
)
def demo(output: Path | None) -> None:
    """Run both environments on their samples. Needs no network, key or GPU."""
    from importlib.metadata import version

    level = logger.level
    logger.setLevel("WARNING")
    try:
        saved = [] if output is None else _save_runs(output)
        release = version("verifiers")
        click.echo(f"Scripted policies on invented samples, run by verifiers {release}.")
        for env_id, plan in _PLANS.items():
            print_table(_table_of(TASKS[env_id], plan))
    finally:
        logger.setLevel(level)
    if saved:
        click.echo(f"\nSaved scripted runs in {output}: {', '.join(saved)}")


class _Sample:
    """A task's sample under some of the arguments of `load_environment`, and policies for it."""

    def __init__(self, task: AnyTask, options: Mapping[str, Any]) -> None:
        self.task, self.options, self.plan = task, options, _PLANS[task.id]
        self.data = task.data_type.checked(dataset_name=SAMPLE, **options)
        self.examples: list[Example] = list(self.data.load("train"))
        self.policies = policies_of(
            task, self.examples, self.examples, task.scoring_type.checked(**options)
        )


def _table_of(task: AnyTask, plan: _Plan) -> TextTable:
    sample = _Sample(task, {})
    shown = {name: sample.policies[name] for name in (PERFECT, *plan.policies)}
    shown["cut-off reasoning"] = lambda example: f"<think>A draft: {shown[PERFECT](example)}"
    rows = _roll_out(sample, shown)
    for form, options in plan.variants.items():
        other, names = _Sample(task, options), (PERFECT, *task.presentation.typical_baselines)
        rows |= _roll_out(other, {f"{name}, {form}": other.policies[name] for name in names})
    return TextTable.of_mappings(f"{task.id}: {len(sample.examples)} examples", "policy", rows)


def _roll_out(sample: _Sample, policies: Mapping[str, Policy]) -> dict[str, dict[str, float]]:
    """Through the installed verifiers, with each policy served as a model on loopback."""
    import asyncio

    from bioreward._verifiers.scripted import run_rollouts, scripted_model

    entry = import_module(sample.task.id.replace("-", "_"))
    env = entry.load_environment(dataset_name=SAMPLE, **sample.options)
    by_prompt = {example.user_prompt: example for example in sample.examples}
    rows = {}
    with scripted_model(lambda model, prompt: policies[model](by_prompt[prompt])) as base_url:
        for name, policy in policies.items():
            graded = asyncio.run(run_rollouts(env, base_url, model=name))
            rows[name] = {
                "reward": fmean(each.reward for each in graded),
                **{m: fmean(each.metrics[m] for each in graded) for m in sample.plan.metrics},
                "characters": round(fmean(len(policy(each)) for each in sample.examples)),
            }
    return rows


def _save_runs(folder: Path) -> list[str]:
    names = []
    with Outputs() as outputs:
        outputs.make_folder(folder)
        for env_id, plan in _PLANS.items():
            sample = _Sample(TASKS[env_id], next(iter(plan.variants.values()), {}))
            for stage in ("before", "after"):
                names.append(f"{plan.file_name}-{stage}.jsonl")
                lines = (json.dumps(row) + "\n" for row in _scripted_run(sample, stage))
                outputs.stage(folder / names[-1]).write_text("".join(lines), encoding="utf-8")
    return names


def _scripted_run(sample: _Sample, stage: str) -> Iterator[dict[str, Any]]:
    """What training a small model looks like: it learns the format and the obvious guess."""
    chance = random.Random(0)
    for example in sample.examples:
        obvious, poor = (sample.policies[name](example) for name in sample.plan.policies)
        cut_off = obvious[: len(obvious) * 3 // 4]
        replies = {
            "before": [f"Here is my answer: {obvious}", poor, cut_off, "I cannot tell."],
            "after": [*[obvious] * 15, sample.policies[PERFECT](example)],
        }
        for reply in chance.choices(replies[stage], k=_ROLLOUTS_EACH):
            yield {
                "id": example.info["id"],
                "environment": sample.task.id,
                "model": f"scripted-{stage}",
                "prompt": example.messages(),
                "completion": reply,
                "finish_reason": "length" if reply == cut_off else "stop",
                "answer": example.gold,
                "info": example.info,
            }
