"""What both environments share: one module for each of verifiers' two APIs."""

import re
from collections.abc import Collection
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import Any, Literal, TypeAlias, get_args

from bioreward._task.data import PARTS, Data, Part
from bioreward._task.options import check_choice
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask

Api: TypeAlias = Literal["auto", "classic", "v1"]


@cache
def installed_apis() -> tuple[Api, ...]:
    """The preferred one first. Goes by version, as importing verifiers takes seconds.

    Cached, because verifiers looks our classes up for every rollout.
    """
    release = tuple(map(int, re.findall(r"\d+", version("verifiers"))[:2]))
    if release == (0, 0):
        # A build without git metadata, which only the newest sources make.
        return ("v1",)
    if release < (0, 3):
        return ("classic",)
    return ("classic", "v1") if release < (0, 4) else ("v1",)


def v1_export(package: str, name: str, exports: Collection[str]) -> Any:
    """Serves an entry point's v1 classes on demand, as they cannot be defined on every release."""
    if name in exports and "v1" in installed_apis():
        return getattr(import_module(f"{package}._v1"), name)
    raise AttributeError(f"module {package!r} has no attribute {name!r}")


def load(
    task: AnyTask, data: Data, scoring: Scoring, *, system_prompt: str | None, part: Part, api: Api
) -> Any:
    """Reads `part` at once, so that bad data fails now and not in the first training step."""
    check_choice("api", api, get_args(Api))
    check_choice("part", part, PARTS)
    if api == "auto":
        api = installed_apis()[0]
    elif api not in installed_apis():
        needed = "verifiers<0.4" if api == "classic" else "verifiers>=0.3"
        raise ValueError(f"api={api!r} needs {needed}, and {version('verifiers')} is installed")
    if api == "classic":
        from bioreward._verifiers import classic

        return classic.ClassicEnv(task.id, data, scoring, system_prompt, part)

    from bioreward._verifiers import v1

    return v1.load(task.id, data, scoring, system_prompt, part)
