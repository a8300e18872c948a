"""Proteins as a lab has them: in FASTA, a UniProt download, a GAF or a table of terms."""

import gzip
import json
import warnings
from collections import defaultdict

import pytest

from bioreward import Ontology
from bioreward.go import load_examples
from bioreward.go._data.found_terms import CAFA_EVIDENCE_CODES, EVIDENCE_CODES
from bioreward.go._data.options import GoData
from bioreward.go._data.rows import ROOTS
from support import ASPECTS, BP, CC, MF, ROOT, terms, write_jsonl, write_parquet

CASES = ROOT / "tests" / "cases" / "data"
FASTA = (
    ">sp|P1|KIN_MOUSE Kinase, type 2 OS=Mus musculus OX=10090 GN=Kin PE=1 SV=2\nMKVLA\nAGIVG\n"
    ">P2 kinase activity\nMSTNP\n>P3\nMAA\n"
)
GOLD = {"P1": {MF: terms(4672, 5524), CC: terms(5829)}, "P2": {BP: terms(6468)}}
TERMS = "P1\tGO:0005524\tMFO\nP2\tGO:0006468\tBPO\nP1\tGO:0004672\tMFO\nP1\tGO:0005829\tCCO\n"


def gaf_line(protein, term, aspect, evidence="IDA", qualifier="enables"):
    cells = ["UniProtKB", protein, "KIN", qualifier, f"GO:{term:07}", "PMID:1", evidence, ""]
    return "\t".join([*cells, aspect, '"Kinase', "", "protein", "taxon:1", "20250101", "X\t\t\n"])


GAF = "".join(
    [
        "!gaf-version: 2.2\n!\n",
        gaf_line("P1", 5524, "F"),
        gaf_line("P2", 6468, "P", qualifier=""),
        gaf_line("P1", 4672, "F", "TAS"),
        gaf_line("P1", 4672, "F"),
        gaf_line("P1", 5829, "C"),
        gaf_line("P1", 5634, "C", qualifier="NOT|located_in"),
        gaf_line("P2", 5634, "C", qualifier="NOT"),
        gaf_line("P3", 5634, "C", "IEA"),
        gaf_line("Q9", 5634, "C"),
    ]
)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


def golds(name, part="train", **arguments):
    """By ID, without the empty aspects."""
    examples = GoData.checked(dataset_name=name, **arguments).load(part)
    found = {
        example.info["id"]: {a: ids for a, ids in json.loads(example.gold).items() if ids}
        for example in examples
    }
    assert len(found) == len(examples)
    return found


def prompts(name):
    return {each.info["id"]: each.user_prompt for each in GoData(dataset_name=name).questions(None)}


def test_a_uniprot_header_gives_the_accession_name_and_organism(save):
    shown = prompts(save("p.fasta", FASTA))
    assert shown["P1"].startswith(
        "Protein: Kinase, type 2\nOrganism: Mus musculus\n\nSequence (10 residues):\nMKVLAAGIVG\n"
    )
    assert shown["P2"].startswith("Sequence (5 residues)")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("zipped.fa.gz", gzip.compress(FASTA.encode())),
        ("windows.FAA", FASTA.replace("\n", "\r\n").encode("utf-16")),
        ("lower.fasta", FASTA.replace("AGIVG", "agivg*").rstrip()),
        ("spaced.fasta", ";a comment\n\n" + FASTA.replace("MKVLA", " MKV LA \n")),
        ("pasted.fasta", FASTA.replace(" ", "\xa0")),
        ("cafa.fasta", FASTA.replace(">sp", ">P1 sp")),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_fasta_as_it_is_saved(save, name, content):
    assert prompts(save(name, content)) == prompts(save("plain.fasta", FASTA))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("MKV\n" + FASTA, "line 1: FASTA starts with a '>' header"),
        (FASTA + ">\nMK\n", "line 8: the header has no ID"),
        (FASTA + ">P4\nMK>P5\nMA\n", "line 8: the sequence of P4 has '>'"),
        (FASTA + ">P2\nMK\n", "line 8: P2 has another sequence on line 4"),
    ],
)
def test_broken_fasta(save, content, cause):
    with pytest.raises(ValueError, match=rf"p\.fasta, {cause}"):
        prompts(save("p.fasta", content))


