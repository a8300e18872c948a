"""A release may add to the surface of an earlier one, and may change nothing in it."""

import json

import pytest

import surface
from support import ROOT

RELEASES = sorted((ROOT / "tests/cases/released").glob("*.json"))


def lost(released, current, path=""):
    if not isinstance(released, dict):
        return [] if released == current else [f"{path}: {released!r} became {current!r}"]
    return [
        loss
        for key, value in released.items()
        for loss in (
            lost(value, current[key], f"{path}/{key}") if key in current else [f"{path}/{key}"]
        )
    ]


@pytest.mark.parametrize("part", surface.PARTS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_nothing_is_lost(release, part):
    released = json.loads(release.read_text(encoding="utf-8"))[part]
    assert released
    assert lost(released, surface.PARTS[part]()) == []


def test_a_loss_would_be_seen():
    released = {"f": {"a": {"default": "1"}, "b": {}}}
    assert lost(released, {"f": {"a": {"default": "2"}, "c": {}}}) == [
        "/f/a/default: '1' became '2'",
        "/f/b",
    ]
