"""Finds the rows that a `dataset_name` stands for: a sample, a file, a folder or a Hub data set."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bioreward._base.log import logger
from bioreward._readers.files import SUFFIXES, format_of
from bioreward._readers.records import Needs
from bioreward._readers.sources import DatasetSource, FileSource, Source

SAMPLE = "sample"


@dataclass(frozen=True)
class Layout:
    """What a task reads."""

    needs: Needs
    columns: Collection[str]
    """Every column that the task uses or knowingly passes over."""
    samples: Mapping[str, Path]
    """The bundled sample's files, by split."""


def open_source(
    name: str,
    layout: Layout,
    *,
    split: str | None,
    config: str | None = None,
    revision: str | None = None,
) -> Source:
    """`split=None` takes "test" if there is one, else the only split."""
    path = Path(name).expanduser()
    is_local = name == SAMPLE or path.exists()
    if is_local and revision is not None:
        raise ValueError(f"revision is for Hub data sets, and {name} is local")

    source: Source
    if name == SAMPLE:
        source = FileSource(
            layout.samples[_choose(name, layout.samples, split)], layout.needs, name
        )
    elif path.is_file():
        _refuse_split(name, split)
        source = FileSource(path, layout.needs)
        if unused := [column for column in source.columns if column not in layout.columns]:
            logger.info("%s: columns not used: %s", name, ", ".join(unused))
    elif not is_local and (format_of(path) in SUFFIXES or _is_path(name)):
        raise FileNotFoundError(f"{name}: no such file or folder")
    else:
        loaded = _load_folder(path, config) if is_local else _load_from_hub(name, config, revision)
        if isinstance(loaded, Mapping):
            loaded = loaded[_choose(name, loaded, split)]
        else:
            _refuse_split(name, split)
        source = DatasetSource(loaded, name)
    if not len(source):
        raise ValueError(f"{name} has no rows")
    layout.needs.check(name, source.columns)
    return source


def _is_path(name: str) -> bool:
    return name.startswith((".", "/", "~")) or "\\" in name or name.count("/") > 1


def _choose(name: str, splits: Collection[str], split: str | None) -> str:
    if split is None and "test" not in splits and len(splits) == 1:
        [only] = splits
        logger.info("%s: using its only split, %r", name, only)
        return only
    if (split := split or "test") not in splits:
        raise ValueError(f"{name} has no split {split!r}; choose one of: {', '.join(splits)}")
    return split


def _refuse_split(name: str, split: str | None) -> None:
    if split not in (None, "train"):
        raise ValueError(f"{name} is one table and has no split {split!r}; leave the split unset")


def _load_folder(path: Path, config: str | None) -> Any:
    import datasets

    try:
        if (path / "state.json").exists() or (path / "dataset_dict.json").exists():
            return datasets.load_from_disk(str(path))
        return _load_dataset(str(path), config, revision=None)
    except Exception as error:
        raise ValueError(f"could not read the folder {path}: {_first_line(error)}") from error


def _load_from_hub(name: str, config: str | None, revision: str | None) -> Any:
    try:
        return _load_dataset(name, config, revision)
    except ValueError as error:
        raise ValueError(f"could not load {name}: {_first_line(error)}") from error
    except Exception as error:
        # datasets passes on the errors of several HTTP clients, which share no base class.
        raise ConnectionError(
            f"could not load {name} from the Hugging Face Hub ({_first_line(error)}). Check the "
            f"name, the network and HF_TOKEN, or set dataset_name to a local file or {SAMPLE!r}."
        ) from error


def _load_dataset(name: str, config: str | None, revision: str | None) -> Any:
    import datasets

    try:
        return datasets.load_dataset(name, config, revision=revision)
    except ValueError:
        if config is None or datasets.get_dataset_config_names(name, revision) != ["default"]:
            raise
    logger.info("%s has no configs, so config=%r does not apply", name, config)
    return datasets.load_dataset(name, revision=revision)


def _first_line(error: Exception) -> str:
    lines = str(error.__cause__ if "generating the dataset" in str(error) else error).splitlines()
    return lines[0][:200] if lines else type(error).__name__
