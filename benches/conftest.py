"""Times us and a peer in turns, holds the ratio to its target, and prints them all at the end."""

import os
import platform

import pytest

import support

os.environ.update(support.OFFLINE)

_LINES = pytest.StashKey[list[str]]()


def pytest_addoption(parser):
    parser.addoption("--cafaeval", action="store_true", help="also race cafaeval: minutes, 7 GB")


def pytest_terminal_summary(terminalreporter, config):
    workload = "real rows" if support.DATA else "seeded rows"
    terminalreporter.section(
        f"{workload}; Python {platform.python_version()}; {os.cpu_count()} cores"
    )
    for line in config.stash.get(_LINES, []):
        terminalreporter.write_line(line)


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
def race(benchmark, report):
    """Takes our contender, then pairs of a peer and the most that our time may be of its."""

    def race(ours, *peers, rounds=15):
        # Taking turns, both sides meet the same noise; each keeps its best round.
        def run_peers():
            for peer, _ in peers:
                peer(*peer.arguments())
            return ours.arguments(), {}

        benchmark.pedantic(ours, setup=run_peers, rounds=rounds)
        report(ours)
        missed = []
        for peer, limit in peers:
            ratio = ours.seconds_each / peer.seconds_each
            report(f"{peer}   ours is {ratio:.3g}x" + (f" (target {limit:.3g}x)" if limit else ""))
            if limit and ratio > limit:
                missed.append(f"{ratio:.3g}x {peer.name}, over {limit:.3g}x")
        assert not missed

    return race
