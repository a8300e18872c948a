"""The `pubmedqa-yesno` environment: yes, no or maybe, from a question and an abstract."""

from typing import Any, Literal

from bioreward import _verifiers
from bioreward._task.data import Part
from bioreward._task.options import StrPath
from bioreward._task.scorer import Weights
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._reward import PubMedQAScoring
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
    dataset_name: StrPath = _DATA.dataset_name,
    holdout: Literal["random", "official"] = _DATA.holdout,
    seed: int = _DATA.seed,
    balance: bool = _DATA.balance,
    max_context_chars: int = _DATA.max_context_chars,
    num_eval_examples: int = _DATA.num_eval_examples,
    revision: str | None = _DATA.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    reasoning_markers: tuple[str, str] | None = None,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """The model reads a question and an abstract, and answers yes, no or maybe in <answer> tags.

    For training we recommend `holdout="official", balance=True`.

    Args:
        num_examples: use the first N training questions; -1 for all.
        config: the Hub config to train on: "pqa_artificial", or "pqa_labeled" for expert labels.
        dataset_name: a Hub data set, a folder, a file, or "sample" for the bundled, invented rows.
        holdout: evaluate on a "random" tenth, or on the "official" 500 test questions.
        seed: for the random split, and for `balance`.
        balance: downsample each training class to the smallest.
        max_context_chars: keep only this much of the abstract's end, and say so; -1 for all of it.
        num_eval_examples: use the first N eval questions; -1 for all.
        revision: a commit of the Hub data set.
        system_prompt: replaces the instructions; "" sends none.
        reward_weights: metric to weight, in place of 1.0 for the label and 0.2 for format.
        require_reasoning_end: give 0 to a reply whose reasoning never closes. Set it if the chat
            template opens the reasoning.
        reasoning_markers: the (opener, closer) of a model's reasoning, beside the built-in ones.
        part: which rows a v1 environment serves, "train" or "eval". A classic one has both.
        api: "classic" or "v1" forces one of verifiers' APIs.

    Returns:
        A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise. Both
        have `get_dataset()`, `get_eval_dataset()` and `scorer`.

    Raises:
        ValueError: for bad arguments, before any data is read; or for bad data, with its line.
    """
    data = PubMedQAData.checked(
        num_examples=num_examples,
        config=config,
        dataset_name=dataset_name,
        holdout=holdout,
        seed=seed,
        balance=balance,
        max_context_chars=max_context_chars,
        num_eval_examples=num_eval_examples,
        revision=revision,
    )
    scoring = PubMedQAScoring.checked(
        reward_weights=reward_weights,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
    )
    return _verifiers.load(PUBMEDQA, data, scoring, system_prompt=system_prompt, part=part, api=api)
