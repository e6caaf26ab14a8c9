"""Langfuse's observations."""

from auditor.ingest.otlp.dialects import genai
from auditor.ingest.otlp.dialects.said import Said, tokens_in
from auditor.ingest.otlp.messages import call_of
from auditor.ingest.otlp.payloads import read_input, read_output, read_passages, read_structured
from auditor.ingest.otlp.piece import GUARD, MARK, MODEL, RETRIEVAL, STEP, TOOL
from auditor.ingest.otlp.record import Record
from auditor.ingest.otlp.values import first, word

KINDS = {
    **dict.fromkeys(("span", "chain", "agent"), STEP),
    **dict.fromkeys(("guardrail", "evaluator"), GUARD),
    "generation": MODEL,
    "retriever": RETRIEVAL,
    "tool": TOOL,
}
_INPUTS = "langfuse.trace.input", "langfuse.observation.input"
_OUTPUTS = "langfuse.trace.output", "langfuse.observation.output"


def read(record: Record) -> Said | None:
    found = record.attributes
    if first(found, "langfuse.observation.type", *_INPUTS, *_OUTPUTS) is None:
        return None
    said = _observation(
        KINDS.get(word(found.get("langfuse.observation.type", "span")), MARK), record
    )
    # `is_app_root` won't do: it is set on each of several calls whose parent isn't exported.
    said = said._replace(is_root=found.get("langfuse.internal.as_root") is True)
    if found.get("langfuse.observation.level") == "ERROR":
        return said._replace(error=found.get("langfuse.observation.status_message") or "")
    return said


def _observation(kind: str, record: Record) -> Said:
    if kind in (GUARD, MARK):
        return Said(kind)
    given, returned = record.json(*_INPUTS), record.json(*_OUTPUTS)
    if kind == RETRIEVAL:
        return Said(kind, read_input(given), passages=tuple(read_passages(returned)))
    if kind == TOOL:
        if isinstance(given, dict) and given.keys() == {"args", "kwargs"} and not given["args"]:
            given = given["kwargs"]
        return Said(kind, call=call_of(None, record.name, given, returned))
    if kind == STEP:
        return Said(kind, read_input(given), read_output(returned))
    said = genai.read_as(MODEL, record)
    return said._replace(
        input=said.input if given is None else read_input(given),
        output=said.output if returned is None else read_structured(returned),
        tokens=tokens_in(record.json("langfuse.observation.usage_details")) or said.tokens,
        version=record.attributes.get("langfuse.observation.model.name") or said.version,
        client="langfuse",
    )
