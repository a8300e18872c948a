"""Which proteins make each part."""

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

from pydantic import model_validator

from bioreward._base.data import Data, Part
from bioreward._base.example import Example
from bioreward._base.log import logger
from bioreward._base.options import CharLimit, Input, RowLimit, Several, limit_of
from bioreward._readers.cells import Cells
from bioreward._readers.dataset import as_dataset
from bioreward._readers.locate import SAMPLE, open_source
from bioreward.go import _targets
from bioreward.go._candidates import Candidates
from bioreward.go._ontology import Ontology, OntologyOption, as_ontology
from bioreward.go._prompt import LONG_ANSWERS, SHORT_ANSWERS, Evidence, Wording, build_prompt
from bioreward.go._rows import LAYOUT, UNLABELLED, Protein, read_protein

if TYPE_CHECKING:
    from datasets import Dataset

_TRAIN_DATA = "wanglab/bioreason-pro-rl-reasoning-data"
_EVAL_DATA = {_TRAIN_DATA: "wanglab/bioreason-pro-test-data", SAMPLE: SAMPLE}


class GoData(Data):
    TARGETS = ("gold", "candidates")

    dataset_name: Input[str] = _TRAIN_DATA
    """A Hub data set, a file, a folder, or "sample"."""
    split: str = "train"
    """Which split holds the training rows."""
    num_examples: RowLimit = -1
    """Use the first N training proteins; -1 for all."""
    max_sequence_chars: CharLimit = 2000
    """Cut the sequence to this length; -1 for no limit."""
    max_candidate_chars: CharLimit = 1800
    """Fit the candidates into this length; -1 for no limit."""
    include_protein_function: bool = False
    """Show UniProt's description, which gives much of the answer away."""
    eval_dataset_name: Input[str | None] = None
    """Where the eval rows are. The default data and the sample have their own."""
    eval_split: str | None = None
    """Which split holds the eval rows."""
    num_eval_examples: RowLimit = -1
    """Use the first N eval proteins; -1 for all."""
    exclude_eval_overlap: bool = False
    """Drop training rows that share an ID or a sequence with the eval data."""
    revision: str | None = None
    """A commit of the Hub data set."""
    omit_evidence: Several[Evidence] = ()
    """Leave out any of: name, organism, sequence, interpro, interactions, location, candidates."""
    propagate: bool = False
    """Ask for the most specific terms only, as the scorer adds their ancestors. Needs ontology."""
    ontology: OntologyOption = None
    """A go-basic.obo file, a GO release such as "2023-01-01", or "sample"."""

    @model_validator(mode="after")
    def _propagate_needs_an_ontology(self) -> Self:
        if self.propagate and self.ontology is None:
            raise ValueError('propagate needs an ontology, such as ontology="2023-01-01"')
        return self

    @model_validator(mode="after")
    def _overlap_needs_an_eval_part(self) -> Self:
        if self.exclude_eval_overlap and not self.has_eval_part():
            raise ValueError(f"exclude_eval_overlap cannot work: {self._no_eval_part()}")
        return self

    def has_eval_part(self) -> bool:
        return self._eval_source() is not None

    def _no_eval_part(self) -> str:
        return f"{self.dataset_name} has no eval part: set eval_dataset_name"

    def _default_instructions(self) -> str:
        return self._wording().instructions

    def _wording(self) -> Wording:
        return SHORT_ANSWERS if self.propagate else LONG_ANSWERS

    def _load(self, part: Part) -> list[Example]:
        return list(map(self._example_maker(), self._proteins(part, needs_gold=True)))

    def _questions(self, part: Part | None) -> list[Example]:
        return list(map(self._example_maker(), self._proteins(part or "train", needs_gold=False)))

    def _demonstrations(
        self, part: Part, targets: str, perfect_reply: Callable[[str], str]
    ) -> Iterator[tuple[Example, str]]:
        ontology = None if self.ontology is None else as_ontology(self.ontology)
        proteins = self._proteins(part, needs_gold=True)
        examples = list(map(self._example_maker(), proteins))
        if targets == "candidates" and not any(any(e.info[targets].values()) for e in examples):
            raise ValueError("the targets cannot be the candidates: no prompt shows any")
        for protein, example in zip(proteins, examples, strict=True):
            if targets == "candidates":
                yield example, _targets.copied_reply(example, protein, ontology)
            else:
                yield example, _targets.gold_reply(protein, ontology, short=self.propagate)

    def _proteins(self, part: Part, *, needs_gold: bool) -> list[Protein]:
        if part == "eval":
            proteins = self._eval_proteins(needs_gold)[: limit_of(self.num_eval_examples)]
        else:
            proteins = self._train_proteins(needs_gold)[: limit_of(self.num_examples)]
        logger.info("GO %s part: %d proteins", part, len(proteins))
        return proteins

    def _eval_source(self) -> str | None:
        own_split = self.dataset_name if self.eval_split else None
        return self.eval_dataset_name or _EVAL_DATA.get(self.dataset_name, own_split)

    def _eval_proteins(self, needs_gold: bool = True) -> list[Protein]:
        if (name := self._eval_source()) is None:
            raise ValueError(self._no_eval_part())
        # A revision names a commit of the training data's repository, and of no other.
        revision = self.revision if name == self.dataset_name else None
        return _read_proteins(name, self.eval_split, revision, needs_gold)

    def _train_proteins(self, needs_gold: bool) -> list[Protein]:
        proteins = _read_proteins(self.dataset_name, self.split, self.revision, needs_gold)
        if not self.exclude_eval_overlap:
            return proteins
        held_out = {each for protein in self._eval_proteins() for each in protein.identities}
        kept = [protein for protein in proteins if held_out.isdisjoint(protein.identities)]
        logger.info("dropped %d training rows that are in the eval data", len(proteins) - len(kept))
        if not kept:
            raise ValueError("exclude_eval_overlap left no rows: all are in the eval data")
        return kept

    def _example_maker(self) -> Callable[[Protein], Example]:
        ontology = as_ontology(self.ontology) if self.propagate and self.ontology else None
        omitted = {*self.omit_evidence, *([] if self.include_protein_function else ["function"])}

        def example_of(protein: Protein) -> Example:
            prompt = build_prompt(
                protein.sequence,
                protein.evidence,
                _most_specific(protein.candidates, ontology) if ontology else protein.candidates,
                wording=self._wording(),
                omitted=omitted,
                max_sequence_chars=limit_of(self.max_sequence_chars),
                max_candidate_chars=limit_of(self.max_candidate_chars),
            )
            gold = json.dumps(protein.gold) if any(protein.gold.values()) else ""
            info = {"id": protein.id, "candidates": prompt.candidates, "propagate": self.propagate}
            return Example(prompt.text, gold, info, protein.identities, prompt.truncated)

        return example_of


