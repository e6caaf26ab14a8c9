"""Builds the target's settings, as far as they follow from what the user typed."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from auditor.errors import InputError
from auditor.model import MAX_NESTING
from auditor.onboarding.credentials import Credentials
from auditor.onboarding.text import Tree
from auditor.settings.template import placeholders

QUERY = "{{query}}"
DEFAULT_KEY = "question"
_HEADER = re.compile(r"\s*([-A-Za-z0-9!#$%&'*+.^_`|~]+)\s*:(.*)", re.DOTALL)
_OPENAI_ROUTES = ("/chat/completions", "/v1/responses", "/v1")
_BAD_BODY = """--body is not JSON, or nests too deeply. Write it like '{"text": "{{query}}"}'."""


@dataclass(frozen=True)
class TargetFlags:
    """The flags that describe the target."""

    url: str
    kind: str | None
    model: str | None
    method: str | None
    headers: tuple[str, ...]
    body: str | None
    fields: tuple[str, ...]
    answer: str | None

    @property
    def added(self) -> Tree:
        """The body's keys that --field gives."""
        return dict(map(_field, self.fields))

    @property
    def query_keys(self) -> list[str]:
        return [each for each in self.fields if "=" not in each]

    @property
    def deployment(self) -> str | None:
        """The model that an Azure URL names."""
        found = re.search(r"/openai/deployments/([^/?]+)/", self.url)
        return found[1] if found else None

    @property
    def places_query(self) -> bool:
        """Say whether the user has said where in the request the query goes."""
        return bool(self.query_keys) or "query" in placeholders([self.url, self.body, *self.fields])

    @property
    def type(self) -> str:
        if self.kind or self.places_query or self.answer:
            return self.kind or "http"
        address = self.url.partition("?")[0].rstrip("/")
        if address.endswith("/v1/messages") or "//api.anthropic.com/" in address + "/":
            return "anthropic"
        bare = self.model and "/" not in address.rpartition("//")[2]
        return "openai" if bare or address.endswith(_OPENAI_ROUTES) else "http"


@dataclass(frozen=True)
class FirstRequest:
    """The target as the user described it, before the service has had its say."""

    target: Tree
    may_move_query: bool = False
    notes: list[str] = field(default_factory=list)
    """Sentences on how it differs from the user's example."""
    warnings: list[str] = field(default_factory=list)
    renewed: list[str] = field(default_factory=list)
    """The places in which each query gets a new session's id."""
    fallback: "FirstRequest | None" = None
    """What to send if the service refuses such an id."""


def target_from(flags: TargetFlags, credentials: Credentials) -> Tree:
    url = flags.url.strip().partition("#")[0]
    is_http = flags.type == "http"
    body = _body(flags)
    in_url = is_http and body is None and "query" in placeholders(url)
    target = {
        "type": flags.type,
        "url": credentials.out_of_url(url),
        "method": flags.method or ("GET" if in_url else None),
        "model": None if is_http else flags.model,
        "headers": dict(header(text, credentials) for text in flags.headers) or None,
        "body": credentials.out_of_body(body),
    }
    return {key: value for key, value in target.items() if value is not None}


def header(text: str, credentials: Credentials) -> tuple[str, str]:
    name, value = split_header(text)
    return name, credentials.out_of_header(name, value)


def split_header(text: str) -> tuple[str, str]:
    if not (found := _HEADER.fullmatch(text)):
        raise InputError("write --header as 'Name: value', in quotes.")
    return found[1], found[2].strip()


def carrying_query(key: str) -> Any:
    return [{"role": "user", "content": QUERY}] if key == "messages" else QUERY


def _body(flags: TargetFlags) -> Any:
    is_http, added = flags.type == "http", flags.added
    if is_http and flags.model:
        added = {"model": flags.model} | added
    if flags.body is not None:
        body = parse_json(flags.body)
        if added and not isinstance(body, dict):
            raise InputError("--field adds a key to an object, and --body is none. Give only one.")
        return body | added if added else body
    if not is_http or flags.places_query:
        return added or None
    if flags.url.partition("?")[0].endswith("/webhooks/rest/webhook"):
        # Rasa refuses nothing, and keeps a conversation for each sender.
        return {"message": QUERY, "sender": "{{uuid}}"} | added
    if flags.method == "GET":
        raise InputError("a GET takes the query in its URL. Add it to --url, as in ?q={{query}}.")
    return {DEFAULT_KEY: QUERY} | added


def _field(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not re.fullmatch(r"[^:{}]+", key):
        raise InputError("write --field as KEY for the query's key, or as KEY=VALUE for another.")
    if not equals:
        return key, carrying_query(key)
    try:
        return key, parse_json(value)
    except InputError:
        return key, value


def parse_json(text: str, problem: str = _BAD_BODY) -> Any:
    try:
        value = json.loads(text)
        lines = json.dumps(value, allow_nan=False, indent=1)
    except (ValueError, RecursionError):
        raise InputError(problem) from None
    if "\n" + " " * MAX_NESTING in lines:
        raise InputError(problem)
    return value
