"""The GenAI conventions' old mode, which sends each message as an event."""

from auditor.ingest.otlp.dialects.said import Said
from auditor.ingest.otlp.messages import ASSISTANT, TOOL, USER
from auditor.ingest.otlp.payloads import read_input, read_output
from auditor.ingest.otlp.piece import MARK, MODEL
from auditor.ingest.otlp.record import Record

_ROLES = {"gen_ai.user.message": USER, "gen_ai.tool.message": TOOL, "gen_ai.choice": ASSISTANT}


def read(record: Record) -> Said | None:
    if not record.is_event:
        return None
    name = record.name or record.attributes.get("event.name")
    if not isinstance(name, str) or name not in _ROLES:
        return None
    role = _ROLES[name]
    body = record.parsed(record.body) or record.json("gen_ai.event.content") or record.attributes
    if not isinstance(body, dict):
        body = {"content": body}
    if role != ASSISTANT:
        asked = read_input([body | {"role": role}])
        return Said(MODEL if asked.is_shown or asked.calls else MARK, asked)
    if body.get("index"):
        return Said(MARK)
    message = record.parsed(body.get("message", body))
    if not isinstance(message, dict):
        message = {"content": message}
    output = read_output([{"tool_calls": body.get("tool_calls")} | message | {"role": role}])
    return Said(MODEL, output=output, finish_reason=body.get("finish_reason"))
