"""The environment's variables that a promptfoo config reads, and the credentials that it holds."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from auditor.files import read_text
from auditor.onboarding.credentials import Credentials, with_variables
from auditor.onboarding.promptfoo.marks import MARK, OUTSIDE, map_texts, mark
from auditor.settings.secrets import is_secret

API_KEY = re.compile(
    r"\b(?:sk-(?=[\w-]*[\dA-Z])[\w-]{20,}|AIza[\w-]{30,}|(?:gh[pousr]|hf|gsk)_[A-Za-z0-9]{30,}"
    r"|xai-[A-Za-z0-9]{30,}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})",
    re.ASCII,
)
_NO_KEY = re.compile(r"none|empty|dummy|unused|ollama|lm-studio|not[-_ ]?(needed|required)", re.I)
_DECLARED = re.compile(r"^[ \t]*(?:export +)?(\w+) *= *[^\s#]", re.M)
_SHORTEST_SOUGHT = 8
# Their keys are a schema's or a dialogue's, so one called `password` holds no password.
_DESCRIPTIONS = ("tools", "functions", "response_format", "messages", "text", "output_config")


class Environment:
    def __init__(self, folder: Path) -> None:
        self.own: dict[str, str] = {}
        """The config's `env`, with marks for its credentials."""
        self._credentials = Credentials("bot")
        self._marks: dict[str, str] = {}
        self._wanted_by: dict[str, str] = {}
        dotenv = folder / ".env"
        text = read_text(dotenv, max_mib=1, errors="replace") if dotenv.is_file() else ""
        self._in_dotenv = set(_DECLARED.findall(text))

    def declared(self, variables: dict[str, str], place: str) -> dict[str, str]:
        """Give an `env` block with a mark for each credential. It keeps its name if it can."""
        found = dict(variables)
        for name, value in variables.items():
            if not is_secret(name, "") or MARK.search(value) or _NO_KEY.fullmatch(value):
                continue
            if re.fullmatch(r"\w+", name) and not self._held(name):
                self._credentials.values[name] = value
                self._wanted_by[name] = f"the credential at {place}"
            found[name] = self.hidden(value, name, place)
        return found

    def has(self, name: str) -> bool:
        return name in self.own or name in self._in_dotenv or bool(os.environ.get(name))

    def value(self, name: str) -> str:
        """Give what the config sets a variable to, or else the mark for its `${NAME}`."""
        return self.own[name] if name in self.own else self.mark_for(f"${{{name}}}")

    def mark_for(self, written: str) -> str:
        return self._marks.setdefault(written, mark(OUTSIDE, len(self._marks)))

    def written(self) -> dict[str, str]:
        """Give what each mark is written as."""
        return {each: written for written, each in self._marks.items()}

    def without_keys(self, text: str, place: str) -> str:
        """Put a mark for whatever has the form of an API key, wherever it stands."""
        return API_KEY.sub(lambda found: self.hidden(found[0], "api_key", place), text)

    def hidden(self, tree: Any, name: str, place: str) -> Any:
        """Put a mark for each credential in a body, going by its keys and by its own `name`."""
        if isinstance(tree, str) and _NO_KEY.fullmatch(tree):
            return tree
        if isinstance(tree, dict) and not name:
            return {
                key: each if key in _DESCRIPTIONS else self.hidden(each, key or "_", place)
                for key, each in tree.items()
            }
        return self._swapped(tree, lambda it: self._credentials.out_of_body(it, name), place)

    def hidden_in_url(self, url: str, place: str) -> str:
        return str(self._swapped(url, self._credentials.out_of_url, place))

    def hidden_in_headers(self, headers: dict[str, str], place: str) -> dict[str, str]:
        swap = self._credentials.out_of_header
        return dict(self._swapped(headers, lambda it: {k: swap(k, it[k]) for k in it}, place))

    def credentials(self) -> dict[str, str]:
        """Give the mark of each credential, by its value, if that is long enough to look for."""
        names = {written[2:-1]: each for written, each in self._marks.items()}
        return {
            value: each
            for name, each in names.items()
            if name in self._wanted_by or is_secret(name, "")
            if len(value := self._held(name)) >= _SHORTEST_SOUGHT
        }

    def to_export(self, config_text: str) -> dict[str, str]:
        """Say, of each variable that the config reads and that isn't set, what it stands for."""
        names = (each[2:-1] for each in self._marks if each[0] == "$" and each in config_text)
        return {
            name: self._wanted_by.get(name)
            or ("as in .env, which auditor doesn't read" if name in self._in_dotenv else "")
            or "promptfoo read it too"
            for name in names
            if name not in os.environ
        }

    def standing_in(self, config_text: str) -> AbstractContextManager[None]:
        """Set the missing variables for a while, so that the config can be loaded."""
        return with_variables(dict.fromkeys(self.to_export(config_text), "unset"))

    def _held(self, name: str) -> str:
        return self._credentials.values.get(name) or os.environ.get(name, "")

    def _swapped(self, tree: Any, swap: Callable[[Any], Any], place: str) -> Any:
        """Run a swap of `Credentials`, which speaks a config's own syntax, on text with marks."""

        def spelled(text: str) -> str:
            return MARK.sub(r"{{\1}}", text.replace("${", "$\0{"))

        def variable(found: re.Match[str]) -> str:
            self._wanted_by.setdefault(found[1], f"the credential at {place}")
            return self.mark_for(found[0])

        def marked(text: str) -> str:
            text = re.sub(r"\{\{" + MARK.pattern + r"\}\}", r"\1", text)
            return re.sub(r"\$\{(\w+)\}", variable, text).replace("$\0{", "${")

        return map_texts(swap(map_texts(tree, spelled)), marked)
