"""What one span or event says, in the form that is stored until its trace is whole."""

import json
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from auditor.ingest.otlp.values import as_text, clean, embedded

MODEL: Final = "model"
RETRIEVAL: Final = "retrieval"
TOOL: Final = "tool"
STEP: Final = "step"
"""A chain, an agent or a function, which may have model calls inside it."""
GUARD: Final = "guard"
"""A guardrail or an evaluator. The model calls inside it don't answer the user."""
MARK: Final = ""
"""A span that only marks a root, or gives a session or columns."""

_SHORTEST_PHONE_NUMBER = 10**6


class Call(NamedTuple):
    """As much of a tool call as one record knows."""

    id: str = ""
    name: str = ""
    arguments: str | None = None
    """As text, which takes far less memory than parsed JSON can."""
    result: str | None = None

    @property
    def parsed_arguments(self) -> Any:
        """A JSON object, or the text if it isn't one."""
        parsed = embedded(self.arguments)
        if not isinstance(parsed, dict):
            return self.arguments or {}
        try:
            text = json.dumps(parsed, ensure_ascii=False, allow_nan=False)
        except ValueError:
            return self.arguments
        return parsed if clean(text, len(text)) == text else self.arguments

    def with_text(self, change: Callable[[str], str]) -> "Call":
        arguments = self.arguments and as_text(_changed(self.parsed_arguments, change))
        return Call(self.id, self.name, arguments, self.result and change(self.result))


class Piece(NamedTuple):
    """What one span or event says. Its fields are stored by name: add some, and rename none."""

    service: str
    trace: str
    span: str = ""
    parent: str = ""
    kind: str = MARK
    is_root: bool = False
    is_event: bool = False
    start_ns: int = 0
    end_ns: int = 0
    at: int = 0
    """An event's index in its request, which orders those that have the same time."""
    query: str | None = None
    answer: str | None = None
    has_reply: bool = False
    """The model's reply was recorded, even if it was empty."""
    abstained: bool = False
    context: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    tokens: int | None = None
    version: str | None = None
    response_id: str | None = None
    error: str | None = None
    session: str | None = None
    columns: Mapping[str, str] = MappingProxyType({})
    resource_columns: Mapping[str, str] = MappingProxyType({})
    """These yield to the columns of any span in the trace."""
    client: str = ""
    """Names the remedy if a model call has no text."""

    @property
    def is_telling(self) -> bool:
        """Whether it says more than that it is a root, or has a session or columns."""
        return self.kind != MARK

    def to_fields(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, as JSON holds them."""
        fields: dict[str, Any] = {
            name: value
            for name, value, default in zip(self._fields, self, _DEFAULTS, strict=True)
            if value != default
        }
        if self.context:
            fields["context"] = list(self.context)
        if self.calls:
            fields["calls"] = [list(call) for call in self.calls]
        return fields

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Piece":
        """Undo `to_fields`, leaving out any field that a later release added."""
        known = {name: value for name, value in fields.items() if name in _NAMES}
        known["context"] = tuple(known.get("context", ()))
        known["calls"] = tuple(Call(*call[:4]) for call in known.get("calls", ()))
        return cls(**known)

    def with_text(self, change: Callable[[str], str]) -> "Piece":
        """Return it with `change` applied to all of the users' text, apart from the session."""
        return self._replace(
            query=self.query and change(self.query),
            answer=self.answer and change(self.answer),
            error=self.error and change(self.error),
            context=tuple(map(change, self.context)),
            calls=tuple(call.with_text(change) for call in self.calls),
            columns={name: change(value) for name, value in self.columns.items()},
            resource_columns={name: change(value) for name, value in self.resource_columns.items()},
        )


_NAMES = frozenset(Piece._fields)
_DEFAULTS = tuple(Piece._field_defaults.get(name) for name in Piece._fields)


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: _changed(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_changed(each, change) for each in value]
    if isinstance(value, int) and value >= _SHORTEST_PHONE_NUMBER:
        # A model may pass a phone's or a card's number as a JSON number.
        text = change(str(value))
        return value if text == str(value) else text
    return value
