"""Text as UniProt writes it."""

import re

_EVIDENCE_TAG = re.compile(r"(\.?) ?\{ECO:[^{}]*\}(\.?)")
_CITATION = re.compile(r" ?\((?:(?:PubMed:|Ref\.)[0-9]+(?:, )?)+\)")


def without_evidence_tags(text: str) -> str:
    """`Nucleus. {ECO:0000269|PubMed:1}.` becomes `Nucleus.`"""
    return _EVIDENCE_TAG.sub(lambda tag: tag[1] or tag[2], text)


def without_citations(text: str) -> str:
    """A model that is taught to cite papers learns to invent them."""
    return _CITATION.sub("", without_evidence_tags(text))
