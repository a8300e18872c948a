"""JSON values that keep what `json.loads` forgets, their trees, and the distance between those."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, NoReturn

import zss

from bioreward.reference._reply import SURROGATE


@dataclass
class Object:
    pairs: list[tuple[str, Any]]


@dataclass
class Number:
    text: str


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


DECODER = json.JSONDecoder(
    object_pairs_hook=Object, parse_int=Number, parse_float=Number, parse_constant=_refuse
)


def values_in(value: Any, depth: int = 1) -> Iterator[tuple[Any, int]]:
    """Every value with its depth, overwritten duplicates included."""
    yield value, depth
    members = [member for _, member in value.pairs] if isinstance(value, Object) else value
    for member in members if isinstance(members, list) else []:
        yield from values_in(member, depth + 1)


def is_readable(whole: Object) -> bool:
    def is_allowed(value: Any, depth: int) -> bool:
        match value:
            case Object(pairs):
                return depth <= 16 and not any(SURROGATE.search(key) for key, _ in pairs)
            case list():
                return depth <= 16
            case Number(text):
                return len(text) <= 100
            case str():
                return not SURROGATE.search(value)
        return True

    values = list(values_in(whole))
    return len(values) <= 10_000 and all(is_allowed(*each) for each in values)


class Kind(IntEnum):
    STRING = 0
    OTHER_SCALAR = 1
    ARRAY = 2
    OBJECT = 3
    KEY = 4


class Node(NamedTuple):
    kind: Kind
    text: str
    children: list["Node"]

    def depths(self, depth: int = 1) -> list[int]:
        return [depth, *(each for child in self.children for each in child.depths(depth + 1))]


def tree_of(value: Any) -> Node:
    match value:
        case Object(pairs):
            return Node(Kind.OBJECT, "", sorted(_key_node(*pair) for pair in dict(pairs).items()))
        case list():
            return Node(Kind.ARRAY, "", sorted(map(tree_of, value)))
        case str():
            return Node(Kind.STRING, value, [])
        case Number(text):
            return Node(Kind.OTHER_SCALAR, text, [])
    return Node(Kind.OTHER_SCALAR, json.dumps(value), [])


def _key_node(key: str, value: Any) -> Node:
    node = tree_of(value)
    return Node(Kind.KEY, key, node.children if isinstance(value, Object | list) else [node])


def distance(a: Node, b: Node) -> int:
    # `zss.simple_distance` would switch to character costs if editdistance were installed.
    return int(
        zss.distance(
            a,
            b,
            get_children=lambda node: node.children,
            insert_cost=lambda node: 1,
            remove_cost=lambda node: 1,
            update_cost=lambda x, y: int((x.kind, x.text) != (y.kind, y.text)),
        )
    )
