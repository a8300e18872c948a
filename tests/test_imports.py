import subprocess
import sys

import pytest

from support import ROOT, run_program


def test_imports_point_one_way_and_shared_code_knows_no_task():
    """The contracts are in pyproject.toml."""
    pytest.importorskip("importlinter")
    assert "3 kept, 0 broken" in run_program("lint-imports", "--no-cache", cwd=ROOT)


def test_the_package_and_its_help_load_nothing_slow():
    code = "import sys, bioreward.cli; bioreward.cli.main(['-h']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bioreward.go" in printed
    assert not {"verifiers", "datasets", "pyarrow", "numpy", "openai", "pooch", "scipy"} & set(
        printed
    )
