"""Writes the config as commented YAML. No comment holds a word of the user's or the service's."""

import json
import math
import re
from typing import Any

import yaml

from auditor.onboarding.request import Tree
from auditor.settings.address import DEFAULT_ADDRESS

SCHEMA_FILE = "auditor.schema.json"

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*|https?://[A-Za-z0-9_.:/-]*[A-Za-z0-9/]")
_YAML_WORDS = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
_COMMENT_COLUMN = 44
_TOP = (
    f"# yaml-language-server: $schema=./{SCHEMA_FILE}",
    "# Paths are relative to this file. After an edit, run `auditor check`.",
    "",
)
_NOTES = {
    "body": "Sent as JSON.",
    "stream": "The reply comes in pieces.",
    "answer": "Where the text is in the reply.",
    "abstained": "True when it declines.",
    "cache_hit": "Gives cache_hit_rate.",
    "error": "Marks a failure that has status 200.",
    "version": "Shown in reports when it changes.",
}


def config_text(name: str, holdout: Tree, target: Tree, contracts: Tree) -> str:
    lines = [
        *_TOP,
        "audits:",
        f"  {_flow(name)}:",
        f"    holdout: {_flow(holdout if len(holdout) > 1 else holdout['path'])}",
        "",
        "    target:",
        *(_line(f"      {key}: {_flow(target[key])}", _NOTES.get(key)) for key in target),
        "",
        _line("    judge: auto", "Or match, exact, number, choice, regex, llm, python."),
        "",
        "    # Bound both: a bot can always be wrong less by declining more.",
        "    contracts:",
        *_contracts(contracts),
        "",
        "    # For `auditor serve`. To be paged, add `notify` beside `audits`.",
        "    schedule: every 5m",
        _line("    sample: 100", "Queries in each scheduled run."),
    ]
    return "\n".join(lines) + "\n"


def live_config_text(block: str) -> str:
    lines = [
        *_TOP,
        "# To be paged, add `notify`. To take traffic from other machines, set both of these:",
        f"# listen: 0.0.0.0:{DEFAULT_ADDRESS.port}",
        '# ingest: {token: "${INGEST_TOKEN}"}',
        "",
        "audits:",
        block,
    ]
    return "\n".join(lines) + "\n"


def live_block(name: str, service: str | None) -> str:
    """Write a live audit as it stands under `audits`."""
    own = f"service: {_flow(service)}" if service else "# service: my-service"
    lines = [
        f"  {_flow(name)}:",
        "    live:",
        _line(f"      {own}", "Only the traces with this service.name."),
        _line("      quiet_after: 1h", "Blind after so long with no traffic."),
        _line("      keep_text: 30d", "Then users' text goes. The counts stay."),
        _line("      mask: [email, card, phone]", "Hidden before anything is stored."),
        "",
        _line("    window: 24h", "The rates count one answer of each session."),
        "    contracts:",
        _line("      i_dont_know_rate: {max: 0.25}", "Declined queries."),
        _line("      error_rate: {max: 0.05}", "Errors that the service reports."),
        _line("      complaint_rate: {max: 0.02}", "Thumbs-down, if the service sends feedback."),
        _line("      # falsification_rate: {max: 0.1}", "Takes verdicts, or `auditor review`."),
    ]
    return "\n".join(lines)


def _contracts(contracts: Tree) -> list[str]:
    notes = {"falsification_rate": "Wrong answers.", "i_dont_know_rate": "Declined queries."}
    return [
        _line(f"      {rate}: {_flow(contracts[rate])}", note)
        if rate in contracts
        else _line(f"      # {rate}: {{max: 0.05}}", "Once the hold-out has references.")
        for rate, note in notes.items()
    ]


def _line(setting: str, note: str | None) -> str:
    return f"{setting:{_COMMENT_COLUMN - 2}}  # {note}" if note else setting


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=math.inf).strip()
