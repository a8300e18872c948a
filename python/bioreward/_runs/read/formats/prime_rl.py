"""prime-rl: verifiers' traces, as one stream or in a folder for each step and part."""

import re
from pathlib import Path

from bioreward._io.records import Row
from bioreward._runs.read.formats.base import Format


class PrimeRl(Format):
    file_names = (r"(stream|\d+)\.jsonl",)

    def recorded_beside(self, file: Path) -> Row:
        folder = re.match(r".*step_(\d+)/(train|eval)/", file.absolute().as_posix())
        return {"step": int(folder[1]), "part": folder[2]} if folder else {}

    def is_copy(self, file: Path) -> bool:
        return file.parent.name == "effective" and file.parent.with_name("all").is_dir()
