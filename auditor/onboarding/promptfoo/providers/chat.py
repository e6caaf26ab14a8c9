"""Makes targets of the providers that speak OpenAI's or Anthropic's protocols."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import Prompt, messages_of
from auditor.onboarding.promptfoo.providers.base import Provider
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.promptfoo.templates import Variables
from auditor.onboarding.text import Tree


class _Service(NamedTuple):
    url: str
    key: str


_OPENAI = _Service("https://api.openai.com/v1", "OPENAI_API_KEY")
_GEMINI = _Service("https://generativelanguage.googleapis.com/v1beta/openai", "GOOGLE_API_KEY")
_COMPATIBLE = {
    "cerebras": _Service("https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    "deepseek": _Service("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "fireworks": _Service("https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
    "github": _Service("https://models.github.ai/inference", "GITHUB_TOKEN"),
    "groq": _Service("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "litellm": _Service("http://127.0.0.1:4000", "LITELLM_API_KEY"),
    "mistral": _Service("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "openrouter": _Service("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "perplexity": _Service("https://api.perplexity.ai", "PERPLEXITY_API_KEY"),
    "togetherai": _Service("https://api.together.xyz/v1", "TOGETHER_API_KEY"),
    "xai": _Service("https://api.x.ai/v1", "XAI_API_KEY"),
}
_NO_CHAT = re.compile(
    r"(completion|embeddings?|image|video|realtime|assistant|agents?|chatkit|moderation|tts|speech"
    r"|transcription|codex[a-z-]*|foundry-agent|live|voice|claude-(agent-sdk|code))(:|$)"
    r"|gpt-3\.5-turbo-instruct"
)
_REASONS = re.compile(r"(^|/|ft:)(o[134]|gpt-5)")
_TAKES_NO_SAMPLING = re.compile(r"claude-(opus-4-[78]|[a-z]+-[5-9])(?!\d)")
_SPEAKER = re.compile(r"^[ \t]*(system|user|assistant):", re.M)
_IS_LOCAL = re.compile(r"https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])[:/]")
_WITH_VARIABLES = ("tools", "functions", "response_format", "text", "output_config")
_USUAL_MAX_TOKENS = 1024
_RUNS_TOOLS = dict.fromkeys(
    ("mcp", "functionToolCallbacks"),
    "auditor runs no tools. Remove it, import again, and script each `result` in `expected_tools`.",
)


def endpoint(provider: Provider) -> Tree | None:
    """Give a language model's settings, without a prompt. None if the provider is no such one."""
    family, _, rest = provider.id.partition(":")
    if family not in _FAMILIES:
        return None
    if _NO_CHAT.match(rest):
        remedy = "Name a chat model, or write an `http` target for this service."
        raise UncarriedError("it is no chat model", remedy)
    provider.refuse(_RUNS_TOOLS)
    api, model = re.findall(r"(?:(chat|responses|messages)(?::|$))?(.*)", rest, re.S)[0]
    if not (model := model or provider.take_text("model")):
        raise UncarriedError("it names no model", "Add one, as in openai:chat:MODEL.")
    provider.skip("model")
    found = _FAMILIES[family](provider, api, model)
    environment, place = provider.suite.environment, provider.node.place
    headers = found.pop("headers", {}) | provider.take_texts("headers")
    body = found.pop("body", {}) | provider.take_mapping("passthrough")
    found |= {
        "url": environment.hidden_in_url(found["url"], place),
        "headers": environment.hidden_in_headers(headers, place),
        "body": environment.hidden({k: v for k, v in body.items() if v is not None}, "", place),
    }
    found["stream"] = bool(found["body"].pop("stream", False) or provider.take("stream"))
    return {key: each for key, each in found.items() if each}


def with_prompt(settings: Tree, provider: Provider, prompt: Prompt, table: Table) -> Tree:
    """Make a target of a model's settings, which sends the messages that promptfoo sent."""
    body, is_anthropic = settings.get("body", {}), settings["type"] == "anthropic"
    system = provider.take_text("systemPrompt") if provider.id.startswith("azure") else ""

    def build(text: str, variables: Variables) -> Tree:
        messages = _anthropic_messages(text, provider) if is_anthropic else messages_of(text)
        if system:
            others = [each for each in messages if each.get("role") != "system"]
            messages = [{"role": "system", "content": system}, *others]
        found: Tree = {"messages": messages}
        if is_anthropic and (said := [m for m in messages if m.get("role") == "system"]):
            others = [each for each in messages if each not in said]
            found = {"system": said[0].get("content"), "messages": others}
        filled = {key: body[key] for key in _WITH_VARIABLES if key in body}
        return found | dict(provider.suite.templates.filled(filled, variables))

    if not isinstance(parts := table.template(prompt, build), dict):
        remedy = "Give every test a system message, or none, and import again."
        raise UncarriedError("only some tests have a system message", remedy)
    own = _as_prompt(parts, table)
    if "messages" in parts and settings.get("api") == "responses":
        parts["input"] = parts.pop("messages")
    others = {key: each for key, each in settings.items() if key != "body"}
    return others | own | ({"body": body | parts} if body or parts else {})


