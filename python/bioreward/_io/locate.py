"""Finds the rows that a `dataset_name` stands for: a sample, a file, a folder or a Hub data set."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from bioreward._io import notes
from bioreward._io.files import file_digest, format_of
from bioreward._io.sources import DatasetSource, FileSource, Schema, Source

SAMPLE = "sample"


def open_source(
    name: str,
    schema: Schema,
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

    if name == SAMPLE:
        return FileSource(schema.samples[_choose(name, schema.samples, split)], schema, name)
    if path.is_file():
        _refuse_split(name, split)
        return FileSource(path, schema, name)
    if not is_local and (format_of(path) in schema.readers or _is_path(name)):
        raise FileNotFoundError(f"{name}: no such file or folder")
    loaded = _load_folder(path, config) if is_local else _load_from_hub(name, config, revision)
    if isinstance(loaded, Mapping):
        loaded = loaded[_choose(name, loaded, split)]
    else:
        _refuse_split(name, split)
    source = DatasetSource(loaded, schema, name)
    if revision is not None:
        _check_revision(source, revision)
    return source


def _is_path(name: str) -> bool:
    return name.startswith((".", "/", "~")) or "\\" in name or name.count("/") > 1


def _choose(name: str, splits: Collection[str], split: str | None) -> str:
    if split is None and "test" not in splits and len(splits) == 1:
        [only] = splits
        notes.inferred(f"{name}: using its only split, {only!r}")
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
        # `datasets` knows a folder by its files' times, so each content gets a cache of its own.
        files = (f for f in sorted(path.rglob("*")) if f.is_file() and ".git" not in f.parts)
        content = sha256(repr([(str(f), file_digest(f)) for f in files]).encode()).hexdigest()
        cache = Path(datasets.config.HF_DATASETS_CACHE).expanduser() / "bioreward" / content[:32]
        return _load_dataset(str(path), config, revision=None, cache_dir=str(cache))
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


def _load_dataset(name: str, config: str | None, revision: str | None, **more: str) -> Any:
    import datasets

    try:
        return datasets.load_dataset(name, config, revision=revision, **more)
    except ValueError as error:
        if config is None or datasets.get_dataset_config_names(name, revision) != ["default"]:
            raise
        # Offline, any data set is said to have no configs, and whichever is cached gets loaded.
        loaded = None
        with suppress(ValueError):
            loaded = datasets.load_dataset(name, revision=revision, **more)
        if not loaded or any(split.config_name != "default" for split in loaded.values()):
            raise ValueError(f"the Hub is not in reach. {' '.join(str(error).split())}") from None
    notes.inferred(f"{name} has no configs, so config={config!r} does not apply")
    return loaded


def _check_revision(source: Source, revision: str) -> None:
    """Without the Hub, `datasets` gives the copy that it cached last. Its folder is the commit."""
    import datasets

    is_commit = re.fullmatch(r"[0-9a-f]{40}", revision)
    commits = {file.parent.name for file in source.files}
    if commits != {revision} and (datasets.config.HF_HUB_OFFLINE or (is_commit and commits)):
        notes.warn(
            f"revision={revision!r} cannot be honoured offline: {source.name} is the copy that was "
            f"cached last, of the commit {', '.join(commits) or 'unknown'}."
        )


def _first_line(error: Exception) -> str:
    lines = str(error.__cause__ if "generating the dataset" in str(error) else error).splitlines()
    return lines[0][:200] if lines else type(error).__name__
