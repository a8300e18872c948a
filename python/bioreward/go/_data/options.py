"""Which proteins make each part."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import field_validator, model_validator

from bioreward._io import notes
from bioreward._io.files import check_file
from bioreward._io.locate import SAMPLE, open_source
from bioreward._io.sources import Source
from bioreward._task.data import Data, Part
from bioreward._task.example import Example
from bioreward._task.loading.cache import cached, uncached
from bioreward._task.loading.dataset import as_dataset
from bioreward._task.loading.ready_made import is_ready_made, read_ready_made, warn_of_unused
from bioreward._task.options import CharLimit, Input, RowLimit, Several, limit_of
from bioreward.go._data.annotations import Annotations
from bioreward.go._data.found_terms import CAFA_EVIDENCE_CODES, EVIDENCE_CODES
from bioreward.go._data.proteins import read_proteins, warn_of_missing_ancestors
from bioreward.go._data.ready_made import checked_example, protein_of
from bioreward.go._data.rows import GOLD_COLUMNS, Protein, schema_for
from bioreward.go._data.targets import copied_reply, gold_reply
from bioreward.go._prompt.candidates import Candidates, label_of
from bioreward.go._prompt.text import (
    LONG_ANSWERS,
    NAMED_ANSWERS,
    SHORT_ANSWERS,
    Evidence,
    Wording,
    build_prompt,
)
from bioreward.go._reward.ontology import Ontology, OntologyOption, as_ontology
from bioreward.go._reward.profiles import check_term_names

if TYPE_CHECKING:
    from datasets import Dataset

_TRAIN_DATA = "wanglab/bioreason-pro-rl-reasoning-data"
_EVAL_DATA = {_TRAIN_DATA: "wanglab/bioreason-pro-test-data", SAMPLE: SAMPLE}
_SHAPING = (
    *("max_sequence_chars", "max_candidate_chars", "include_protein_function", "omit_evidence"),
    *("annotations", "drop_binding_only"),
)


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
    term_names: bool = False
    """Ask for GO names in place of IDs, and show the candidates by name. Needs propagate."""
    ontology: OntologyOption = None
    """A go-basic.obo file, a GO release such as "2023-01-01", or "sample"."""
    annotations: Input[str | None] = None
    """A GAF, or a table of protein IDs and terms, that gives the proteins their gold."""
    evidence_codes: Several[str] = CAFA_EVIDENCE_CODES
    """Which annotations count as gold. The default is CAFA's choice."""
    drop_binding_only: bool = False
    """CAFA's rule: drop a protein's function gold if its only term there is protein binding."""

    @field_validator("evidence_codes")
    @classmethod
    def _known_codes(cls, written: tuple[str, ...]) -> tuple[str, ...]:
        codes = tuple(code.upper() for code in written)
        if not codes or not set(codes) <= set(EVIDENCE_CODES):
            raise ValueError(f"must be some of {', '.join(EVIDENCE_CODES)}, not {list(written)}")
        return codes

    @model_validator(mode="after")
    def _evidence_codes_need_annotations(self) -> Self:
        if self.annotations is None and set(self.evidence_codes) != set(CAFA_EVIDENCE_CODES):
            raise ValueError("evidence_codes chooses among annotations, and none are given")
        return self

    @model_validator(mode="after")
    def _propagate_needs_an_ontology(self) -> Self:
        if self.propagate and self.ontology is None:
            raise ValueError('propagate needs an ontology, such as ontology="2023-01-01"')
        check_term_names(self.term_names, self.propagate)
        return self

    @model_validator(mode="after")
    def _overlap_needs_an_eval_part(self) -> Self:
        if self.exclude_eval_overlap and not self.has_eval_part():
            raise ValueError(f"exclude_eval_overlap cannot work: {self._no_eval_part()}")
        return self

    def for_baselines(self) -> Sequence[Example]:
        without_sequence = self.model_copy(update={"omit_evidence": ("sequence",)})
        [source] = without_sequence._open("train")
        return (self if is_ready_made(source) else without_sequence)._load("train")

    def has_eval_part(self) -> bool:
        return self._eval_source() is not None

    def source_name(self, part: Part) -> str | None:
        return self._eval_source() if part == "eval" else self.dataset_name

    def _no_eval_part(self) -> str:
        return f"{self.dataset_name} has no eval part: set eval_dataset_name"

    def _shows_sequence(self) -> bool:
        return "sequence" not in self.omit_evidence

    def _wording(self) -> Wording:
        short = NAMED_ANSWERS if self.term_names else SHORT_ANSWERS
        return short if self.propagate else LONG_ANSWERS

    def _recorded(self) -> dict[str, bool]:
        """What each example's `info` says of how it was made."""
        return {"propagate": self.propagate} | ({"term_names": True} if self.term_names else {})

    def _load(self, part: Part) -> Sequence[Example]:
        sources = self._open(part)

        def make() -> Iterable[Example]:
            return self._examples(part, sources, needs_gold=True)

        annotations = self._annotations()
        ontology = self._ontology()
        settings = dict(self) | {"part": part, "ontology": ontology and ontology._fingerprint}
        inputs = [source.files for source in sources] + (
            [[annotations.path]] if annotations else []
        )
        return cached(make, settings, inputs)

    def _questions(self, part: Part | None) -> list[Example]:
        chosen = part or "train"
        sources = self._open(chosen, needs_gold=False)
        return uncached(lambda: self._examples(chosen, sources, needs_gold=False))

    def _examples(
        self, part: Part, sources: list[Source], *, needs_gold: bool
    ) -> Iterable[Example]:
        if is_ready_made(sources[0]):
            return self._ready_made(part, sources[0], needs_gold=needs_gold)
        return map(self._example_maker(), self._proteins(part, sources, needs_gold=needs_gold))

    def _ready_made(self, part: Part, source: Source, *, needs_gold: bool) -> list[Example]:
        warn_of_unused(self, _SHAPING + ("exclude_eval_overlap",) * (part == "train"), source)
        checked = partial(checked_example, recorded=self._recorded(), needs_gold=needs_gold)
        examples = read_ready_made(source, checked, self._limit(part))
        if needs_gold and not self.propagate:
            golds = (json.loads(example.gold) for example in examples)
            warn_of_missing_ancestors(golds, source.name, self._ontology())
        return examples

    def _demonstrations(
        self, part: Part, targets: str, perfect_reply: Callable[[str], str]
    ) -> Iterator[tuple[Example, str]]:
        sources, example_of = self._open(part), self._example_maker()
        if is_ready_made(sources[0]):
            examples = self._ready_made(part, sources[0], needs_gold=True)
            pairs = ((example, protein_of(example)) for example in examples)
        else:
            pairs = ((example_of(protein), protein) for protein in self._proteins(part, sources))
        ontology, shows_candidates = self._ontology(), False
        for example, protein in pairs:
            shows_candidates |= any(example.info["candidates"].values())
            if targets == "candidates":
                yield example, copied_reply(example, protein, ontology, by_name=self.term_names)
            else:
                yield (
                    example,
                    gold_reply(protein, ontology, short=self.propagate, by_name=self.term_names),
                )
        if targets == "candidates" and not shows_candidates:
            raise ValueError("the targets cannot be the candidates: no prompt shows any")

    def _ontology(self) -> Ontology | None:
        return None if self.ontology is None else as_ontology(self.ontology)

    def _annotations(self) -> Annotations | None:
        if self.annotations is None:
            return None
        check_file(path := Path(self.annotations).expanduser())
        return Annotations(path, self.evidence_codes)

    def _limit(self, part: Part) -> int | None:
        return limit_of(self.num_eval_examples if part == "eval" else self.num_examples)

    def _eval_source(self) -> str | None:
        own_split = self.dataset_name if self.eval_split else None
        return self.eval_dataset_name or _EVAL_DATA.get(self.dataset_name, own_split)

    def _open(self, part: Part, *, needs_gold: bool = True) -> list[Source]:
        """The part's own source, then any whose proteins it must not share."""
        schema = schema_for(
            needs_gold=needs_gold and self.annotations is None,
            needs_sequence=self._shows_sequence(),
        )
        if part == "train":
            own = open_source(self.dataset_name, schema, split=self.split, revision=self.revision)
            return [own, *(self._open("eval") if self.exclude_eval_overlap else [])]
        if (name := self._eval_source()) is None:
            raise ValueError(self._no_eval_part())
        # A revision names a commit of the training data's repository, and of no other.
        revision = self.revision if name == self.dataset_name else None
        return [open_source(name, schema, split=self.eval_split, revision=revision)]

    def _proteins(
        self, part: Part, sources: list[Source], *, needs_gold: bool = True
    ) -> Iterator[Protein]:
        source, *others = sources
        for other in filter(is_ready_made, others):
            raise ValueError(
                f"exclude_eval_overlap needs the eval data's sequences, and {other.name} holds "
                "ready-made examples"
            )
        held_out = {
            each for other in others for protein in self._read(other) for each in protein.identities
        }
        proteins = self._read(
            source, needs_gold=needs_gold, held_out=held_out or None, limit=self._limit(part)
        )
        golds = []
        for protein in proteins:
            golds.append(protein.gold)
            yield protein
        if needs_gold and not self.propagate:
            warn_of_missing_ancestors(golds, source.name, self._ontology())
        notes.inferred(f"GO {part} part: {len(golds)} proteins")

    def _read(self, source: Source, **choices: Any) -> Iterator[Protein]:
        # A benchmark that is used for evaluation keeps the gold that it was published with.
        has_gold = any(column in source.columns for column in GOLD_COLUMNS.values())
        annotations = None if has_gold and source.name != self.dataset_name else self._annotations()
        return read_proteins(
            source,
            annotations=annotations,
            ontology=self._ontology(),
            needs_sequence=self._shows_sequence(),
            drop_binding_only=self.drop_binding_only,
            **choices,
        )

    def _example_maker(self) -> Callable[[Protein], Example]:
        ontology = self._ontology() if self.propagate else None
        wording, recorded = self._wording(), self._recorded()
        sequence_chars = limit_of(self.max_sequence_chars)
        candidate_chars = limit_of(self.max_candidate_chars)
        omitted = {*self.omit_evidence, *([] if self.include_protein_function else ["function"])}

        def example_of(protein: Protein) -> Example:
            candidates = protein.candidates()
            prompt = build_prompt(
                protein.sequence,
                protein.evidence,
                _most_specific(candidates, ontology, self.term_names) if ontology else candidates,
                wording=wording,
                omitted=omitted,
                max_sequence_chars=sequence_chars,
                max_candidate_chars=candidate_chars,
            )
            gold = json.dumps(protein.gold) if any(protein.gold.values()) else ""
            info = {"id": protein.id, "candidates": prompt.candidates, **recorded}
            return Example(
                prompt.text, gold, info, protein.identities, prompt.truncated, wording.instructions
            )

        return example_of


def _most_specific(candidates: Candidates, ontology: Ontology, by_name: bool) -> Candidates:
    def named(term: str, label: str) -> str:
        if by_name:
            return ontology._as_name(term)
        return label_of(term, ontology.name(term)) if label == term and term in ontology else label

    return {
        aspect: {
            term: named(term, labels[term]) for term in ontology._most_specific(labels, aspect)
        }
        for aspect, labels in candidates.items()
    }


def load_examples(
    part: Part = "train", *, system_prompt: str | None = None, **data_arguments: Any
) -> "Dataset":
    """The examples of one part, as the `datasets.Dataset` that TRL and other trainers take.

    Args:
        part: "train" or "eval".
        system_prompt: Replaces the instructions. With "", no system message is sent.
        **data_arguments: Those of `bioreason_go_rl.load_environment` that choose rows and shape
            prompts, such as `dataset_name` and `propagate`. Its help explains each.

    Returns:
        The columns `prompt` (chat messages), `answer` (gold, as JSON with each aspect's IDs) and
        `info` (the protein's `id`, the `candidates` that the prompt shows, `propagate`, and
        `term_names` if that is on).
    """
    return as_dataset(GoData.checked(**data_arguments).load(part), system_prompt)
