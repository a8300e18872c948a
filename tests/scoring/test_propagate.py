"""Short answers: `propagate=True`."""

import gzip
import json
import pickle
import random
import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioreward import GoGold, GoScorer, Ontology, reference
from bioreward.go import load_examples
from support import (
    ASPECTS,
    BP,
    CC,
    MF,
    PROFILES,
    ROOT,
    close_to,
    real_ontology_files,
    reply_of,
    write_real_ontology_around,
)
from support import terms as ids

pytestmark = pytest.mark.filterwarnings("ignore:gold has terms")

SMALL = ROOT / "tests" / "cases" / "small.obo"
ROOT_MF, BINDING, PROTEIN_BINDING, ATP_BINDING, CYTOSOL = ids(3674, 5488, 5515, 5524, 5829)
ALT_OF_PROTEIN_BINDING, OBSOLETE, UNKNOWN = ids(1948, 5, 999)
# Every ID of the small ontology, current or not, and one that it lacks.
term = st.sampled_from([*sorted(set(re.findall(r"id: (GO:\d+)", SMALL.read_text()))), UNKNOWN])
term_lists = st.fixed_dictionaries(dict.fromkeys(ASPECTS, st.lists(term, max_size=4))).filter(
    lambda lists: any(lists.values())
)


@cache
def scorers(ontology, profile="ted_f1_presence_v1"):
    kinds = GoScorer, reference.GoScorer
    return [kind(profile, ontology=ontology, propagate=True) for kind in kinds]


def agreed(reply, gold, ontology=SMALL):
    """The native score, once the batch path and the reference are seen to agree with it."""
    native, plain = scorers(ontology)
    score, expected = native.score(reply, gold), plain.score(reply, gold)
    assert native.score_batch([reply], [json.dumps(gold)]).rewards == [score.reward]
    assert (score.status, score.reward) == (expected.status, close_to(expected.reward))
    assert {name: score.metrics[name] for name in expected.metrics} == close_to(expected.metrics)
    return score


def most_specific(lists, ontology):
    return {aspect: ontology._most_specific(lists[aspect] or [], aspect) for aspect in lists}


@pytest.mark.parametrize(
    ("written", "gold", "f1", "count", "repeats"),
    [
        ([ATP_BINDING], [ATP_BINDING], 1, 3, 0),
        ([ATP_BINDING, BINDING], [ROOT_MF, BINDING, ATP_BINDING], 1, 3, 0),
        ([PROTEIN_BINDING], [ATP_BINDING], 4 / 6, 3, 0),
        ([ALT_OF_PROTEIN_BINDING], [PROTEIN_BINDING], 1, 3, 0),
        ([PROTEIN_BINDING], [ALT_OF_PROTEIN_BINDING, PROTEIN_BINDING], 1, 3, 0),
        ([ALT_OF_PROTEIN_BINDING, PROTEIN_BINDING], [PROTEIN_BINDING], 1, 3, 1),
        ([ATP_BINDING, OBSOLETE, UNKNOWN, CYTOSOL], [ATP_BINDING], 6 / 9, 6, 0),
        ([OBSOLETE, UNKNOWN, CYTOSOL], [OBSOLETE, UNKNOWN, CYTOSOL], 1, 3, 0),
        ([ATP_BINDING, "junk", ATP_BINDING], [ATP_BINDING], 6 / 7, 4, 1),
    ],
)
def test_worked_examples(written, gold, f1, count, repeats):
    metrics = agreed(reply_of({MF: written}), {MF: gold}).metrics
    names = "go_mf_f1", "go_term_count", "go_repeat_count", "json_format_score"
    assert [metrics[name] for name in names] == close_to(
        [f1, count, repeats, int("junk" not in written)]
    )


junk = st.sampled_from(["go_0005524 (ATP)", "junk", 1, None, [BINDING], {"id": [ATP_BINDING]}])


@given(
    st.dictionaries(st.sampled_from([*ASPECTS, "notes"]), st.lists(term | term | junk, max_size=4)),
    term_lists,
)
def test_native_equals_the_reference(fields, gold):
    agreed(json.dumps(fields), gold)


@pytest.mark.extended
def test_native_equals_the_reference_on_real_rows(real_rows, real_ontology):
    obo, _ = real_ontology_files()
    text = gzip.decompress(obo.read_bytes()).decode()
    every_id = re.findall(r"^id: (GO:\d+)", text, re.MULTILINE)
    alt_ids = re.findall(r"^alt_id: (GO:\d+)", text, re.MULTILINE)
    obsolete = [term for term in every_id if real_ontology.is_obsolete(term)]
    rng = random.Random(0)
    for row in real_rows[::2]:
        lists = most_specific(row.candidates, real_ontology)
        written = [term for terms in lists.values() for term in terms]
        for pool in (alt_ids, obsolete, every_id, written, [UNKNOWN], ["junk", [BINDING]]):
            lists[rng.choice(ASPECTS)] += rng.choices(pool, k=rng.randrange(2))
        agreed(reply_of(lists), rng.choice([row.gold, most_specific(row.gold, real_ontology)]), obo)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_most_specific_real_gold_earns_exactly_one(real_rows, real_ontology, profile):
    golds = [row.gold for row in real_rows]
    short = [most_specific(gold, real_ontology) for gold in golds]
    scorer = GoScorer(profile, ontology=real_ontology, propagate=True)
    assert scorer.score_batch(map(reply_of, short), golds).rewards == [1.0] * 200
    assert len(json.dumps(short)) < len(json.dumps(golds)) / 3


