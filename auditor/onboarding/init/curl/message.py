"""Works out the request that a curl command would send."""

import re
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus

from auditor.clients.transport import FORM
from auditor.errors import InputError
from auditor.files import beside, read_text
from auditor.onboarding.init.curl.options import DATA, NOT_HONOURED, Option, options_in
from auditor.onboarding.init.curl.words import Command
from auditor.onboarding.init.request import parse_json
from auditor.onboarding.text import Tree

_MULTIPART = "multipart/form-data"
_FILLED_IN = re.compile(r"(\$\{\w+\}|\{\{\w+\}\})")
# What a browser or a tool adds, and what belongs to one request alone.
_NOISE = re.compile(
    r"(?:sec-[\w-]+|priority|dnt|pragma|connection|te|content-length|accept-encoding|authority"
    r"|referer|upgrade-insecure-requests|if-[\w-]+|postman-token|traceparent|tracestate|baggage"
    r"|sentry-trace|newrelic|x-datadog-[\w-]+|x-b3-\w+|x-amzn-trace-id|expect"
    r"|(?:x-)?(?:(?:ms-)?client-)?(?:request-id|correlation-id|idempotency-key)):.*"
    r"|user-agent:(?:mozilla|postman|insomnia|curl).*|accept:.*\*/\*.*",
    re.I,
)
_AS_HEADER = {
    "user-agent": "User-Agent: ",
    "referer": "Referer: ",
    "oauth2-bearer": "Authorization: Bearer ",
}
_NO_UPLOAD = "the curl command uploads a file, which a target can't. Remove that field."


@dataclass
class Message:
    """A request, with its body parsed and its credentials still in it."""

    method: str
    url: str
    headers: dict[str, str]
    body: Any
    """None if it has none."""
    options: dict[str, str]
    """The last value of each option."""
    left_out: list[str] = field(default_factory=list)
    """Phrases that name what of the command is not sent or done."""


def message_of(command: Command) -> Message:
    options = list(options_in(command.words))
    last = dict(options)
    urls = [value for name, value in options if name == "url"]
    if len(urls) != 1:
        raise InputError(
            f"the curl command has {len(urls)} words that would be URLs, and needs one. "
            "Check its quotes, and the \\ at the end of each line."
        )
    pieces = [_data(name, value, command.stdin) for name, value in options if name in DATA]
    data = ("" if "json" in last else "&").join(pieces) if pieces else None
    parameters = [_url_query(value) for name, value in options if name == "url-query"]
    if "get" in last and data is not None:
        parameters, data = [data, *parameters], None
    form = [_form_field(name, value) for name, value in options if name in ("form", "form-string")]
    headers, noise = _headers(options)
    kind = next((headers.pop(name) for name in [*headers] if name.lower() == "content-type"), "")
    if "json" in last and "accept" not in map(str.lower, headers):
        headers["Accept"] = "application/json"
    body, kind = (_grouped(form), _MULTIPART) if form else _body(data, kind, "json" in last)
    left_out = [f"--{name} ({why})" for name, why in NOT_HONOURED.items() if name in last]
    left_out += [f"the header{'s' * (len(noise) > 1)} {', '.join(noise)}"] * bool(noise)
    left_out += ["what follows the command"] * command.has_more
    is_signed = "authorization" in map(str.lower, headers)
    return Message(
        last.get("request", "GET" if body is None else "POST").upper(),
        _url(urls[0], None if is_signed else last.get("user"), parameters),
        headers | ({"Content-Type": kind} if kind else {}),
        body,
        last,
        left_out,
    )


def with_login(url: str, login: str | None) -> str:
    """Put `user:password` into a URL, which also gets the scheme that curl would assume."""
    url = url if re.match(r"\w+://|\$\{\w+\}(?![.:])|\{\{", url) else f"http://{url}"
    if login is None:
        return url
    user, colon, password = login.partition(":")
    if not colon or "//" not in url:
        raise InputError("write curl's -u as user:password, beside a URL that starts with http.")
    login = f"{_encoded(user, quote)}:{_encoded(password, quote)}@"
    return re.sub(r"//(?:[^/?]*@)?", lambda _: f"//{login}", url, count=1)


def _url(url: str, login: str | None, parameters: list[str]) -> str:
    # Browsers escape brackets and braces, which curl would otherwise expand.
    url = re.sub(r"\\([][{}])", r"\1", with_login(url, login).partition("#")[0])
    return url + ("&" if "?" in url else "?") + "&".join(parameters) if parameters else url


def _encoded(text: str, encode: Any = quote_plus) -> str:
    parts = _FILLED_IN.split(text)
    return "".join(part if n % 2 else encode(part, safe="") for n, part in enumerate(parts))


