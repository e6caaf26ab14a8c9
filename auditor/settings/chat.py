"""The settings of a language model's endpoint, as a target or as a judge."""

from typing import Any, Literal

from pydantic import Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from auditor.settings.section import Name, Positive
from auditor.settings.target_base import WebTarget
from auditor.settings.template import placeholders


class ChatSettings(WebTarget):
    setup_keys = WebTarget.setup_keys | {"model", "system", "prompt"}

    answer: SkipJsonSchema[Name] = "answer"
    model: Name
    api_key: str | None = Field(None, repr=False)
    system: str | None = None
    prompt: Name = "{{query}}"
    max_tokens: Positive | None = None
    body: dict[str, Any] = Field(default={})
    stream: bool = False

    @field_validator("answer")
    @classmethod
    def _is_not_set(cls, _: str) -> str:
        raise ValueError("the protocol says where the answer is. Remove this, or use `type: http`")

    @field_validator("model", "api_key")
    @classmethod
    def _is_fixed(cls, text: str | None) -> str | None:
        if placeholders(text):
            raise ValueError("this takes no {{placeholder}}. For a variable, write ${NAME}")
        return text

    @field_validator("body")
    @classmethod
    def _leaves_streaming_to_us(cls, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("stream"):
            raise ValueError("move `stream: true` out of the body, to beside `model`")
        return body

    @property
    def reports_tokens(self) -> bool:
        return True

    @property
    def reports_tool_calls(self) -> bool:
        return True

    @property
    def can_converse(self) -> bool:
        return True

    @property
    def sent_body(self) -> Any:
        return self.body

    def templates(self) -> list[Any]:
        return [self.url, self.headers, self.body, self.system, self.prompt]


class OpenAISettings(ChatSettings):
    setup_keys = ChatSettings.setup_keys | {"api"}

    type: Literal["openai"]
    api: Literal["chat", "responses"] = "chat"

    @property
    def sends_authorization(self) -> bool:
        return bool(self.api_key) or super().sends_authorization


class AnthropicSettings(ChatSettings):
    type: Literal["anthropic"]
