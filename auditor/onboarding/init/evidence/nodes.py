"""Walks replies, giving the members of a list one path, so that it fits a longer reply too."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from auditor.onboarding.init.leaves import DEEPEST, MOST_ITEMS, snake, step
from auditor.onboarding.init.shape import Shape

_ALTERNATIVES = ("choices", "candidates", "answers")
_ID = re.compile(r"\d+|(?=.*\d)[0-9a-f-]{16,}")
_ECHOED = re.compile(r"(?:^|_)(?:history|memory|request|echo|expected|gold|ground_truth)(?:_|$)")


class Node(NamedTuple):
    path: str
    """From `$`."""
    names: tuple[str, ...]
    """Its event's name in a stream, and then the keys on the way to it, in snake case."""
    value: Any
    holder: Any
    document: Any
    """The reply or the event that it is in."""

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""


class Guess(NamedTuple):
    path: str
    is_seen: bool = True
    """False if it goes only by the name of a list that was empty."""


def nodes_in(shapes: Iterable[Shape]) -> list[Node]:
    """List every value of these replies, but for what they repeat of a request or a history."""
    return [
        node
        for shape in shapes
        for name, document in zip(shape.events, shape.documents, strict=True)
        for node in _walk(Node("$", (snake(name),) if name else (), document, None, document))
    ]


def grouped(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.path, []).append(node)
    return groups


def same_kind(item: Any) -> str | None:
    """Write the filter that picks objects of this one's kind, if it names its kind."""
    for key in ("event", "type") if isinstance(item, dict) else ():
        if isinstance(item.get(key), str) and re.fullmatch(r"[\w.:-]+", item[key]):
            return f"[?@.{key}=='{item[key]}']"
    return None


def _walk(node: Node) -> Iterator[Node]:
    if len(node.names) + node.path.count("[") > 2 * DEEPEST or _ECHOED.search(node.name):
        return
    yield node
    value = node.value
    if isinstance(value, dict) and value and all(map(_ID.fullmatch, value)):
        steps = [("[*]", node.names, item) for item in islice(value.values(), MOST_ITEMS)]
    elif isinstance(value, dict):
        keys = filter(str.isprintable, islice(value, MOST_ITEMS))
        steps = [(step(key), (*node.names, snake(key)), value[key]) for key in keys]
    elif isinstance(value, list):
        index, most = ("[0]", 1) if node.name in _ALTERNATIVES else ("[*]", MOST_ITEMS)
        steps = [(index, node.names, item) for item in value[:most]]
    else:
        return
    for further, names, item in steps:
        yield from _walk(Node(node.path + further, names, item, value, node.document))