def test_the_sample_ontology_covers_the_sample():
    ontology = Ontology("sample")
    scorer = GoScorer("ted_f1_presence_v1", ontology="sample", propagate=True)
    for part in ("train", "eval"):
        for example in load_examples(part, dataset_name="sample"):
            gold = json.loads(example["answer"])
            for lists in (gold, example["info"]["candidates"]):
                assert all(ontology.aspect(t) == a for a in ASPECTS for t in lists[a])
            assert scorer.score(reply_of(most_specific(gold, ontology)), gold).reward == 1


@given(term_lists, term_lists, st.data())
def test_an_ancestor_changes_nothing_and_a_repeat_never_pays(lists, gold, data):
    ontology = Ontology(SMALL)
    aspect = data.draw(st.sampled_from([aspect for aspect in ASPECTS if lists[aspect]]))
    written = {ontology.resolve(term) if term in ontology else term for term in lists[aspect]}
    unwritten = sorted(set(ontology._with_ancestors(lists[aspect], aspect)) - written)
    ancestors = data.draw(st.lists(st.sampled_from(unwritten), unique=True)) if unwritten else []
    repeat = data.draw(st.sampled_from(lists[aspect]))
    for profile in PROFILES:
        plain, longer, padded = (
            scorers(SMALL, profile)[0].score(reply_of(lists | {aspect: lists[aspect] + more}), gold)
            for more in ([], ancestors, [repeat])
        )
        assert longer.reward == plain.reward
        assert padded.reward <= plain.reward


@given(term_lists, term_lists)
def test_the_cafa_metrics_do_not_change(lists, gold):
    short = scorers(SMALL)[0].score(reply_of(lists), gold).metrics
    long = GoScorer(ontology=SMALL).score(reply_of(lists), gold).metrics
    assert all(short[name] == long[name] for name in ("go_cafa_f1", "go_unknown_term_rate"))


@given(st.lists(term, max_size=6), st.sampled_from(ASPECTS))
def test_most_specific_terms_are_those_that_no_other_would_add(terms, aspect):
    ontology, plain = Ontology(SMALL), scorers(SMALL)[1]._ontology
    graded = {term: plain.propagated([term], aspect) for term in terms}
    added = {ancestor for _, *ancestors in graded.values() for ancestor in ancestors}
    first_spellings = {graded[term][0]: term for term in reversed(terms)}
    expected = [t for t in graded if t in first_spellings.values() and graded[t][0] not in added]
    assert ontology._most_specific(terms, aspect) == expected
    assert ontology._with_ancestors(terms, aspect) == sorted(set(plain.propagated(terms, aspect)))


@pytest.mark.extended
def test_propagation_agrees_with_cafaeval(real_rows, real_ontology, tmp_path):
    from cafaeval.parser import gt_parser, obo_parser

    obo = write_real_ontology_around(tmp_path / "go.obo", real_rows)
    gold_file = tmp_path / "gold.tsv"
    short = [most_specific(row.candidates, real_ontology) for row in real_rows]
    # cafaeval moves a misplaced term to its own aspect, and drops an unknown one.
    known = {
        (f"P{number}", aspect): [term for term in lists[aspect] if term in current]
        for aspect, current in ((aspect, real_ontology._names(aspect)) for aspect in ASPECTS)
        for number, lists in enumerate(short)
    }
    gold_file.write_text("".join(f"{p}\t{t}\n" for (p, _), terms in known.items() for t in terms))
    graphs = obo_parser(str(obo), ("is_a", "part_of"), None, True)
    compared = 0
    for aspect, truth in gt_parser(str(gold_file), graphs).items():
        for protein, index in truth.ids.items():
            theirs = [graphs[aspect].terms_list[i]["id"] for i in truth.matrix[index].nonzero()[0]]
            assert real_ontology._with_ancestors(known[protein, aspect], aspect) == sorted(theirs)
            compared += 1
    assert compared == sum(map(bool, known.values())) > 500


def test_explain_separates_what_was_written_from_what_was_inferred():
    reply = reply_of({MF: [ALT_OF_PROTEIN_BINDING, ROOT_MF], CC: [CYTOSOL]})
    explanation = scorers(SMALL)[0].explain(reply, {MF: [ATP_BINDING]})
    found = {a: {k: v for k, v in kinds.items() if v} for a, kinds in explanation.aspects.items()}
    assert found == {
        MF: {
            "hit": [ROOT_MF],
            "inferred_hit": [BINDING],
            "missed": [ATP_BINDING],
            "extra": [PROTEIN_BINDING],
        },
        BP: {},
        CC: {"extra": [CYTOSOL], "inferred_extra": ids(5575, 5737)},
    }
    assert "inferred hit (1): GO:0005488 (binding)" in str(explanation)


def test_prepared_gold_follows_each_ontology_that_it_meets(obo):
    obo.write_text(obo.read_text().replace("is_a: GO:0005488 ! binding", "is_a: GO:0003674"))
    gold, reply = GoGold({MF: [ATP_BINDING]}), reply_of({MF: [BINDING]})
    for ontology, f1 in [(SMALL, 4 / 5), (obo, 2 / 4)] * 2:
        metrics = GoScorer(ontology=ontology, propagate=True).score(reply, gold).metrics
        assert metrics["go_mf_f1"] == metrics["go_cafa_f1"] == f1


def test_it_needs_an_ontology_and_survives_pickling():
    with pytest.raises(ValueError, match="propagate needs an ontology"):
        GoScorer(propagate=True)
    copy = pickle.loads(pickle.dumps(scorers(SMALL)[0]))
    assert copy.score(reply_of({MF: [ATP_BINDING]}), {MF: [ATP_BINDING, BINDING]}).reward == 1
