"""Model-written live traffic for the benchmarks, as JSON and as OTLP.

Every id is random and every text distinct. One answer in ten declines, one query in twenty has an
address or a phone number, and a session has three answers.
"""

import json
import random
from collections.abc import Iterator
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

Record = dict[str, Any]

_ANSWERS = (
    "Order {n} left our depot this morning and should reach you within three working days. You "
    "can follow it under Orders in your account, and we will write when the courier is on the "
    "way. If nobody is home, it goes to the nearest pick-up point for a week.",
    "You can return the bike from order {n} within 30 days of delivery, as long as it shows no "
    "more wear than a test ride would leave. Print the label from your account and keep the box. "
    "Helmets are not returnable once the seal is broken. The refund takes about five days.",
    "The frame in order {n} has a five-year warranty, and the other parts have two years. Tyres, "
    "chains and brake pads wear with use, so they aren't covered. To make a claim, send us a photo "
    "of the damage and the frame number, which is stamped under the bottom bracket.",
)
_DECLINES = "I'm sorry, I don't have any information about order {n}."
_CONTACTS = " You can reach me at rider{n}@example.com.", " Please call me on (415) 555-01{d:02}."


def records(seed: int = 0) -> Iterator[Record]:
    chance, session = random.Random(seed), ""
    for number in range(10**12):
        n = 10_000 + number % 900_000
        query = f"Hello, could you tell me what is happening with my order {n}, please?"
        if chance.random() < 0.05:
            query += chance.choice(_CONTACTS).format(n=n, d=n % 100)
        if number % 3 == 0:
            session = chance.randbytes(8).hex()
        yield {
            "id": chance.randbytes(16).hex(),
            "query": query,
            "answer": (_DECLINES if chance.random() < 0.1 else chance.choice(_ANSWERS)).format(n=n),
            "session": session,
            "latency_s": round(chance.lognormvariate(-0.5, 0.5), 3),
            "tokens": chance.randrange(80, 400),
            "version": "2026-12",
            "columns": {"plan": chance.choice(["free", "plus", "club"])},
        }


def brief(record: Record) -> Record:
    """Cut a record down to one sentence, with no session."""
    return record | {"answer": record["answer"].partition(". ")[0], "session": None}


def as_json(batch: list[Record]) -> bytes:
    return json.dumps(batch).encode()


def as_otlp(batch: list[Record]) -> bytes:
    """Write each answer as a trace of two spans: a request's, and within it a model's call."""
    request = ExportTraceServiceRequest()
    resource = request.resource_spans.add()
    resource.resource.attributes.add(key="service.name").value.string_value = "bikeshop"
    spans = resource.scope_spans.add().spans
    for each in batch:
        trace = bytes.fromhex(each["id"])
        times = {"start_time_unix_nano": 1, "end_time_unix_nano": int(each["latency_s"] * 1e9)}
        said, answered = (
            json.dumps([{"role": role, "parts": [{"type": "text", "content": each[text]}]}])
            for role, text in (("user", "query"), ("assistant", "answer"))
        )
        call = spans.add(trace_id=trace, span_id=trace[:8], parent_span_id=trace[8:], **times)
        root = spans.add(trace_id=trace, span_id=trace[8:], name="POST /ask", **times)
        for span, key, value in (
            (call, "gen_ai.operation.name", "chat"),
            (call, "gen_ai.response.model", each["version"]),
            (call, "gen_ai.response.id", f"chatcmpl-{each['id'][:20]}"),
            (call, "gen_ai.input.messages", said),
            (call, "gen_ai.output.messages", answered),
            (root, "session.id", each["session"]),
            (root, "plan", each["columns"]["plan"]),
        ):
            span.attributes.add(key=key).value.string_value = value
        call.attributes.add(key="gen_ai.usage.output_tokens").value.int_value = each["tokens"]
    return request.SerializeToString()
