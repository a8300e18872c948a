"""A run's summary in words and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bioreward._runs.analysis.baselines import ranked
from bioreward._runs.analysis.summary import RunSummary, StepSummary
from bioreward._task.choice import as_flags
from bioreward._task.figures import Figures
from bioreward._task.text_table import TextTable, counted

_STEP_ROWS = 10
_BASELINE_ROWS = 4
THIS_RUN = "this run"
BESIDE_BASELINES = "Beside policies that know nothing"

STATUS_MEANINGS = {
    "ok": "An answer in the strict format",
    "loose_format": "An answer in another format, which earns no format credit",
    "no_terms": "An answer that names nothing",
    "no_answer": "No answer was found",
    "unfinished_reasoning": "The reasoning never ends, so nothing was graded",
    "too_long": "Too long to grade",
}


def headline(summary: RunSummary) -> str:
    by = f" by {named_models(summary['models'])}" if summary["models"] else ""
    parts = [f"{counted(summary['count'], 'rollout')} of {summary['environment']}{by}"]
    return "; ".join([*parts, *extent(summary)])


def named_models(models: Sequence[str]) -> str:
    return ", ".join(models[:3]) + (f" and {len(models) - 3:,} more" if models[3:] else "")


def extent(summary: RunSummary) -> Iterator[str]:
    if summary["groups"]:
        yield f"{counted(summary['groups'], 'group')} of two or more"
    for name, steps in step_series(summary)[:1]:
        yield counted(len(steps), f"{name} step".strip().lower())
    for count, what in [(summary["failed"], "failed"), (summary["truncated"], "cut off")]:
        if count:
            yield f"{count:,} {what}"
    if summary["skipped"]:
        yield f"{counted(summary['skipped'], 'bad row')} skipped"


def beside_baselines(runs: Mapping[str, float], baselines: Mapping[str, float]) -> dict[str, float]:
    """The runs and the best few baselines, by reward. Of baselines that tie, the first will do."""
    distinct: dict[float, tuple[str, float]] = {}
    for policy, reward in baselines.items():
        distinct.setdefault(round(reward, 12), (policy, reward))
    return ranked({**runs, **dict(list(distinct.values())[:_BASELINE_ROWS])})


def settings_line(settings: Mapping[str, Any]) -> str:
    return f"Settings: {as_flags(settings) or 'the defaults'}"


def baseline_table(summary: RunSummary) -> TextTable:
    rewards = beside_baselines({THIS_RUN: summary["judged"]["reward"]}, summary["baselines"])
    return TextTable.of_values(BESIDE_BASELINES, "policy", "mean reward", rewards)


def step_series(summary: RunSummary) -> list[tuple[str, list[StepSummary]]]:
    """Each part's name and steps, the judged part first."""
    if not summary["eval_steps"]:
        return [("", summary["steps"])] if summary["steps"][1:] else []
    series = [("Evaluation", summary["eval_steps"]), ("Training", summary["steps"])]
    return series if summary["part"] == "eval" else series[::-1]


def step_tables(summary: RunSummary) -> Iterator[TextTable]:
    for name, own in step_series(summary):
        rows = {}
        for step in merged_steps(own, _STEP_ROWS):
            first, last = step["span"]
            rows[str(first) if first == last else f"{first}-{last}"] = {
                "reward": step["reward"],
                "baseline": step["baseline"],
                **step["parts"],
                "format": _percent(step["format_share"]),
                "characters": round(step["reply_length"]),
                **{label: _percent(share) for label, share in step["label_shares"].items()},
            }
        note = "The metrics are weighted here, so they add up to the reward."
        yield TextTable.of_mappings(
            f"{name}, over steps" if name else "Over steps", "step", rows, note
        )


def merged_steps(steps: Sequence[Mapping[str, Any]], most: int) -> list[dict[str, Any]]:
    """Neighbours are averaged until there are no more than `most`. `span` says which they were."""
    size = -(-len(steps) // most)
    spans = (steps[start : start + size] for start in range(0, len(steps), size))
    return [
        _mean(span, [step["count"] for step in span])
        | {"span": (span[0]["step"], span[-1]["step"])}
        for span in spans
    ]


def _mean(values: Sequence[Any], weights: Sequence[int]) -> Any:
    if isinstance(values[0], Mapping):
        return {key: _mean([value[key] for value in values], weights) for key in values[0]}
    known = [(v, weight) for v, weight in zip(values, weights, strict=True) if v is not None]
    return sum(v * w for v, w in known) / sum(w for _, w in known) if known else None


def detail_tables(summary: RunSummary, figures: Figures) -> Iterator[TextTable]:
    profiles: dict[str, dict[str, Any]] = {
        name: {"mean reward": profile["reward"], "95% interval": profile["reward_interval"]}
        for name, profile in summary["profiles"].items()
    }
    if (recorded := summary["recorded_reward"]) is not None:
        for position, row in enumerate(profiles.values()):
            row["as the run recorded"] = "" if position else recorded
    if summary["failed"]:
        for position, row in enumerate(profiles.values()):
            row["without failures"] = "" if position else summary["reward_without_failed"]
    if summary["groups"]:
        for name, row in profiles.items():
            row["groups with no variance"] = _percent(
                summary["profiles"][name]["zero_variance_share"]
            )
    yield TextTable.of_mappings(
        "Reward" + ", over all steps" * bool(step_series(summary)), "profile", profiles
    )
    if summary["zero_variance_share"]:
        kinds = {k.replace("_", " "): _percent(s) for k, s in summary["zero_variance"].items() if s}
        note = (
            "A group is one prompt at one step. If its rollouts all earn the same, it teaches "
            "nothing: the prompt is too easy, too hard, or answered one way every time."
        )
        yield TextTable.of_values(
            "Groups with no variance", "rollouts", "of all groups", kinds, note
        )
    if summary["different_best"] and summary["groups"]:
        shares = {
            " / ".join(d["profiles"]): _percent(d["share"]) for d in summary["different_best"]
        }
        yield TextTable.of_values("Groups whose best rollout differs", "profiles", "share", shares)
    yield from figures.tables(summary)
    if metrics := {name: mean for name, mean in summary["metrics"].items() if mean}:
        note = "Those that are 0 in every rollout are left out."
        yield TextTable.of_values("Metrics", "metric", "mean", metrics, note)
    statuses = {name: count for name, count in summary["statuses"].items() if count}
    yield TextTable.of_values("Statuses", "status", "count", statuses)


def _percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"
