"""The `bioreason-go-rl` environment: Gene Ontology terms from protein evidence."""

from typing import Any

from bioreward import _verifiers
from bioreward._base.data import Part
from bioreward._base.options import StrPath
from bioreward._base.scorer import Weights
from bioreward.go._data import GoData
from bioreward.go._scoring import GoScoring
from bioreward.go._task import GO

# verifiers v1 takes its taskset, harness and environment from `__all__`.
_V1_EXPORTS = ("GoTaskset", "LocalEnv", "OneRequestHarness")
__all__ = ["load_environment"]
if "v1" in _verifiers.installed_apis():
    __all__ += _V1_EXPORTS

_DATA, _SCORING = GoData(), GoScoring()


def __getattr__(name: str) -> Any:
    return _verifiers.v1_export(__name__, name, _V1_EXPORTS)


def load_environment(
    dataset_name: str = _DATA.dataset_name,
    split: str = _DATA.split,
    num_examples: int = _DATA.num_examples,
    max_sequence_chars: int = _DATA.max_sequence_chars,
    max_candidate_chars: int = _DATA.max_candidate_chars,
    include_protein_function: bool = _DATA.include_protein_function,
    reward_profile: str = _SCORING.reward_profile,
    *,
    eval_dataset_name: str | None = _DATA.eval_dataset_name,
    eval_split: str | None = _DATA.eval_split,
    num_eval_examples: int = _DATA.num_eval_examples,
    exclude_eval_overlap: bool = _DATA.exclude_eval_overlap,
    revision: str | None = _DATA.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    reasoning_markers: tuple[str, str] | None = None,
    propagate: bool = False,
    ontology: StrPath | None = None,
    ia: StrPath | None = None,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise.

    docs/environments.md describes each argument.
    """
    data = GoData.checked(
        dataset_name=dataset_name,
        split=split,
        num_examples=num_examples,
        max_sequence_chars=max_sequence_chars,
        max_candidate_chars=max_candidate_chars,
        include_protein_function=include_protein_function,
        eval_dataset_name=eval_dataset_name,
        eval_split=eval_split,
        num_eval_examples=num_eval_examples,
        exclude_eval_overlap=exclude_eval_overlap,
        revision=revision,
    )
    scoring = GoScoring.checked(
        reward_profile=reward_profile,
        reward_weights=reward_weights,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
        propagate=propagate,
        ontology=ontology,
        ia=ia,
    )
    return _verifiers.load(GO, data, scoring, system_prompt=system_prompt, part=part, api=api)
