import gzip
import pickle

import pytest

from bioreward import GoScorer, Ontology
from support import BP, CC, MF, close_to, reply_of, terms


def facts(ontology):
    ids = terms(3674, 5554, 5488, 5515, 1948, 5524, 8150, 9987, 50794, 5575, 5737, 5829)
    return ontology.release, [(ontology.name(i), ontology.ancestors(i)) for i in ids]


def test_what_is_read(obo):
    ontology = Ontology(obo)
    assert (ontology.release, len(ontology), ontology.has_ia) == ("releases/2023-01-01", 10, False)
    assert ontology.ancestors("GO:0005829") == set(terms(5737, 5575))
    assert ontology.ancestors("GO:0005524") == set(terms(5488, 3674))
    assert ontology.ancestors("GO:0050794") == set(terms(8150))
    assert (ontology.resolve("GO:0001948"), ontology.aspect("GO:0001948")) == ("GO:0005515", MF)
    assert [ontology.name(term) for term in terms(1948, 5524, 50794)] == [
        "protein binding",
        "ATP binding",
        "regulation of {a} 5,6-cellular process!",
    ]
    assert list(ontology._names(CC).items())[1:] == [
        ("GO:0005737", "cytoplasm"),
        ("GO:0005829", "cytosol"),
    ]
    assert ontology.is_obsolete("GO:0000005")
    assert [term in ontology for term in [*terms(1948, 5, 8), "x"]] == [True, False, False, False]
    with pytest.raises(KeyError, match="GO:0000005 is obsolete"):
        ontology.ancestors("GO:0000005")


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.split(b"\n\n[Typedef]")[0],
    ],
    ids=["gzip", "CRLF", "BOM", "no typedefs or last newline"],
)
def test_ways_of_saving(obo, tmp_path, save):
    (tmp_path / "other").write_bytes(save(obo.read_bytes()))
    assert facts(Ontology(tmp_path / "other")) == facts(Ontology(obo))


def test_a_merged_term_may_keep_an_obsolete_stanza(obo):
    obo.write_text(obo.read_text().replace("alt_id: GO:0001948", "alt_id: GO:0000005"))
    assert Ontology(obo).resolve("GO:0000005") == "GO:0005515"
    assert not Ontology(obo).is_obsolete("GO:0000005")


def test_a_path_is_loaded_once_until_it_changes(obo, ia, monkeypatch):
    first = Ontology(obo)
    monkeypatch.chdir(obo.parent)
    assert Ontology(obo.name) is first
    assert Ontology(obo, ia) is not first
    obo.write_text(obo.read_text().replace("2023-01-01", "next"))
    assert Ontology(obo).release == "releases/next"


def test_it_pickles_by_value(obo, ia):
    ontology = Ontology(obo, ia)
    pickled = pickle.dumps(ontology)
    obo.unlink()
    ia.unlink()
    copy = pickle.loads(pickled)
    assert (facts(copy), copy.has_ia, copy.is_obsolete("GO:0000005")) == (
        facts(ontology),
        True,
        True,
    )


@pytest.mark.extended
def test_an_ontology_far_deeper_than_go_is_refused(tmp_path):
    def chain(length):
        stanzas = (
            f"[Term]\nid: GO:{n:07}\nname: n\nnamespace: molecular_function\n"
            + f"is_a: GO:{n - 1:07}\n" * (n > 0)
            for n in range(length)
        )
        (path := tmp_path / f"{length}.obo").write_text("\n".join(stanzas))
        return path

    assert len(Ontology(chain(1000)).ancestors("GO:0000999")) == 999
    with pytest.raises(ValueError, match="more than 32000000 ancestors"):
        Ontology(chain(9000))


def cut_before(marker):
    return lambda text: text[: text.rindex(marker)]


def replace(old, new):
    return lambda text: text.replace(old, new, 1)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: gzip.compress(text)[:-30], "gzip data is cut off"),
        (cut_before(b"[Term]\nid: GO:0008150"), "parent GO:0009987 is not defined"),
        (cut_before(b"737 {source"), '"GO:0005" is not a GO ID'),
        (cut_before(b"is_a: GO:0005575"), "has no parent; the file is cut off"),
        (cut_before(b"namespace: cellular"), "has no namespace"),
        (cut_before(b"space: cellular"), "cut off"),
        (replace(b"alt_id: GO:0005554", b"is_a: GO:0005515"), "cycle through GO:0003674"),
        (replace(b"is_a: GO:0008150", b"relationship: part_of GO:0009987"), "cycle"),
        (replace(b"id: GO:0005829", b"id: GO:0005737"), "GO:0005737 is defined twice"),
        (replace(b"alt_id: GO:0001948", b"alt_id: GO:0005554"), "also names another term"),
        (replace(b"id: GO:0003674", b"id: HP:0000001"), "line 9: .*not the Gene Ontology"),
        (lambda text: b"<html>\n<p>Not found", "line 1: .*not OBO"),
        (lambda text: b'{"graphs": []}', "not an OBO ontology"),
        (lambda text: b"", "not an OBO ontology"),
        (lambda text: b"\n\xff\xfe", "line 2: not UTF-8"),
    ],
)
def test_a_bad_ontology_names_the_file_and_cause(obo, damage, cause):
    obo.write_bytes(damage(obo.read_bytes()))
    with pytest.raises(ValueError, match=f"go-basic.obo: .*{cause}"):
        Ontology(obo)


