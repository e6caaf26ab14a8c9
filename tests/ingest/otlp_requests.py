"""Builds OTLP requests, in JSON and in protobuf."""

import base64
import json

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from auditor.ingest.otlp import assemble, read_traces

TRACE = "ab" * 16
EPOCH_S = 1_800_000_000


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(each) for each in value]}}
    kinds = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}
    return {} if value is None else {kinds[type(value)]: value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def nanoseconds(seconds):
    return str(EPOCH_S * 10**9 + int(seconds * 10**9))


def span(number, attributes=None, parent=None, during=(1, 2), error=None, **fields):
    return {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "startTimeUnixNano": nanoseconds(during[0]),
        "endTimeUnixNano": nanoseconds(during[1]),
        "attributes": pairs(attributes or {}),
        "status": {"code": 2, "message": error} if error else {},
    } | fields


def log(name, attributes=None, body=None, number=1, **fields):
    return {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "eventName": name,
        "timeUnixNano": nanoseconds(1.5),
        "attributes": pairs(attributes or {}),
        "body": any_value(body),
    } | fields


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def chat(query="Why?", answer="Because.", **more):
    """Return the attributes of a model call, in the GenAI conventions."""
    found = {"gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai"}
    if query is not None:
        messages = [said("system", "SECRET"), said("user", query)]
        found["gen_ai.input.messages"] = json.dumps(messages)
    if answer is not None:
        found["gen_ai.output.messages"] = json.dumps([said("assistant", answer)])
        found |= {"gen_ai.usage.input_tokens": 3, "gen_ai.usage.output_tokens": 2}
    return found | {f"gen_ai.response.{name}": value for name, value in more.items()}


def request(records, *, is_json, is_logs=False, resource=None):
    groups, scopes, items = (
        ("resourceLogs", "scopeLogs", "logRecords")
        if is_logs
        else ("resourceSpans", "scopeSpans", "spans")
    )
    if not is_json:
        records = [_with_base64_ids(each) for each in records]
    described = {"attributes": pairs({"service.name": "shop"} | (resource or {}))}
    whole = {groups: [{"resource": described, scopes: [{items: list(records)}]}]}
    if is_json:
        return json.dumps(whole).encode()
    kind = ExportLogsServiceRequest if is_logs else ExportTraceServiceRequest
    return ParseDict(whole, kind()).SerializeToString()


def _with_base64_ids(record):
    ids = (name for name in ("traceId", "spanId", "parentSpanId") if name in record)
    return record | {name: base64.b64encode(bytes.fromhex(record[name])).decode() for name in ids}


def pieces_of(*spans, resource=None, **options):
    """Read spans in both encodings, which must agree."""
    batches = [
        read_traces(request(spans, is_json=is_json, resource=resource), is_json=is_json, **options)
        for is_json in (True, False)
    ]
    assert batches[0] == batches[1]
    assert not batches[0].refused
    return batches[0].pieces


def answer_of(*spans, **options):
    return assemble(pieces_of(*spans, **options))


def field(number, data):
    """Encode one protobuf field that has a length."""
    head, size = bytearray([number << 3 | 2]), len(data)
    while size > 0x7F:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(head) + bytes([size]) + data


def around(*spans):
    """Wrap encoded spans in a request."""
    return field(1, field(2, b"".join(field(2, each) for each in spans)))
