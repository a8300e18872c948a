"""The `bioreason-go-rl` environment: Gene Ontology terms from protein evidence."""

from typing import Any

from bioreward import _verifiers
from bioreward._data.examples import Part
from bioreward._types import StrPath, Weights
from bioreward.go._data import GoData
from bioreward.go._profiles import DEFAULT_PROFILE
from bioreward.go._task import GO

# verifiers v1 takes its taskset, harness and environment from `__all__`.
_V1_EXPORTS = ("GoTaskset", "LocalEnv", "OneRequestHarness")
__all__ = ["load_environment"]
if "v1" in _verifiers.installed_apis():
    __all__ += _V1_EXPORTS


def __getattr__(name: str) -> Any:
    return _verifiers.v1_export(__name__, name, _V1_EXPORTS)


def load_environment(
    dataset_name: str = GoData.dataset_name,
    split: str = GoData.split,
    num_examples: int = GoData.num_examples,
    max_sequence_chars: int = GoData.max_sequence_chars,
    max_candidate_chars: int = GoData.max_candidate_chars,
    include_protein_function: bool = GoData.include_protein_function,
    reward_profile: str = DEFAULT_PROFILE,
    *,
    eval_dataset_name: str | None = GoData.eval_dataset_name,
    eval_split: str | None = GoData.eval_split,
    num_eval_examples: int = GoData.num_eval_examples,
    exclude_eval_overlap: bool = GoData.exclude_eval_overlap,
    revision: str | None = GoData.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    ontology: StrPath | None = None,
    ia: StrPath | None = None,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise.

    docs/environments.md describes each argument.
    """
    return _verifiers.load(GO, **locals())
