"""Holds an example request as a tree, so that any value in its URL, headers or body can change."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self
from urllib.parse import unquote_plus

from auditor.onboarding.init.leaves import snake
from auditor.onboarding.text import Tree


class Slot(NamedTuple):
    """The place of one value in a request."""

    holder: Any
    key: str | int
    part: str
    """One of `path`, `parameter`, `header` and `body`."""
    keys: tuple[str, ...]
    """Those on the way to it. A step of the URL's path has the step before it."""

    @property
    def value(self) -> Any:
        value = self.holder[self.key]
        return unquote_plus(value) if value and self.part in ("path", "parameter") else value

    @property
    def name(self) -> str:
        return snake(self.keys[-1]) if self.keys else ""

    def put(self, value: Any) -> None:
        self.holder[self.key] = value

    def __str__(self) -> str:
        name = ".".join(self.keys)
        return {
            "path": f"the URL's step after /{name}",
            "parameter": f"the URL's {name}",
            "header": f"the header {name}",
            "body": f"the body's {name}" if name else "the body",
        }[self.part]


class Example(NamedTuple):
    origin: str
    steps: list[str]
    parameters: list[Tree]
    """One key each, since a name may come twice. A name with no `=` has None."""
    headers: dict[str, str]
    bodies: list[Any]
    """The body alone, in a list so that it too has a slot."""

    @classmethod
    def of(cls, url: str, headers: dict[str, str], body: Any) -> Self:
        address, _, query = url.partition("?")
        origin, *steps = re.split(r"(?<![:/])/", address)
        pairs = (pair.partition("=") for pair in query.split("&") if pair)
        parameters = [{name: value if equals else None} for name, equals, value in pairs]
        return cls(origin, steps, parameters, dict(headers), [body])

    @property
    def url(self) -> str:
        pairs = (pair for each in self.parameters for pair in each.items())
        query = "&".join(name if value is None else f"{name}={value}" for name, value in pairs)
        return "/".join([self.origin, *self.steps]) + f"?{query}" * bool(query)

    @property
    def body(self) -> Any:
        return self.bodies[0]

    def slots(self) -> Iterator[Slot]:
        """Yield every slot, a list's or an object's before those inside it."""
        for index, before in enumerate(["", *self.steps][:-1]):
            yield Slot(self.steps, index, "path", (before,))
        for each in self.parameters:
            yield from (Slot(each, name, "parameter", (name,)) for name in each)
        yield from (Slot(self.headers, name, "header", (name,)) for name in self.headers)
        yield from _within(self.bodies, ())


def _within(holder: Any, keys: tuple[str, ...]) -> Iterator[Slot]:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield (slot := Slot(holder, key, "body", (*keys, key) if isinstance(key, str) else keys))
        if isinstance(slot.value, dict | list):
            yield from _within(slot.value, slot.keys)
