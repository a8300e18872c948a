"""A comparison in words and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten
from typing import Any

from bioreward._runs.analysis.comparison import Comparison, ComparisonSummary, SideSummary
from bioreward._runs.analysis.statistics import RESAMPLES, signed
from bioreward._runs.report.run_tables import named_models
from bioreward._task.text_table import TextTable, counted

_SUBJECT_CHARS = 60


def sides_of(comparison: Comparison) -> dict[str, SideSummary]:
    return {"A": comparison.summary["a"], comparison.label: comparison.summary["b"]}


def pairing_line(comparison: Comparison) -> str:
    summary = comparison.summary
    line = f"{counted(summary['examples'], 'example')} of {summary['environment']} in both runs"
    counts = {"A": summary["only_in_a"], comparison.label: summary["only_in_b"]}
    alone = [f"{count:,} only in {side}" for side, count in counts.items() if count]
    return f"{line}; left out: {' and '.join(alone)}" if alone else line


def ranking_table(comparisons: Sequence[Comparison]) -> TextTable:
    """Every run beside the first."""
    first = comparisons[0].summary["a"]
    blank = dict.fromkeys(["against A", "difference", "95% interval"], "")
    rows: dict[str, Any] = {f"A: {first['path']}": {"reward": first["reward"], **blank}}
    for each in comparisons:
        other, outcome = each.summary["b"], each.summary["outcome"]
        cells = {"reward": other["reward"], "against A": outcome, **_change(each.summary)}
        rows[f"{each.label}: {other['path']}"] = cells
    note = "Each run is compared with A on the examples that those two share."
    return TextTable.of_mappings("Runs", "run", rows, note)


def side_line(side: SideSummary) -> str:
    by = f" by {named_models(side['models'])}" if side["models"] else ""
    skipped = f"; {counted(side['skipped'], 'bad row')} skipped" if side["skipped"] else ""
    return f"{side['path']}, {counted(side['count'], 'rollout')}{by}{skipped}"


def reward_row(summary: ComparisonSummary) -> dict[str, Any]:
    return {**summary, "a": summary["a"]["reward"], "b": summary["b"]["reward"]}


def difference_tables(comparison: Comparison) -> Iterator[TextTable]:
    summary, label = comparison.summary, comparison.label
    metrics = {name: row for name, row in summary["metrics"].items() if row["a"] or row["b"]}
    note = (
        "Each example counts once, with the mean of its rollouts. The interval is Student's, on "
        "the examples' own differences."
    )
    yield _differences(
        "Differences", "metric", {"reward": reward_row(summary)} | metrics, note, label
    )
    if summary["figures"]:
        note = f"The interval comes from {RESAMPLES:,} resamples of the examples, alike in both."
        yield _differences("The benchmark's figures", "figure", summary["figures"], note, label)
    if against := summary["a"]["best_baseline"]:
        rows = {
            name: {"reward": own["run_reward"], "baseline": own["reward"], **_change(own)}
            for name, side in sides_of(comparison).items()
            if (own := side["best_baseline"])
        }
        note = f"On {counted(against['examples'], 'example')}."
        yield TextTable.of_mappings(
            f"Against the best baseline: {against['policy']}", "run", rows, note
        )


def moved_tables(comparison: Comparison) -> Iterator[TextTable]:
    summary, label = comparison.summary, comparison.label
    for way, count, examples in [
        ("gained", summary["improved"], summary["gained"]),
        ("lost", summary["worsened"], summary["lost"]),
    ]:
        rows = {
            f"{each['id']} {shorten(each['subject'], _SUBJECT_CHARS, placeholder='...')}".strip(): {
                "A": each["a"],
                label: each["b"],
                f"{label} - A": signed(each["difference"]),
            }
            for each in examples
        }
        if rows:
            yield TextTable.of_mappings(
                f"{counted(count, 'example')} {way}; the most", "example", rows
            )


def _differences(
    title: str, corner: str, rows: Mapping[str, Mapping[str, Any]], note: str, label: str
) -> TextTable:
    cells = {name: {"A": row["a"], label: row["b"], **_change(row)} for name, row in rows.items()}
    return TextTable.of_mappings(title, corner, cells, note)


def _change(row: Mapping[str, Any]) -> dict[str, str | None]:
    interval = row["difference_interval"]
    return {
        "difference": signed(row["difference"]),
        "95% interval": interval and " to ".join(map(signed, interval)),
    }
