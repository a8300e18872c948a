"""Reads UniProt's description of a location as GO terms, by their names alone."""

import re
from collections.abc import Mapping

# Where UniProt's vocabulary has another name for one of the commonest places.
_GO_NAMES = {
    "cell membrane": "plasma membrane",
    "apical cell membrane": "apical plasma membrane",
    "basolateral cell membrane": "basolateral plasma membrane",
    "postsynaptic cell membrane": "postsynaptic membrane",
    "secreted": "extracellular region",
    "mitochondrion matrix": "mitochondrial matrix",
    "mitochondrion inner membrane": "mitochondrial inner membrane",
    "mitochondrion outer membrane": "mitochondrial outer membrane",
    "golgi apparatus membrane": "golgi membrane",
    "nucleus speckle": "nuclear speck",
}


class Places:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` has the name of each term of cellular component."""
        self._terms = {name.lower(): term for term, name in names.items()}

    def named_in(self, location: str) -> list[str]:
        """The free text after "Note=" is passed over."""
        phrases = re.split(r"[.,;:]", location.partition("Note=")[0].lower())
        names = (_GO_NAMES.get(phrase, phrase) for phrase in map(str.strip, phrases))
        return [self._terms[name] for name in dict.fromkeys(names) if name in self._terms]
