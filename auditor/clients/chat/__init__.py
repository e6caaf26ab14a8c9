"""Language models behind a chat protocol, one file per protocol."""

from auditor.clients.chat.anthropic import AnthropicTarget
from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.openai import OpenAITarget
from auditor.clients.chat.responses import ResponsesTarget
from auditor.clients.context import ClientContext
from auditor.settings.chat import ChatSettings, OpenAISettings
from auditor.settings.secrets import Secrets
from auditor.settings.template import compile_url, placeholders


def protocol_of(settings: ChatSettings, secrets: Secrets) -> type[ChatTarget]:
    """Choose the protocol that an endpoint's `type`, `api` and `url` name."""
    if not isinstance(settings, OpenAISettings):
        return AnthropicTarget
    url = compile_url(settings.url, secrets)(dict.fromkeys(placeholders(settings.url), "x"))
    is_responses = settings.api == "responses" or url.path.rstrip("/").endswith("/responses")
    return ResponsesTarget if is_responses else OpenAITarget


def open_chat(settings: ChatSettings, context: ClientContext) -> ChatTarget:
    return protocol_of(settings, context.secrets)(settings, context)
