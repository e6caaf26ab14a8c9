"""Decodes OTLP's JSON encoding, whose ids are in hex and whose 64-bit numbers may be text."""

from collections.abc import Iterator
from typing import Any

from auditor.errors import InputError
from auditor.ingest.bodies import parse_json
from auditor.ingest.otlp.record import (
    HAS_REMOTE_PARENT,
    MAX_DEPTH,
    STATUS_ERROR,
    Attributes,
    Record,
    Source,
    Unreadable,
    hex_id,
)
from auditor.ingest.otlp.values import Budget, whole_number

_TRACE_LAYERS = "resourceSpans", "scopeSpans", "spans"
_LOG_LAYERS = "resourceLogs", "scopeLogs", "logRecords"


class _ShapeError(Exception):
    """A field has the wrong type. The message says which."""


def records(body: bytes, *, is_logs: bool) -> Iterator[Record | Unreadable]:
    """Yield the spans or the log records of an export request."""
    groups, scopes, items = _LOG_LAYERS if is_logs else _TRACE_LAYERS
    budget = Budget()
    try:
        request = _object(parse_json(body), "the body")
        if request and groups not in request:
            raise _ShapeError(f"it has no {groups}")
        for group in _list(request, groups):
            budget.spend(0, records=1)
            resource = _object(_object(group, groups).get("resource"), "resource")
            attributes = _attributes(resource, budget)
            for scope in _list(group or {}, scopes):
                name = _text(_object(_object(scope, scopes).get("scope"), "scope"), "name")
                listed = _list(scope or {}, items)
                budget.spend(0, records=1 + len(listed))
                source = Source(attributes, name, budget)
                listed.reverse()
                while listed:  # Each is freed once it is read.
                    yield _record(listed.pop(), source, is_logs)
    except _ShapeError as error:
        raise InputError(f"the body is not an OTLP export request in JSON: {error}") from None


def _record(item: Any, source: Source, is_logs: bool) -> Record | Unreadable:
    try:
        return (_log if is_logs else _span)(_object(item, "a record"), source)
    except _ShapeError as error:
        return Unreadable(f"{error}. Check the exporter")


def _span(span: dict[str, Any], source: Source) -> Record:
    parent, status = _id(span, "parentSpanId", 8), _object(span.get("status"), "status")
    has_failed = status.get("code") in (STATUS_ERROR, "STATUS_CODE_ERROR")
    flags = whole_number(span.get("flags"), 2**32) or 0
    record = Record(
        source,
        _id(span, "traceId", 16),
        _id(span, "spanId", 8),
        _text(span, "name"),
        _attributes(span, source.budget),
        _time(span, "startTimeUnixNano"),
        _time(span, "endTimeUnixNano"),
        parent=parent,
        is_root=not parent or bool(flags & HAS_REMOTE_PARENT),
        error=_text(status, "message") if has_failed else None,
    )
    if not (listed := _list(span, "events")):
        return record
    source.budget.spend(0, records=len(listed))
    events = (
        record.event(
            _text(each, "name"), _attributes(each, source.budget), _time(each, "timeUnixNano")
        )
        for each in (_object(event, "an event") for event in listed)
    )
    return record._replace(events=tuple(events))


def _log(log: dict[str, Any], source: Source) -> Record:
    time_ns = _time(log, "timeUnixNano") or _time(log, "observedTimeUnixNano")
    return Record(
        source,
        _id(log, "traceId", 16),
        _id(log, "spanId", 8),
        _text(log, "eventName"),
        _attributes(log, source.budget),
        time_ns,
        time_ns,
        is_event=True,
        body=_value(log.get("body"), source.budget, 0),
    )


def _attributes(
    owner: dict[str, Any], budget: Budget, name: str = "attributes", depth: int = 0
) -> Attributes:
    pairs = _list(owner, name)
    budget.spend(len(pairs))
    found = {}
    for pair in pairs:
        if not isinstance(pair, dict) or not isinstance(key := pair.get("key", ""), str):
            raise _ShapeError("an attribute must be an object with a key and a value")
        found[key] = _value(pair.get("value"), budget, depth)
    return found


def _value(value: Any, budget: Budget, depth: int) -> Any:
    value = _object(value, "an attribute's value")
    if isinstance(text := value.get("stringValue"), str):
        return text
    if (number := value.get("intValue", value.get("doubleValue"))) is not None:
        return _number(number)
    if isinstance(flag := value.get("boolValue"), bool):
        return flag
    if "arrayValue" in value and depth < MAX_DEPTH:
        items = _list(_object(value["arrayValue"], "arrayValue"), "values")
        budget.spend(len(items))
        return [_value(item, budget, depth + 1) for item in items]
    if "kvlistValue" in value and depth < MAX_DEPTH:
        pairs = _object(value["kvlistValue"], "kvlistValue")
        return _attributes(pairs, budget, "values", depth + 1)
    return None


def _number(value: Any) -> int | float | None:
    if isinstance(value, int | float):
        return value
    if isinstance(value, str) and len(value) <= 32:
        try:
            return int(value) if value.lstrip("-").isdigit() else float(value)
        except ValueError:
            pass
    return None


def _object(value: Any, what: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    raise _ShapeError(f"{what} must be an object")


def _list(owner: dict[str, Any], name: str) -> list[Any]:
    value = owner.get(name)
    if value is None or isinstance(value, list):
        return value or []
    raise _ShapeError(f"{name} must be a list")


def _text(owner: dict[str, Any], name: str) -> str:
    value = owner.get(name)
    if value is None or isinstance(value, str):
        return value or ""
    raise _ShapeError(f"{name} must be a string")


def _time(owner: dict[str, Any], name: str) -> int:
    return whole_number(owner.get(name), 2**64) or 0


def _id(owner: dict[str, Any], name: str, size: int) -> str:
    try:
        return hex_id(bytes.fromhex(_text(owner, name)), size)
    except ValueError:
        raise _ShapeError(f"{name} must be {2 * size} hex digits, and not base64") from None
