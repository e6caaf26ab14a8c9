"""Writes the config as commented YAML. No comment holds a word of the user's or the service's."""

import json
import math
import re
from typing import Any

import yaml

from auditor.onboarding.request import Tree

SCHEMA_FILE = "auditor.schema.json"

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*|https?://[A-Za-z0-9_.:/-]*[A-Za-z0-9/]")
_YAML_WORDS = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
_COMMENT_COLUMN = 44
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
        f"# yaml-language-server: $schema=./{SCHEMA_FILE}",
        "# Paths are relative to this file. After an edit, run `auditor check`.",
        "",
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