def test_fasta_alone_has_no_gold_to_train_on(save):
    with pytest.raises(ValueError, match="`annotations`"):
        golds(save("p.fasta", FASTA))


def test_a_gaf_is_accounted_for_in_one_line(save, caplog):
    assert golds(save("p.fasta", FASTA), annotations=save("a.gaf", GAF)) == GOLD
    [line] = [message for message in caplog.messages if "left out" in message or "drop" in message]
    assert line.endswith(
        "a.gaf: kept 5 of 9 lines, for 2 of 3 proteins; left out 1 line(s) of other proteins, "
        "2 line(s) marked NOT, 1 line(s) with other evidence codes, 1 protein(s) without a term"
    )


ANNOTATIONS = {
    "a.gaf.gz": gzip.compress(GAF.encode()),
    "gene_association.mgi": GAF.replace("\t\t\n", "\n").replace("\n", "\r\n\r\n"),
    "no-comments.tsv": GAF.partition("!\n")[2],
    "joined.gaf": ("\ufeff" + GAF) * 2,
    "bare.tsv": TERMS,
    "reversed.tsv": "".join("\t".join(line.split()[::-1]) + "\n" for line in TERMS.splitlines()),
    "cafa.tsv": "EntryID\tterm\taspect\n" + TERMS,
    "unknown-header.csv": "acc,GO,ns\n" + TERMS.replace("\t", ","),
    "letters.txt": TERMS.replace("MFO", "F").replace("BPO", "p").replace("CCO", "cc\t"),
    "words.tsv": TERMS.replace("MFO", "Molecular Function"),
    "negated.tsv": TERMS.replace("\n", "\t\n") + "P3\tGO:0005634\tCCO\tNOT\n",
    "quickgo.tsv": "GENE PRODUCT DB\tGENE PRODUCT ID\tGO TERM\tGO ASPECT\t"
    "QUALIFIER\tGO EVIDENCE CODE\n"
    + "".join(f"UniProtKB\t{line}\tenables\tIDA\n" for line in TERMS.splitlines())
    + "UniProtKB\tP3\tGO:0005634\tC\tNOT|located_in\tIDA\nUniProtKB\tP3\tGO:0005634\tC\t\tIEA\n",
    "rows.jsonl": "".join(
        json.dumps(dict(zip(("id", "go_id", "aspect"), line.split(), strict=True))) + "\n"
        for line in TERMS.splitlines()
    ),
}


@pytest.mark.parametrize("name", ANNOTATIONS)
def test_annotations_as_they_are_saved(save, name):
    assert golds(save("p.fasta", FASTA), annotations=save(name, ANNOTATIONS[name])) == GOLD