def _most_specific(candidates: Candidates, ontology: Ontology) -> Candidates:
    return {
        aspect: {
            term: names[term] or (ontology.name(term) if term in ontology else "")
            for term in ontology._most_specific(names, aspect)
        }
        for aspect, names in candidates.items()
    }


def _read_proteins(
    name: str, split: str | None, revision: str | None, needs_gold: bool
) -> list[Protein]:
    layout = LAYOUT if needs_gold else UNLABELLED
    source, cells = open_source(name, layout, split=split, revision=revision), Cells()
    rows = enumerate(source.records(LAYOUT.columns), 1)
    proteins = [
        protein
        for number, record in rows
        if (protein := read_protein(record, number, cells, needs_gold=needs_gold))
    ]
    cells.log(name)
    if not proteins:
        raise ValueError(f"{name} has no row with gold: go_mf, go_bp and go_cc are all empty")
    if dropped := len(source) - len(proteins):
        logger.warning("%s: dropped %d of %d rows without gold", name, dropped, len(source))
    return proteins


def load_examples(
    part: Part = "train", *, system_prompt: str | None = None, **data_arguments: Any
) -> "Dataset":
    """One part's `prompt`, `answer` and `info`, for the data arguments of `load_environment`."""
    return as_dataset(GoData.checked(**data_arguments), part, system_prompt)