@pytest.mark.parametrize(
    "line",
    [
        "GO:0005737",
        "GO:0005737 x",
        "GO:0005737 nan",
        "GO:0005737 -1",
        "GO:57 1",
        "GO:0005737 1 2",
        "GO:0005488 9",
    ],
)
def test_a_bad_ia_line_names_the_file_and_line(obo, ia, line):
    ia.write_text(f"{ia.read_text()}\n{line}\n")
    with pytest.raises(ValueError, match=r"IA\.txt: line 6: "):
        Ontology(obo, ia)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: gzip.compress(b" " * 2**24) * 64, "limit of 128 MiB"),
        (lambda: b"[Term]\n" * 1_000_001, "line 1000001: more than the limit"),
        (lambda: b"[Term]\nid: " + b"x" * 2**20, '"x{60}" is not a GO ID'),
    ],
    ids=["a gzip bomb", "empty terms", "a long line"],
)
def test_the_limits_of_an_ontology_file(obo, content, cause):
    obo.write_bytes(content())
    with pytest.raises(ValueError, match=f"go-basic.obo: .*{cause}"):
        Ontology(obo)


def test_the_fingerprint_follows_the_content(obo, ia, tmp_path):
    (tmp_path / "copy.gz").write_bytes(gzip.compress(obo.read_bytes()))
    fingerprint = Ontology(obo)._fingerprint
    assert Ontology(tmp_path / "copy.gz", ia)._fingerprint == fingerprint
    obo.write_text(obo.read_text().replace("name: cytosol", "name: the cytosol"))
    assert Ontology(obo)._fingerprint != fingerprint


def test_missing_files(obo, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        Ontology(obo, tmp_path / "absent")
    with pytest.raises(ValueError, match="needs ontology= and ia="):
        GoScorer(ontology=obo, reward_weights={"go_cafa_f1_weighted": 1})


@pytest.mark.parametrize(
    ("lists", "f1", "weighted", "unknown"),
    [
        ({MF: terms(5524), CC: terms(5829)}, 1, 1 / 2, 0),
        ({BP: terms(5524, 5829, 9987)}, 1, 1 / 2, 0),
        # Two of three terms on each side, weighing 1 of 3 and 1 of 5; nothing in the other aspect.
        ({MF: terms(1948)}, (2 / 3) / 2, (2 / 8) / 2, 0),
        ({MF: terms(5, 3674, 999), CC: [*terms(999, 8), "junk"]}, (2 / 4) / 2, 0, 3 / 4),
        ({}, 0, 0, 0),
    ],
)
def test_the_metrics(obo, ia, lists, f1, weighted, unknown):
    gold = {MF: terms(5524), CC: terms(5829)}
    score = GoScorer(ontology=obo, ia=ia).score(reply_of(lists), gold)
    plain = GoScorer().score(reply_of(lists), gold)
    added = {"go_cafa_f1": f1, "go_cafa_f1_weighted": weighted, "go_unknown_term_rate": unknown}
    assert score.metrics == close_to(plain.metrics | added)
    assert score.reward == plain.reward
    assert "go_cafa_f1_weighted" not in GoScorer(ontology=obo).metric_names


def test_unknown_gold_warns_once(obo):
    scorer, gold = GoScorer(ontology=obo), {MF: terms(999)}
    with pytest.warns(UserWarning, match="GO:0000999") as warned:
        scores = [scorer.score(reply_of(gold), gold) for _ in range(3)]
    assert len(warned) == 1
    assert scores[0].metrics["go_cafa_f1"] == 0


@pytest.mark.filterwarnings("ignore:gold has terms")
def test_real_leaves_earn_full_marks(real_rows, real_ontology):
    def leaves(ids):
        known = {real_ontology.resolve(term) for term in ids if term in real_ontology}
        return sorted(known.difference(*map(real_ontology.ancestors, known)))

    replies = [reply_of({a: leaves(ids) for a, ids in row.gold.items()}) for row in real_rows]
    golds = [row.gold for row in real_rows]
    scores = GoScorer(ontology=real_ontology).score_batch(replies, golds)
    assert scores.metrics["go_cafa_f1"] == [1.0] * 200
    assert sum(scores.metrics["go_f1_mean"]) / 200 < 0.35
    copy = pickle.loads(pickle.dumps(real_ontology))
    assert GoScorer(ontology=copy).score_batch(replies, golds) == scores
