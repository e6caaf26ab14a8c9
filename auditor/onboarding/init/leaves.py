"""Lists the single values in a reply, each with the path that a config would read it by."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

DEEPEST = 12
MOST_ITEMS = 200
# In these lists each item is a part of one answer. In any other, the first is the best of several.
_PARTS = {"", "answer", "content", "parts", "messages", "output", "replies", "responses", "text"}
_RANKED_BY = {"score", "confidence", "rank", "probability"}
EVIDENCE = re.compile(
    r"(?:^|_)(?:sources?|contexts?|documents?|docs?|citations?|references?|passages?|chunks|hits"
    r"|snippets?|evidence|retriev\w+|search|matches|history|debug|traces?|steps|tools?|related"
    r"|suggest\w+|follow_?ups?|alternatives|buttons|request|echo|expected|gold|ground_truth)(?:_|$)"
)


class Leaf(NamedTuple):
    path: str
    names: tuple[str, ...]
    """The keys on the way to it, in snake case."""
    value: Any

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else ""

    @property
    def is_evidence(self) -> bool:
        """Say whether it lies in what a service sends beside its answer, such as its sources."""
        return any(map(EVIDENCE.search, self.names))


def snake(key: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key)).strip("_").lower()


def leaves(value: Any, path: str = "$", names: tuple[str, ...] = ()) -> Iterator[Leaf]:
    """Walk a JSON value. The items of a list that are read together get the same path."""
    if len(names) + path.count("[") > 2 * DEEPEST:
        return
    if isinstance(value, dict):
        for key, item in list(value.items())[:MOST_ITEMS]:
            if key.isprintable():
                yield from leaves(item, path + step(key), (*names, snake(key)))
    elif value == [] and names[-1:] in (("answer",), ("answers",)):
        yield Leaf(path.removeprefix("$."), names, None)
    elif isinstance(value, list):
        index = _index(value, names[-1] if names else "")
        for item in value[:MOST_ITEMS] if index is None else [value[index]]:
            yield from leaves(item, f"{path}[{'*' if index is None else index}]", names)
    else:
        yield Leaf(path.removeprefix("$."), names, value)


def is_from_user(item: Any) -> bool:
    """Say whether a value is one of the user's messages in a conversation."""
    keys = ("role", "type", "sender")
    return isinstance(item, dict) and any(
        str(item.get(k)).lower() in ("user", "human") for k in keys
    )


def _index(items: list[Any], name: str) -> int | None:
    objects = [item for item in items if isinstance(item, dict)]
    if any(map(is_from_user, objects)):
        return -1
    ranked = any(_RANKED_BY & item.keys() for item in objects)
    return 0 if items and (ranked or name not in _PARTS) else None


def step(key: str) -> str:
    """Write the step of a path that leads to a key."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key):
        return f".{key}"
    # With its braces escaped, a key can't be read as `${...}` or `{{...}}`.
    inner = json.dumps(key, ensure_ascii=False)[1:-1].replace('\\"', '"').replace("'", "\\'")
    return "['" + inner.replace("{", "\\u007b") + "']"
