"""The `pubmedqa-yesno` environment: yes, no or maybe, from a question and an abstract."""

from typing import Any, Literal

from bioreward import _verifiers
from bioreward._base.data import Part
from bioreward._base.scorer import Weights
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._scoring import PubMedQAScoring
from bioreward.pubmedqa._task import PUBMEDQA

# verifiers v1 takes its taskset, harness and environment from `__all__`.
_V1_EXPORTS = ("PubMedQATaskset", "LocalEnv", "OneRequestHarness")
__all__ = ["load_environment"]
if "v1" in _verifiers.installed_apis():
    __all__ += _V1_EXPORTS

_DATA = PubMedQAData()


def __getattr__(name: str) -> Any:
    return _verifiers.v1_export(__name__, name, _V1_EXPORTS)


def load_environment(
    num_examples: int = _DATA.num_examples,
    config: str = _DATA.config,
    *,
    dataset_name: str = _DATA.dataset_name,
    holdout: Literal["random", "official"] = _DATA.holdout,
    seed: int = _DATA.seed,
    balance: bool = _DATA.balance,
    num_eval_examples: int = _DATA.num_eval_examples,
    revision: str | None = _DATA.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    reasoning_markers: tuple[str, str] | None = None,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise.

    docs/environments.md describes each argument.
    """
    data = PubMedQAData.checked(
        num_examples=num_examples,
        config=config,
        dataset_name=dataset_name,
        holdout=holdout,
        seed=seed,
        balance=balance,
        num_eval_examples=num_eval_examples,
        revision=revision,
    )
    scoring = PubMedQAScoring.checked(
        reward_weights=reward_weights,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
    )
    return _verifiers.load(PUBMEDQA, data, scoring, system_prompt=system_prompt, part=part, api=api)
