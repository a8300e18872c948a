"""Runs code in a process of its own, so that its memory can be capped and read."""

import os
import subprocess
import sys

import pytest

from contender import FEWEST_ROUNDS
from support import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sets RLIMIT_AS")

_PREAMBLE = """
import json, os, re, resource, signal, sys, threading, time
sys.path += ["benches", "tests"]
import bioreward, hostile

def megabytes(field):
    with open("/proc/self/status") as status:
        return int(re.search(field + r":\\s+(\\d+)", status.read())[1]) / 1024
"""


def last_line(code, *arguments, **variables):
    command = [sys.executable, "-c", _PREAMBLE + code, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout.splitlines()[-1]


def measure(code, *arguments):
    """The numbers on the last line that `code` prints."""
    return [float(word) for word in last_line(code, *arguments).split()]


def fastest(code, *arguments):
    """The best of several runs of code whose first number is a time."""
    return min(measure(code, *arguments) for _ in range(FEWEST_ROUNDS))
