"""Hypothesis strategies for replies and gold. Few distinct terms, so that they collide."""

import json

from hypothesis import strategies as st

from support import ASPECTS, terms

CLOSERS = ["</think>", "<|channel|>final<|message|>", "assistantfinal json", "[/THINK]"]
MARKERS = [
    *CLOSERS,
    *["<think>", "<|channel|>analysis", "</s>", "<eos>", "<end_of_turn>", "<｜end▁of▁sentence｜>"],
    *["assistantfinal", "[THINK]", "<|channel>", "<channel|>", "<|START_RESPONSE|>", "<turn|>"],
    *["<|open|>think<|sep|>", "<|close|>think<|sep|>", "<|open|>response<|sep|>", "</assistant>"],
    *["<|close|>response<|sep|>", "to=self<|message|>", "assistant to=user", "<|content_text|>"],
    *["<|im_end|>", "<|", "|>", "<||>", " ", "\n", "\t", "\r", "\x0b", "\xa0", "\ud83d", "é", "🧬"],
]
JSON_PIECES = [
    *[
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        '"',
        "\\",
        "null",
        "NaN",
        "-Infinity",
        "-",
        "01",
        "1e",
        "1.0E+2",
    ],
    *[r"\ud83d", r"\ude00", r"\u0041", "```json", '"molecular_function":', "9" * 101, "\x00"],
]

term = st.sampled_from(terms(*range(1, 9)))
spelt_term = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", " ", "\n", "\xa0", "x"]),
    st.sampled_from(["GO:", "go:", "Go_", "gO:", "GO", "GO-"]),
    st.sampled_from(["0000001", "0000004", "000001", "000000١"]),
    st.sampled_from(["", "", " (name)", "1", "١", "x"]),
)
scalar = st.one_of(
    term,
    spelt_term,
    st.none(),
    st.booleans(),
    st.integers(-2, 11),
    st.sampled_from([1.0, 1e30, "", "1", "null", "GO", "H", "\uffff", "🧬", *ASPECTS]),
)
key = st.sampled_from([*ASPECTS, "functional_summary", "a", "cz", "z", "", "GO:0000001"])
value = st.recursive(
    scalar,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(key, inner, max_size=3),
    max_leaves=8,
)


def by_aspect(lists):
    return st.fixed_dictionaries(dict.fromkeys(ASPECTS, lists))


term_lists = by_aspect(st.lists(term, max_size=6))
gold = by_aspect(st.lists(term, max_size=5, unique=True)).filter(lambda g: any(g.values()))
disjoint_gold = st.dictionaries(term, st.sampled_from(ASPECTS), min_size=1).map(
    lambda homes: {aspect: [t for t in homes if homes[t] == aspect] for aspect in ASPECTS}
)


@st.composite
def answer_pairs(draw):
    """The keys and values of an answer: often to the schema, often not."""
    contents = draw(
        st.sampled_from([st.lists(term, max_size=6), st.lists(term | scalar, max_size=5), value])
    )
    pairs = [(aspect, draw(contents)) for aspect in ASPECTS]
    pairs.append(
        ("functional_summary", draw(st.sampled_from(["A kinase."] * 5 + [" \n", "\xa0", 1])))
    )
    if draw(st.booleans()):
        pairs = pairs[draw(st.integers(0, 2)) :] + draw(st.lists(st.tuples(key, value), max_size=2))
    return draw(st.permutations(pairs))


@st.composite
def answer_text(draw):
    style = {"ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, None, 1]))}
    members = [f"{json.dumps(k)}: {json.dumps(v, **style)}" for k, v in draw(answer_pairs())]
    return "{" + ",".join(members) + "}"


@st.composite
def damaged(draw, texts):
    text = draw(texts)
    at = draw(st.integers(0, len(text)))
    inserted = draw(st.sampled_from(["", *JSON_PIECES, *MARKERS]))
    return text[:at] + inserted + text[at + draw(st.integers(0, 3)) :]


def joined(pieces, max_size):
    return st.lists(pieces, max_size=max_size).map("".join)


noise = joined(st.sampled_from(MARKERS + JSON_PIECES), 3)
go_reply = st.one_of(
    answer_text(),
    damaged(answer_text()),
    st.tuples(noise, answer_text(), noise).map("".join),
    joined(answer_text() | noise, 4),
)

label = st.sampled_from(["yes", "no", "maybe"])
label_piece = label | st.sampled_from(["YES", "Maybe", "yeſ", "or", *".!*_`\"' \n\xa0?"])
block = joined(label_piece, 3).map("<answer>{}</answer>".format)
pubmedqa_reply = joined(
    st.one_of(block, block, label_piece, st.sampled_from(["<answer>", "</answer>", *MARKERS])), 6
)
