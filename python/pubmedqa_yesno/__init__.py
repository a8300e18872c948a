"""The `pubmedqa-yesno` environment: yes, no or maybe, from a question and an abstract."""

from typing import Any, Literal

from bioreward import _verifiers
from bioreward._data.examples import Part
from bioreward._types import Weights
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._task import PUBMEDQA

# verifiers v1 takes its taskset, harness and environment from `__all__`.
_V1_EXPORTS = ("PubMedQATaskset", "LocalEnv", "OneRequestHarness")
__all__ = ["load_environment"]
if "v1" in _verifiers.installed_apis():
    __all__ += _V1_EXPORTS


def __getattr__(name: str) -> Any:
    return _verifiers.v1_export(__name__, name, _V1_EXPORTS)


def load_environment(
    num_examples: int = PubMedQAData.num_examples,
    config: str = PubMedQAData.config,
    *,
    dataset_name: str = PubMedQAData.dataset_name,
    holdout: Literal["random", "official"] = PubMedQAData.holdout,
    seed: int = PubMedQAData.seed,
    balance: bool = PubMedQAData.balance,
    num_eval_examples: int = PubMedQAData.num_eval_examples,
    revision: str | None = PubMedQAData.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise.

    docs/environments.md describes each argument.
    """
    return _verifiers.load(PUBMEDQA, **locals())
