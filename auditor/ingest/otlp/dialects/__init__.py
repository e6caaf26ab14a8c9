"""The clients' dialects. Each has a `read`, which returns None for a record that isn't its own."""

from collections.abc import Callable

from auditor.ingest.otlp.dialects import (
    genai,
    genai_events,
    langfuse,
    openinference,
    openllmetry,
    vercel,
)
from auditor.ingest.otlp.dialects.said import Said
from auditor.ingest.otlp.record import Record

DIALECTS: tuple[Callable[[Record], Said | None], ...] = (
    genai_events.read,
    openinference.read,
    langfuse.read,
    vercel.read,
    openllmetry.read,
    genai.read,  # Last, as the others send some of its attributes too.
)

SESSION_KEYS = (
    "session.id",
    "gen_ai.conversation.id",
    "langfuse.session.id",
    "traceloop.association.properties.session_id",
    "ai.telemetry.metadata.sessionId",
    "ai.telemetry.metadata.session_id",
    "ai.settings.context.sessionId",
)
METADATA_PREFIXES = (
    "langfuse.trace.metadata.",
    "langfuse.observation.metadata.",
    "traceloop.association.properties.",
    "ai.telemetry.metadata.",
    "ai.settings.context.",
)
METADATA_OBJECTS = "metadata", "langfuse.trace.metadata", "langfuse.observation.metadata"

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_LOGS = "which sends it as log events, so the service needs an OTLP logs exporter too"
REMEDIES = {
    "genai": f"Set {_CAPTURE}=SPAN_ONLY, or EVENT_ONLY, {_LOGS}.",
    "genai-old": (
        f"Set OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and {_CAPTURE}=SPAN_ONLY. "
        f"Or set only {_CAPTURE}=true, {_LOGS}."
    ),
    "openinference": (
        "Unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other "
        "OPENINFERENCE_HIDE_* variables for messages and text, or their like in TraceConfig."
    ),
    "openllmetry": (
        "Set TRACELOOP_TRACE_CONTENT=true. If it is set to send events, the text goes as "
        "logs, so the service needs an OTLP logs exporter too."
    ),
    "langfuse": (
        "Set LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED=true, leave capture_input and "
        "capture_output on, and give each generation its input and output."
    ),
    "vercel": "Set recordInputs and recordOutputs to true in the call's telemetry options.",
}
"""By client, how to turn its text on."""
