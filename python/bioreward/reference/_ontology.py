"""A plain reading of an OBO file, and the propagation of a list through it."""

import gzip
import re
from collections import defaultdict
from pathlib import Path

from bioreward._task.options import StrPath
from bioreward.go._reward.releases import obo_file
from bioreward.reference._reply import SPACE

# A name ends at a comment, or at qualifiers in braces.
_NAME = re.compile(r"^name:((?:\\.|(?! \{[^{}\n]*=)[^!\n])*)", re.MULTILINE)
_EXACT_SYNONYM = re.compile(r'^synonym: *"((?:\\.|[^"\\\n])*)" *EXACT(?!\S)', re.MULTILINE)


class Ontology:
    """Trusts its file: the native reader is the one that checks."""

    def __init__(self, source: StrPath) -> None:
        self._primary_ids: dict[str, str] = {}
        self._aspects: dict[str, str] = {}
        self._parents: dict[str, list[str]] = {}
        self._names: dict[str, set[str]] = defaultdict(set)
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        data = Path(obo_file(source)).expanduser().read_bytes()
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode()
        for stanza in re.split(r"^\[", text, flags=re.MULTILINE):
            if stanza.startswith("Term]") and _words_after("is_obsolete:", stanza) != ["true"]:
                [term], [aspect] = _words_after("id:", stanza), _words_after("namespace:", stanza)
                self._primary_ids |= dict.fromkeys(_words_after("alt_id:", stanza), term)
                self._aspects[term] = aspect
                self._parents[term] = _words_after("(?:is_a:|relationship: part_of)", stanza)
                for pattern, index in [(_NAME, self._names), (_EXACT_SYNONYM, self._synonyms)]:
                    for written in pattern.findall(stanza):
                        index[_folded(re.sub(r"\\(.)", _unescaped, written))].add(term)

    def term_named(self, item: str) -> str | None:
        """A name comes before a synonym, and either counts only if one term has it."""
        terms = self._names.get(_folded(item)) or self._synonyms.get(_folded(item), set())
        return min(terms) if len(terms) == 1 and item.strip(SPACE) else None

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


def _unescaped(escape: re.Match[str]) -> str:
    return " " if escape[1] in "nWt" else escape[1]


def _folded(name: str) -> str:
    """Only ASCII letters lose their case."""
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), name.strip(SPACE)).replace("_", " ")
