"""Language models behind a chat protocol, one file per protocol."""

from auditor.clients.chat.anthropic import AnthropicTarget
from auditor.clients.chat.openai import OpenAITarget
from auditor.clients.context import Opener

CHAT_PROTOCOLS: dict[str, Opener] = {"openai": OpenAITarget, "anthropic": AnthropicTarget}
