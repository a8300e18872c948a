"""A GO release by its date, from a mirror on loopback."""

import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from bioreward import GoScorer, Ontology
from support import ROOT

OBO = (ROOT / "tests" / "cases" / "small.obo").read_bytes()
DATE = "2023-01-01"


class Archive(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        time.sleep(self.server.delay)
        if self.path != f"/{DATE}/ontology/go-basic.obo":
            return self.send_error(404)
        self.send_response(200)
        if self.server.length is not None:
            self.send_header("Content-Length", self.server.length)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Archive) as server:
        server.body, server.length, server.requests, server.delay = OBO, len(OBO), 0, 0
        monkeypatch.setenv("BIOREWARD_GO_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("BIOREWARD_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def cached_files():
    return [path.name for path in Path("cache").iterdir() if path.suffix != ".lock"]


def test_a_release_is_downloaded_once_with_a_progress_bar(mirror, capsys):
    assert Ontology(DATE).release == f"releases/{DATE}"
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert printed.out == ""
    assert GoScorer(ontology=DATE, propagate=True)._ontology is Ontology(DATE)
    assert (mirror.requests, cached_files()) == (1, [f"go-basic-{DATE}.obo"])


def test_another_release_is_not_kept(mirror):
    mirror.body = OBO.replace(DATE.encode(), b"2019-07-01")
    with pytest.raises(OSError, match="another release, releases/2019-07-01"):
        Ontology(DATE)
    assert cached_files() == []


@pytest.mark.extended
def test_workers_that_start_together_share_one_download(mirror):
    mirror.delay = 2
    command = [sys.executable, "-c", f"import bioreward; print(len(bioreward.Ontology('{DATE}')))"]
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert [worker.communicate(timeout=120)[0] for worker in workers] == ["10\n"] * 4
    assert mirror.requests == 1


@pytest.mark.parametrize(
    ("body", "length", "cause"),
    [
        (OBO[:900], len(OBO), "cut off"),
        # Without a length, and between two terms: what arrives is a sound, smaller ontology.
        (OBO[: OBO.rindex(b"\n[Term]")], None, "cut off"),
        (b"<html>Sign in to continue</html>", None, "not an ontology"),
        (OBO.replace(b"id: GO:0005488\n", b"id: GO:0005489\n"), None, "is not defined"),
    ],
    ids=["dropped", "cut between terms", "a portal", "damaged"],
)
def test_a_bad_download_is_never_cached(mirror, body, length, cause):
    mirror.body, mirror.length = body, length
    with pytest.raises(OSError, match=f"could not get GO {DATE} from .*{cause}"):
        Ontology(DATE)
    assert cached_files() == []
    mirror.body, mirror.length = OBO, len(OBO)
    assert len(Ontology(DATE)) == 10


def test_a_date_without_a_release():
    with pytest.raises(OSError, match="there is no release of that date"):
        Ontology("2023-01-02")


def test_offline_the_error_says_what_to_do(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(OSError, match=r"may be offline.*save one as .*BIOREWARD_GO_MIRROR"):
        Ontology(DATE)
    Path(f"cache/go-basic-{DATE}.obo").write_bytes(OBO)
    assert len(Ontology(DATE)) == 10


@pytest.mark.parametrize("name", [DATE, "sample"])
def test_a_file_of_that_name_comes_first(mirror, name):
    Path(name).write_bytes(OBO)
    assert (len(Ontology(name)), mirror.requests) == (10, 0)
