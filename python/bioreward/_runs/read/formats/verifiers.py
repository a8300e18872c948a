"""verifiers: v1's `traces.jsonl`, and the classic `results.jsonl`, which has our columns."""

import json
from pathlib import Path

from bioreward._io.log import logger
from bioreward._io.records import Row
from bioreward._registry import TASKS, plain_environment_id
from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.rollout import SETTINGS, WEIGHTS


class Verifiers(Format):
    file_names = (r"(traces|results)\.jsonl",)
    telltale_columns = ({"traces"}, {"nodes"})

    def in_our_columns(self, row: Row) -> list[Row]:
        """A line is an episode of traces, or a bare trace. An early failure has no trace."""
        try:
            return [_trace_row(trace, row) for trace in row.get("traces") or [row]]
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"not a trace of a bioreward environment ({error!r})") from None

    def recorded_beside(self, file: Path) -> Row:
        """The run's own config. It is only ever read as data."""
        try:
            if file.name.startswith("results.jsonl"):
                run = json.loads(file.with_name("metadata.json").read_bytes())
                return {
                    "model": run.get("model"),
                    **_settings(run.get("env_id"), run.get("env_args")),
                }
            if file.name.startswith("traces.jsonl"):
                config = json.loads((file.parent / "configs/resolved/eval.json").read_bytes())
                taskset = config["env"]["taskset"]
                return {"part": taskset.get("part"), **_settings(taskset["id"], taskset["task"])}
        except FileNotFoundError:
            pass
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            logger.warning(
                "the settings beside %s cannot be read (%r): pass them as flags", file, error
            )
        return {}


def _settings(env_id: str | None, arguments: Row | None) -> Row:
    if (task := TASKS.get(plain_environment_id(env_id or ""))) is None or arguments is None:
        return {}
    fields = task.scoring_type.model_fields
    return {SETTINGS: {name: arguments.get(name, fields[name].default) for name in fields}}


def _trace_row(trace: Row, episode: Row) -> Row:
    env_id = (episode.get("env") or {}).get("id")
    work = (episode.get("run") or {}).get("work") or {}
    task = trace.get("task") or episode["task"]
    call = (trace.get("calls") or [{}])[-1]
    agent = (trace.get("agent") or {}).get("config") or {}
    rewards = {n: r for n, r in (trace.get("rewards") or {}).items() if isinstance(r, dict)}
    return {
        "reward": sum(r["score"] * r["weight"] for r in rewards.values()) if rewards else None,
        WEIGHTS: {name: each["weight"] for name, each in rewards.items()},
        "completion": [node["message"] for node in trace.get("nodes", []) if node.get("sampled")],
        # A named environment may be a stranger, whose rows are passed over.
        "answer": task["data"].get("answer") if env_id else task["data"]["answer"],
        "env_id": env_id,
        "info": task["data"].get("info"),
        "prompt": task["data"].get("prompt"),
        "group": task.get("key") or task["data"].get("idx"),
        "step": work.get("step"),
        "part": work.get("type"),
        "model": call.get("model") or agent.get("model"),
        "finish_reason": call.get("finish_reason"),
        "error": not trace.get("ok", True),
        "is_timeout": trace.get("is_timeout") or episode.get("is_timeout"),
    }
