"""The prompt's wording and sections, and how they are read back from a saved prompt."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple, TypeAlias

from bioreward._task.example import Example
from bioreward.go._prompt.candidates import NAME_SEPARATOR, Candidates, fit_candidates, fit_names
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS

_FORMAT = """\
You annotate proteins with Gene Ontology (GO) terms, from the evidence that you are given.

Answer with exactly one JSON object and nothing else: no code fence, no text around it, no other \
keys.
{"functional_summary": "...", "molecular_function": [...], "biological_process": [...], \
"cellular_component": [...]}

- functional_summary: two or three sentences on the protein's function, role and location.
{lists}

You are rewarded for how well each list agrees with the protein's curated annotation (precision \
and recall both count), and for keeping to the format."""
_BY_ID = _FORMAT.replace(
    "{lists}",
    '- Each list holds bare GO IDs of its own aspect, such as "GO:0005524", without names or '
    "repeats.",
)
_BY_NAME = _FORMAT.replace(
    "{lists}",
    '- Each list holds the official GO names of terms of its own aspect, such as "ATP binding", '
    "without IDs or repeats. A name counts only if it is exact.",
)
_MOST_SPECIFIC = "List only the most specific terms: their ancestors are added for you."
_EMPTY_LISTS = "Leave a list empty if the evidence supports no term in it."


class Wording(NamedTuple):
    instructions: str
    candidates: str
    closing: str


LONG_ANSWERS = Wording(
    f"{_BY_ID} That annotation includes every ancestor of each term, up to and including the "
    f"root of the aspect, so list the ancestors too. {_EMPTY_LISTS}",
    "Candidate terms from GO-GPT. They are noisy hypotheses: some are wrong, some missing",
    "Annotate this protein. Answer with the JSON object only.",
)
SHORT_ANSWERS = Wording(
    f"{_BY_ID} {_MOST_SPECIFIC} {_EMPTY_LISTS}",
    "Noisy candidate terms",
    "Answer with the JSON object only.",
)
NAMED_ANSWERS = SHORT_ANSWERS._replace(instructions=f"{_BY_NAME} {_MOST_SPECIFIC} {_EMPTY_LISTS}")

Evidence: TypeAlias = Literal[
    "name", "organism", "sequence", "interpro", "interactions", "location", "candidates"
]
_HEADING = {"name": "Protein", "organism": "Organism"}
_SECTIONS = {
    "interpro": "InterPro domains",
    "interactions": "Interaction partners",
    "location": "Subcellular location",
    "function": "Described function",
}
_LOCATION = re.compile(rf"(?:\A|\n\n){_SECTIONS['location']}:\n(.*?)(?:\n\n|\Z)", re.DOTALL)
_TITLES = "|".join(re.escape(each.candidates) for each in (LONG_ANSWERS, SHORT_ANSWERS))
_CANDIDATES = re.compile(rf"^(?:{_TITLES}).*:\n((?:.+\n)+)", re.MULTILINE)
_LISTED_ID = re.compile(r"(?:^|[,;]) (GO:[0-9]{7})")


class Prompt(NamedTuple):
    text: str
    candidates: dict[str, list[str]]
    truncated: tuple[str, ...]


def build_prompt(
    sequence: str,
    evidence: dict[str, str],
    candidates: Candidates,
    *,
    wording: Wording,
    omitted: Collection[str],
    max_sequence_chars: int | None,
    max_candidate_chars: int | None,
) -> Prompt:
    def titled(titles: dict[str, str], gap: str) -> list[str]:
        return [
            f"{title}:{gap}{evidence[kind]}"
            for kind, title in titles.items()
            if evidence[kind] and kind not in omitted
        ]

    truncated = []
    blocks = ["\n".join(titled(_HEADING, " "))]

    if "sequence" not in omitted:
        shown_sequence = sequence[:max_sequence_chars]
        extent = f"{len(sequence)} residues"
        if shown_sequence != sequence:
            truncated.append("sequence")
            extent = f"truncated to the first {len(shown_sequence)} of {extent}"
        blocks.append(f"Sequence ({extent}):\n{shown_sequence}")

    blocks += titled(_SECTIONS, "\n")

    if "candidates" in omitted:
        candidates = {aspect: {} for aspect in candidates}
    fit = fit_names if wording is NAMED_ANSWERS else fit_candidates
    shown = fit(candidates, max_candidate_chars)
    title = wording.candidates
    if left_out := sum(map(len, candidates.values())) - sum(map(len, shown.ids.values())):
        truncated.append("candidates")
        title += f" ({left_out} more are not shown)"
    if shown.text:
        blocks.append(f"{title}:\n{shown.text}")

    blocks.append(wording.closing)
    return Prompt("\n\n".join(filter(None, blocks)), shown.ids, tuple(truncated))


def shown_location(user_prompt: str) -> str:
    """The subcellular location that a prompt shows; empty if it shows none."""
    section = _LOCATION.search(user_prompt)
    return section[1] if section else ""


def shown_candidates(example: Example, ontology: Ontology | None) -> dict[str, list[str]] | None:
    """From `info`, or else from our own prompt. None if a saved rollout has neither."""
    if isinstance(saved := example.info.get("candidates"), dict):
        lists = {aspect: saved.get(aspect) for aspect in ASPECTS}
        return {a: list(map(str, ids)) if isinstance(ids, list) else [] for a, ids in lists.items()}
    if SHORT_ANSWERS.closing not in example.user_prompt:
        return None
    sections = _CANDIDATES.findall(example.user_prompt)
    lines = dict(line.partition(":")[::2] for line in "".join(sections[-1:]).splitlines())
    return {aspect: _terms_in(lines.get(aspect, ""), ontology) for aspect in ASPECTS}


def _terms_in(line: str, ontology: Ontology | None) -> list[str]:
    items = line.split(NAME_SEPARATOR)
    named = [ontology._term_named(item) for item in items if "GO:" not in item] if ontology else []
    return [*filter(None, named), *_LISTED_ID.findall(line)]
