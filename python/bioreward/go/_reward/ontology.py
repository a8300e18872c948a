"""The Gene Ontology, loaded once per process and pickled by value."""

import hashlib
import zlib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic import InstanceOf

from bioreward import _native
from bioreward._task.options import Input, StrPath
from bioreward.go._reward.releases import obo_file


class Ontology(_native.Ontology):
    """The Gene Ontology: its terms' names, and `is_a` and `part_of` within each aspect.

    Alternative IDs work wherever IDs do. A file is loaded once per process.

    Args:
        obo_path: the path of `go-basic.obo` or `go.obo`, which may be gzipped; or a release's date,
            such as "2023-01-01", which is downloaded once and cached; or "sample", a bundled cut
            that covers the sample's proteins.
        ia: the path of CAFA's `IA.txt`, the terms' weights for the weighted metrics.
    """

    def __new__(cls, obo_path: StrPath, ia: StrPath | None = None) -> "Ontology":
        ia_version = None if ia is None else _FileVersion.of(ia)
        return _load(_FileVersion.of(obo_file(obo_path)), ia_version)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, self._compressed_texts

    def __repr__(self) -> str:
        return f"<Ontology {self.release}: {len(self):,} terms{', with IA' if self.has_ia else ''}>"

    def _as_name(self, term: str) -> str:
        """How an answer by name writes a term: as its ID, if no name would be read as it."""
        is_named = term in self and self._term_named(self.name(term)) == self.resolve(term)
        return self.name(term) if is_named else term

    @cached_property
    def _fingerprint(self) -> str:
        """The same in every process for the same terms, names and links. IA is no part of it."""
        return hashlib.sha256(self._texts()[0].encode()).hexdigest()

    @cached_property
    def _weights(self) -> dict[str, float]:
        """Each current term's information accretion; empty without IA."""
        lines = map(str.split, (self._texts()[1] or "").splitlines())
        return {term: float(weight) for term, weight in lines}

    @cached_property
    def _compressed_texts(self) -> tuple[bytes, ...]:
        return tuple(zlib.compress(text.encode(), 1) for text in self._texts() if text is not None)


OntologyOption: TypeAlias = Input[str | InstanceOf[Ontology] | None]


def as_ontology(ontology: Ontology | StrPath, ia: StrPath | None = None) -> Ontology:
    if not isinstance(ontology, Ontology):
        return Ontology(ontology, ia)
    if ia is not None:
        raise ValueError("ia goes with an ontology's path; or build Ontology(obo_path, ia=...)")
    return ontology


class _FileVersion(NamedTuple):
    """A cache key that changes when the file is rewritten."""

    path: str
    size: int
    changed: int
    """Unlike the time of modification, `cp -p` cannot put this back."""

    @classmethod
    def of(cls, path: StrPath) -> "_FileVersion":
        resolved = Path(path).expanduser().resolve()
        status = resolved.stat()
        return cls(str(resolved), status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=8)
def _load(obo: _FileVersion, ia: _FileVersion | None) -> Ontology:
    return _native.Ontology.__new__(Ontology, obo.path, ia.path if ia else None)


# Cached because engines such as Ray unpickle a task's arguments for every task.
@lru_cache(maxsize=8)
def _unpickle(obo: bytes, ia: bytes | None = None) -> Ontology:
    ia_text = None if ia is None else zlib.decompress(ia).decode()
    return _native.Ontology.__new__(
        Ontology, zlib.decompress(obo).decode(), ia_text, from_text=True
    )
