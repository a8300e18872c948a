"""A run's steps, and the first and last quarter of them."""

import numpy as np

from bioreward._runs.score.table import NO_STEP, ScoredRun


def with_steps(run: ScoredRun, *, is_eval: bool) -> ScoredRun:
    return run.where((run["step"] != NO_STEP) & (run["is_eval"] == is_eval))


def curve_of(run: ScoredRun) -> ScoredRun:
    """The rollouts of the training steps, or of the evaluation steps if there are no others."""
    return with_steps(run, is_eval=False) or with_steps(run, is_eval=True)


def quarters_of(run: ScoredRun) -> tuple[ScoredRun, ScoredRun] | None:
    curve = curve_of(run)
    if len(steps := np.unique(curve["step"])) < 2:
        return None
    size = -(-len(steps) // 4)
    return curve.where(curve["step"] < steps[size]), curve.where(curve["step"] >= steps[-size])


def steps_in_words(run: ScoredRun) -> str:
    first, last = run["step"].min(), run["step"].max()
    return f"step {first}" if first == last else f"steps {first} to {last}"


def has_several_steps(run: ScoredRun) -> bool:
    return bool(np.ptp(run["is_eval"].astype(int)) or run["step"].min() < run["step"].max())
