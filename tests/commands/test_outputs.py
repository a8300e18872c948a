"""No command loses a file: not an input, not another output, and not when it fails."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bioreward._io.outputs import Outputs
from support import GOLD, invented_questions, read_jsonl, reply_of, write_jsonl, write_parquet

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and signals")

ROLLOUT = {"completion": reply_of(GOLD), "answer": GOLD, "id": "P1"}


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def run(cli):
    return write_jsonl("run.jsonl", [ROLLOUT])


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("source", ["rows/train.parquet", "rows"])
def test_an_export_never_replaces_its_data(cli, source, link):
    write_parquet(Path("rows/train.parquet"), invented_questions(20))
    output = "rows/train.parquet"
    if link:
        link(output, output := "other.parquet")
    before = snapshot()
    flags = ["--dataset-name", source, "--format", "trl", "-o", output]
    assert "a path of their own" in cli("export", "pubmedqa-yesno", *flags).error()
    assert snapshot() == before


@pytest.mark.parametrize(
    "flags",
    [
        ["--ontology", "go-basic.obo", "--ia", "ia.tsv", "-o", "ia.tsv"],
        ["--ontology", "go-basic.obo", "--report", "./go-basic.obo"],
        ["--submission", "cafa", "-o", "cafa/ground_truth.tsv"],
        ["--submission", "new", "--report", "new"],
        ["-o", "out.csv", "--report", "link-to-out.csv"],
        ["-o", "link-to-run.jsonl"],
    ],
)
def test_each_output_needs_a_path_of_its_own(cli, run, obo, ia, flags):
    ia.rename("ia.tsv")
    Path("cafa").mkdir()
    Path("link-to-out.csv").symlink_to("out.csv")
    Path("link-to-run.jsonl").symlink_to(run)
    before = snapshot()
    assert "a path of their own" in cli("score", run, *flags).error()
    assert snapshot() == before


def test_a_failure_at_the_last_moment_replaces_nothing(cli, run, monkeypatch):
    for name in ("out.jsonl", "out.html"):
        Path(name).write_text("earlier")
    before, replace = snapshot(), Path.replace

    def failing(path, target):
        if Path(target).name == "ground_truth.tsv":
            raise PermissionError(13, "Permission denied", str(path))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    error = cli(
        "score", run, "-o", "out.jsonl", "--report", "out.html", "--submission", "a/b"
    ).error()
    assert error == "error: cannot write a/b/ground_truth.tsv: Permission denied"
    assert snapshot() == before


def test_a_link_is_written_through_and_a_mode_is_kept(cli, run):
    target = Path("private.jsonl")
    target.touch(0o600)
    Path("link.jsonl").symlink_to(target)
    assert cli("score", run, "-o", "link.jsonl").status == 0
    assert Path("link.jsonl").is_symlink()
    assert (target.stat().st_mode & 0o777, read_jsonl(target)[0]["reward"]) == (0o600, 1)


def test_the_home_folder_is_expanded(cli, run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cli("score", "~/run.jsonl", "--output=~/out.jsonl", "--submission=~/cafa").status == 0
    assert {path.name for path in Path().iterdir()} == {"run.jsonl", "out.jsonl", "cafa"}


def test_a_name_as_long_as_the_system_allows(cli, run):
    assert cli("score", run, "-o", f"{'x' * 249}.jsonl").status == 0


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
@pytest.mark.extended
def test_a_full_disk_is_reported_under_the_users_name(cli, suffix):
    write_jsonl("run.jsonl", [ROLLOUT | {"id": os.urandom(999).hex()} for _ in range(20)])
    command = (
        f"ulimit -f 8 && exec {sys.executable} -B -m bioreward score run.jsonl -o out.{suffix}"
    )
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == f"error: cannot write out.{suffix}: File too large"
    assert [path.name for path in Path().iterdir()] == ["run.jsonl"]


@pytest.mark.extended
def test_sigterm_leaves_nothing_behind(cli):
    write_jsonl("run.jsonl", [ROLLOUT] * 100_000)
    command = [sys.executable, "-m", "bioreward", "score", "run.jsonl", "-o", "out.csv"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not list(Path().glob(".out.csv*")):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert [path.name for path in Path().iterdir()] == ["run.jsonl"]


def test_an_error_in_reading_is_not_blamed_on_an_output(tmp_path):
    def copy_what_is_absent():
        with Outputs() as outputs:
            outputs.stage(tmp_path / "out").write_text((tmp_path / "absent").read_text())

    with pytest.raises(FileNotFoundError, match="absent"):
        copy_what_is_absent()
    assert not list(tmp_path.iterdir())