def test_the_ontology_places_terms_that_come_without_an_aspect(save, caplog):
    pairs = "".join(line[:-4] + "\n" for line in TERMS.splitlines()) + "P3\tGO:9999999\n"
    files = {"name": save("p.fasta", FASTA), "annotations": save("pairs.tsv", pairs)}
    assert golds(**files, ontology="sample") == GOLD
    assert "1 line(s) with a term that is unknown" in caplog.text
    with pytest.raises(ValueError, match=r"line 1: GO:0005524 has no aspect; .* give an ontology"):
        golds(**files)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.gaf", GAF + "UniProtKB\tQ9\tKIN\n", "line 12: a GAF line has 15 to 17 cells, not 3"),
        ("a.gaf", GAF.replace("GO:0005524", "GO:5524"), "line 3: the term 'GO:5524' is not"),
        ("a.gaf", GAF.replace("\tP\t", "\tX\t"), "line 4: 'X' is no aspect"),
        ("a.gaf", GAF.replace("TAS", "ECO:0000304"), "line 5: 'ECO:0000304' is no evidence code"),
        ("a.gaf", GAF.replace("\tP", "\tS").replace("\tSMID", "\tPMID"), "'P1', .* such as 'S1'"),
        ("a.gaf", gaf_line("P1", 1, "F", "IEA"), "kept 0 of 1 lines.* evidence_codes"),
        ("a.gaf", "!gaf-version: 2.2\n", "has no annotations"),
        ("a.tsv", TERMS.replace("GO:0005524", "GO_0005524"), "line 1: the term 'GO_0005524'"),
        ("a.tsv", TERMS + "P3\n", "line 5: 1 cells under 3 columns"),
        ("a.tsv", TERMS + "\tGO:0005634\tCCO\n", "line 5: the line has no protein ID"),
        ("a.tsv", "protein\tname\nP1\tkinase\n", "has no term or go_id"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_annotations(save, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        golds(save("p.fasta", FASTA), annotations=save(name, content))


def test_evidence_codes(save):
    proteins, gaf = save("p.fasta", FASTA), save("a.gaf", GAF)
    chosen = golds(proteins, annotations=gaf, evidence_codes="iea,TAS")
    assert chosen == {"P1": {MF: terms(4672)}, "P3": {CC: terms(5634)}}
    for annotations, codes, cause in [
        (gaf, ["IAE"], "evidence_codes must be some of EXP"),
        (None, ["IEA"], "none are given"),
        (save("a.tsv", TERMS), ["IEA"], "has no evidence column"),
    ]:
        with pytest.raises(ValueError, match=cause):
            golds(proteins, annotations=annotations, evidence_codes=codes)


def test_annotations_serve_the_eval_part_unless_it_has_gold_of_its_own(save):
    files = {"name": save("p.fasta", FASTA), "annotations": save("a.gaf", GAF)}
    held_out = {"eval_dataset_name": save("eval.fasta", ">P2\nMSTNP\n")}
    assert golds(**files, **held_out, part="eval") == {"P2": GOLD["P2"]}
    assert golds(**files, **held_out, exclude_eval_overlap=True) == {"P1": GOLD["P1"]}
    assert golds(**files, eval_dataset_name="sample", part="eval") == golds("sample", "eval")


def test_cafa_files():
    found = golds(CASES / "cafa-sequences.fasta", annotations=CASES / "cafa-terms.tsv")
    assert found == {"X1": {MF: terms(3674, 5488)}}


def test_a_uniprot_download(caplog):
    assert golds(CASES / "uniprot.tsv") == {"X00001": GOLD["P1"]}
    assert caplog.text.count("electronic annotations") == 1
    heading = "Protein: Invented kinase\nOrganism: Mus musculus (Mouse)\n"
    assert prompts(CASES / "uniprot.tsv")["X00001"].startswith(heading)


def test_uniprot_text_loses_its_evidence_tags(save):
    cells = {
        "Entry": "P1",
        "Sequence": "MK",
        "InterPro": "IPR000719;IPR011009;",
        "Subcellular location [CC]": "SUBCELLULAR LOCATION: Cytoplasm {ECO:0000269|PubMed:1}. "
        "Nucleus {ECO:0000250, ECO:0000305}.; SUBCELLULAR LOCATION: [Isoform 2]: Secreted.",
        "Function [CC]": 'FUNCTION: Binds "ATP". {ECO:0000269|PubMed:1}.',
        "Gene Ontology (GO)": "cytosol [GO:0005829]; ATP binding [GO:0005524]; "
        "[acyl-carrier-protein] x; y [GO:0004672]",
    }
    name = save("u.tsv", "\t".join(cells) + "\n" + "\t".join(cells.values()) + "\n")
    assert golds(name, ontology="sample") == {"P1": GOLD["P1"]}
    [example] = GoData(dataset_name=name, ontology="sample", include_protein_function=True).load(
        "train"
    )
    assert (
        "InterPro domains:\n- IPR000719\n- IPR011009\n\n"
        "Subcellular location:\nCytoplasm. Nucleus. [Isoform 2]: Secreted.\n\n"
        'Described function:\nBinds "ATP".\n'
    ) in example.user_prompt
    with pytest.raises(ValueError, match="does not say which aspect"):
        golds(name)
    assert list(prompts(name)) == ["P1"]


def test_a_uniprot_cell_that_is_cut_off_is_refused(save):
    cut = (CASES / "uniprot.tsv").read_text().replace("GO:0004672]", "GO:00")
    with pytest.raises(ValueError, match="line 2: go_mf holds"):
        golds(save("u.tsv", cut))


def test_rows_of_one_term_are_merged(caplog):
    assert golds(CASES / "one-term-a-row.tsv") == {"X1": {MF: terms(3674, 5488, 5515)}}
    assert "merged 3 rows into 1 protein" in caplog.text


def test_num_examples_waits_for_the_last_term_of_a_protein(save):
    rows = [f"P{number},MK{number},GO:0003674,\n" for number in range(300)]
    rows += ["P1,MK1,GO:0003674,\n", "P0,MK0,,GO:0005575\n"]
    name = save("long.csv", "protein_id,sequence,go_mf,go_cc\n" + "".join(rows))
    first_two = {"P0": {MF: terms(3674), CC: terms(5575)}, "P1": {MF: terms(3674)}}
    assert golds(name, num_examples=2) == first_two


def test_copies_and_the_rows_of_a_data_set_are_not_merged(tmp_path):
    row = {"protein_id": "P1", "sequence": "MK", "go_mf": terms(3674)}
    assert len(load_examples(dataset_name=write_jsonl(tmp_path / "twice.jsonl", [row, row]))) == 2
    other = row | {"sequence": "MA", "go_mf": terms(5488)}
    write_parquet(tmp_path / "hub" / "train.parquet", [row, other])
    assert len(load_examples(dataset_name=tmp_path / "hub")) == 2


def test_gold_without_ancestors_warns(tmp_path):
    name = CASES / "gold-without-ancestors.csv"
    with pytest.warns(UserWarning, match="4 of its 4 lists.*propagate=True"):
        golds(name)
    rooted = write_jsonl(tmp_path / "r.jsonl", [{"sequence": "MK", "go_mf": terms(3674, 5524)}])
    with pytest.warns(UserWarning, match="propagate=True"):
        golds(rooted, ontology="sample")
    with warnings.catch_warnings(action="error"):
        golds(name, propagate=True, ontology="sample")
        golds("sample", ontology="sample")


def test_real_gold_is_not_said_to_lack_ancestors(data, real_ontology):
    with warnings.catch_warnings(action="error"):
        for split in ("train", "test"):
            golds(data / "bioreason" / f"{split}.jsonl", ontology=real_ontology)


def test_real_headers_agree_with_biopython(data):
    from Bio import SeqIO

    path = data / "own-proteins" / "uniprot.fasta"
    shown = prompts(path)
    records = list(SeqIO.parse(path, "fasta"))
    assert list(shown) == [record.id.split("|")[1] for record in records]
    for record, prompt in zip(records, shown.values(), strict=True):
        assert f":\n{record.seq}\n" in prompt
    assert shown["P56540"].startswith("Protein: Protein CbbQ (Fragment)\nOrganism: Chromatium v")


@pytest.mark.parametrize("codes", [CAFA_EVIDENCE_CODES, EVIDENCE_CODES], ids=["cafa", "all"])
@pytest.mark.parametrize("name", ["goa-2025.gaf", "goa-yeast-2016.gaf"])
def test_real_gafs_agree_with_biopython(data, save, name, codes):
    from Bio.UniProt.GOA import gafiterator

    path = data / "own-proteins" / name
    with path.open() as lines:
        entries = list(gafiterator(lines))
    expected = defaultdict(lambda: defaultdict(set))
    for entry in entries:
        if "NOT" not in entry["Qualifier"] and entry["Evidence"] in codes:
            aspect = ASPECTS["FPC".index(entry["Aspect"])]
            expected[entry["DB_Object_ID"]][aspect].add(entry["GO_ID"])
    proteins = save("p.fasta", "".join(f">{entry['DB_Object_ID']}\nMK\n" for entry in entries))
    assert golds(proteins, annotations=path, evidence_codes=codes) == {
        protein: {aspect: sorted(ids) for aspect, ids in lists.items()}
        for protein, lists in expected.items()
    }
    assert expected


@pytest.mark.extended
def test_real_proteins_propagate_much_as_their_authors_found(data):
    """They used a later release of GO, and left the roots out."""
    folder, ontology = data / "own-proteins", Ontology(data / "ontology" / "go-2022-07-01.obo.gz")
    found = golds(folder / "gor2023.fasta.gz", annotations=folder / "gor2023-terms.tsv")
    ours = {
        (protein, term)
        for protein, lists in found.items()
        for aspect, ids in lists.items()
        for term in ontology._with_ancestors(ids, aspect)
        if term != ROOTS[aspect]
    }
    with gzip.open(folder / "gor2023-propagated.tsv.gz", "rt") as lines:
        theirs = {tuple(line.split()) for line in lines}
    assert len(found) == 2857
    assert (len(ours), len(theirs), len(ours & theirs)) == (55_814, 55_663, 55_263)
    assert len(found.keys() - {protein for protein, _ in ours ^ theirs}) == 2559
