"""Fills `{{column}}` into parsed config, in one pass: what is filled in is never read again."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from yarl import URL

from auditor.errors import AskError, Cause, InputError
from auditor.settings.secrets import (
    EMBEDDED_PASSWORD,
    Secrets,
    is_secret,
    is_surely_secret,
    without_secret_references,
)

Values = Mapping[str, Any]

UUID = "uuid"
HISTORY = "history"

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")
_URL_PARTS = re.compile(r"(?:([^/?]*//)([^/?]*@))?([^?]*)(.*)", re.DOTALL)


def placeholders(tree: Any) -> set[str]:
    if isinstance(tree, str):
        return set(_PLACEHOLDER.findall(tree))
    if isinstance(tree, dict | list):
        return set().union(*map(placeholders, tree.values() if isinstance(tree, dict) else tree))
    return set()


def with_session(values: Values) -> Values:
    """Add a new `uuid` and an empty `history`, unless a conversation or the row gives them."""
    return {UUID: str(uuid4()), HISTORY: [], **values}


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def without_secrets(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {k: without_secrets(v) for k, v in tree.items() if not is_surely_secret(k, v)}
    return list(map(without_secrets, tree)) if isinstance(tree, list) else tree


def compile_tree(tree: Any, secrets: Secrets) -> Callable[[Values], Any]:
    """Make a function that fills in a tree. A leaf that is one placeholder keeps its JSON type."""
    if isinstance(tree, dict):
        for name, value in tree.items():
            if is_secret(name, value):
                secrets.keep(secrets.expand(value))
        entries = [(k, compile_tree(v, secrets)) for k, v in tree.items()]
        return lambda values: {name: fill(values) for name, fill in entries}
    if isinstance(tree, list):
        items = [compile_tree(item, secrets) for item in tree]
        return lambda values: [fill(values) for fill in items]
    if not isinstance(tree, str):
        return lambda _: tree
    if whole := _PLACEHOLDER.fullmatch(tree):
        column = whole[1]
        return lambda values: values[column]
    for found in EMBEDDED_PASSWORD.finditer(tree):
        secrets.keep(found["password"])
    return _compile_text(tree, secrets.expand, as_text)


def compile_text(text: str) -> Callable[[Values], str]:
    """Make a function that fills in text whose `${...}` were read with the config."""
    return _compile_text(text, str, as_text)


def compile_url(text: str, secrets: Secrets) -> Callable[[Values], URL]:
    """Make a function that fills in a URL, percent-encoding all but a host's or path's `${...}`."""

    def expand_encoded(part: str) -> str:
        return secrets.expand(part, _encode)

    scheme, user, address, parameters = _URL_PARTS.findall(text)[0]
    start = secrets.expand(scheme) + expand_encoded(user)
    fill_address = _compile_text(address, secrets.expand, _encode)
    fill_parameters = _compile_text(parameters, expand_encoded, _encode)

    def fill(values: Values) -> URL:
        return URL(start + fill_address(values) + fill_parameters(values))

    columns = placeholders(text)
    try:
        url, other = (fill(dict.fromkeys(columns, value)) for value in "12")
        valid = url.scheme in ("http", "https") and url.host and url.origin() == other.origin()
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            "write the URL as http://host:port/path or https://host/path, with placeholders only "
            "after the host, and with any @ / ? # in a password percent-encoded."
        )
    secrets.keep_from(url)
    return _keep_encoding(fill, sorted(columns)) if columns else lambda _: url


def _keep_encoding(fill: Callable[[Values], URL], columns: list[str]) -> Callable[[Values], URL]:
    """Tidy the URL once, without its values: yarl would decode a `;` in one, or drop a `..`."""
    mark = f"x{uuid4().hex}"
    marked = fill({column: f"{mark}{index}{mark}" for index, column in enumerate(columns)})
    start, *rest = str(marked).split(mark)
    pairs = [(columns[int(i)], after) for i, after in zip(rest[::2], rest[1::2], strict=True)]

    def fill_encoded(values: Values) -> URL:
        text = start + "".join([_encode(_sendable(values[k])) + after for k, after in pairs])
        url = URL(text, encoded=True)
        if not {".", ".."}.isdisjoint(url.raw_path.split("/")):
            raise AskError(Cause.REQUEST, "`.` or `..` can't be a step of a path. Use a parameter")
        return url

    return fill_encoded


def fixed_url(text: str, secrets: Secrets) -> URL:
    if placeholders(text):
        raise InputError("only a target's own `url` takes a {{placeholder}}. Remove it.")
    return compile_url(text, secrets)({})


def compile_headers(
    headers: dict[str, str], secrets: Secrets
) -> Callable[[Values], dict[str, str]]:
    fill = compile_tree(headers, secrets)
    for name, value in fill(dict.fromkeys(placeholders(headers), "")).items():
        if not value.replace("\t", " ").isprintable():
            raise InputError(f"the header {name} holds a line break or the like. Remove it.")
    return lambda values: {name: _sendable(value) for name, value in fill(values).items()}


def _sendable(value: Any) -> str:
    """Give the value as text. Refuse half a surrogate pair, which aiohttp would silently drop."""
    try:
        return as_text(value).encode().decode()
    except UnicodeEncodeError:
        raise AskError(Cause.REQUEST, "half a surrogate pair can't be sent as UTF-8") from None


def url_without_secrets(text: str, secrets: Secrets) -> str:
    """Strip a URL of its credentials, reading no `${...}` but those in the host and the path."""
    scheme, _, address, parameters = _URL_PARTS.findall(text)[0]
    address = without_secret_references(address)
    scheme, _, address, _ = _URL_PARTS.findall(secrets.expand(scheme + address))[0]
    pairs = (pair.partition("=") for pair in parameters[1:].split("&"))
    kept = [
        f"{name}={value}" for name, _, value in pairs if name and not is_surely_secret(name, value)
    ]
    return "?".join([scheme + address, *kept])


def _encode(value: Any) -> str:
    return quote(as_text(value), safe="")


def _compile_text(
    text: str, expand: Callable[[str], str], escape: Callable[[Any], str]
) -> Callable[[Values], str]:
    first, *rest = _PLACEHOLDER.split(text)
    start = expand(first)
    pairs = [(column, expand(after)) for column, after in zip(rest[::2], rest[1::2], strict=True)]
    return lambda values: start + "".join([escape(values[name]) + after for name, after in pairs])
