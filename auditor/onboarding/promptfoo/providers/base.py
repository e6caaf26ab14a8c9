"""A provider's settings, and what every kind of provider does with them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from auditor.onboarding.promptfoo.marks import MARK
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.picks import Picks
from auditor.onboarding.promptfoo.sources import Node
from auditor.onboarding.promptfoo.suite import Suite
from auditor.onboarding.promptfoo.templates import js_text
from auditor.onboarding.text import Tree

# These only price or show an answer.
_IDLE = ("cost", "inputCost", "outputCost", "showThinking", "basePath", "tokenEstimation")


@dataclass
class Provider:
    suite: Suite
    node: Node
    id: str
    config: Tree
    """With `{{env.NAME}}` filled in."""
    folder: Path
    """That of the config being written."""
    own_environment: dict[str, str]
    picked: str = ""
    """The path that its own `transform` follows."""
    picks: Picks = field(default_factory=Picks)
    _taken: set[str] = field(default_factory=lambda: {*_IDLE})

    def take(self, key: str, default: Any = None) -> Any:
        """Give a setting, with the content of the files that it names."""
        self._taken.add(key)
        value = self.config.get(key)
        if value is None:
            return default
        return self.suite.templates.with_environment(self.suite.sources.loaded(value, self.node))

    def take_all(self, *keys: str) -> Tree:
        return {key: value for key in keys if (value := self.take(key)) is not None}

    def take_text(self, key: str, default: str = "") -> str:
        if isinstance(value := self.take(key, default), dict | list):
            raise self.node.error(f"write `config.{key}` as text, in quotes if it holds `{{{{`")
        return js_text(value)

    def take_mapping(self, key: str) -> Tree:
        if not isinstance(value := self.take(key, {}), dict):
            raise self.node.error(f"write `config.{key}` as keys and values")
        return value

    def take_texts(self, key: str) -> dict[str, str]:
        return {name: js_text(each) for name, each in self.take_mapping(key).items()}

    def skip(self, *keys: str) -> None:
        self._taken.update(keys)

    def refuse(self, reasons: dict[str, str]) -> None:
        """Leave the provider out if it has one of these settings. Each comes with its remedy."""
        for key, remedy in reasons.items():
            if self.config.get(key):
                raise UncarriedError(f"its `{key}` has nothing like it here", remedy)

    def variable(self, *names: str) -> str:
        """Give the first of these variables of the environment that is set, or else nothing."""
        environment = self.suite.environment
        own = (self.own_environment[each] for each in names if each in self.own_environment)
        others = (environment.value(each) for each in names if environment.has(each))
        return next(own, "") or next(others, "")

    def api_key(self, usual: str, *, is_needed: bool = True) -> str:
        environment, name = self.suite.environment, self.take_text("apiKeyEnvar")
        is_needed = self.take("apiKeyRequired", is_needed or bool(name))
        if not re.fullmatch(r"\w*", name) or MARK.search(name):
            raise self.node.error("`apiKeyEnvar` takes a variable's name. Put a key in `apiKey`")
        if key := self.take_text("apiKey"):
            return str(environment.hidden(key, "api_key", self.node.place))
        return self.variable(name or usual) or (environment.value(name or usual) * bool(is_needed))

    def moved(self, path: str) -> str:
        """Write a path of the promptfoo config's as the new config must."""
        if MARK.match(path) or Path(path).is_absolute():
            return path
        file = self.suite.sources.folder / path
        return os.path.relpath(file.parent.resolve() / file.name, self.folder.resolve())

    def changed(self, what: str, remedy: str) -> None:
        self.suite.changed.add(self.node.place, what, remedy)

    def note_the_rest(self) -> None:
        for key in [key for key in self.config if key not in self._taken]:
            remedy = "If the service needs it, add it to the target's `body` or `headers`."
            name = re.sub(r"[:\s].*", " ...", key, flags=re.S)[:40]
            self.suite.left_out.add(self.node.place, f"A provider's setting `{name}`.", remedy)