def _file(name: str, stdin: str | None = None) -> str:
    if name != "-":
        return read_text(beside(Path(), name), max_mib=1)
    if stdin is None:
        raise InputError("the curl command reads its standard input. Write that text out in it.")
    return stdin


def _data(option: str, value: str, stdin: str | None) -> str:
    if option == "data-urlencode":
        name, mark, text = value.partition("=" if "=" in value else "@")
        name, text = (name, _file(text, stdin) if mark == "@" else text) if mark else ("", value)
        return f"{name}=" * bool(name) + _encoded(text)
    if option == "data-raw" or not value.startswith("@"):
        return value
    text = _file(value[1:], stdin)
    return text.replace("\n", "") if option in ("data", "data-ascii") else text


def _url_query(value: str) -> str:
    return value[1:] if value.startswith("+") else _data("data-urlencode", value, None)


def _form_field(option: str, text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if option == "form-string":
        return name, value
    if value.startswith("@"):
        raise InputError(_NO_UPLOAD)
    if quoted := re.match(r'"((?:[^"\\]|\\.)*+)"', value, re.DOTALL):
        return name, re.sub(r'\\(["\\])', r"\1", quoted[1])
    value = value.partition(";type=")[0]
    return name, _file(value[1:]) if value.startswith("<") else value


def _headers(options: list[Option]) -> tuple[dict[str, str], list[str]]:
    """Return the headers to send, and the names of those that are left out."""
    lines = []
    for option, value in options:
        if option == "header":
            lines += _file(value[1:]).splitlines() if value.startswith("@") else [value]
        elif option in _AS_HEADER:
            lines.append(_AS_HEADER[option] + value)
        elif option == "cookie" and value:
            if "=" not in value and not value.startswith("${"):
                raise InputError(
                    "curl's -b names a file, which is not read. Write -b 'NAME=VALUE'."
                )
            lines.append(f"Cookie: {value}")
    headers, noise = dict[str, str](), list[str]()
    for line in filter(str.strip, lines):
        if not (found := re.fullmatch(r"\s*([\w!#$%&'*+.^`|~-]+)\s*(?::(.*)|;)", line, re.DOTALL)):
            raise InputError("write each -H of the curl command as 'Name: value'.")
        name = next((each for each in headers if each.lower() == found[1].lower()), found[1])
        # Docs often put a variable in single quotes, where no shell would read it.
        value = re.sub(r"(?<![^\s=])\$([A-Z][A-Z0-9_]+)$", r"${\1}", (found[2] or "").strip())
        if _NOISE.fullmatch(f"{name}:{value}"):
            noise.append(name)
        elif name in headers and headers[name] != value:
            headers[name] += ("; " if name.lower() == "cookie" else ", ") + value
        elif value or found[2] is None:
            headers[name] = value
    return headers, noise


def _body(data: str | None, kind: str, is_json: bool) -> tuple[Any, str]:
    """Parse a body. Return it with its content type, unless that is the usual one for JSON."""
    essence = kind.partition(";")[0].strip().lower()
    if not data:
        return None, ""
    if essence == _MULTIPART:
        return _multipart(data, kind), _MULTIPART
    if is_json or "json" in essence or data.lstrip().startswith(('{"', "{\n", "{ ", "[")):
        problem = (
            "the curl command's body is not JSON, or nests too deeply. Check its quotes, and "
            "that it has no comments and no variable outside a string."
        )
        # A web page indents its examples with spaces that JSON allows only in a string.
        data = re.sub(r'("(?:[^"\\]|\\.)*+"?)|\xa0', lambda found: found[1] or " ", data)
        return parse_json(data, problem), "" if essence in ("application/json", FORM) else kind
    if essence == "text/plain":
        return data, kind
    if essence not in ("", FORM) or "=" not in data:
        raise InputError(
            "the curl command's body is not JSON, a form or text/plain, so a target can't send "
            "it. Check its Content-Type, or use a target of `type: python`."
        )
    return _grouped(parse_qsl(data, keep_blank_values=True)), FORM


def _multipart(data: str, kind: str) -> Tree:
    whole = message_from_bytes(
        f"Content-Type: {kind}\n\n{data}".encode(errors="replace"), policy=policy.HTTP
    )
    fields = []
    for part in whole.iter_parts():
        if part.get_filename() or not isinstance(value := part.get_payload(decode=True), bytes):
            raise InputError(_NO_UPLOAD)
        fields.append(
            (
                str(part.get_param("name", header="Content-Disposition")),
                value.decode(errors="replace"),
            )
        )
    return _grouped(fields)


def _grouped(fields: list[tuple[str, str]]) -> Tree:
    """Make a form's body, in which a list repeats its name."""
    groups: dict[str, list[str]] = {}
    for name, value in fields:
        groups.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in groups.items()}
