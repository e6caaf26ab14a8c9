"""The settings of each kind of target."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from auditor.settings.chat import AnthropicSettings, OpenAISettings
from auditor.settings.command import CommandSettings
from auditor.settings.function import FunctionSettings
from auditor.settings.section import Name, short_for
from auditor.settings.stream import StreamFormat, StreamSettings
from auditor.settings.target_base import BaseTarget, LiveTarget, WebTarget

_Method = Literal["GET", "POST", "PUT", "PATCH"]
_LowerCaseMethod = Literal["get", "post", "put", "patch"]


class HttpSettings(WebTarget):
    setup_keys = WebTarget.setup_keys | {"method", "stream"}

    type: Literal["http"]
    method: _Method = "POST"
    body: Any = Field(default={"question": "{{query}}"})
    stream: Annotated[StreamSettings, short_for("format", StreamFormat | StreamSettings)] | None = (
        None
    )

    @field_validator(
        "method", mode="before", json_schema_input_type=Literal[_Method, _LowerCaseMethod]
    )
    @classmethod
    def _in_capitals(cls, method: Any) -> Any:
        return method.upper() if isinstance(method, str) else method

    @field_validator("body")
    @classmethod
    def _is_not_json_text(cls, body: Any) -> Any:
        if isinstance(body, str) and re.match(r'\s*(\{\s*"|\[)', body):
            raise ValueError("remove the quotes around the body, so that it is a mapping or a list")
        return body

    @property
    def sent_body(self) -> Any:
        """A GET has none, unless the config gives it one."""
        return None if self.method == "GET" and "body" not in self.model_fields_set else self.body

    def templates(self) -> list[Any]:
        return [self.url, self.headers, self.sent_body]


class PythonSettings(LiveTarget, FunctionSettings):
    setup_keys = BaseTarget.setup_keys | {"function", "arguments"}

    type: Literal["python"]
    arguments: dict[str, Any] | None = None

    def templates(self) -> list[Any]:
        """Give the positional arguments, and the named ones."""
        return [["{{query}}"], {}] if self.arguments is None else [[], self.arguments]


class RecordedSettings(BaseTarget):
    type: Literal["recorded"]
    answer: Name

    def columns(self) -> set[str]:
        return {"query", *self.paths()}


TargetSettings = Annotated[
    HttpSettings
    | OpenAISettings
    | AnthropicSettings
    | PythonSettings
    | CommandSettings
    | RecordedSettings,
    Field(discriminator="type"),
]
