"""The worst replies that we know how to write, each with the status that it must get."""

import json

from support import ASPECTS, MF, terms

MIB = 1 << 20
LARGE_GOLD = {aspect: terms(*range(i, 500, 3)) for i, aspect in enumerate(ASPECTS)}
LARGEST_GOLD = {aspect: terms(*range(i, 10_000, 3)) for i, aspect in enumerate(ASPECTS)}


def filled(unit, size=MIB):
    return unit * (size // len(unit))


def nested(value, depth):
    for _ in range(depth):
        value = [0, value, "a"]
    return value


def answer(*items, **more):
    return json.dumps({MF: ["GO:0000003", *items], **more})


def overlapping_objects():
    """Sixteen attempts read each of these values, and each attempt fails only at the limit."""
    return filled('{"a":' * 15 + "[" + "1," * 9_990)


GO_REPLIES = {
    "braces": (lambda: filled("{"), "no_answer"),
    "open objects": (lambda: filled('{"a":'), "no_answer"),
    "open keys": (lambda: filled('{":'), "no_answer"),
    "answer tags": (lambda: filled("<answer>"), "no_answer"),
    "closing tags": (lambda: filled("</answer>"), "no_answer"),
    "end-of-turn tokens": (lambda: filled("<|x|>"), "no_answer"),
    "brackets": (lambda: "[" * 100_000, "no_answer"),
    "brackets in an aspect": (lambda: f'{{"{MF}":' + "[" * 100_000, "no_answer"),
    "overlapping objects": (overlapping_objects, "no_answer"),
    "nested escapes": (lambda: '{"a":' * 16 + '"' + filled(r"\u00e9\n", MIB - 99), "no_answer"),
    "a long number": (lambda: '{"a":' * 16 + "0." + "1" * (MIB - 99), "no_answer"),
    "many answers": (lambda: filled(answer()), "loose_format"),
    "64 MiB of text": (lambda: filled("the cat ", 64 * MIB), "too_long"),
    "64 MiB of <": (lambda: filled("<", 64 * MIB), "too_long"),
    "64 MiB of accents": (lambda: filled("é<", 64 * MIB), "too_long"),
    "64 MiB of surrogates": (lambda: filled("\ud800", 32 * MIB), "too_long"),
    "64 MiB of closers": (lambda: filled("</think>", 64 * MIB), "no_answer"),
    "one ID to the tree limit": (lambda: answer(*["GO:0000003"] * 6_663), "loose_format"),
    "one ID to the value limit": (lambda: answer(*["GO:0000003"] * 9_997), "loose_format"),
    "widest": (lambda: answer(*terms(*range(6_600)), extra=1), "loose_format"),
    "widest keys": (lambda: answer(**{f"k{i}": [] for i in range(9_990)}), "loose_format"),
    "deepest": (lambda: answer(*[nested(1, 14)] * 42), "loose_format"),
    "bushiest": (lambda: answer(*[[i] for i in range(2_850)]), "loose_format"),
    "widest, with a nested item": (lambda: answer(*terms(*range(6_600)), [1]), "loose_format"),
    "64 MiB of openers": (lambda: filled("[THINK]", 64 * MIB), "unfinished_reasoning"),
    "64 MiB of half markers": (lambda: filled("<|ch", 64 * MIB), "too_long"),
}


def deepest_terms(ontology, count):
    """The terms with the most ancestors, by aspect."""
    ids = [term for aspect in ASPECTS for term in ontology._names(aspect)]
    deepest = sorted(ids, key=lambda term: -len(ontology.ancestors(term)))[:count]
    return {a: [term for term in deepest if ontology.aspect(term) == a] for a in ASPECTS}
