"""`tree_edit_distance` and `json_tree_distance`."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from bioreward import GoScorer, json_tree_distance, tree_edit_distance
from bioreward.reference._json import DECODER, Node, distance, tree_of
from support import read_jsonl

labels = st.sampled_from("abc")
trees = st.recursive(
    st.tuples(labels, st.just([])), lambda inner: st.tuples(labels, st.lists(inner, max_size=4))
)


def chain(depth):
    tree = ("a", [])
    for _ in range(depth - 1):
        tree = ("a", [tree])
    return tree


def from_brackets(text):
    path = [("", [])]
    for label, close in re.findall(r"\{((?:\\.|[^{}\\])*)|(\})", text):
        if close:
            path.pop()
        else:
            path[-1][1].append(node := (label, []))
            path.append(node)
    return path[0][1][0]


@given(trees, trees)
def test_any_trees_equal_zss(a, b):
    def as_node(tree):
        return Node(0, tree[0], [as_node(child) for child in tree[1]])

    assert tree_edit_distance(a, b) == distance(as_node(a), as_node(b))


@given(strategies.value.map(json.dumps), strategies.value.map(json.dumps))
def test_any_json_equals_zss(a, b):
    assert json_tree_distance(a, b) == distance(
        tree_of(DECODER.decode(a)), tree_of(DECODER.decode(b))
    )


def test_published_distances(data):
    cases = [
        (c["t1"], c["t2"], c["d"]) for c in json.loads((data / "ted/apted_cases.json").read_text())
    ]
    text = (data / "ted/tree_similarity_cases.txt").read_text()
    cases += re.findall(r"^(\{.*)\n(\{.*)\n([\d.]+)$", text, re.MULTILINE)
    assert len({case[:2] for case in cases}) == 67
    for a, b, expected in cases:
        a, b = from_brackets(a), from_brackets(b)
        assert tree_edit_distance(a, b) == tree_edit_distance(b, a) == float(expected)


def test_json_conformance(data):
    for case in read_jsonl(data / "json" / "conformance.jsonl"):
        in_answer = f'{{"molecular_function": ["GO:0000001"], "x": [{case["text"]}, 0]}}'
        if case["valid"]:
            assert json_tree_distance(case["text"], case["text"]) == 0, case["name"]
            assert GoScorer().score(in_answer, '{"molecular_function": ["GO:0000001"]}').reward
        else:
            with pytest.raises(ValueError, match="second document is not JSON"):
                json_tree_distance("1", case["text"])


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ('{"a": 1, "b": [2, 1]}', '{"b": [1, 2], "a": 0, "a": 1}', 0),
        ('"\\u0041"', '"A"', 0),
        ("1", "1.0", 1),
        ('"1"', "1", 1),
        ("[1, 1]", "[1]", 1),
        ('{"a": []}', '{"a": {}}', 0),
        ("[[]]", "[{}]", 1),
    ],
)
def test_json_trees(a, b, expected):
    assert json_tree_distance(a, b) == expected


def test_labels_are_compared_as_python_does():
    assert tree_edit_distance((1, [((2, 3), ())]), [1.0, [[(2, 3), []], (None, [])]]) == 1


@pytest.mark.parametrize("tree", ["ab", ("a",), ("a", "b"), ("a", [1]), ([], []), None])
def test_malformed_trees(tree):
    with pytest.raises(TypeError):
        tree_edit_distance(tree, ("a", []))


@pytest.mark.extended
def test_depth_never_overflows_the_stack():
    deep, deep_json = chain(100_000), "[" * 100_000 + "]" * 100_000
    assert tree_edit_distance(deep, ("a", [("b", [])])) == 99_999
    assert json_tree_distance(f"[{deep_json}, {deep_json}]", "[]") == 200_000
    with pytest.raises(ValueError, match="MAX_NODE_PAIRS"):
        tree_edit_distance(deep, deep)
    with pytest.raises(ValueError, match="MAX_NODE_PAIRS"):
        json_tree_distance(deep_json, deep_json)


def test_costly_shapes_are_refused():
    zigzag = comb = leaf = ("a", [])
    for level in range(1000):
        zigzag = ("a", [leaf, zigzag] if level % 2 else [zigzag, leaf])
        comb = ("a", [leaf, comb])
    assert tree_edit_distance(comb, comb) == 0
    with pytest.raises(ValueError, match="MAX_STEPS"):
        tree_edit_distance(zigzag, zigzag)


@pytest.mark.extended
def test_endless_trees_are_refused():
    loop = ("a", [])
    loop[1].append(loop)
    with pytest.raises(ValueError, match="MAX_TREE_NODES"):
        tree_edit_distance(loop, ("a", []))
    with pytest.raises(ValueError, match="MAX_TREE_NODES"):
        json_tree_distance("[" * 2_000_000, "1")
