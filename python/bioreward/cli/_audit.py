"""`bioreward audit`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import click

from bioreward._io import notes
from bioreward._task.choice import ScoringChoice
from bioreward._task.data import Data, Part
from bioreward._task.example import Example
from bioreward._task.policies import PERFECT, policies_of, policy_rewards
from bioreward._task.task import AnyTask
from bioreward._task.text_table import TextTable
from bioreward.cli._console import print_json, print_table
from bioreward.cli._flags import json_option, system_prompt_option
from bioreward.cli._token_counts import (
    PROMPTS,
    length_settings,
    load_tokenizer,
    spread,
    token_counts,
)

_NEARLY_ALL = 0.9


@click.command()
@click.option(
    "--tokenizer",
    "tokenizer_name",
    metavar="NAME",
    help="A Hub model or a tokenizer.json: count tokens, and work out the length settings.",
)
@system_prompt_option
@json_option
def audit(
    task: AnyTask,
    data: Data,
    part: Part,
    tokenizer_name: str | None,
    system_prompt: str | None,
    as_json: bool,
    scoring: dict[str, Any],
) -> None:
    """Score policies that know nothing, to see what a model must beat."""
    scorings = ScoringChoice.of(**scoring).scorings(task, default_profiles=task.profiles)
    tokenizer = None if tokenizer_name is None else load_tokenizer(tokenizer_name)
    examples = data.load(part)
    train = examples if part == "train" else data.load("train")
    policies = {name: policies_of(task, train, examples, each) for name, each in scorings.items()}
    rewards: dict[str, dict[str, float]] = defaultdict(dict)
    for profile in scorings:
        scorer = scorings[profile].scorer()
        for name, policy in policies[profile].items():
            rewards[name][profile] = fmean(policy_rewards(policy, examples, scorer))
    summary = {
        "environment": task.id,
        "part": part,
        "count": len(examples),
        "label_shares": task.presentation.label_shares(examples),
        "truncated_prompts": sum(bool(example.truncated) for example in examples),
        "truncated_fields": Counter(field for example in examples for field in example.truncated),
        "overlap": _overlap(data, train, examples if part == "eval" else None),
        "rewards": rewards,
        "must_beat": {profile: _best_baseline(rewards, profile) for profile in scorings},
    }
    if tokenizer is not None:
        systems = [e.system_prompt if system_prompt is None else system_prompt for e in examples]
        shared = {system: token_counts(tokenizer, [system])[0] for system in set(systems)}
        own = token_counts(tokenizer, (example.user_prompt for example in examples))
        totals = [shared[system] + count for system, count in zip(systems, own, strict=True)]
        summary["tokens"] = spreads = {PROMPTS: spread(totals)}
        for name, policy in next(iter(policies.values())).items():
            if name in (PERFECT, *task.presentation.typical_baselines):
                spreads[name] = spread(token_counts(tokenizer, map(policy, examples)))
        summary["length_settings"] = length_settings(spreads)
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)


def _best_baseline(rewards: dict[str, dict[str, float]], profile: str) -> dict[str, Any]:
    best = max(
        (name for name in rewards if name != PERFECT), key=lambda name: rewards[name][profile]
    )
    earned, most = rewards[best][profile], rewards[PERFECT][profile]
    if earned > _NEARLY_ALL * most > 0:
        notes.warn(
            f'under {profile}, the baseline "{best}" earns {earned:.3f} of {most:.3f}, over nine '
            "tenths of the maximum, so this data can teach little else"
        )
    return {"policy": best, "reward": earned}


def _overlap(
    data: Data, train: Sequence[Example], held_out: Sequence[Example] | None
) -> dict[str, Any]:
    """How many training examples are in the eval part, or why that is not known."""
    if not data.has_eval_part():
        return {"count": None, "reason": "there is no eval part"}
    try:
        held_out = held_out or data.load("eval")
    except ConnectionError as error:
        return {"count": None, "reason": str(error)}
    identities = {identity for example in held_out for identity in example.identities}
    return {"count": sum(not identities.isdisjoint(example.identities) for example in train)}


def _print_summary(summary: dict[str, Any]) -> None:
    shares = ", ".join(f"{name} {share:.1%}" for name, share in summary["label_shares"].items())
    fields = "".join(f"; {field} in {n:,}" for field, n in summary["truncated_fields"].items())
    overlap = summary["overlap"]
    click.echo(f"{summary['environment']}, {summary['part']} part: {summary['count']:,} examples")
    click.echo(f"Label shares: {shares}")
    click.echo(f"Truncated prompts: {summary['truncated_prompts']:,}{fields}")
    if overlap["count"] is None:
        click.echo(f"Train/eval overlap: not checked, as {overlap['reason']}")
    else:
        click.echo(f"Train/eval overlap: {overlap['count']:,} training examples")
    print_table(TextTable.of_mappings("Mean reward", "policy", summary["rewards"]))
    click.echo()
    for profile, best in summary["must_beat"].items():
        click.echo(
            f"Under {profile}, a trained model must beat {best['reward']:.3f} ({best['policy']})."
        )
    if "tokens" in summary:
        print_table(TextTable.of_mappings("Tokens", "text", summary["tokens"]))
        click.echo("\nThese settings cut none of them. Add what your model needs for reasoning.")
        for trainer, settings in summary["length_settings"].items():
            listed = " ".join(f"{name}={value}" for name, value in settings.items())
            click.echo(f"  {trainer}: {listed}")
