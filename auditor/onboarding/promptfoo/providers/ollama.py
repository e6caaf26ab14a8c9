"""Makes a target of an Ollama provider. It asks Ollama's own API, which alone takes all options."""

import re

from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import Prompt, messages_of
from auditor.onboarding.promptfoo.providers.base import Provider
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.text import Tree

_OPTIONS = (
    *("temperature", "top_k", "top_p", "typical_p", "seed", "stop", "num_predict", "num_ctx"),
    *("num_keep", "num_batch", "num_gpu", "num_thread", "repeat_last_n", "repeat_penalty"),
    *("presence_penalty", "frequency_penalty", "mirostat", "mirostat_tau", "mirostat_eta"),
)


def target(provider: Provider, prompt: Prompt, table: Table) -> Tree:
    api, model, url, key = _address(provider)
    body = {"model": model, "stream": False, "options": provider.take_all(*_OPTIONS)}
    body |= provider.take_all("think", "tools") | provider.take_mapping("passthrough")
    is_chat = api == "chat"
    asking = table.template(
        prompt, lambda text, _: {"messages": messages_of(text)} if is_chat else {"prompt": text}
    )
    return {
        "type": "http",
        "url": f"{url}/api/{'chat' if is_chat else 'generate'}",
        **({"headers": {"Authorization": f"Bearer {key}"}} if key else {}),
        "body": provider.suite.environment.hidden(body, "", provider.node.place) | asking,
        "answer": "message.content" if is_chat else "response",
        **({"tool_calls": "message.tool_calls"} if is_chat and "tools" in body else {}),
        "tokens": "$['prompt_eval_count','eval_count']",
    }


def endpoint(provider: Provider) -> Tree:
    """Give the model as a grader, which speaks OpenAI's protocol."""
    _, model, url, key = _address(provider)
    found = {"api_key": key, "body": provider.take_all("temperature", "top_p", "seed")}
    own = {name: each for name, each in found.items() if each}
    return {"type": "openai", "url": f"{url}/v1", "model": model, **own}


def _address(provider: Provider) -> tuple[str, str, str, str]:
    """Give the API's name, the model, the server's URL and its key."""
    api, model = re.findall(r"ollama:(?:(chat|completion|embeddings?):)?(.*)", provider.id)[0]
    if api.startswith("embedding"):
        raise UncarriedError("it is no chat model", "Name a chat model.")
    url = (provider.variable("OLLAMA_BASE_URL") or "http://localhost:11434").rstrip("/")
    url = provider.suite.environment.hidden_in_url(url, provider.node.place)
    return api, model, url, provider.variable("OLLAMA_API_KEY")
