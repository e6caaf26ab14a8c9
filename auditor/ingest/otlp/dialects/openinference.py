"""OpenInference, which flattens messages into numbered attributes."""

from typing import Any

from auditor.ingest.otlp.dialects.said import Said, tokens_in, tokens_of
from auditor.ingest.otlp.messages import call_of
from auditor.ingest.otlp.payloads import Turn, read_input, read_output, read_passages
from auditor.ingest.otlp.piece import GUARD, MARK, MODEL, RETRIEVAL, STEP, TOOL
from auditor.ingest.otlp.record import Attributes, Record, numbered
from auditor.ingest.otlp.values import first, word

KINDS = {
    "llm": MODEL,
    "chain": STEP,
    "agent": STEP,
    "retriever": RETRIEVAL,
    "tool": TOOL,
    "guardrail": GUARD,
    "evaluator": GUARD,
}
_CHAT_KEYS = {"messages", "contents", "input"}


def read(record: Record) -> Said | None:
    found = record.attributes
    if "openinference.span.kind" not in found:
        return None
    kind = KINDS.get(word(found["openinference.span.kind"]), MARK)
    if kind == MODEL:
        return _model_call(record)
    if kind == STEP:
        given, returned = record.json("input.value"), record.json("output.value")
        return Said(STEP, read_input(given), read_output(returned))
    if kind == RETRIEVAL:
        listed = [each.get("document.content") for each in record.numbered("retrieval.documents")]
        # The whole output has any documents that the SDK's limit on attributes dropped.
        passages = max(read_passages(listed), read_passages(record.json("output.value")), key=len)
        return Said(RETRIEVAL, read_input(record.json("input.value")), passages=tuple(passages))
    if kind == TOOL:
        call_id, name = first(found, "tool.id", "tool_call.id"), found.get("tool.name")
        given, result = found.get("input.value"), record.json("output.value")
        return Said(TOOL, call=call_of(call_id, name or record.name, given, result))
    return Said(kind)


def _model_call(record: Record) -> Said:
    found = record.attributes
    # The SDK's limit drops numbered attributes from a long chat, and leaves `input.value` whole.
    request = record.json("input.value")
    asked = read_input(request)
    if not (asked.is_shown and isinstance(request, dict) and request.keys() & _CHAT_KEYS):
        listed = _messages(record, "llm.input_messages")
        asked = read_input(listed) if listed else asked
    response = record.json("output.value")
    whole = read_output(response, is_model=True)
    output = read_output(_messages(record, "llm.output_messages"), is_model=True)
    if not output.text and whole.is_shown and (whole.text or whole.calls or not output.calls):
        output = whole
    if not isinstance(response, dict):
        response = {}
    counts = (found.get(f"llm.token_count.{name}") for name in ("total", "prompt", "completion"))
    return Said(
        MODEL,
        asked,
        Turn(output.text, output.calls, output.abstained or whole.abstained, output.is_shown),
        tokens=tokens_of(*counts) or tokens_in(response.get("usage")),
        version=response.get("model") or found.get("llm.model_name"),
        response_id=response.get("id") or _langchain_id(response),
        finish_reason=found.get("llm.finish_reason"),
        client="openinference",
    )


def _langchain_id(response: dict[str, Any]) -> Any:
    output = response.get("llm_output")
    return output.get("id") if isinstance(output, dict) else None


def _messages(record: Record, prefix: str) -> list[dict[str, Any]]:
    return [_message(each) for each in record.numbered(prefix)]


def _message(flat: Attributes) -> dict[str, Any]:
    parts = [
        {"type": each.get("message_content.type"), "text": each.get("message_content.text")}
        for each in numbered(flat, "message.contents")
    ]
    calls = [
        {
            "id": each.get("tool_call.id"),
            "name": each.get("tool_call.function.name"),
            "arguments": each.get("tool_call.function.arguments"),
        }
        for each in numbered(flat, "message.tool_calls")
    ]
    return {
        "role": flat.get("message.role"),
        "content": flat.get("message.content", parts),
        "tool_call_id": flat.get("message.tool_call_id"),
        "tool_calls": calls,
    }