def _as_prompt(parts: Tree, table: Table) -> Tree:
    """Move plain messages out of a body, into `system` and `prompt`."""
    messages = parts["messages"]
    if not (isinstance(messages, list) and all(isinstance(each, dict) for each in messages)):
        return {}
    said = {each.get("role"): each.get("content") for each in messages if len(each) == 2}
    said = {"system": parts["system"], **said} if "system" in parts else said
    is_plain = [*said] in (["user"], ["system", "user"]) and all(map(table.is_text, said.values()))
    if not (is_plain and all(said.values()) and len(said) == len(messages) + ("system" in parts)):
        return {}
    del parts["messages"]
    parts.pop("system", None)
    return {"prompt" if role == "user" else "system": text for role, text in said.items()}


def _anthropic_messages(text: str, provider: Provider) -> list[Any]:
    """Split plain text at the lines that start with a role, as promptfoo does for Anthropic."""
    if text.lstrip().startswith(("[", "- role:")):
        return messages_of(text)
    if re.search(r"\s\n|\n\s", text.strip()):
        provider.changed(
            "For Anthropic, promptfoo dropped a plain prompt's blank lines and indents. They are "
            "now sent.",
            "Remove them from the prompt if they matter.",
        )
    first, *rest = _SPEAKER.split(text)
    said = [("user", first), *zip(rest[::2], rest[1::2], strict=True)]
    return [{"role": role, "content": each.strip()} for role, each in said if each.strip()]


def _base_url(provider: Provider, usual: str, *variables: str) -> str:
    host, url = provider.take_text("apiHost"), provider.take_text("apiBaseUrl")
    return f"https://{host}/v1" if host else url or provider.variable(*variables) or usual


def _openai(provider: Provider, api: str, model: str) -> Tree:
    host = provider.variable("OPENAI_API_HOST")
    variables = () if host else ("OPENAI_API_BASE_URL", "OPENAI_BASE_URL")
    url = _base_url(provider, f"https://{host}/v1" if host else _OPENAI.url, *variables)
    found = _like_openai(provider, api, model, _OPENAI._replace(url=url))
    organization = provider.take_text("organization") or provider.variable("OPENAI_ORGANIZATION")
    return found | {"headers": {"OpenAI-Organization": organization} if organization else {}}


def _compatible(provider: Provider, api: str, model: str) -> Tree:
    family = provider.id.partition(":")[0]
    service = _COMPATIBLE[family]
    url = _base_url(provider, service.url, *["LITELLM_API_BASE"] * (family == "litellm"))
    return _like_openai(provider, api, model, service._replace(url=url))


def _like_openai(provider: Provider, api: str, model: str, service: _Service) -> Tree:
    key = provider.api_key(service.key, is_needed=not _IS_LOCAL.match(service.url))
    found = {"type": "openai", "url": service.url, "model": model, "api_key": key}
    if api == "responses":
        return found | {"api": api, "body": _responses_body(provider, model)}
    return found | {"body": _chat_body(provider, reasons=bool(_REASONS.search(model)))}


def _sampling(provider: Provider, limit: str, *, reasons: bool) -> Tree:
    """Give the limit and the temperature, which promptfoo sends even if they aren't set."""
    if reasons:
        provider.skip("temperature", "max_tokens", "omitDefaults")  # promptfoo drops them too.
        return {}
    usual = {} if provider.take("omitDefaults") else {limit: _USUAL_MAX_TOKENS, "temperature": 0}
    return usual | provider.take_all(limit, "temperature")


def _chat_body(provider: Provider, *, reasons: bool) -> Tree:
    return _sampling(provider, "max_tokens", reasons=reasons) | provider.take_all(
        *("top_p", "presence_penalty", "frequency_penalty", "seed", "stop", "response_format"),
        *("tools", "tool_choice", "functions", "function_call", "service_tier", "user"),
        *("metadata", "store", "prompt_cache_key", "prompt_cache_retention"),
        *("max_completion_tokens", "reasoning_effort", "verbosity") * reasons,
    )


def _responses_body(provider: Provider, model: str) -> Tree:
    reasons = bool(_REASONS.search(model))
    body = _sampling(provider, "max_output_tokens", reasons=reasons) | provider.take_all(
        *("max_output_tokens", "top_p", "instructions", "tools", "tool_choice", "max_tool_calls"),
        *("include", "truncation", "metadata", "parallel_tool_calls", "store", "user"),
    )
    if reasons:
        effort = provider.take_text("reasoning_effort")
        thinking = ({"effort": effort} if effort else {}) | provider.take_mapping("reasoning")
        body["reasoning"] = thinking or None
    form = provider.take_mapping("response_format")
    if form.get("type") == "json_schema":
        given = form | (inner if isinstance(inner := form.get("json_schema"), dict) else {})
        name, schema = given.get("name", "response_schema"), given.get("schema")
        form = {"type": "json_schema", "name": name, "schema": schema, "strict": True}
    body["text"] = ({"format": form} if form else {}) | provider.take_all("verbosity") or None
    if isinstance(body.get("tools"), list):
        body["tools"] = [*map(_flat, body["tools"])]
    return body | {"tool_choice": _flat(body.get("tool_choice"))}


