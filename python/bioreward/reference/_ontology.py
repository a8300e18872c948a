"""A plain reading of an OBO file, and the propagation of a list through it."""

import gzip
import re
from pathlib import Path

from bioreward._task.options import StrPath
from bioreward.go._reward.releases import obo_file


class Ontology:
    """Trusts its file: the native reader is the one that checks."""

    def __init__(self, source: StrPath) -> None:
        self._primary_ids: dict[str, str] = {}
        self._aspects: dict[str, str] = {}
        self._parents: dict[str, list[str]] = {}
        data = Path(obo_file(source)).expanduser().read_bytes()
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode()
        for stanza in re.split(r"^\[", text, flags=re.MULTILINE):
            if stanza.startswith("Term]") and _words_after("is_obsolete:", stanza) != ["true"]:
                [term], [aspect] = _words_after("id:", stanza), _words_after("namespace:", stanza)
                self._primary_ids |= dict.fromkeys(_words_after("alt_id:", stanza), term)
                self._aspects[term] = aspect
                self._parents[term] = _words_after("(?:is_a:|relationship: part_of)", stanza)

    def primary(self, terms: list[str]) -> list[str]:
        return [self._primary_ids.get(term, term) for term in terms]

    def propagated(self, terms: list[str], aspect: str) -> list[str]:
        """The list in primary IDs, and then once each the ancestors that it does not name."""
        terms = self.primary(terms)
        named = set(terms)
        unvisited = [term for term in named if self._aspects.get(term) == aspect]
        while unvisited:
            for parent in self._parents[unvisited.pop()]:
                if parent not in named and self._aspects.get(parent) == aspect:
                    named.add(parent)
                    terms.append(parent)
                    unvisited.append(parent)
        return terms


def _words_after(tag: str, stanza: str) -> list[str]:
    return re.findall(rf"^{tag} *(\S+)", stanza, flags=re.MULTILINE)
