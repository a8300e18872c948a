"""Runs verifiers' own commands against a loopback endpoint, with uploads off."""

import json
from importlib.metadata import version

from bioreward._verifiers.scripted import KEY_VARIABLE
from support import run_program


def v1_command(name):
    return name if version("verifiers").startswith("0.3.") else f"vf-{name}"


def flags(prefix, arguments):
    return [
        part
        for name, value in arguments.items()
        for part in (f"--{prefix}.{name.replace('_', '-')}", value)
    ]


def evaluate(api, env_id, url, folder, *more, data, scoring, model="scripted", max_files=None):
    """Two rollouts of each eval example. Returns the file that verifiers saved."""
    if api == "v1":
        run_program(
            v1_command("eval"),
            env_id,
            *flags("env.taskset", data | {"part": "eval"}),
            *flags("env.taskset.task", scoring),
            *flags("client", {"base_url": url, "api_key_var": KEY_VARIABLE}),
            *["--no-push", "--no-rich", "-m", model, "-r", 2, *more],
            cwd=folder,
            max_files=max_files,
        )
    else:
        run_program(
            "vf-eval",
            env_id,
            *["-a", json.dumps(data | scoring), "-b", url, "-k", KEY_VARIABLE],
            *["-m", model, "-n", -1, "-r", 2, "--save-results", *more],
            cwd=folder,
        )
    [saved] = folder.rglob("traces.jsonl" if api == "v1" else "results.jsonl")
    return saved


def saved_rewards(api, rows):
    if api == "classic":
        return [row["reward"] for row in rows]
    traces = [trace for row in rows for trace in row["traces"]]
    assert all(trace["ok"] for trace in traces), traces[0]["errors"]
    return [sum(r["score"] * r["weight"] for r in trace["rewards"].values()) for trace in traces]