def _flat(tool: Any) -> Any:
    """Give a function in the form of the Responses API."""
    if isinstance(tool, dict) and isinstance(function := tool.get("function"), dict):
        return {"type": "function", **function}
    return tool


def _azure(provider: Provider, api: str, model: str) -> Tree:
    provider.refuse(
        {
            "azureClientId": "Remove it, import again, and give the target `oauth`.",
            "dataSources": "Move it to `passthrough.data_sources`, and import again.",
        }
    )
    hosts, prefixes = ("AZURE_API_HOST", "AZURE_OPENAI_API_HOST"), ("API", "OPENAI_API", "OPENAI")
    url = provider.take_text("apiBaseUrl")
    url = url or provider.variable(*(f"AZURE_{each}_BASE_URL" for each in prefixes))
    host = provider.take_text("apiHost") or provider.variable(*hosts)
    host = re.sub(r"^https?://", "", host or provider.suite.environment.value(hosts[0]))
    base = (url or f"https://{host}").rstrip("/") + "/openai"
    is_older = provider.variable("AZURE_OPENAI_API_KEY") and not provider.variable("AZURE_API_KEY")
    key = provider.api_key("AZURE_OPENAI_API_KEY" if is_older else "AZURE_API_KEY")
    found = {"type": "openai", "url": "", "model": model, "headers": {"api-key": key}}
    if api == "responses":
        url = f"{base}/v1/responses?api-version={provider.take_text('apiVersion', 'preview')}"
        return found | {"url": url, "api": api, "body": _responses_body(provider, model)}
    version = provider.take_text("apiVersion", "2024-12-01-preview")
    reasons = any([*provider.take_all("isReasoningModel", "o1").values(), _REASONS.search(model)])
    url = f"{base}/deployments/{model}/chat/completions?api-version={version}"
    return found | {"url": url, "body": _chat_body(provider, reasons=reasons)}


def _anthropic(provider: Provider, _: str, model: str) -> Tree:
    url = provider.take_text("apiBaseUrl") or provider.variable("ANTHROPIC_BASE_URL")
    body = provider.take_all("temperature", "top_p", "top_k", "thinking", "tools", "tool_choice")
    body |= provider.take_all("stop_sequences", "metadata") | provider.take_mapping("extra_body")
    thinks = provider.take_mapping("thinking").get("type", "disabled") != "disabled"
    if _TAKES_NO_SAMPLING.search(model):
        body |= dict.fromkeys(("temperature", "top_p", "top_k"))
    else:
        body["temperature"] = None if thinks or "top_p" in body else body.get("temperature", 0)
    output = {"format": provider.take("output_format"), "effort": provider.take("effort")}
    body["output_config"] = {key: each for key, each in output.items() if each} or None
    beta = provider.take("beta")
    return {
        "type": "anthropic",
        "url": url or "https://api.anthropic.com",
        "model": model,
        "api_key": provider.api_key("ANTHROPIC_API_KEY"),
        "max_tokens": provider.take("max_tokens", _USUAL_MAX_TOKENS * (1 + thinks)),
        "headers": {"anthropic-beta": ",".join(map(str, beta))} if isinstance(beta, list) else {},
        "body": body,
    }


def _gemini(provider: Provider, _: str, model: str) -> Tree:
    remedy = "Remove it, import again, and add its OpenAI form to the target's `body`."
    keys = ("tools", "systemInstruction", "responseSchema", "apiHost", "apiBaseUrl")
    provider.refuse(dict.fromkeys(keys, remedy))
    provider.changed(
        "Gemini is now asked through its OpenAI-compatible endpoint.",
        "See with `auditor probe` that it answers as before.",
    )
    names = {"temperature": "temperature", "topP": "top_p", "maxOutputTokens": "max_tokens"}
    provider.config = provider.take_mapping("generationConfig") | provider.config
    key = provider.api_key("GEMINI_API_KEY" if provider.variable("GEMINI_API_KEY") else _GEMINI.key)
    body = {ours: provider.take(theirs) for theirs, ours in names.items()}
    return {"type": "openai", "url": _GEMINI.url, "model": model, "api_key": key, "body": body}


_FAMILIES: dict[str, Callable[[Provider, str, str], Tree]] = {
    "openai": _openai,
    "anthropic": _anthropic,
    "azure": _azure,
    "azureopenai": _azure,
    "google": _gemini,
    **dict.fromkeys(_COMPATIBLE, _compatible),
}
