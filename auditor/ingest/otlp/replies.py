"""The bodies of OTLP/HTTP's replies, in the encoding of the request."""

import json
from typing import Literal

from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as logs
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as traces

from auditor.ingest.otlp.values import MAX_NOTE_CHARS, clean


def reply(
    signal: Literal["traces", "logs"], rejected: int, message: str, *, is_json: bool
) -> bytes:
    """Return an export's response, which is a partial success if there is a count or a message."""
    if not (rejected or message):
        return b"{}" if is_json else b""
    message = clean(message, MAX_NOTE_CHARS)
    if is_json:
        count = "rejectedSpans" if signal == "traces" else "rejectedLogRecords"
        partly = {count: str(rejected), "errorMessage": message}
        return json.dumps({"partialSuccess": partly}).encode()
    if signal == "traces":
        spans = traces.ExportTracePartialSuccess(rejected_spans=rejected, error_message=message)
        return traces.ExportTraceServiceResponse(partial_success=spans).SerializeToString()
    records = logs.ExportLogsPartialSuccess(rejected_log_records=rejected, error_message=message)
    return logs.ExportLogsServiceResponse(partial_success=records).SerializeToString()


def error_reply(message: str, *, is_json: bool) -> bytes:
    """Return a google.rpc.Status with a message. OTLP doesn't use its code."""
    message = clean(message, MAX_NOTE_CHARS)
    if is_json:
        return json.dumps({"message": message}).encode()
    # This has its text in field 2, as a Status does, which saves a dependency.
    return traces.ExportTracePartialSuccess(error_message=message).SerializeToString()
