import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import support

# Set before datasets or verifiers is imported, and inherited by every subprocess.
os.environ.update(support.OFFLINE)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("BIOREWARD_EXAMPLES", "300")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """A run of the whole suite uses every core, unless -n says otherwise."""
    is_whole = config.args_source == pytest.Config.ArgsSource.TESTPATHS
    if (
        is_whole
        and config.getoption("numprocesses", 0) is None
        and "PYTEST_XDIST_WORKER" not in os.environ
    ):
        config.option.numprocesses, config.option.maxprocesses = "auto", 8
    return (yield)


@pytest.fixture(scope="session", autouse=True)
def _own_datasets_cache(tmp_path_factory):
    import datasets

    cache = tmp_path_factory.mktemp("datasets")
    os.environ["HF_DATASETS_CACHE"] = str(cache)
    datasets.config.HF_DATASETS_CACHE = cache


@pytest.fixture(scope="session")
def data() -> Path:
    if support.DATA is None:
        pytest.skip("set BIOREWARD_TEST_DATA to the folder of public test data")
    return support.DATA


@pytest.fixture(scope="session")
def real_rows(data):
    return support.real_go_rows()


@pytest.fixture(scope="session")
def real_ontology(data):
    import bioreward

    return bioreward.Ontology(*support.real_ontology_files())


@pytest.fixture(scope="session")
def _hub_folder(data, tmp_path_factory):
    root = tmp_path_factory.mktemp("hub")
    support.write_bioreason_hub(root, data / "bioreason/train.jsonl", data / "bioreason/test.jsonl")
    labeled = support.read_jsonl(data / "pubmedqa" / "pqa_labeled.jsonl")
    support.write_pubmedqa_hub(
        root, pqa_labeled=labeled, pqa_artificial=support.invented_questions(200)
    )
    return root


@pytest.fixture
def hub(_hub_folder, monkeypatch):
    """A working directory in which the default data set names find the real rows."""
    monkeypatch.chdir(_hub_folder)
    return _hub_folder


@pytest.fixture
def obo(tmp_path):
    path = tmp_path / "go-basic.obo"
    path.write_bytes((Path(__file__).parent / "cases" / "small.obo").read_bytes())
    return path


@pytest.fixture
def ia(tmp_path):
    path = tmp_path / "IA.txt"
    path.write_text("GO:0003674\t0.0\nGO:0005488\t1.0\nGO:0005515\t2.0\nGO:0005524\t4.0\n")
    return path


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `bioreward ...` in this process, in an empty folder."""
    from bioreward.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return support.Outcome(status, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run
