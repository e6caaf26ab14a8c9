"""The settings of a program that is run once for each query."""

import re
import shlex
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from auditor.settings.secrets import Secrets, is_surely_secret
from auditor.settings.section import ShortForm
from auditor.settings.target_base import BaseTarget, LiveTarget
from auditor.settings.template import placeholders

_UNSPLIT = re.compile(r"\{\{[^{}]*\}\}|\$\{[^{}]*\}")
_SHELL_WORDS = frozenset({"|", "||", "&&", ";", "&", "<", ">", ">>", "2>", "2>&1"})

Words = Annotated[list[str], Field(min_length=1)]


class CommandSettings(LiveTarget):
    setup_keys = BaseTarget.setup_keys | {"stdin", "env"}

    type: Literal["command"]
    command: Words
    stdin: Any = None
    env: dict[str, str] = Field(default={})

    @field_validator("command", mode="before", json_schema_input_type=ShortForm | Words)
    @classmethod
    def _split(cls, command: Any) -> Any:
        if not isinstance(command, str):
            return command
        # A space inside `{{ query }}` doesn't end a word.
        text = _UNSPLIT.sub(lambda found: found[0].replace(" ", "\0"), command)
        try:
            words = [word.replace("\0", " ") for word in shlex.split(text)]
        except ValueError:
            raise ValueError("a quote is left open. Close it, or write a list of words") from None
        if shell_words := sorted(_SHELL_WORDS.intersection(text.split(), words)):
            raise ValueError(
                f"no shell runs this, so `{shell_words[0]}` would be an argument. "
                "Put the line in a script, or write a list of words"
            )
        return words

    @field_validator("command")
    @classmethod
    def _names_its_program(cls, command: list[str]) -> list[str]:
        if placeholders(command[0]):
            raise ValueError("a hold-out may not choose the program. Put its name first")
        return command

    @field_validator("env")
    @classmethod
    def _names_variables(cls, env: dict[str, str]) -> dict[str, str]:
        for name in env:
            if not re.fullmatch(r"[\w.-]+", name):
                raise ValueError("write each variable as `NAME: value`")
        return env

    @model_validator(mode="after")
    def _reads_paths_in_json(self) -> Self:
        if (self.fact_paths() or self.reads_evidence) and not self.prints_json:
            raise ValueError("paths are read only from JSON output. Set `answer` too")
        return self

    @property
    def prints_json(self) -> bool:
        return "answer" in self.model_fields_set

    @property
    def input(self) -> Any:
        if self.stdin is not None:
            return self.stdin
        return "" if "query" in placeholders([self.command, self.env]) else "{{query}}"

    def options(self) -> list[tuple[str, str]]:
        """Split each word into a name and a value: `--token=x` and `--token x` give the same."""
        pairs = []
        for before, word in zip(["", *self.command], self.command, strict=False):
            name, equals, value = word.partition("=")
            if word.startswith("-"):
                pairs.append((name, value) if equals else ("", word))
            else:
                pairs.append((before if before.startswith("-") else "", word))
        return pairs

    def templates(self) -> list[Any]:
        return [self.command, self.env, self.input]

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        words = [pair for pair in self.options() if not is_surely_secret(*pair)]
        return super().setup(secrets) | {"command": words, "json": self.prints_json}
