"""Turns the name of a GO release into a file, which is downloaded once."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any

from bioreward import _native
from bioreward._task.options import StrPath

_SAMPLE = Path(__file__).parents[1] / "sample.obo"
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ARCHIVE = "https://release.geneontology.org"
_MIRROR_VARIABLE = "BIOREWARD_GO_MIRROR"
_CACHE_VARIABLE = "BIOREWARD_CACHE"


def obo_file(source: StrPath) -> StrPath:
    """The file that a path, "sample" or a release's date stands for. A real file comes first."""
    if not isinstance(source, str) or Path(source).is_file():
        return source
    if source == "sample":
        return _SAMPLE
    return _cached_release(source) if _DATE.fullmatch(source) else source


def needs_no_download(source: str) -> bool:
    is_cached = _DATE.fullmatch(source) and _place_of(source).is_file()
    return bool(source == "sample" or Path(source).expanduser().is_file() or is_cached)


def _place_of(date: str) -> Path:
    import pooch

    folder = Path(os.environ.get(_CACHE_VARIABLE) or pooch.os_cache("bioreward")).expanduser()
    return folder / f"go-basic-{date}.obo"


def _cached_release(date: str) -> Path:
    import pooch
    from filelock import FileLock

    path = _place_of(date)
    folder = path.parent
    if path.is_file():
        return path
    archive = (os.environ.get(_MIRROR_VARIABLE) or _ARCHIVE).rstrip("/")
    url = f"{archive}/{date}/ontology/go-basic.obo"
    cache = pooch.create(folder, base_url="", registry={path.name: None}, urls={path.name: url})
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Of the workers that start together, one downloads and the others then find the file.
        with FileLock(path.with_suffix(".lock")):
            cache.fetch(path.name, downloader=partial(_download_whole, date))
    except (OSError, ValueError) as error:
        raise OSError(
            f"could not get GO {date} from {url}: {_cause(error)}. Pass the path of a go-basic.obo "
            f"instead, save one as {path}, or name a mirror in {_MIRROR_VARIABLE}"
        ) from error
    return path


def _download_whole(date: str, url: str, destination: str, cache: Any) -> None:
    """Pooch keeps a file only if this returns. The archive publishes no checksum to give it."""
    import pooch

    pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16)(url, destination, cache)
    # The relations are defined after the last term, so a file that has them lost no term.
    with Path(destination).open("rb") as lines:
        if not any(line.startswith(b"[Typedef]") for line in lines):
            raise ValueError("what arrived is cut off, or is not an ontology")
    if date not in (release := _native.Ontology(destination, None).release or "unknown"):
        raise ValueError(f"what arrived is another release, {release:.40}")


def _cause(error: Exception) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        if error.response.status_code == 404:
            return "there is no release of that date"
        return f"the server answered {error.response.status_code}"
    if isinstance(error, exceptions.ChunkedEncodingError):
        return "the download was cut off"
    if isinstance(error, exceptions.ConnectionError | exceptions.Timeout):
        return "the server cannot be reached, so this machine may be offline"
    return str(error)
