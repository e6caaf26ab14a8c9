"""Turns the flags that describe the model's endpoint into its settings."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from auditor.errors import InputError
from auditor.settings.chat import AnthropicSettings, ChatSettings, OpenAISettings
from auditor.settings.config import reword
from auditor.settings.secrets import Secrets

_FLAGS = {"headers": "header", "body": "field", "tls": "ca-file"}


@dataclass(frozen=True)
class EndpointFlags:
    url: str
    model: str
    kind: str | None
    api_key: str | None
    headers: tuple[str, ...]
    fields: tuple[str, ...]
    max_tokens: int | None
    timeout: str
    retries: int
    concurrency: int
    rate_limit: str | None
    ca_file: Path | None


def endpoint_from(flags: EndpointFlags) -> ChatSettings:
    """Check the flags as a config's `endpoint` is checked. No message repeats a value."""
    # Secrets of their own, as the model's name goes into the file and must not be hidden.
    expand = Secrets(Path()).expand
    address = expand(flags.url).strip().partition("?")[0].rstrip("/")
    is_anthropic = address.endswith("/v1/messages") or "//api.anthropic.com/" in f"{address}/"
    kind = flags.kind or ("anthropic" if is_anthropic else "openai")
    plain = ("api_key", "max_tokens", "timeout", "retries", "concurrency", "rate_limit")
    tree = {key: value for key in plain if (value := getattr(flags, key)) is not None} | {
        "type": kind,
        "url": flags.url.strip(),
        "model": expand(flags.model),
        "headers": dict(_pair(each, ":", "--header as 'Name: value'") for each in flags.headers),
        "body": dict(map(_field, flags.fields)),
        "tls": {"ca_file": str(flags.ca_file)} if flags.ca_file else {},
    }
    form = AnthropicSettings if kind == "anthropic" else OpenAISettings
    try:
        settings = form.model_validate(tree, context={"folder": Path()})
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(next(iter(problem["loc"]), "url"))
        raise InputError(
            f"--{_FLAGS.get(key, key.replace('_', '-'))}: {reword(problem)}."
        ) from None
    if settings.columns() != {"query"}:
        raise InputError("`draft` writes the prompts itself. Remove the {{placeholder}}.")
    return settings


def _pair(text: str, separator: str, form: str) -> tuple[str, str]:
    name, found, value = text.partition(separator)
    if not (found and name.strip()):
        raise InputError(f"write {form}, in quotes.")
    return name.strip(), value.strip()


def _field(text: str) -> tuple[str, Any]:
    key, value = _pair(text, "=", "--field as 'KEY=VALUE'")
    with suppress(ValueError, RecursionError):
        return key, json.loads(value)
    return key, value
