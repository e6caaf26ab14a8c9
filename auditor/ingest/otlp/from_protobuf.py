"""Decodes OTLP's protobuf encoding, one record at a time.

An empty span takes 2 bytes to send and about a hundred times that to hold, so a request is never
parsed whole. Its three outer layers are split here, and the official classes parse each record.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, InstrumentationScope, KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from auditor.errors import InputError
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
from auditor.ingest.otlp.values import Budget

_SMALL_BYTES = 256 * 1024
"""A message of this size can't take more than about 25 MiB to hold."""
_FIXED_BYTES = {1: 8, 5: 4}
_Parsed = TypeVar("_Parsed", bound=Message)


def records(body: bytes, *, is_logs: bool) -> Iterator[Record | Unreadable]:
    """Yield the spans or the log records of an export request."""
    budget = Budget()
    try:
        for number, group in _fields(memoryview(body), budget):
            if number == 1:
                yield from _of_resource(group, budget, is_logs)
    except (DecodeError, UnicodeDecodeError):
        raise InputError(
            "the body is not an OTLP export request in protobuf. "
            "If it is JSON, send it with Content-Type: application/json"
        ) from None


def _of_resource(data: memoryview, budget: Budget, is_logs: bool) -> Iterator[Record | Unreadable]:
    head, scopes = _split(data, budget)
    resource = _attributes(_parse(Resource, head, budget).attributes, budget)
    for scope in scopes:
        head, items = _split(scope, budget)
        source = Source(resource, _parse(InstrumentationScope, head, budget).name, budget)
        for item in items:
            try:
                yield _log(item, source) if is_logs else _span(item, source)
            except (DecodeError, UnicodeDecodeError):
                yield Unreadable("it is not valid protobuf, or nests too deep. Check the exporter")


def _split(data: memoryview, budget: Budget) -> tuple[memoryview, list[memoryview]]:
    """Split a layer into its description, which is field 1, and its items, which are field 2."""
    head, items = data[:0], []
    for number, value in _fields(data, budget):
        if number == 1:
            head = value
        elif number == 2:
            budget.spend(0, records=1)
            items.append(value)
    return head, items


def _fields(data: memoryview, budget: Budget) -> Iterator[tuple[int, memoryview]]:
    """Yield the number and the bytes of each field that has a length, and skip the others."""
    at, end = 0, len(data)
    while at < end:
        budget.spend(2)
        tag, at = _varint(data, at)
        wire_type = tag & 7
        if wire_type == 2:
            size, at = _varint(data, at)
        elif wire_type == 0:
            size = _varint(data, at)[1] - at
        else:
            size = _FIXED_BYTES.get(wire_type, end)
        if tag < 8 or at + size > end:
            raise DecodeError
        if wire_type == 2:
            yield tag >> 3, data[at : at + size]
        at += size


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """Return the number that starts at an offset, and the offset after it."""
    value = shift = 0
    while at < len(data) and shift < 70:
        byte = data[at]
        at += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, at
        shift += 7
    raise DecodeError


def _parse(kind: type[_Parsed], data: memoryview, budget: Budget) -> _Parsed:
    _count_fields(data, kind.DESCRIPTOR, budget)
    return kind.FromString(bytes(data))


def _count_fields(data: memoryview, descriptor: Any, budget: Budget, depth: int = 0) -> None:
    """Charge the budget for every field of a large message, before it is parsed."""
    if not depth and len(data) <= _SMALL_BYTES:
        return
    if depth > 100:
        raise DecodeError
    for number, value in _fields(data, budget):
        field = descriptor.fields_by_number.get(number)
        if field and field.message_type:
            _count_fields(value, field.message_type, budget, depth + 1)


def _span(data: memoryview, source: Source) -> Record:
    budget = source.budget
    span = _parse(Span, data, budget)
    parent, status = hex_id(span.parent_span_id, 8), span.status
    record = Record(
        source,
        hex_id(span.trace_id, 16),
        hex_id(span.span_id, 8),
        span.name,
        _attributes(span.attributes, budget),
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        parent=parent,
        is_root=not parent or bool(span.flags & HAS_REMOTE_PARENT),
        error=status.message if status.code == STATUS_ERROR else None,
    )
    if not span.events:
        return record
    budget.spend(0, records=len(span.events))
    events = (
        record.event(each.name, _attributes(each.attributes, budget), each.time_unix_nano)
        for each in span.events
    )
    return record._replace(events=tuple(events))


def _log(data: memoryview, source: Source) -> Record:
    log = _parse(LogRecord, data, source.budget)
    time_ns = log.time_unix_nano or log.observed_time_unix_nano
    return Record(
        source,
        hex_id(log.trace_id, 16),
        hex_id(log.span_id, 8),
        log.event_name,
        _attributes(log.attributes, source.budget),
        time_ns,
        time_ns,
        is_event=True,
        body=_value(log.body, source.budget, 0),
    )


def _attributes(pairs: Sequence[KeyValue], budget: Budget, depth: int = 0) -> Attributes:
    budget.spend(len(pairs))
    return {
        pair.key: (value := pair.value).string_value or _value(value, budget, depth)
        for pair in pairs
    }


def _value(value: AnyValue, budget: Budget, depth: int) -> Any:
    kind = value.WhichOneof("value")
    if kind in ("string_value", "int_value", "double_value", "bool_value"):
        return getattr(value, kind)
    if kind == "array_value" and depth < MAX_DEPTH:
        items = value.array_value.values
        budget.spend(len(items))
        return [_value(item, budget, depth + 1) for item in items]
    if kind == "kvlist_value" and depth < MAX_DEPTH:
        return _attributes(value.kvlist_value.values, budget, depth + 1)
    return None
