"""OpenLLMetry's workflows and tasks, and the numbered attributes of its older model calls."""

from typing import Any

from auditor.ingest.otlp.dialects import genai
from auditor.ingest.otlp.dialects.said import Said
from auditor.ingest.otlp.messages import ASSISTANT, USER, call_of
from auditor.ingest.otlp.payloads import read_input, read_output, read_passages
from auditor.ingest.otlp.piece import MARK, MODEL, RETRIEVAL, STEP, TOOL
from auditor.ingest.otlp.record import Record, numbered
from auditor.ingest.otlp.values import first, word

KINDS = {"workflow": STEP, "agent": STEP, "task": STEP, "tool": TOOL}


def read(record: Record) -> Said | None:
    found = record.attributes
    operation = word(first(found, "gen_ai.operation.name", "llm.request.type"))
    kind = genai.KINDS.get(operation)
    if "traceloop.span.kind" in found and kind != MODEL:
        return _entity(kind or KINDS.get(word(found["traceloop.span.kind"]), MARK), record)
    if first(found, "llm.request.type", "gen_ai.prompt.0.role", "gen_ai.completion.0.role") is None:
        return None
    if operation and kind != MODEL:
        return Said(MARK)
    said = genai.read_as(MODEL, record)._replace(client="openllmetry")
    if prompt := _messages(record, "gen_ai.prompt", USER):
        said = said._replace(input=read_input(prompt))
    if completion := _messages(record, "gen_ai.completion", ASSISTANT):
        said = said._replace(output=read_output(completion, is_model=True))
    return said


def _entity(kind: str, record: Record) -> Said:
    given, returned = record.json("traceloop.entity.input"), record.json("traceloop.entity.output")
    if given is None and returned is None:
        return genai.read_as(kind, record)
    if kind == RETRIEVAL:
        return Said(kind, read_input(given), passages=tuple(read_passages(returned)))
    if kind == TOOL:
        found = record.attributes
        name = first(found, "gen_ai.tool.name", "traceloop.entity.name")
        given, returned = _inner(given, "inputs", "input_str", "kwargs"), _inner(returned, "output")
        return Said(kind, call=call_of(found.get("gen_ai.tool.call.id"), name, given, returned))
    return Said(kind, read_input(given), read_output(returned))


def _inner(value: Any, *names: str) -> Any:
    inner = first(value, *names) if isinstance(value, dict) else None
    return value if inner is None else inner


def _messages(record: Record, prefix: str, role: str) -> list[dict[str, Any]]:
    messages = []
    for flat in record.numbered(prefix):
        content = first(flat, "content", "user")
        if isinstance(content, str) and content.startswith('[{"type"'):
            content = record.parsed(content)
        calls = numbered(flat, "tool_calls")
        messages.append({"role": role} | flat | {"content": content, "tool_calls": calls})
    return messages
