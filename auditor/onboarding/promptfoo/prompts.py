"""Reads a config's prompts, and gives the text and the messages that each makes of a test."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from auditor.clients.calls import parsed
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.sources import DATA, FILE, Node, is_script
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.templates import Templates, Variables, js_json

PREFIX, SUFFIX = "__prefix", "__suffix"
"""Among a test's variables, the text that it puts around each prompt."""

_PATH = re.compile(
    r"[^\n{]*\.(txt|md|j2|jsonl?|ya?ml|csv)|[\w.*-]*/[\w./*-]+|(exec:|[a-z]+://)\S.*"
)
_DIVIDER = re.compile(r"^[ \t]*---[ \t]*$", re.M)


@dataclass(frozen=True)
class Prompt:
    template: str
    node: Node
    name: str
    """Its label or its file's name, if it has either."""
    aliases: list[str]
    """What a test or a provider may call it."""
    config: Node

    def render(self, templates: Templates, variables: Variables) -> str:
        whole = variables.get(PREFIX, "") + self.template + variables.get(SUFFIX, "")
        if isinstance(tree := parsed(whole), str):
            return templates.render_loosely(whole, variables)
        return js_json(templates.filled(tree, variables), indent=2)


def messages_of(text: str) -> list[Any]:
    """Give the messages that a rendered prompt stands for."""
    found = parsed(text)
    if text.lstrip().startswith("- role:"):
        try:
            has_alias = any(isinstance(each, yaml.AliasToken) for each in yaml.scan(text))
            found = None if has_alias else yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            found = None
    elif isinstance(found, str) and not re.fullmatch(r"\[\s*\{.*\]", text.strip(), re.S):
        return [{"role": "user", "content": text}]
    if isinstance(found, list) and found and all(isinstance(each, dict) for each in found):
        return found
    raise UncarriedError(
        "for some test, the prompt looks like JSON or YAML and is no list of messages",
        "Write `| dump` after each variable that stands for a whole value, and import again.",
    )


def read_prompts(suite: Suite) -> list[Prompt]:
    given = suite.root["prompts"]
    entries = given.items() or [given.holding("{{prompt}}")]
    if isinstance(given.value, dict):
        entries = [given.holding({"raw": raw, "label": name}) for raw, name in given.value.items()]
    prompts: list[Prompt] = []
    for entry in entries:
        with suite.left_out.leaving_out("A prompt", entry.place):
            prompts += _prompts(suite, entry)
    return prompts


def _prompts(suite: Suite, entry: Node) -> Iterator[Prompt]:
    fields = entry if isinstance(entry.value, dict) else entry.holding({"raw": entry.value})
    raw, label, config = (
        (fields["raw"] or fields["id"]).text(),
        fields["label"].text(),
        fields["config"],
    )
    if not raw:
        raise entry.error("give a prompt as text, as `file://PATH`, or with `raw` or `id`")
    aliases = [*filter(None, [label, fields["id"].text(), raw])]
    is_link = raw.startswith(("http://", "https://"))
    is_file = raw.startswith(FILE) or _PATH.fullmatch(raw) or (is_script(raw) and " " not in raw)
    if is_link or not is_file:
        yield Prompt(raw, entry, label, aliases, config)
        return
    if raw.startswith("exec:"):
        raise UncarriedError(
            "it comes from a program, which an import never runs",
            "Write the prompt as a template, and import again.",
        )
    for path in suite.sources.paths(raw, entry):
        found = [each for each in _in_file(suite, path, entry) if each[0].strip()]
        if not found:
            raise entry.error(f"{path} holds no prompt. Write one, or remove this entry")
        for template, name in found:
            known = [*aliases, *filter(None, [name]), path.name]
            shown = name or label or (path.stem if len(found) == 1 else "")
            yield Prompt(template, entry, shown, known, config)


def _in_file(suite: Suite, path: Path, entry: Node) -> list[tuple[str, str]]:
    """List a file's templates, each with its label if it has one."""
    sources, suffix = suite.sources, path.suffix.lower()
    if suffix == ".csv":
        rows = [*sources.table(path, ["prompt", "label"])]
        if not all(row["prompt"] for row in rows):
            raise entry.error(f"give {path} the header `prompt`, and a prompt in each row")
        return [(row["prompt"].text(), row["label"].text()) for row in rows]
    text = sources.text(path)
    if suffix == ".txt":
        return [(each.strip(), "") for each in _DIVIDER.split(text)]
    if suffix == ".jsonl":
        return [(each, "") for each in text.split("\n")]
    if suffix in DATA and _is_data(text, suffix):
        return [(js_json(sources.loaded(sources.data(path).plain(), entry)), "")]
    return [(text, "")]


def _is_data(text: str, suffix: str) -> bool:
    """Say whether a file can be parsed as it is. Many can be only once they are filled in."""
    try:
        json.loads(text) if suffix == ".json" else yaml.load(text, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        return False
    return True
