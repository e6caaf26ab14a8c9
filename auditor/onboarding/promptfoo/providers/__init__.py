"""Reads a config's providers, and makes a target or a grader of each one that it can."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from auditor.onboarding.promptfoo.marks import MARK
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.picks import Picks
from auditor.onboarding.promptfoo.prompts import Prompt
from auditor.onboarding.promptfoo.providers import chat, http, ollama, programs
from auditor.onboarding.promptfoo.providers.base import Provider
from auditor.onboarding.promptfoo.scripts import path_of, steps_of
from auditor.onboarding.promptfoo.sources import DATA, FILE, Node, is_script
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.text import Tree
from auditor.settings.config import reword
from auditor.settings.judges import GraderEndpoint
from auditor.settings.targets import TargetSettings

_KINDS: dict[str, Callable[[Provider, Prompt, Table], Tree]] = {
    r"ollama:.+": ollama.target,
    r"exec:.*": programs.command,
    programs.PYTHON.pattern: programs.function,
}
_NAME_ANOTHER = (
    "Name another with --provider: a URL's or a model's, as promptfoo writes it, or file://FILE "
    "with its settings."
)
_MAX_RETRIES = 10


@dataclass(frozen=True)
class Entry:
    """A provider as the config lists it."""

    suite: Suite
    node: Node
    id: str
    fields: Node

    @property
    def name(self) -> str:
        """Its label, or else a part of its id that can hold no credential."""
        if label := self.fields["label"].text():
            return label
        if python := programs.PYTHON.fullmatch(self.id):
            return Path(python[1]).stem
        if self.id.startswith(("http", "exec:")) or MARK.search(self.id):
            return "bot"
        return re.sub(r"^\w+:((chat|responses|messages|completion):)?(.*/)?", "", self.id)

    @property
    def aliases(self) -> list[str]:
        return [self.id, self.id.replace(":chat:", ":"), self.fields["label"].text()]

    @property
    def is_http(self) -> bool:
        """Whether its id is a URL, or a variable that holds one."""
        return bool(re.fullmatch(r"https?(://.*)?", self.id) or MARK.match(self.id))

    def target(self, prompt: Prompt, table: Table, folder: Path, picks: Picks) -> Tree:
        """Make the target that asks this provider with a prompt, in a config's own syntax."""
        steps = steps_of(self.fields["transform"].text() or "output")
        if steps is None or (steps and not self.is_http):
            remedy = "Remove it, and import again. In an `http` target, `answer` picks a field."
            raise UncarriedError("its `transform` is a script, which is never run", remedy)
        provider = self._provider(folder, prompt.config)
        provider.picked, provider.picks = path_of(steps), picks
        make = next((it for kind, it in _KINDS.items() if re.fullmatch(kind, self.id, re.S)), None)
        if make or self.is_http:
            found = (make or http.target)(provider, prompt, table)
        elif settings := chat.endpoint(provider):
            found = chat.with_prompt(settings, provider, prompt, table)
        else:
            raise self._unknown(_NAME_ANOTHER)
        found = found | self._limits(provider, is_web="url" in found)
        provider.note_the_rest()
        return _valid(table.written(found), TargetSettings, folder)

    def grader(self, table: Table, folder: Path) -> Tree:
        """Make the endpoint of a check or a judge that this provider grades for."""
        provider = self._provider(folder, self.node.holding(None))
        is_ollama = self.id.startswith("ollama:")
        if not (found := ollama.endpoint(provider) if is_ollama else chat.endpoint(provider)):
            raise self._unknown("Name a chat model with --grader, as in openai:chat:MODEL.")
        provider.note_the_rest()
        # The grader's own prompt says what form the grade takes.
        for key in ("response_format", "text", "tools", "tool_choice", "functions"):
            found.get("body", {}).pop(key, None)
        return _valid(table.written(found), GraderEndpoint, folder)

    def _provider(self, folder: Path, over: Node) -> Provider:
        suite, config = self.suite, self.fields["config"]
        if isinstance(config.value, str):
            config = config.holding(suite.sources.loaded(config.text(), config))
        settings = {key: each[key].plain() for each in (config, over) for key in each.mapping()}
        own = suite.declared(self.fields["env"])
        settings = suite.templates.with_environment(settings, own)
        return Provider(suite, self.node, self.id, settings, folder, own)

    def _limits(self, provider: Provider, *, is_web: bool) -> Tree:
        found: Tree = {}
        delay_ms = (self.fields["delay"] or self.suite.option("delay")).value
        if _is_count(at_once := self.suite.option("maxConcurrency").value):
            found["concurrency"] = 1 if programs.PYTHON.fullmatch(self.id) else min(at_once, 1000)
        if _is_count(delay_ms):
            found["rate_limit"] = f"1/{delay_ms}ms"
        if _is_count(timeout_ms := self.suite.option("timeoutMs").value):
            found["timeout"] = f"{timeout_ms}ms"
        if is_web and isinstance(retries := provider.take("maxRetries"), int):
            found["retries"] = min(retries, _MAX_RETRIES)
        return found

    def _unknown(self, remedy: str) -> UncarriedError:
        if is_script(self.id):
            return UncarriedError("it is a script in another language than Python", remedy)
        family = re.match(r"[A-Za-z-]{0,30}", self.id)
        assert family
        return UncarriedError(f"the kind `{family[0]}` has nothing like it here", remedy)


def entries(suite: Suite, given: Node, *, in_file: bool = False) -> Iterator[Entry]:
    """Yield the providers of a list, in any of the ways that promptfoo lets one be written."""
    for node in given.items():
        name, fields = node, node.holding({})
        if isinstance(node.value, dict) and len(node.value) == 1 and "id" not in node.value:
            (key,) = node.value
            name, fields = node.holding(key), node[key]
        elif isinstance(node.value, dict):
            name, fields = node["id"], node
        if not name:
            raise node.error("give the provider an `id`, such as openai:chat:MODEL or a URL")
        with suite.left_out.leaving_out("A provider", node.place):
            text = suite.templates.with_environment(name.text())
            if text.startswith(FILE) and text.endswith(DATA) and not in_file:
                for path in suite.sources.paths(text, node):
                    yield from entries(suite, suite.sources.data(path), in_file=True)
            else:
                yield Entry(suite, node, text, fields)


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _valid(settings: Tree, kind: Any, folder: Path) -> Tree:
    try:
        TypeAdapter(kind).validate_python(settings, context={"folder": folder, "files": set()})
    except ValidationError as error:
        first = error.errors()[0]
        key = f"its `{first['loc'][1]}`" if first["loc"][1:] else "it"
        remedy = "Correct the provider, and import again."
        raise UncarriedError(f"{key} would be refused here ({reword(first)})", remedy) from None
    return settings
