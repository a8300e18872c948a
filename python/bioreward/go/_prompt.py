"""What the model is shown. Nothing here reads gold."""

from typing import NamedTuple

from bioreward.go._candidates import Candidates, fit_candidates

SYSTEM_PROMPT = """\
You annotate proteins with Gene Ontology (GO) terms, from the evidence that you are given.

Answer with exactly one JSON object and nothing else: no code fence, no text around it, no other \
keys.
{"functional_summary": "...", "molecular_function": [...], "biological_process": [...], \
"cellular_component": [...]}

- functional_summary: two or three sentences on the protein's function, role and location.
- Each list holds bare GO IDs of its own aspect, such as "GO:0005524", without names or repeats.

You are rewarded for how well each list agrees with the protein's curated annotation (precision \
and recall both count), and for keeping to the format. That annotation includes every ancestor of \
each term, up to and including the root of the aspect, so list the ancestors too. Leave a list \
empty if the evidence supports no term in it."""

_SECTIONS = {
    "interpro_formatted": "InterPro domains",
    "ppi_formatted": "Interaction partners",
    "subcellular_location": "Subcellular location",
    "protein_function": "Described function",
}


class Prompt(NamedTuple):
    text: str
    candidates: dict[str, list[str]]
    truncated: tuple[str, ...]


def build_prompt(
    sequence: str,
    evidence: dict[str, str],
    candidates: Candidates,
    *,
    max_sequence_chars: int | None,
    max_candidate_chars: int | None,
    include_protein_function: bool,
) -> Prompt:
    truncated = []
    heading = {"Protein": evidence["protein_names"], "Organism": evidence["organism"]}
    blocks = ["\n".join(f"{title}: {text}" for title, text in heading.items() if text)]

    shown_sequence = sequence[:max_sequence_chars]
    extent = f"{len(sequence)} residues"
    if shown_sequence != sequence:
        truncated.append("sequence")
        extent = f"truncated to the first {len(shown_sequence)} of {extent}"
    blocks.append(f"Sequence ({extent}):\n{shown_sequence}")

    for column, title in _SECTIONS.items():
        if evidence[column] and (include_protein_function or column != "protein_function"):
            blocks.append(f"{title}:\n{evidence[column]}")

    shown = fit_candidates(candidates, max_candidate_chars)
    title = "Candidate terms from GO-GPT. They are noisy hypotheses: some are wrong, some missing"
    if left_out := sum(map(len, candidates.values())) - sum(map(len, shown.ids.values())):
        truncated.append("candidates")
        title += f" ({left_out} more are not shown)"
    if shown.text:
        blocks.append(f"{title}:\n{shown.text}")

    blocks.append("Annotate this protein. Answer with the JSON object only.")
    return Prompt("\n\n".join(filter(None, blocks)), shown.ids, tuple(truncated))
