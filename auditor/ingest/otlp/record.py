"""A span or an event, whichever encoding it came in."""

from typing import Any, NamedTuple

from auditor.ingest.otlp.values import Budget, embedded, first

MAX_DEPTH = 16
"""How deep an attribute's value is read."""
HAS_REMOTE_PARENT = 0x200
"""A bit of a span's flags."""
STATUS_ERROR = 2

Attributes = dict[str, Any]


class Source(NamedTuple):
    """Where records come from."""

    resource: Attributes
    scope: str
    """The name of the library that made them."""
    budget: Budget


class Record(NamedTuple):
    """A span, a span's event or a log record. Ids are in hex, and empty if they aren't valid."""

    source: Source
    trace: str
    span: str
    name: str
    attributes: Attributes
    start_ns: int
    end_ns: int
    is_event: bool = False
    body: Any = None
    parent: str = ""
    is_root: bool = False
    error: str | None = None
    """The status message of a span that failed."""
    events: tuple["Record", ...] = ()

    def json(self, *names: str) -> Any:
        """Return the first of the named attributes that is set, parsed if it holds JSON."""
        return self.parsed(first(self.attributes, *names))

    def parsed(self, value: Any) -> Any:
        """Return a value, parsed if it is text that holds JSON."""
        return embedded(value, self.source.budget)

    def numbered(self, prefix: str) -> list[Attributes]:
        """Gather the attributes `prefix.N.rest` into a list of `{rest: value}`."""
        return numbered(self.attributes, prefix)

    def event(self, name: str, attributes: Attributes, time_ns: int) -> "Record":
        """Return an event of this span."""
        return Record(self.source, self.trace, self.span, name, attributes, time_ns, time_ns, True)


class Unreadable(NamedTuple):
    """Stands for a record that can't be decoded."""

    problem: str


def numbered(attributes: Attributes, prefix: str) -> list[Attributes]:
    """Gather the attributes `prefix.N.rest` into a list of `{rest: value}`, in the order of N."""
    prefix += "."
    items: dict[int, Attributes] = {}
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 7:
                items.setdefault(int(number), {})[rest] = value
    return [items[number] for number in sorted(items)]


def hex_id(raw: bytes, size: int) -> str:
    """Return an id in hex, or "" if it has the wrong size or is all zeros."""
    return raw.hex() if len(raw) == size and any(raw) else ""
