"""The older mode of Vercel's AI SDK. Its newer one follows the GenAI conventions."""

from auditor.ingest.otlp.dialects.said import Said, tokens_of
from auditor.ingest.otlp.messages import ASSISTANT, call_of
from auditor.ingest.otlp.payloads import Turn, read_input, read_output
from auditor.ingest.otlp.piece import MARK, MODEL, STEP, TOOL
from auditor.ingest.otlp.record import Record
from auditor.ingest.otlp.values import first, word

KINDS = {
    **dict.fromkeys(("generatetext", "streamtext", "generateobject", "streamobject"), STEP),
    **dict.fromkeys(("dogenerate", "dostream"), MODEL),
    "toolcall": TOOL,
}
"""By the last word of `ai.operationId`."""


def read(record: Record) -> Said | None:
    found = record.attributes
    if "ai.operationId" not in found:
        return None
    kind = KINDS.get(word(found["ai.operationId"]).rpartition(".")[2], MARK)
    if kind == MARK:
        return Said(MARK)
    if kind == TOOL:
        call_id, name = found.get("ai.toolCall.id"), found.get("ai.toolCall.name")
        given = first(found, "ai.toolCall.args", "ai.toolCall.input")
        result = record.json("ai.toolCall.result", "ai.toolCall.output")
        return Said(TOOL, call=call_of(call_id, name, given, result))
    text = first(found, "ai.response.text", "ai.response.object", "ai.result.text")
    calls = record.json("ai.response.toolCalls")
    reply = {"role": ASSISTANT, "content": text, "tool_calls": calls}
    return Said(
        kind,
        read_input(record.json("ai.prompt.messages", "ai.prompt")),
        Turn() if text is None and calls is None else read_output(reply),
        tokens=tokens_of(
            found.get("ai.usage.totalTokens"),
            first(found, "ai.usage.inputTokens", "ai.usage.promptTokens"),
            first(found, "ai.usage.outputTokens", "ai.usage.completionTokens"),
        ),
        version=found.get("ai.response.model"),
        response_id=found.get("ai.response.id"),
        finish_reason=found.get("ai.response.finishReason"),
        client="vercel",
    )
