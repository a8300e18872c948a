"""Columns, headers and text as UniProt writes them."""

import re
from collections.abc import Collection
from typing import Any

COLUMNS = {
    "entry": "protein_id",
    "interpro": "interpro_formatted",
    "cross_reference_(interpro)": "interpro_formatted",
    "subcellular_location_[cc]": "subcellular_location",
    "function_[cc]": "protein_function",
}
"""With our name for each. Its names, organism and sequence have ours already."""
ASPECT_COLUMNS = {
    "gene_ontology_(molecular_function)": "go_mf",
    "gene_ontology_(biological_process)": "go_bp",
    "gene_ontology_(cellular_component)": "go_cc",
}
MIXED_COLUMNS = ("gene_ontology_(go)", "gene_ontology_ids")
"""They hold the terms of all aspects together."""
GO_COLUMNS = (*ASPECT_COLUMNS, *MIXED_COLUMNS)
ELECTRONIC_NOTE = (
    "UniProt's GO columns include electronic annotations, which nobody has checked. For "
    "experimental gold alone, give a GAF as `annotations`"
)

_EVIDENCE_TAG = re.compile(r"(\.?) ?\{ECO:[^{}]*+\}(\.?)")
_CITATION = re.compile(r" ?\((?:(?:PubMed:|Ref\.)[0-9]++(?:, )?)++\)")
_TOPIC = re.compile(r"(?:^|;? )(?:FUNCTION|SUBCELLULAR LOCATION): ")
_NAMED_TERM = re.compile(r" \[(GO:[0-9]{7})\](?:\s*+;|$)")
_ENTRY = re.compile(r"(?:sp|tr)\|([^|\s]+)\|\S*")
_FIELD = re.compile(r" (OS|OX|GN|PE|SV)=")


def is_download(columns: Collection[str]) -> bool:
    """A table that has gold under our own names is not one, whatever else it has."""
    is_ours = any(name in columns for name in ASPECT_COLUMNS.values())
    return not is_ours and any(name in columns for name in ("entry", *GO_COLUMNS))


def in_our_columns(cells: dict[str, Any]) -> dict[str, Any]:
    ours = {name: cells[column] for column, name in ASPECT_COLUMNS.items() if column in cells}
    for column, name in COLUMNS.items():
        value = cells.get(column)
        if isinstance(value, str) and name == "interpro_formatted" and "IPR" in value:
            value = "\n".join(f"- {each.strip()}" for each in value.split(";") if each.strip())
        elif isinstance(value, str):
            value = _TOPIC.sub(" ", without_evidence_tags(value))
        if value is not None:
            ours[name] = value
    return ours | cells


def named_terms(text: str) -> list[str] | None:
    """The IDs in `ATP binding [GO:0005524]; ...`, or None if the text is anything else."""
    *pieces, rest = _NAMED_TERM.split(text)
    return None if rest.strip() or "GO:" in "".join(pieces[::2]) else pieces[1::2]


def header_cells(header: str) -> dict[str, str]:
    """Of a FASTA header: its first word is the ID. UniProt's also gives a name and an organism."""
    if not header:
        raise ValueError("the header has no ID")
    first, *others = header.split()
    description = " ".join(others)
    if entry := _ENTRY.fullmatch(first):
        first = entry[1]
    elif entry := _ENTRY.match(description):
        # CAFA puts the accession before UniProt's whole header.
        description = description[entry.end() :]
    name, *fields = _FIELD.split(f" {description}")
    if not (entry or fields):
        return {"protein_id": first}
    organism = dict(zip(fields[::2], fields[1::2], strict=True)).get("OS", "")
    return {"protein_id": first, "protein_names": name, "organism": organism}


def without_evidence_tags(text: str) -> str:
    """`Nucleus. {ECO:0000269|PubMed:1}.` becomes `Nucleus.`"""
    return _EVIDENCE_TAG.sub(lambda tag: tag[1] or tag[2], text)


def without_citations(text: str) -> str:
    """A model that is taught to cite papers learns to invent them."""
    return _CITATION.sub("", without_evidence_tags(text))
