"""Cuts `ontology="sample"` from a whole go-basic.obo: the sample's terms and their ancestors.

Usage: python scripts/cut_sample_ontology.py go-basic.obo
"""

import re
import sys
from pathlib import Path

from bioreward import Ontology

FOLDER = Path(__file__).parent.parent / "python" / "bioreward" / "go"
KEPT_LINES = ("[Term]", "id:", "name:", "namespace:", "alt_id:", "is_a:", "relationship: part_of")


def main(obo: Path) -> None:
    ontology = Ontology(obo)
    rows = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("sample_*.jsonl"))
    terms = {ontology.resolve(term) for term in re.findall(r"GO:[0-9]{7}", rows)}
    terms = terms.union(*map(ontology.ancestors, terms))

    stanzas = [
        "format-version: 1.2\n"
        f"data-version: sample of {ontology.release}\n"
        "remark: Cut from go-basic.obo, by the Gene Ontology Consortium, under CC BY 4.0."
    ]
    for stanza in obo.read_text(encoding="utf-8").split("\n\n"):
        if (term := re.match(r"\[Term\]\nid: (\S+)", stanza)) and term[1] in terms:
            lines = (line for line in stanza.splitlines() if line.startswith(KEPT_LINES))
            stanzas.append("\n".join(line.split(" ! ")[0] for line in lines))
    stanzas.append("[Typedef]\nid: part_of\nname: part of\n")
    (FOLDER / "sample.obo").write_text("\n\n".join(stanzas), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
