"""OpenTelemetry's GenAI conventions, on a span or on the event that holds a call's details."""

from auditor.ingest.otlp.dialects.said import Said, tokens_of
from auditor.ingest.otlp.messages import call_of
from auditor.ingest.otlp.payloads import QUESTION_KEYS, read_input, read_output, read_passages
from auditor.ingest.otlp.piece import MARK, MODEL, RETRIEVAL, STEP, TOOL
from auditor.ingest.otlp.record import Record
from auditor.ingest.otlp.values import first, word

KINDS = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion"), MODEL),
    **dict.fromkeys(("acompletion", "responses", "aresponses"), MODEL),  # LiteLLM's.
    **dict.fromkeys(("invoke_agent", "invoke_workflow"), STEP),
    **dict.fromkeys(("retrieval", "vector_db_retrieve"), RETRIEVAL),
    "execute_tool": TOOL,
}
_INPUTS = "gen_ai.input.messages", "gen_ai.prompt"
_OUTPUTS = "gen_ai.output.messages", "gen_ai.completion"
_QUESTIONS = tuple(f"gen_ai.prompt.variable.{name}" for name in (*QUESTION_KEYS, "input"))


def read(record: Record) -> Said | None:
    found = record.attributes
    if operation := word(found.get("gen_ai.operation.name")):
        return read_as(KINDS.get(operation, MARK), record)
    if first(found, *_INPUTS, *_OUTPUTS, "gen_ai.usage.output_tokens") is not None:
        return read_as(MODEL, record)
    return None


def read_as(kind: str, record: Record) -> Said:
    """Read the conventions' attributes from a record whose kind is known."""
    found = record.attributes
    if kind == TOOL:
        name = found.get("gen_ai.tool.name") or record.name
        given, result = found.get("gen_ai.tool.call.arguments"), "gen_ai.tool.call.result"
        call = call_of(found.get("gen_ai.tool.call.id"), name, given, record.json(result))
        return Said(TOOL, call=call)
    if kind == RETRIEVAL:
        passages = read_passages(record.json("gen_ai.retrieval.documents"))
        asked = read_input(found.get("gen_ai.retrieval.query.text"))
        return Said(RETRIEVAL, asked, passages=tuple(passages))
    if kind not in (MODEL, STEP):
        return Said(kind)
    asked = read_input(record.json(*_INPUTS))
    if question := read_input(first(found, *_QUESTIONS)).text:
        asked = asked._replace(text=question)
    context = found.get("gen_ai.prompt.variable.context")
    return Said(
        kind,
        asked,
        read_output(record.json(*_OUTPUTS), is_model=kind == MODEL),
        passages=tuple(read_passages(context)) if context else (),
        tokens=tokens_of(
            first(found, "gen_ai.usage.total_tokens", "llm.usage.total_tokens"),
            first(found, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
            first(found, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
        ),
        version=found.get("gen_ai.response.model"),
        response_id=found.get("gen_ai.response.id"),
        finish_reason=found.get("gen_ai.response.finish_reasons"),
        client=_client(record),
    )


def _client(record: Record) -> str:
    found = record.attributes
    if record.source.scope in ("ai", "gen_ai"):
        return "vercel"
    if "gen_ai.is_streaming" in found or "traceloop.workflow.name" in found:
        return "openllmetry"
    return "genai" if "gen_ai.provider.name" in found else "genai-old"
