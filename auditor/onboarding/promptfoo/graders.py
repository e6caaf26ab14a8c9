"""Finds the language models that grade for a config's rubrics and its judge."""

from pathlib import Path

from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.planning import Group
from auditor.onboarding.promptfoo.providers import entries
from auditor.onboarding.promptfoo.sources import Node
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.text import Tree

_PROMPTFOOS_OWN = "openai:chat:gpt-5.5"
_NAME_ONE = "Name a chat model with --grader, as in openai:chat:MODEL, and import again."


class Graders:
    def __init__(self, suite: Suite, group: Group, folder: Path, chosen: str | None) -> None:
        self._suite, self._group, self._folder = suite, group, folder
        self._chosen = Node(chosen, suite.sources, suite.root.path, where="--grader")
        self._made: dict[str, Tree] = {}
        self.checks: dict[str, Tree] = {}
        """The config's `rubric` checks, one for each grader."""

    def check_for(self, named: Node) -> str:
        """Name the `rubric` check of the provider that an assertion names, or of the default."""
        check = {"type": "rubric", "endpoint": self.endpoint(named) or self._default()}
        known = (name for name, each in self.checks.items() if each == check)
        name = next(known, "rubric" + f"_{len(self.checks) + 1}" * bool(self.checks))
        self.checks[name] = check
        return name

    def endpoint(self, named: Node) -> Tree | None:
        """Give the grader that the user, the assertion or the config names, if any does."""
        node = self._chosen or named or self._suite.option("grader")
        if isinstance(node.value, dict) and node.value.keys() & {"text", "embedding"}:
            node = node["text"]
        if node and (key := repr(node.value)) not in self._made:
            for entry in entries(self._suite, node):
                self._made[key] = entry.grader(self._group.table, self._folder)
        return self._made.get(repr(node.value))

    def _default(self) -> Tree:
        """Take OpenAI's model, as promptfoo does, or with no key for it a model under audit."""
        if "" in self._made:
            return self._made[""]
        suite, group = self._suite, self._group
        place, targets = suite.root.place, [*group.targets.values()]
        pairs = zip(group.providers, targets, strict=True)
        models = [it for it, target in pairs if "model" in target or it.id.startswith("ollama:")]
        needs_key = any(each.get("api_key") == "${OPENAI_API_KEY}" for each in targets)
        if needs_key or suite.environment.has("OPENAI_API_KEY"):
            entry, whose = next(entries(suite, suite.root.holding(_PROMPTFOOS_OWN))), "OpenAI's"
        elif models:
            entry, whose = models[0], "the audited"
        else:
            raise UncarriedError("no grader is named, and OPENAI_API_KEY isn't set", _NAME_ONE)
        found = self._made[""] = entry.grader(group.table, self._folder)
        what = f"The config names no grader, so {whose} model {found['model']} grades the rubrics."
        suite.changed.add(place, what, "To choose another, edit the check's `endpoint`.")
        return found
