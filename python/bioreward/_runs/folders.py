"""Finds the files of rollouts in a run's folder."""

import re
from collections.abc import Iterable
from fnmatch import translate
from pathlib import Path

from bioreward._base.log import logger
from bioreward._readers.files import SUFFIXES, format_of
from bioreward._registry import TASKS

# As verifiers, prime-rl, TRL and verl name them.
_LOG_NAME = r"(?:(?:traces|stream|results|\d+)\.jsonl|completions_\d+\.parquet)(?:\.gz|\.zst)?"
# prime-rl may give each step a folder, with training and evaluation apart.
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
    own_names = (translate(name) for task in TASKS.values() for name in task.result_files)
    is_log = re.compile("|".join([_LOG_NAME, *own_names])).fullmatch
    files = [
        file
        for file in folder.rglob("*")
        if is_log(file.name) and file.is_file() and not _is_left_out(file, folder)
    ]
    runs = sorted({_STEP_FOLDER.sub("", file.parent.as_posix()) for file in files})
    if len(runs) > 1:
        raise ValueError(
            f"{folder} holds {len(runs)} runs, such as {runs[0]} and {runs[1]}: name one, "
            "or name each to score them as one"
        )
    files = files or [
        file
        for file in folder.iterdir()
        if format_of(file) in SUFFIXES and file.is_file() and not file.name.startswith(".")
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
    """Hidden files, and what prime-rl keeps beside its rollouts: notes on them, and copies."""
    return (
        any(part[0] == "." or part == "annotations" for part in file.relative_to(folder).parts)
        or (file.parent.name == "effective" and file.parent.with_name("all").is_dir())
        or (file.suffix == ".zst" and file.with_suffix("").is_file())
    )


def _natural_order(file: Path) -> list[str | int]:
    """Step 9 comes before step 10."""
    parts = re.split(r"([0-9]+)", file.as_posix())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
