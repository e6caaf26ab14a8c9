"""Writes the lines of a config as commented YAML."""

import json
import math
import re
from typing import Any

import yaml

Tree = dict[str, Any]

SCHEMA_FILE = "auditor.schema.json"

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*|https?://[A-Za-z0-9_.:/-]*[A-Za-z0-9/]")
_YAML_WORDS = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
_COMMENT_COLUMN = 44
TOP = (
    f"# yaml-language-server: $schema=./{SCHEMA_FILE}",
    "# Paths are relative to this file. After an edit, run `auditor check`.",
    "",
)
TARGET_NOTES = {
    "body": "Sent as JSON.",
    "stream": "The reply comes in pieces.",
    "answer": "Where the text is in the reply.",
    "abstained": "True when it declines.",
    "cache_hit": "Gives cache_hit_rate.",
    "error": "Marks a failure that has status 200.",
    "version": "Shown in reports when it changes.",
    "context": "The retrieved passages.",
    "tool_calls": "The tools that it called.",
    "tokens": "Several matches are added up.",
}


def literal(text: str) -> str:
    """Escape a text, so that the config finds no `${...}` in it."""
    return text.replace("${", "$${")


def contract_lines(contracts: Tree) -> list[str]:
    """Write the usual contracts as they stand under an audit's `contracts`."""
    notes = {"falsification_rate": "Wrong answers.", "i_dont_know_rate": "Declined queries."}
    return [
        noted(f"      {rate}: {flow(contracts[rate])}", note)
        if rate in contracts
        else noted(f"      # {rate}: {{max: 0.05}}", "Once the hold-out has references.")
        for rate, note in notes.items()
    ]


def noted(setting: str, note: str | None) -> str:
    """Put a comment, if there is one, beside a line."""
    return f"{setting:{_COMMENT_COLUMN - 2}}  # {note}" if note else setting


def flow(value: Any) -> str:
    """Write a value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=math.inf).strip()
