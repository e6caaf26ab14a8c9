"""Language models behind a chat protocol, one file per protocol."""

from auditor.clients.chat.anthropic import open_anthropic
from auditor.clients.chat.openai import open_openai
from auditor.clients.context import Opener

CHAT_PROTOCOLS: dict[str, Opener] = {"openai": open_openai, "anthropic": open_anthropic}
