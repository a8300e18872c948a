"""Time and memory at the limits. Each case runs in a process of its own."""

import gzip

import pytest

import support
from hostile import GO_REPLIES
from process import fastest, measure, on_linux

pytestmark = [pytest.mark.heavy, on_linux]


def test_hostile_replies_under_a_256_mb_cap(report):
    code = """
reply = hostile.GO_REPLIES[sys.argv[1]][0]()
# The cap is on the whole process, with the interpreter and the reply in it.
resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
start = time.perf_counter()
bioreward.GoScorer().score(reply, hostile.LARGEST_GOLD)
middle = time.perf_counter()
bioreward.PubMedQAScorer().score(reply, "yes")
print(max(middle - start, time.perf_counter() - middle), megabytes("VmHWM"))
"""
    results = {name: fastest(code, name) for name in GO_REPLIES}
    for name, (seconds, peak) in results.items():
        report(f"{name:<36}{seconds * 1000:>8.1f} ms{peak:>8.0f} MB")
    assert max(seconds for seconds, _ in results.values()) < 5


@pytest.mark.skipif(not support.DATA, reason="set BIOREWARD_TEST_DATA for the ontology")
def test_deep_terms_with_propagation_under_a_256_mb_cap(report):
    code = """
import json, support
ontology = bioreward.Ontology(*support.real_ontology_files())
gold, lists = (hostile.deepest_terms(ontology, int(count)) for count in (10_000, sys.argv[1]))
lists[support.MF] += json.loads(sys.argv[2])
scorer = bioreward.GoScorer("ted_f1_presence_v1", ontology=ontology, propagate=True)
resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
start = time.perf_counter()
score = scorer.score(support.reply_of(lists), gold)
print(time.perf_counter() - start, megabytes("VmHWM"), score.metrics["go_ted_score"])
assert score.metrics["go_f1_mean"] > 0
"""
    # With their ancestors, 1,600 terms are near the most that still get a tree score.
    for count, junk in [(9_990, []), (9_990, [[1]]), (1_600, []), (1_600, [[1]])]:
        seconds, peak, tree_score = fastest(code, count, junk)
        name = f"{count:,} deep terms{', a nested item' if junk else ''}"
        report(f"{name:<36}{seconds * 1000:>8.1f} ms{peak:>8.0f} MB")
        assert seconds < 5
        assert (tree_score > 0) == (count == 1_600)


def test_a_gzip_bomb_as_an_ontology_under_a_2_gb_cap(report, tmp_path):
    (path := tmp_path / "go.obo.gz").write_bytes(gzip.compress(b"x" * 2**24) * 256)
    code = """
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
start = time.perf_counter()
try:
    bioreward.Ontology(sys.argv[1])
except ValueError:
    print(time.perf_counter() - start, megabytes("VmHWM"))
"""
    seconds, peak = fastest(code, path)
    report(f"4 GiB of text refused in {seconds:.2f} s, with {peak:.0f} MB")
    assert seconds < 15


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_during_the_slowest_replies(report, workers):
    [seconds] = fastest(
        """
signal.signal(signal.SIGINT, signal.default_int_handler)
replies = [hostile.overlapping_objects()] * 10_000
golds = [bioreward.GoGold(hostile.LARGE_GOLD)] * 10_000
start = time.perf_counter()
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    bioreward.GoScorer().score_batch(replies, golds, int(sys.argv[1]))
except KeyboardInterrupt:
    print(time.perf_counter() - start - 1)
""",
        workers,
    )
    report(f"stopped {seconds * 1000:.0f} ms after the signal")
    assert seconds < 5


def test_memory_over_ten_million_replies(report):
    early, late = measure("""
import json, support, workload
rows = workload.go_rows() * 50
replies, golds = [support.reply_of(r.candidates) for r in rows], [json.dumps(r.gold) for r in rows]
scorer, sizes = bioreward.GoScorer(), []
for _ in range(1000):
    fresh = ["é</think>" + reply for reply in replies]
    scores = scorer.score_batch(fresh, golds, workers=2)
    scores.rewards, scores.metrics, scores.statuses
    [scorer.score(reply, gold).metrics for reply, gold in zip(fresh[:200], golds)]
    sizes.append(megabytes("VmRSS"))
print(max(sizes[:100]), max(sizes[-100:]))
""")
    report(f"{early:.1f} MB during the first million, {late:.1f} MB during the last")
    assert late < early * 1.05
