"""A comparison in words and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import Any

from bioreward._base.table import Table
from bioreward._runs.comparison import RESAMPLES
from bioreward._runs.standing import signed
from bioreward._runs.tables import counted, named_models

_SUBJECT_CHARS = 60


def pairing_line(summary: Mapping[str, Any]) -> str:
    line = f"{counted(summary['examples'], 'example')} of {summary['environment']} in both runs"
    alone = [f"{n:,} only in {side.upper()}" for side in "ab" if (n := summary[f"only_in_{side}"])]
    return f"{line}; left out: {' and '.join(alone)}" if alone else line


def side_line(side: Mapping[str, Any]) -> str:
    by = f" by {named_models(side['models'])}" if side["models"] else ""
    skipped = f"; {counted(side['skipped'], 'bad row')} skipped" if side["skipped"] else ""
    return f"{side['path']}, {counted(side['count'], 'rollout')}{by}{skipped}"


def reward_row(summary: Mapping[str, Any]) -> dict[str, Any]:
    return {**summary, "a": summary["a"]["reward"], "b": summary["b"]["reward"]}


def difference_tables(summary: Mapping[str, Any]) -> Iterator[Table]:
    metrics = {name: row for name, row in summary["metrics"].items() if row["a"] or row["b"]}
    note = (
        "Each example counts once, with the mean of its rollouts. The interval is Student's, on "
        "the examples' own differences."
    )
    yield _differences("Differences", "metric", {"reward": reward_row(summary)} | metrics, note)
    if summary["figures"]:
        note = f"The interval comes from {RESAMPLES:,} resamples of the examples, alike in both."
        yield _differences("The benchmark's figures", "figure", summary["figures"], note)
    if against := summary["a"]["best_baseline"]:
        rows = {
            side.upper(): {"reward": own["run_reward"], "baseline": own["reward"], **_change(own)}
            for side in "ab"
            for own in [summary[side]["best_baseline"]]
        }
        note = f"On {counted(against['examples'], 'example')}."
        yield Table.of_mappings(
            f"Against the best baseline: {against['policy']}", "run", rows, note
        )


def moved_tables(summary: Mapping[str, Any]) -> Iterator[Table]:
    for way, count in [("gained", summary["improved"]), ("lost", summary["worsened"])]:
        rows = {
            f"{each['id']} {shorten(each['subject'], _SUBJECT_CHARS, placeholder='...')}".strip(): {
                "A": each["a"],
                "B": each["b"],
                "B - A": signed(each["difference"]),
            }
            for each in summary[way]
        }
        if rows:
            yield Table.of_mappings(f"{counted(count, 'example')} {way}; the most", "example", rows)


def _differences(
    title: str, corner: str, rows: Mapping[str, Mapping[str, Any]], note: str
) -> Table:
    cells = {name: {"A": row["a"], "B": row["b"], **_change(row)} for name, row in rows.items()}
    return Table.of_mappings(title, corner, cells, note)


def _change(row: Mapping[str, Any]) -> dict[str, str | None]:
    interval = row["difference_interval"]
    return {
        "difference": signed(row["difference"]),
        "95% interval": interval and " to ".join(map(signed, interval)),
    }
