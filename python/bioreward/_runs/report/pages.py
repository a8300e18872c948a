"""Chooses what each page shows."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from bioreward._base.explanation import named_list
from bioreward._base.figures import Array
from bioreward._base.text import printable, shortened
from bioreward._native import __version__
from bioreward._runs import comparison_tables, tables
from bioreward._runs.comparison import Comparison
from bioreward._runs.messages import user_text
from bioreward._runs.report import charts
from bioreward._runs.report.charts import Line
from bioreward._runs.rollouts import Rollout
from bioreward._runs.run import Run
from bioreward._runs.scored import Grader
from bioreward._runs.standing import signed

_SHOWN = 8
_CONSIDERED = 200
_CURVE_POINTS = 100
_LONGEST_TEXT = 4000


def run_page(run: Run, summary: Mapping[str, Any]) -> str:
    grader = run.grader
    ranked = tables.beside_baselines({tables.THIS_RUN: summary["reward"]}, summary["baselines"])
    full_marks = sum(weight for weight in grader.weights.values() if weight > 0)
    return _render(
        "run.html.jinja",
        grader,
        summary=summary,
        title=tables.named_models(summary["models"]) or run.reader.name,
        source=run.reader.name,
        extent=list(tables.extent(summary)),
        curves=list(_curves(summary)),
        charts=[
            charts.bars(tables.baseline_title(summary), ranked, {tables.THIS_RUN: "colour-0"}),
            charts.histogram("Rollouts by reward", run.tally.reward, (0, full_marks)),
        ],
        tables=[*tables.detail_tables(summary, grader.figures), *tables.step_tables(summary)],
        examples=_best_and_worst(run),
    )


def comparison_page(comparison: Comparison, summary: Mapping[str, Any]) -> str:
    grader = comparison.grader
    names = {side: tables.named_models(summary[side]["models"]) for side in "ab"}
    if not all(names.values()) or names["a"] == names["b"]:
        names = {side: summary[side]["path"] for side in "ab"}
    rewards = {side.upper(): summary[side]["reward"] for side in "ab"}
    differences = {
        "reward": comparison_tables.reward_row(summary),
        **{name: summary["metrics"][name] for name in grader.weights},
        **summary["figures"],
    }
    reach = float(abs(comparison.changes).max()) or 1
    moved = {
        way: [
            example
            | {
                "prompt": comparison.user_prompt(index),
                "sides": {s: _shown(own[index], grader) for s, own in comparison.rollouts.items()},
            }
            for index, example in zip(indexes, summary[way], strict=True)
        ]
        for way, indexes in comparison.moved.items()
    }
    return _render(
        "comparison.html.jinja",
        grader,
        summary=summary,
        title=f"{names['b']} against {names['a']}",
        lines={side: comparison_tables.side_line(summary[side]) for side in "ab"},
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


def _curves(summary: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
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


def _best_and_worst(run: Run) -> dict[str, list[dict[str, Any]]]:
    """No example comes twice, and no reply to the same gold. A failure has nothing to show."""
    tally = run.tally

    def highest(merits: Array) -> list[int]:
        merits = np.where(tally.failed, -np.inf, merits.round(12))
        firsts = tally.examples.first_best(merits)
        ranked = firsts[np.lexsort((firsts, -merits[firsts]))[:_CONSIDERED]]
        return [position for position in ranked.tolist() if not tally.failed[position]]

    rankings = {"worst": highest(-tally.reward), "best": highest(tally.reward)}
    rollouts = dict(run.again([*rankings["worst"], *rankings["best"]]))
    middle = (tally.reward.min() + tally.reward.max()) / 2
    chosen: dict[str, list[dict[str, Any]]] = {"best": [], "worst": []}
    for end, positions in rankings.items():
        own = (p for p in positions if (tally.reward[p] >= middle) == (end == "best"))
        distinct: dict[tuple[str, str], Rollout] = {}
        for rollout in map(rollouts.__getitem__, own):
            distinct.setdefault((rollout.reply, rollout.gold), rollout)
        chosen[end] = [_shown(each, run.grader) for each in list(distinct.values())[:_SHOWN]]
    return chosen


def _shown(rollout: Rollout, grader: Grader) -> dict[str, Any]:
    prompt = user_text(rollout.prompt)
    return {
        "rollout": rollout,
        "prompt": prompt,
        "subject": shortened(grader.task.subject(prompt), 300),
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
        "meanings": {**tables.STATUS_MEANINGS, **grader.task.meanings},
    }
    return environment.get_template(template).render(grader=grader, version=__version__, **values)


def _safe_to_show(value: object) -> str:
    """Every value passes through here, so none can be forgotten. Markup is a macro's own output."""
    return value if isinstance(value, Markup) else printable(shortened(str(value), _LONGEST_TEXT))
