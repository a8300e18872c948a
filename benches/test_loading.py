"""Loading data as a user meets it: each time is that of a whole process, imports included."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from itertools import cycle, islice

import pytest

import support
from contender import Contender
from support import ASPECTS, read_jsonl, terms, write_jsonl, write_parquet
from workload import go_rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sets RLIMIT_AS")

LOAD = """
import json, re, resource, sys
import bioreward
arguments = json.loads(sys.argv[1])
if cap := arguments.pop("cap", None):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    outcome = len(bioreward.go.load_examples(**arguments))
except ValueError as error:
    outcome = str(error)
with open("/proc/self/status") as status:
    print(json.dumps([outcome, int(re.search(r"VmHWM:\\s+(\\d+)", status.read())[1]) / 1024]))
"""


class Load(Contender):
    """Keeps the number of rows or the error as `outcome`, and the peak in MB as `peak`."""

    def __init__(self, name, source, *, fresh=True, package=None, **arguments):
        self._cache = source.with_name(f"cache of {name}")
        self._environment = os.environ | {"HF_DATASETS_CACHE": str(self._cache)}
        self._environment |= {"PYTHONPATH": package} if package else {}
        self._arguments = json.dumps({"dataset_name": source, **arguments}, default=str)
        super().__init__(name, 1, self._load, self.forget if fresh else None)

    def forget(self):
        shutil.rmtree(self._cache, ignore_errors=True)

    def _load(self, *_):
        command = [sys.executable, "-c", LOAD, self._arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        self.outcome, self.peak = json.loads(done.stdout)


@pytest.fixture
def folder(tmp_path):
    """Emptied at once, since these files take gigabytes."""
    yield tmp_path
    shutil.rmtree(tmp_path)


def seeded_protein(row):
    lines = (
        f"{a}: {', '.join(f'{t} (a name of usual length)' for t in row.candidates[a])}"
        for a in ASPECTS
    )
    return {
        "sequence": "MKVLAAGIVG" * 55,
        "interpro_formatted": "- IPR000719: Protein kinase domain (domain) [20-461]\n" * 8,
        "protein_function": "Phosphorylates serine residues in response to stress. " * 9,
        "go_pred": "\n".join(lines),
    } | {f"go_{short}": row.gold[a] for short, a in zip(("mf", "bp", "cc"), ASPECTS, strict=True)}


def proteins(path, count):
    if support.DATA:
        rows = read_jsonl(support.DATA / "bioreason" / "train.jsonl")
    else:
        rows = list(map(seeded_protein, go_rows()))
    rows = [row | {"protein_id": f"P{n}"} for n, row in enumerate(islice(cycle(rows), count))]
    (write_parquet if path.suffix == ".parquet" else write_jsonl)(path, rows)
    return path


FORMATS = pytest.mark.parametrize("suffix", ["jsonl", "parquet"])


@FORMATS
@pytest.mark.parametrize(("wanted", "rows"), [(100, 100), (-1, 30_000)], ids=["first 100", "again"])
def test_30_000_rows_against_100(race, folder, suffix, wanted, rows):
    large = proteins(folder / f"large.{suffix}", 30_000)
    ours = Load(f"{rows:,} of 30,000", large, num_examples=wanted, fresh=wanted == 100)
    small = Load("a file of 100 rows", proteins(folder / f"small.{suffix}", 100))
    ours()
    race(ours, (small, 1.5), rounds=5)
    assert (ours.outcome, small.outcome) == (rows, 100)


@FORMATS
def test_a_first_load_of_92_000_rows(race, report, folder, suffix):
    if not (baseline := os.environ.get("BIOREWARD_BASELINE")):
        pytest.skip("set BIOREWARD_BASELINE to a folder in which 0.1.0 is installed")
    source = proteins(folder / f"proteins.{suffix}", 92_000)
    ours, released = Load("load_examples", source), Load("0.1.0", source, package=baseline)
    try:
        race(ours, (released, 1 / 3), rounds=1)
    finally:
        report(f"peak memory: {ours.peak:,.0f} MB (target 1,000); 0.1.0: {released.peak:,.0f} MB")
    assert ours.outcome == released.outcome == 92_000
    assert ours.peak < 1000


def test_ten_million_gaf_lines(race, report, folder):
    """Of a million proteins, 20,000 are wanted."""
    evidence = cycle(["IDA", "IEA", "IEA", "IMP", "IBA", "IEA", "TAS"])
    with (folder / "all.gaf").open("w") as gaf:
        gaf.write("!gaf-version: 2.2\n")
        for protein in range(1_000_000):
            gaf.writelines(
                f"UniProtKB\tQ{protein}\tKIN\tenables\tGO:{(protein * 31 + line) % 30_000:07}\t"
                f"GO_REF:0000024\t{next(evidence)}\tUniProtKB:Q9ZP19\t{'FPC'[line % 3]}\tA kinase\t"
                "KIN|KIN1\tprotein\ttaxon:9606\t20250101\tUniProt\t\t\n"
                for line in range(10)
            )
    fasta = folder / "wanted.fasta"
    fasta.write_text("".join(f">Q{n}\n{'MKVLAAGIVG' * 50}\n" for n in range(0, 1_000_000, 50)))
    load = Load("load_examples", fasta, annotations=folder / "all.gaf")
    race(load, rounds=1)
    report(f"peak memory: {load.peak:,.0f} MB (targets: 30 s and 500 MB)")
    assert load.outcome == 20_000
    assert load.seconds_each < 30
    assert load.peak < 500


GIGABYTES = {
    "line.jsonl": ('{"sequence": "', "M"),
    "line.json": ('{"sequence": "', "M"),
    "line.csv": ("sequence,go_mf\n", "M"),
    "cell.csv": ('sequence,go_mf\n"', "M" * 63 + "\n"),
    "blank.csv": ("sequence,go_mf\n", "\n"),
    "list.json": ("[", "[], " * 15 + "[],\n"),
    "wrapped.fasta": (">P1\n", "M" * 63 + "\n"),
}


@pytest.mark.parametrize("name", GIGABYTES)
def test_a_gigabyte_is_refused_under_a_2_gb_cap(report, folder, name):
    start, filler = GIGABYTES[name]
    megabyte = gzip.compress(filler.encode() * ((1 << 20) // len(filler)))
    (folder / f"{name}.gz").write_bytes(gzip.compress(start.encode()) + megabyte * 1024)
    load = Load(name, folder / f"{name}.gz", cap=2 << 30)
    load()
    report(f"refused in {load.seconds_each:.1f} s, at {load.peak:.0f} MB")
    assert "limit" in load.outcome or "blank" in load.outcome
    assert load.seconds_each < 5


def with_go_pred(go_pred):
    return json.dumps(
        {"sequence": "MK", "go_mf": terms(3674), "go_pred": f"Molecular Function{go_pred}"}
    )


ONCE_QUADRATIC = {
    "newlines.jsonl": lambda n: with_go_pred(": GO:0003674" + "\n" * n + "x"),
    "spaces.jsonl": lambda n: with_go_pred(":\nBiological Process" + " " * n + "x"),
    "brackets.jsonl": lambda n: with_go_pred(": GO:0003674 " + "(" * n),
    "candidates.jsonl": lambda n: with_go_pred(": " + ", ".join(terms(*range(n)))),
    "columns.csv": lambda n: ",".join([*(f"c{i}" for i in range(n)), "sequence,go_mf,sequence"]),
}


@pytest.mark.parametrize("name", ONCE_QUADRATIC)
def test_time_grows_with_size_and_no_faster(report, folder, name):
    from bioreward.go._data import GoData

    def seconds(size):
        (folder / name).write_text(ONCE_QUADRATIC[name](size))
        start = time.process_time()
        try:
            GoData(dataset_name=folder / name).load("train")
        except ValueError as error:
            if "appears twice" not in str(error):
                raise
        return time.process_time() - start

    small, large = (min(seconds(size) for _ in range(5)) for size in (5_000, 40_000))
    report(f"{large * 1000:.1f} ms for 40,000, which is {large / small:.1f}x that for 5,000")
    assert large < 20 * small
