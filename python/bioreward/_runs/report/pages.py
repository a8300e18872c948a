"""Chooses what each page shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from bioreward._io.escaping import printable, shortened
from bioreward._native import __version__
from bioreward._runs.analysis.comparison import Comparison
from bioreward._runs.analysis.examples import best_and_worst
from bioreward._runs.analysis.statistics import signed
from bioreward._runs.analysis.summary import RunSummary
from bioreward._runs.read.messages import user_text
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.report import charts, comparison_tables
from bioreward._runs.report import run_tables as tables
from bioreward._runs.report.charts import Line
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.table import ScoredRun
from bioreward._task.explanation import named_list
from bioreward._task.text_table import counted

_CURVE_POINTS = 100
_LONGEST_TEXT = 4000


def run_page(run: ScoredRun, summary: RunSummary) -> str:
    """`run` has the judged rollouts."""
    grader = run.grader
    ranked = tables.beside_baselines(
        {tables.THIS_RUN: summary["judged"]["reward"]}, summary["baselines"]
    )
    full_marks = sum(weight for weight in grader.weights.values() if weight > 0)
    return _render(
        "run.html.jinja",
        grader,
        summary=summary,
        title=tables.named_models(summary["models"]) or run.saved.name,
        source=run.saved.name,
        extent=list(tables.extent(summary)),
        curves=list(_curves(summary)),
        charts=[
            charts.bars(tables.BESIDE_BASELINES, ranked, {tables.THIS_RUN: "colour-0"}),
            charts.histogram(
                "Judged rollouts by reward"
                if tables.step_series(summary)
                else "Rollouts by reward",
                run["reward"],
                (0, full_marks),
            ),
        ],
        tables=[*tables.step_tables(summary), *tables.detail_tables(summary, grader.figures)],
        examples={
            end: [_shown(each, grader) for each in own] for end, own in best_and_worst(run).items()
        },
    )


def comparison_page(comparisons: Sequence[Comparison], grader: Grader) -> str:
    sides = {
        n: side for each in comparisons for n, side in comparison_tables.sides_of(each).items()
    }
    names = [tables.named_models(side["models"]) for side in sides.values()]
    if not all(names) or len(set(names)) < len(names):
        names = [side["path"] for side in sides.values()]
    return _render(
        "comparison.html.jinja",
        grader,
        title=f"{', '.join(names[1:])} against {names[0]}",
        lines={name: comparison_tables.side_line(side) for name, side in sides.items()},
        ranking=comparisons[1:] and comparison_tables.ranking_table(comparisons),
        sections=[_section(each, grader) for each in comparisons],
    )


def _section(comparison: Comparison, grader: Grader) -> dict[str, Any]:
    summary, label = comparison.summary, comparison.label
    rewards = {n: side["reward"] for n, side in comparison_tables.sides_of(comparison).items()}
    differences = {
        "reward": comparison_tables.reward_row(summary),
        **{name: summary["metrics"][name] for name in grader.weights},
        **summary["figures"],
    }
    changes, reach = comparison.changes, float(abs(comparison.changes).max()) or 1
    return {
        "summary": summary,
        "label": label,
        "pairing": comparison_tables.pairing_line(comparison),
        "differences": charts.intervals(f"{label} less A, with 95% intervals", differences),
        "charts": [
            charts.bars(
                tables.BESIDE_BASELINES,
                tables.beside_baselines(rewards, summary["baselines"]),
                {"A": "colour-1", label: "colour-0"},
            ),
            charts.histogram(
                "Examples by change in reward", changes, (-reach, reach), is_signed=True
            ),
        ],
        "tables": list(comparison_tables.difference_tables(comparison)),
        "moved": {
            name: {
                "prompt": example.user_prompt,
                "sides": {"A": _shown(a, grader), label: _shown(b, grader)},
            }
            for name, (example, a, b) in comparison.moved.items()
        },
    }


def _curves(summary: RunSummary) -> Iterator[dict[str, Any]]:
    """Each part's reward with the baseline, and then the details of the judged part."""
    series = [
        (name, tables.merged_steps(steps, _CURVE_POINTS))
        for name, steps in tables.step_series(summary)
    ]

    def line(name: str, key: str, steps: Sequence[Any], style: str = "") -> Line:
        return Line(name, [(step["step"], step[key]) for step in steps], style)

    def each_of(key: str) -> list[Line]:
        return [Line(name, [(s["step"], s[key][name]) for s in steps]) for name in steps[0][key]]

    for name, steps in series:
        lines = [line("reward", "reward", steps)]
        if best := summary["best_baseline"]:
            lines.append(
                line(f"{best['policy']}, on the same prompts", "baseline", steps, "baseline")
            )
        yield charts.curves(f"{name} reward over steps".strip().capitalize(), lines)
    for name, steps in series[:1]:
        of_part = name and f", in {name.lower()}"
        yield charts.curves(f"Its parts{of_part}", each_of("parts"))
        shares = [
            line("in the strict format", "format_share", steps),
            line("cut off", "truncated_share", steps),
        ]
        yield charts.curves(f"Format{of_part}", shares, as_shares=True)
        yield charts.curves(f"Reply length{of_part}", [line("characters", "reply_length", steps)])
        if labels := each_of("label_shares"):
            yield charts.curves(f"Labels{of_part}", labels, as_shares=True)


def _shown(rollout: Rollout, grader: Grader) -> dict[str, Any]:
    prompt = user_text(rollout.prompt)
    return {
        "rollout": rollout,
        "prompt": prompt,
        "subject": shortened(grader.task.presentation.subject(prompt), 300),
        "explanation": grader.scorer.explain(rollout.as_scored(), rollout.gold),
    }


def _render(template: str, grader: Grader, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_safe_to_show,
    )
    environment.filters |= {"signed": signed, "counted": counted}
    environment.globals |= {
        "named_list": named_list,
        "settings": tables.settings_line(grader.settings()),
        "meanings": {**tables.STATUS_MEANINGS, **grader.task.presentation.meanings},
    }
    return environment.get_template(template).render(grader=grader, version=__version__, **values)


def _safe_to_show(value: object) -> str:
    """Every value passes through here, so none can be forgotten. Markup is a macro's own output."""
    return value if isinstance(value, Markup) else printable(shortened(str(value), _LONGEST_TEXT))
