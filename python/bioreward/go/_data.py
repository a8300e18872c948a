"""Which proteins make each part."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bioreward._data.cells import Cells
from bioreward._data.examples import (
    PARTS,
    Example,
    Part,
    check_choice,
    check_limit,
    limit_of,
    to_dataset,
)
from bioreward._data.sources import SAMPLE, open_table
from bioreward._log import logger
from bioreward.go._prompt import SYSTEM_PROMPT, build_prompt
from bioreward.go._rows import LAYOUT, Protein, read_protein

if TYPE_CHECKING:
    from datasets import Dataset

_TRAIN_DATA = "wanglab/bioreason-pro-rl-reasoning-data"
_EVAL_DATA = {_TRAIN_DATA: "wanglab/bioreason-pro-test-data", SAMPLE: SAMPLE}


@dataclass
class GoData:
    dataset_name: str = _TRAIN_DATA
    split: str = "train"
    num_examples: int = -1
    max_sequence_chars: int = 2000
    max_candidate_chars: int = 1800
    include_protein_function: bool = False
    eval_dataset_name: str | None = None
    eval_split: str | None = None
    num_eval_examples: int = -1
    exclude_eval_overlap: bool = False
    revision: str | None = None

    def has_eval_part(self) -> bool:
        return self._eval_source() is not None

    def load(self, part: Part) -> list[Example]:
        check_choice("part", part, PARTS)
        check_limit("num_examples", self.num_examples, 1)
        check_limit("num_eval_examples", self.num_eval_examples, 1)
        check_limit("max_sequence_chars", self.max_sequence_chars, 0)
        check_limit("max_candidate_chars", self.max_candidate_chars, 0)
        if part == "eval":
            proteins = self._eval_proteins()[: limit_of(self.num_eval_examples)]
        else:
            proteins = self._train_proteins()[: limit_of(self.num_examples)]
        logger.info("GO %s part: %d proteins", part, len(proteins))
        return [self._example(protein) for protein in proteins]

    def _eval_source(self) -> str | None:
        own_split = str(self.dataset_name) if self.eval_split else None
        return self.eval_dataset_name or _EVAL_DATA.get(str(self.dataset_name), own_split)

    def _eval_proteins(self) -> list[Protein]:
        if (name := self._eval_source()) is None:
            raise ValueError(f"{self.dataset_name} has no eval part: set eval_dataset_name")
        # A revision names a commit of the training data's repository, and of no other.
        revision = self.revision if name == self.dataset_name else None
        return _read_proteins(str(name), self.eval_split, revision)

    def _train_proteins(self) -> list[Protein]:
        proteins = _read_proteins(str(self.dataset_name), self.split, self.revision)
        if not self.exclude_eval_overlap:
            return proteins
        held_out = {each for protein in self._eval_proteins() for each in protein.identities}
        kept = [protein for protein in proteins if held_out.isdisjoint(protein.identities)]
        logger.info("dropped %d training rows that are in the eval data", len(proteins) - len(kept))
        if not kept:
            raise ValueError("exclude_eval_overlap left no rows: all are in the eval data")
        return kept

    def _example(self, protein: Protein) -> Example:
        prompt = build_prompt(
            protein.sequence,
            protein.evidence,
            protein.candidates,
            max_sequence_chars=limit_of(self.max_sequence_chars),
            max_candidate_chars=limit_of(self.max_candidate_chars),
            include_protein_function=self.include_protein_function,
        )
        info = {"id": protein.id, "candidates": prompt.candidates}
        return Example(
            prompt.text, json.dumps(protein.gold), info, protein.identities, prompt.truncated
        )


def _read_proteins(name: str, split: str | None, revision: str | None) -> list[Protein]:
    table, cells = open_table(name, LAYOUT, split=split, revision=revision), Cells()
    rows = enumerate(table.records(LAYOUT.columns), 1)
    proteins = [
        protein for number, record in rows if (protein := read_protein(record, number, cells))
    ]
    cells.log(name)
    if not proteins:
        raise ValueError(f"{name} has no row with gold: go_mf, go_bp and go_cc are all empty")
    if dropped := len(table) - len(proteins):
        logger.warning("%s: dropped %d of %d rows without gold", name, dropped, len(table))
    return proteins


def load_examples(
    part: Part = "train", *, system_prompt: str | None = None, **data_arguments: Any
) -> "Dataset":
    """One part's `prompt`, `answer` and `info`, for the data arguments of `load_environment`."""
    examples = GoData(**data_arguments).load(part)
    return to_dataset(examples, SYSTEM_PROMPT if system_prompt is None else system_prompt)
