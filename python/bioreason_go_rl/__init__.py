"""The `bioreason-go-rl` environment: Gene Ontology terms from protein evidence."""

from collections.abc import Sequence
from typing import Any

from bioreward import _verifiers
from bioreward._task.data import Part
from bioreward._task.options import StrPath
from bioreward._task.scorer import Weights
from bioreward.go._data.options import GoData
from bioreward.go._reward.scoring import GoScoring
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
    dataset_name: StrPath = _DATA.dataset_name,
    split: str = _DATA.split,
    num_examples: int = _DATA.num_examples,
    max_sequence_chars: int = _DATA.max_sequence_chars,
    max_candidate_chars: int = _DATA.max_candidate_chars,
    include_protein_function: bool = _DATA.include_protein_function,
    reward_profile: str = _SCORING.reward_profile,
    *,
    annotations: StrPath | None = _DATA.annotations,
    evidence_codes: Sequence[str] = _DATA.evidence_codes,
    drop_binding_only: bool = _DATA.drop_binding_only,
    omit_evidence: Sequence[str] = _DATA.omit_evidence,
    eval_dataset_name: StrPath | None = _DATA.eval_dataset_name,
    eval_split: str | None = _DATA.eval_split,
    num_eval_examples: int = _DATA.num_eval_examples,
    exclude_eval_overlap: bool = _DATA.exclude_eval_overlap,
    revision: str | None = _DATA.revision,
    system_prompt: str | None = None,
    reward_weights: Weights | None = None,
    require_reasoning_end: bool = False,
    reasoning_markers: tuple[str, str] | None = None,
    propagate: bool = False,
    term_names: bool = False,
    ontology: StrPath | None = None,
    ia: StrPath | None = None,
    part: Part = "train",
    api: _verifiers.Api = "auto",
) -> Any:
    """The model reads evidence about a protein, and writes its GO terms as one JSON object.

    For training we recommend `propagate=True, ontology="2023-01-01", omit_evidence=["location"],
    exclude_eval_overlap=True`.

    Args:
        dataset_name: a Hub data set, a folder, a file (a table, FASTA, a UniProt download or
            ready-made examples), or "sample" for the bundled, invented rows.
        split: which split holds the training rows.
        num_examples: use the first N training proteins; -1 for all.
        max_sequence_chars: cut the sequence to this length, and say so; -1 for no limit.
        max_candidate_chars: fit the candidate terms into this length; -1 for no limit.
        include_protein_function: show UniProt's description, which gives much of the answer away.
        reward_profile: which weights make the reward: "json_go_f1_mean_v1", "ted_f1_presence_v1"
            or "json_allaspect_f1_v1".
        annotations: a GAF, or a table of ID and term, as the gold of those proteins.
        evidence_codes: which of a GAF's annotations count; by default CAFA's experimental ones.
        drop_binding_only: drop the molecular function gold of a protein whose only term there is
            protein binding, as CAFA does.
        omit_evidence: what to leave out of the prompt: any of "name", "organism", "sequence",
            "interpro", "interactions", "location" and "candidates".
        eval_dataset_name: where the eval rows are. The default data and the sample have their own.
        eval_split: which split holds the eval rows; by default "test", or the only one.
        num_eval_examples: use the first N eval proteins; -1 for all.
        exclude_eval_overlap: drop training rows that share an ID or a sequence with the eval data.
        revision: a commit of the Hub data set.
        system_prompt: replaces the instructions; "" sends none.
        reward_weights: metric to weight, in place of the profile's.
        require_reasoning_end: give 0 to a reply whose reasoning never closes. Set it if the chat
            template opens the reasoning.
        reasoning_markers: the (opener, closer) of a model's reasoning, beside the built-in ones.
        propagate: short answers. The model writes only the most specific terms, and the scorer
            adds their ancestors. Needs `ontology`.
        term_names: answers by name. The model writes GO names in place of IDs, and sees the
            candidates by name. Needs `propagate`.
        ontology: a GO release such as "2023-01-01", which is downloaded once; the path of an OBO
            file; or "sample". It also adds the CAFA metrics.
        ia: the path of CAFA's IA.txt, which adds the weighted CAFA metric.
        part: which rows a v1 environment serves, "train" or "eval". A classic one has both.
        api: "classic" or "v1" forces one of verifiers' APIs.

    Returns:
        A classic `SingleTurnEnv` where verifiers has that API, and a v1 `Env` otherwise. Both
        have `get_dataset()`, `get_eval_dataset()` and `scorer`.

    Raises:
        ValueError: for bad arguments, before any data is read; or for bad data, with its line.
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
        annotations=annotations,
        evidence_codes=evidence_codes,
        drop_binding_only=drop_binding_only,
        omit_evidence=omit_evidence,
        propagate=propagate,
        term_names=term_names,
        ontology=ontology,
    )
    scoring = GoScoring.checked(
        reward_profile=reward_profile,
        reward_weights=reward_weights,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
        propagate=propagate,
        term_names=term_names,
        ontology=ontology,
        ia=ia,
    )
    return _verifiers.load(GO, data, scoring, system_prompt=system_prompt, part=part, api=api)
