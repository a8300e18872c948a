"""Loading data as a user meets it: each time is that of a whole process, imports included."""

import gzip
import json
import shutil
import time
from itertools import cycle, islice

import pytest

import support
from contender import Contender, race
from process import last_line, on_linux
from support import ASPECTS, invented_questions, read_jsonl, terms, write_jsonl, write_parquet
from workload import go_rows

pytestmark = [pytest.mark.heavy, on_linux]

LOAD = """
task, arguments = getattr(bioreward, sys.argv[1]), json.loads(sys.argv[2])
if cap := arguments.pop("cap", None):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    outcome = len(task.load_examples(**arguments))
except ValueError as error:
    outcome = str(error)
print(json.dumps([outcome, megabytes("VmHWM")]))
"""


class Load(Contender):
    """Keeps the number of rows or the error as `outcome`, and the peak in MB as `peak`."""

    def __init__(self, source, *, task="go", is_first=True, **arguments):
        self._cache = source.with_name(f"cache of {source.name}")
        self._arguments = task, json.dumps({"dataset_name": source, **arguments}, default=str)
        super().__init__(1, self._load, self._empty_the_cache if is_first else None)

    def _empty_the_cache(self):
        shutil.rmtree(self._cache, ignore_errors=True)

    def _load(self, *_):
        printed = last_line(LOAD, *self._arguments, HF_DATASETS_CACHE=str(self._cache))
        self.outcome, self.peak = json.loads(printed)

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.peak:,.0f} MB"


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


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_92_000_proteins(report, folder, suffix):
    source = proteins(folder / f"proteins.{suffix}", 92_000)
    few, first, again = race(
        Load(source, num_examples=100), Load(source), Load(source, is_first=False)
    )
    report(f"the first 100: {few}; a first load: {first}; a second: {again}")
    assert (few.outcome, first.outcome, again.outcome) == (100, 92_000, 92_000)
    assert first.peak < 1000
    assert max(few.seconds, again.seconds) < first.seconds


def test_211_269_questions(report, folder):
    if support.DATA:
        rows = read_jsonl(support.DATA / "pubmedqa" / "pqa_labeled.jsonl")
    else:
        rows = invented_questions(1000, "The treated group did better than controls. " * 30)
    rows = [row | {"pubid": n} for n, row in enumerate(islice(cycle(rows), 211_269), 1)]
    write_parquet(source := folder / "questions.parquet", rows)
    [load] = race(Load(source, task="pubmedqa"))
    report(f"a first load: {load}")
    assert load.outcome == len(rows) * 9 // 10
    assert load.seconds < 150


def test_ten_million_gaf_lines(report, folder):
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
    [load] = race(Load(fasta, annotations=folder / "all.gaf"))
    report(str(load))
    assert load.outcome == 20_000
    assert load.seconds < 150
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
    [load] = race(Load(folder / f"{name}.gz", cap=2 << 30))
    report(f"refused in {load}")
    assert "limit" in load.outcome or "blank" in load.outcome
    assert load.seconds < 20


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
    from bioreward.go._data.options import GoData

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
    assert large < 32 * small
