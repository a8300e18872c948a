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

_CURVE_POINTS = 100
_LONGEST_TEXT = 4000


def run_page(run: ScoredRun, summary: RunSummary) -> str:
    grader = run.grader
    ranked = tables.beside_baselines({tables.THIS_RUN: summary["reward"]}, summary["baselines"])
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
            charts.bars(tables.baseline_title(summary), ranked, {tables.THIS_RUN: "colour-0"}),
            charts.histogram("Rollouts by reward", run["reward"], (0, full_marks)),
        ],
        tables=[*tables.detail_tables(summary, grader.figures), *tables.step_tables(summary)],
        examples={
            end: [_shown(each, grader) for each in own] for end, own in best_and_worst(run).items()
        },
    )


def comparison_page(comparison: Comparison) -> str:
    grader, summary = comparison.grader, comparison.summary
    sides = comparison_tables.sides_of(summary)
    names = [tables.named_models(side["models"]) for side in sides.values()]
    if not all(names) or names[0] == names[1]:
        names = [side["path"] for side in sides.values()]
    rewards = {name: side["reward"] for name, side in sides.items()}
    differences = {
        "reward": comparison_tables.reward_row(summary),
        **{name: summary["metrics"][name] for name in grader.weights},
        **summary["figures"],
    }
    reach = float(abs(comparison.changes).max()) or 1
    moved = {
        name: {
            "prompt": pair.as_example().user_prompt,
            "sides": {side: _shown(each, grader) for side, each in pair._asdict().items()},
        }
        for name, pair in comparison.moved.items()
    }
    return _render(
        "comparison.html.jinja",
        grader,
        summary=summary,
        title=f"{names[1]} against {names[0]}",
        lines={name: comparison_tables.side_line(side) for name, side in sides.items()},
        pairing=comparison_tables.pairing_line(summary),
        differences=charts.intervals("B less A, with 95% intervals", differences),
        charts=[
            charts.bars(
                tables.BESIDE_BASELINES,
                tables.beside_baselines(rewards, summary["baselines"]),
                {"A": "colour-1", "B": "colour-0"},
            ),
            charts.histogram(
                "Examples by change in reward", comparison.changes, (-reach, reach), is_signed=True
            ),
        ],
        tables=list(comparison_tables.difference_tables(summary)),
        moved=moved,
    )


def _curves(summary: RunSummary) -> Iterator[dict[str, Any]]:
    if len(summary["steps"]) < 2:
        return
    steps = tables.merged_steps(summary["steps"], _CURVE_POINTS)

    def line(name: str, key: str, style: str = "", of: Sequence[Any] = steps) -> Line:
        return Line(name, [(step["step"], step[key]) for step in of], style)

    def each_of(key: str) -> list[Line]:
        return [Line(name, [(s["step"], s[key][name]) for s in steps]) for name in steps[0][key]]

    rewards = [line("reward", "reward")]
    if evaluations := summary["eval_steps"]:
        rewards.append(
            line("evaluation", "reward", of=tables.merged_steps(evaluations, _CURVE_POINTS))
        )
    if best := summary["best_baseline"]:
        rewards.append(line(f"{best['policy']}, on the same prompts", "baseline", "baseline"))
    yield charts.curves("Reward over steps", rewards)
    yield charts.curves("Its parts", each_of("parts"))
    shares = [line("in the strict format", "format_share"), line("cut off", "truncated_share")]
    yield charts.curves("Format", shares, as_shares=True)
    yield charts.curves("Reply length", [line("characters", "reply_length")])
    if labels := each_of("label_shares"):
        yield charts.curves("Labels", labels, as_shares=True)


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
    environment.filters |= {"signed": signed, "counted": tables.counted}
    environment.globals |= {
        "named_list": named_list,
        "meanings": {**tables.STATUS_MEANINGS, **grader.task.presentation.meanings},
    }
    return environment.get_template(template).render(grader=grader, version=__version__, **values)


def _safe_to_show(value: object) -> str:
    """Every value passes through here, so none can be forgotten. Markup is a macro's own output."""
    return value if isinstance(value, Markup) else printable(shortened(str(value), _LONGEST_TEXT))
