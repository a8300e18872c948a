"""A summary as tables of text, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping
from typing import Any

from bioreward._base.figures import Figures
from bioreward._base.table import Table


def summary_tables(summary: Mapping[str, Any], figures: Figures) -> Iterator[Table]:
    profiles = {
        name: {
            "mean reward": profile["reward"],
            "95% interval": profile["reward_interval"],
            "groups with no variance": _percent(profile["zero_variance_share"]),
        }
        for name, profile in summary["profiles"].items()
    }
    yield Table.of_mappings("Reward", "profile", profiles)
    if summary["different_best"]:
        shares = {
            " / ".join(d["profiles"]): _percent(d["share"]) for d in summary["different_best"]
        }
        yield Table.of_values("Groups whose best rollout differs", "profiles", "share", shares)
    yield Table.of_values("Metrics", "metric", "mean", summary["metrics"])
    yield Table.of_values("Statuses", "status", "count", summary["statuses"])
    yield from figures.tables(summary)


def headline(summary: Mapping[str, Any]) -> str:
    parts = [f"{summary['count']:,} rollouts of {summary['environment']}"]
    if summary["groups"]:
        parts.append(f"{summary['groups']:,} groups of two or more")
    if summary["failed"]:
        parts.append(f"{summary['failed']:,} recorded an error and are scored as saved")
    if summary["skipped"]:
        parts.append(f"{summary['skipped']:,} bad rows skipped")
    return "; ".join(parts)


def _percent(share: float | None) -> str:
    return "no groups" if share is None else f"{share:.1%}"
