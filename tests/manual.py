"""Runs a page of the manual: its `sh` and `python` blocks, in order, in one folder.

A block that follows a `<!-- not run: why -->` line is left out, and so is one after
`<!-- only on: API -->` unless that is the installed verifiers' usual API. A `text` block straight
after one that is run shows its output: those lines must be printed in that order, on stderr and
then stdout. `...` stands for any lines, or for any text within a line.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from bioreward._verifiers import installed_apis
from bioreward._verifiers.scripted import scripted_model
from policy import varied_reply
from support import read_jsonl

BLOCK = re.compile(
    r"(?:<!-- ([^\n]*) -->\n)?```(\w+)\n(.*?)```\n(?:\n?```text\n(.*?)```\n)?", re.DOTALL
)
ENDPOINT = "http://localhost:8000/v1"


def blocks(page, *languages):
    return [
        (language, code, shown)
        for condition, language, code, shown in BLOCK.findall(page.read_text(encoding="utf-8"))
        if language in languages and condition in ("", f"only on: {installed_apis()[0]}")
    ]


def first_line_not_printed(shown, printed):
    remaining = (" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        # A rule is as wide as its table, whatever rows the page leaves out.
        if line.strip(" .─"):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            if not any(re.fullmatch(pattern, each) for each in remaining):
                return line
    return None


def run_page(page, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | variables | {"PATH": path}
    with scripted_model(varied_reply) as url:
        for language, code, shown in blocks(page, "sh", "python"):
            if "vf-eval" in code:
                assert ENDPOINT in code
                assert "--no-push" in code
            program = ["bash", "-e"] if language == "sh" else [sys.executable]
            command = [*program, "-c", code.replace(ENDPOINT, url)]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
            )
            assert done.returncode == 0, f"{code}\n{done.stderr[-3000:]}"
            printed = (done.stderr + done.stdout).replace(url, ENDPOINT)
            assert first_line_not_printed(shown, printed) is None, printed
    assert all(row["ok"] for path in folder.rglob("traces.jsonl") for row in read_jsonl(path))
