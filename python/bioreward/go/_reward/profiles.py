"""The aspects, and the reward profiles. A released profile never changes."""

from bioreward import _native
from bioreward._task.scorer import Weights

ASPECTS = _native.ASPECTS
F1_METRICS = dict(zip(ASPECTS, ("go_mf_f1", "go_bp_f1", "go_cc_f1"), strict=True))

DEFAULT_PROFILE = "json_go_f1_mean_v1"
PROFILES: dict[str, Weights] = {
    "ted_f1_presence_v1": {
        "go_f1_mean": 0.35,
        "go_ted_score": 0.30,
        "aspect_presence_accuracy": 0.25,
        "json_format_score": 0.10,
    },
    "json_allaspect_f1_v1": {"go_f1_all_aspects": 0.90, "json_format_score": 0.10},
    DEFAULT_PROFILE: {"go_f1_mean": 0.90, "json_format_score": 0.10},
}


def chosen_weights(reward_profile: str, reward_weights: Weights | None) -> Weights:
    if reward_profile not in PROFILES:
        raise ValueError(
            f"unknown reward_profile {reward_profile!r}; the profiles are {', '.join(PROFILES)}"
        )
    return PROFILES[reward_profile] if reward_weights is None else reward_weights


def check_term_names(term_names: bool, propagate: bool) -> None:
    if term_names and not propagate:
        raise ValueError("term_names needs propagate: answers by name are short answers")
