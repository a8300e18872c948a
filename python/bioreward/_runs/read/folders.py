"""Finds the files of rollouts in a run's folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from bioreward._io.files import READERS, format_of
from bioreward._io.log import logger
from bioreward._registry import TASKS
from bioreward._runs.read.formats import FORMATS

# A trainer may give each step a folder, with training and evaluation apart.
_STEP_FOLDER = re.compile(r"/step_\d+(?:/(?:train|eval))?(?:/all)?$")


def rollout_files(paths: Iterable[Path]) -> list[Path]:
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    seen: set[Path] = set()
    for file in files:
        if (place := file.resolve()) in seen:
            raise ValueError(f"{file} is given twice, so its rollouts would count twice")
        seen.add(place)
    return files


def _files_in(folder: Path) -> list[Path]:
    names = [name for each in FORMATS for name in each.file_names]
    names += [name for task in TASKS.values() for name in task.files.result_names]
    is_log = re.compile(rf"({'|'.join(names)})(\.gz|\.zst)?").fullmatch
    files = [
        file
        for file in folder.rglob("*")
        if is_log(file.name) and file.is_file() and not _is_left_out(file, folder)
        if not any(each.is_copy(file) for each in FORMATS)
    ]
    # Whole paths, since the current folder may be that of a step.
    places = {_STEP_FOLDER.sub("", file.parent.absolute().as_posix()) for file in files}
    runs = sorted(place.removeprefix(f"{Path.cwd().as_posix()}/") for place in places)
    if len(runs) > 1:
        raise ValueError(
            f"{folder} holds {len(runs)} runs, such as {runs[0]} and {runs[1]}: name one, "
            "or name each to score them as one"
        )
    files = files or [
        file
        for file in folder.iterdir()
        if format_of(file) in READERS and file.is_file() and not _is_left_out(file, folder)
    ]
    if not files:
        raise ValueError(
            f"{folder} holds no rollouts. A trainer saves them only if asked: TRL with "
            "log_completions=True, and verl with trainer.rollout_data_dir"
        )
    files.sort(key=_natural_order)
    more = f" and {len(files) - 1:,} more files" if files[1:] else ""
    logger.info("reading %s%s", files[0], more)
    return files


def _is_left_out(file: Path, folder: Path) -> bool:
    """Hidden files, a trainer's notes on its rollouts, and compressed copies."""
    is_aside = any(
        part[0] == "." or part == "annotations" for part in file.relative_to(folder).parts
    )
    is_packed_copy = file.suffix in (".gz", ".zst") and file.with_suffix("").is_file()
    return is_aside or is_packed_copy


def _natural_order(file: Path) -> list[str | int]:
    """Step 9 comes before step 10."""
    parts = re.split(r"([0-9]+)", file.as_posix())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
