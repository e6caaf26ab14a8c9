"""Writes a first config for live traffic, and says how to send some."""

import json
import os
import shlex
from pathlib import Path
from typing import Any
from urllib.parse import quote

from auditor.errors import InputError
from auditor.onboarding.init.layout import live_block, live_config_text
from auditor.onboarding.init.proposal import in_flags
from auditor.onboarding.saving import load_text, require_free, save_text
from auditor.onboarding.text import literal
from auditor.settings.address import DEFAULT_ADDRESS

_URL = f"http://{DEFAULT_ADDRESS}"
_FIRST_ANSWER = [{"id": "first", "query": "Do you ship abroad?", "answer": "Yes, to 30 countries."}]


def checked_block(path: Path, name: str, service: str | None) -> str:
    """Return the audit as it stands under `audits`. Raises InputError if a name won't do."""
    if not os.path.lexists(path):
        require_free(path)
    block = live_block(name, service and literal(service))
    try:
        load_text(path, live_config_text(block))
    except InputError as error:
        raise InputError(in_flags(str(error))) from None
    return block


def write_live_config(path: Path, block: str) -> None:
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists already, and is never overwritten. Add the lines above to its "
            "`audits`, under a name that is free, or name a new file with --config."
        )
    save_text(path, live_config_text(block))


def next_steps(name: str, service: str | None, config_flag: str) -> dict[str, Any]:
    """Give the commands and the environment that bring a first answer in."""
    route = f"{_URL}/api/v1/audits/{quote(name, safe='')}/answers"
    sending = ["-H", "Content-Type: application/json", "-d", json.dumps(_FIRST_ANSWER)]
    return {
        "serve": f"auditor serve{config_flag}",
        "environment": {
            "OTEL_EXPORTER_OTLP_ENDPOINT": _URL,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
            **({"OTEL_SERVICE_NAME": service} if service else {}),
            "OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental",
            "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
        },
        "curl": shlex.join(["curl", "-sS", route, *sending]),
        "status": f"auditor status{config_flag}",
    }


def steps_text(path: Path, name: str, steps: dict[str, Any]) -> str:
    exports = (f"export {key}={shlex.quote(value)}" for key, value in steps["environment"].items())
    parts = {
        "Start the daemon:": [steps["serve"]],
        "If the service has OpenTelemetry, start it with these. The last two turn its text on:": [
            *exports
        ],
        "Or post answers as JSON. This one is made up, and counts as one answer:": [steps["curl"]],
        f"Within a minute it shows at {_URL}, and in:": [steps["status"]],
    }
    said = [f"Wrote {path}, with the live audit `{name}`. Set its contracts to what you need."]
    said += ["\n    ".join([title, *lines]) for title, lines in parts.items()]
    return "\n\n".join(said)
