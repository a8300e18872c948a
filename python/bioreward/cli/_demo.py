"""`bioreward demo`."""

from importlib import import_module
from statistics import fmean

import click

from bioreward._base.log import logger
from bioreward._base.table import Table
from bioreward._base.task import AnyTask
from bioreward._readers.locate import SAMPLE
from bioreward._registry import TASKS
from bioreward._runs.baselines import PERFECT, policies_of
from bioreward.cli._console import print_table


@click.command()
def demo() -> None:
    """Run both environments on their samples. Needs no network, key or GPU."""
    from importlib.metadata import version

    click.echo(f"Scripted policies on invented samples, run by verifiers {version('verifiers')}.")
    level = logger.level
    logger.setLevel("WARNING")
    try:
        for task in TASKS.values():
            print_table(_run(task))
    finally:
        logger.setLevel(level)


def _run(task: AnyTask) -> Table:
    import asyncio

    from bioreward._verifiers.scripted import run_rollouts, scripted_model

    env = import_module(task.id.replace("-", "_")).load_environment(dataset_name=SAMPLE)
    examples = task.data_type.checked(dataset_name=SAMPLE).load("train")
    by_prompt = {example.user_prompt: example for example in examples}
    known = policies_of(task, examples, task.scoring_type.checked())
    policies = {name: known[name] for name in (PERFECT, *task.demo_policies)} | {
        "cut-off reasoning": lambda example: f"<think>A draft: {known[PERFECT](example)}"
    }
    rows = {}
    with scripted_model(lambda model, prompt: policies[model](by_prompt[prompt])) as base_url:
        for name in policies:
            rollouts = asyncio.run(run_rollouts(env, base_url, model=name))
            rows[name] = {"reward": fmean(rollout.reward for rollout in rollouts)} | {
                metric: fmean(rollout.metrics[metric] for rollout in rollouts)
                for metric in task.demo_metrics
            }
    return Table.of_mappings(f"{task.id}: {len(examples)} examples", "policy", rows)
