"""The files that one command writes: they all appear, whole, or none does."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self
from uuid import uuid4

# These come from `write`, which does not say to which file.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Staged(NamedTuple):
    given: Path
    target: Path
    """With links followed, so that a link is written through and stays a link."""
    temporary: Path


class Outputs:
    """Files are written to the paths that `stage` returns, and put in place as the block ends."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        """No output may replace one of `inputs`, or a file in a folder among them."""
        self._inputs = list(inputs)
        self._staged: list[_Staged] = []
        self._new_folders: list[Path] = []

    def check(self, path: Path) -> Path:
        """Raises unless `path` can be written without loss. Returns where it leads."""
        target = _followed(path)
        for staged in self._staged:
            if _holds(staged.target, target):
                raise _clash(path, f"the output {staged.given}")
        for source in self._inputs:
            if target.exists() and _holds(_followed(source), target):
                raise _clash(path, f"the input {source}")
        if not target.parent.is_dir():
            raise FileNotFoundError(f"cannot write {path}: the folder {path.parent} does not exist")
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write {path}: it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(f"cannot write {path}: it is read-only")
        return target

    def stage(self, path: Path) -> Path:
        target = self.check(path)
        temporary = target.with_name(f".{target.name[:40]}.{uuid4().hex[:8]}.partial")
        self._staged.append(_Staged(path, target, temporary))
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        return temporary

    def make_folder(self, path: Path) -> None:
        """With its parents. They are removed again if the block fails."""
        target = _followed(path)
        for folder in [*reversed(target.parents), target]:
            for staged in self._staged:
                if staged.target == folder:
                    raise _clash(path, f"the output {staged.given}")
            if not folder.is_dir():
                try:
                    folder.mkdir()
                except OSError as error:
                    raise type(error)(f"cannot make the folder {path}: {error.strerror}") from None
                self._new_folders.append(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._put_in_place()
                self._new_folders.clear()
        except OSError as failure:
            self._blame(failure)
            raise
        finally:
            for staged in self._staged:
                with suppress(OSError):
                    staged.temporary.unlink()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()
        if isinstance(error, OSError):
            self._blame(error)

    def _put_in_place(self) -> None:
        """If one file cannot take its place, those before it are put back."""
        with ExitStack() as backups, ExitStack() as undo:
            for staged in self._staged:
                if not staged.target.exists():
                    undo.callback(staged.target.unlink, missing_ok=True)
                elif len(self._staged) > 1:
                    backup = staged.temporary.with_suffix(".partial-backup")
                    backups.callback(backup.unlink, missing_ok=True)
                    try:
                        backup.hardlink_to(staged.target)
                    except OSError:
                        shutil.copy2(staged.target, backup)
                    undo.callback(backup.replace, staged.target)
                staged.temporary.replace(staged.target)
            undo.pop_all()

    def _blame(self, error: OSError) -> None:
        """Raises a write error again under the user's name for the file, and not ours."""
        failed = [staged for staged in self._staged if staged.temporary.name in str(error)]
        if not failed and error.errno in _NO_ROOM and error.filename is None:
            failed = self._staged
        if failed:
            names = " or ".join(str(staged.given) for staged in failed)
            cause = os.strerror(error.errno) if error.errno else error
            raise type(error)(f"cannot write {names}: {cause}") from error


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


def _holds(place: Path, file: Path) -> bool:
    """Whether `place` is `file` under any name, or a folder that has it."""
    if place == file:
        return True
    names = place.rglob("*") if place.is_dir() else [place]
    return file.exists() and any(name.exists() and name.samefile(file) for name in names)


def _clash(path: Path, other: str) -> ValueError:
    return ValueError(
        f"cannot write {path} over {other}: the inputs and each output need a path of their own"
    )
