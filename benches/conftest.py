"""Collects the figures, and prints them when the run ends."""

import os
import platform
import shutil
from importlib.util import find_spec
from typing import NamedTuple

import pytest

import support

os.environ.update(support.OFFLINE)

_ROWS, _LINES = pytest.StashKey[dict](), pytest.StashKey[list]()
_LEGEND = """
Under "Python, zss" and "x-ted" is how many times as fast we are. x-ted computes the distance alone.
Under "json.loads" is our time as a share of its time on the long reply. A goal is not asserted."""


class Row(NamedTuple):
    case: str
    rate: str
    reference: str
    x_ted: str
    json_loads: str
    goal: str

    def __str__(self):
        return "{:<44}{:>11}{:>13}{:>8}{:>12}  {}".format(*self).rstrip()


def pytest_addoption(parser):
    parser.addoption("--cafaeval", action="store_true", help="also race cafaeval: minutes, 7 GB")


def pytest_terminal_summary(terminalreporter, config):
    rows, lines = config.stash.get(_ROWS, {}), config.stash.get(_LINES, [])
    workload = "real rows" if support.DATA else "seeded rows"
    terminalreporter.section(
        f"{workload}; Python {platform.python_version()}; one of {os.cpu_count()} cores"
    )
    if rows:
        table = [Row("", "rewards/s", "Python, zss", "x-ted", "json.loads", "goal")]
        for group, members in rows.items():
            table += [group, *members]
        lines = [*table, _LEGEND, *lines]
        if find_spec("xted") is None:
            lines.append('x-ted is missing: pip install ".[bench]" brings it.')
    for line in lines:
        terminalreporter.write_line(str(line))


def _times(ratio):
    return f"{float(f'{ratio:.2g}'):,g}x"


@pytest.fixture
def add_row(request):
    """Adds a row to the table. It takes the contenders that have raced, and `goal` is for the share
    of `json.loads` unless it is for another `measured` figure."""

    def add_row(
        group, case, ours, *, reference, x_ted=None, json_loads=None, goal=None, measured=None
    ):
        share = json_loads and round(ours.seconds / json_loads.seconds, 2)
        row = Row(
            f"  {case}",
            f"{float(f'{1 / ours.seconds:.3g}'):,.0f}",
            _times(reference.seconds / ours.seconds),
            _times(x_ted.seconds / ours.seconds) if x_ted else "",
            f"{share:.2f}" if share else "",
            f"{goal:g}{'' if (measured or share) <= goal else ', missed'}" if goal else "",
        )
        request.config.stash.setdefault(_ROWS, {}).setdefault(group, []).append(row)

    return add_row


@pytest.fixture
def report(request):
    """Adds a line to the summary, under the test's name."""
    lines = request.config.stash.setdefault(_LINES, [])
    name = request.node.nodeid.removeprefix("benches/")

    def report(line):
        if name not in lines:
            lines.append(name)
        lines.append(f"    {line}")

    return report


@pytest.fixture
def folder(tmp_path):
    """Emptied at once, since these files take gigabytes."""
    yield tmp_path
    shutil.rmtree(tmp_path)
