"""verifiers: v1's `traces.jsonl`, and the classic `results.jsonl`, which has our columns."""

import json
from contextlib import suppress
from pathlib import Path

from bioreward._io.records import Row
from bioreward._runs.read.formats.base import Format


class Verifiers(Format):
    file_names = (r"(traces|results)\.jsonl",)

    def recognises(self, row: Row) -> bool:
        return "traces" in row or "nodes" in row

    def in_our_columns(self, row: Row) -> list[Row]:
        """A line is an episode of traces, or a bare trace. An early failure has no trace."""
        try:
            return [_trace_row(trace, row) for trace in row.get("traces") or [row]]
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"not a trace of a bioreward environment ({error!r})") from None

    def recorded_beside(self, file: Path) -> Row:
        if file.name == "results.jsonl":
            with suppress(OSError, ValueError, KeyError, TypeError):
                return {"model": json.loads(file.with_name("metadata.json").read_bytes())["model"]}
        return {}


def _trace_row(trace: Row, episode: Row) -> Row:
    env_id = (episode.get("env") or {}).get("id")
    work = (episode.get("run") or {}).get("work") or {}
    task = trace.get("task") or episode["task"]
    call = (trace.get("calls") or [{}])[-1]
    agent = (trace.get("agent") or {}).get("config") or {}
    return {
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
