"""Makes a target of an `http` provider."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote

from auditor.clients.calls import parsed
from auditor.clients.transport import FORM
from auditor.onboarding.promptfoo.marks import COLUMN, MARK, has_mark, map_texts
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import Prompt
from auditor.onboarding.promptfoo.providers.base import Provider
from auditor.onboarding.promptfoo.scripts import path_of, steps_of
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.promptfoo.templates import Variables, js_json, js_text
from auditor.onboarding.text import Tree

_AS_A_FUNCTION = "Remove it and import again, or call the service from a `python` target."
_REFUSED = dict.fromkeys(
    ("transformRequest", "signatureAuth", "session", "multipart", "transformToolsFormat"),
    _AS_A_FUNCTION,
)
_FUNCTION = re.compile(
    r"(?:\((\w+)[\w, ]*\)\s*=>|function\s*\((\w+)[\w, ]*\))\s*(?:\{\s*return\s(.*?);?\s*\}|(.*))",
    re.S,
)
_TLS = {"caPath": "ca_file", "certPath": "cert_file", "keyPath": "key_file"}
_ENCODED = re.compile(r"\|\s*urlencode\s*(?=\}\})")


class _Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: Any


class _Access(NamedTuple):
    """What a provider's `auth` adds to its requests."""

    headers: Mapping[str, str] = {}
    parameters: Mapping[str, str] = {}
    login: str = ""
    oauth: Tree | None = None


def target(provider: Provider, prompt: Prompt, table: Table) -> Tree:
    provider.refuse(_REFUSED)
    output = _output_path(provider) + provider.picked
    if not output + provider.picks.answer:
        provider.changed(
            "The whole reply is the answer. If it is JSON, it is checked with a space after each "
            "comma and colon.",
            "Point the target's `answer` at the reply's text, if it has one.",
        )
    request = _raw_request(provider) if provider.config.get("request") else _request(provider)
    templates, environment = provider.suite.templates, provider.suite.environment
    access = _access(provider)
    replaced = {"content-length", *map(str.lower, access.headers)}
    headers = {k: v for k, v in request.headers.items() if k.lower() not in replaced}
    headers.update(access.headers)
    parameters = {**provider.take_texts("queryParams"), **access.parameters}
    kinds = (each for name, each in headers.items() if name.lower() == "content-type")
    if not (kind := next(kinds, "").partition(";")[0].strip()) and isinstance(request.body, str):
        kind = headers["Content-Type"] = FORM
    body = _form(request.body) if kind == FORM else request.body
    if body is not None and not (kind in ("", FORM, "text/plain") or "json" in kind):
        raise UncarriedError("its body is not JSON, a form or plain text", _AS_A_FUNCTION)
    tools = {k: js_json(v) for k, v in provider.take_all("tools", "tool_choice").items()}

    def build(text: str, variables: Variables) -> Tree:
        known = {**variables, **tools, "prompt": text}
        parts = {"url": _ENCODED.sub("", request.url), "headers": headers, "params": parameters}
        is_json = kind not in (FORM, "text/plain")
        sent = _json_body(body, provider, known) if is_json else templates.filled(body, known)
        return dict(templates.filled(parts, known)) | {"body": sent}

    parts, place = table.template(prompt, build), provider.node.place
    url = parts["url"].replace("://", f"://{access.login}", 1)
    host = re.split(r"[/?]", re.sub(r"\Ahttps?://", "", url))[0]
    if has_mark(host, COLUMN) or not (re.match(r"https?://[^/]", url) or MARK.match(url)):
        remedy = "Give it a `url` that starts with http:// or https://, and one host for all tests."
        raise UncarriedError("it has no fixed address", remedy)
    if access.login not in url:
        remedy = "Start the URL with http:// or https://, and import again."
        raise UncarriedError("its basic `auth` has no place in its URL", remedy)
    for name, value in parts["params"].items():
        url += f"{'&' if '?' in url else '?'}{quote(name, safe='')}={quote(value, safe='')}"
    if provider.take("sessionParser"):
        provider.changed(
            "The service's own session id is no longer read, so each row starts a new session.",
            "If the service needs an id, put {{uuid}} in the request.",
        )
    found = {
        "type": "http",
        "url": environment.hidden_in_url(url, place),
        "method": request.method if request.method != "POST" else None,
        "headers": environment.hidden_in_headers(parts["headers"], place) or None,
        "oauth": access.oauth,
        "tls": _tls(provider) or None,
        "answer": _written(output + provider.picks.answer),
        "context": _written(output + provider.picks.context) if provider.picks.context else None,
    }
    body = {} if request.method == "GET" else {"body": environment.hidden(parts["body"], "", place)}
    own = {key: each for key, each in found.items() if each is not None}
    return {key: own.pop(key) for key in ("type", "url")} | body | own


def _request(provider: Provider) -> _Request:
    body, method = provider.take("body"), provider.take_text("method").upper()
    if body is not None and not method:
        provider.changed(
            "With no `method`, promptfoo sent a GET without the body. It is now a POST.",
            "Set the target's `method` if that is wrong.",
        )
    method = method or ("GET" if body is None else "POST")
    url = provider.take_text("url") or provider.id
    return _Request(method, url, provider.take_texts("headers"), None if method == "GET" else body)


def _raw_request(provider: Provider) -> _Request:
    head, _, body = provider.take_text("request").strip().replace("\r\n", "\n").partition("\n\n")
    first, *others = head.split("\n")
    pairs = (each.partition(":") for each in others)
    headers = {name.strip(): value.strip() for name, _, value in pairs}
    host = next((headers.pop(name) for name in [*headers] if name.lower() == "host"), "")
    if not (host and (found := re.fullmatch(r"([A-Z]+) +(/.*?) +HTTP/[\d.]+ *", first))):
        remedy = "Start it with a line such as `POST /ask HTTP/1.1`, and give it a Host header."
        raise UncarriedError("its raw `request` can't be read", remedy)
    scheme = "https" if provider.take("useHttps") or provider.id.startswith("https") else "http"
    return _Request(found[1], f"{scheme}://{host}{found[2]}", headers, body.strip() or None)


def _form(body: Any) -> Any:
    if not isinstance(body, str):
        return body
    pairs = parse_qsl(_ENCODED.sub("", body.strip()), keep_blank_values=True)
    if len(dict(pairs)) < len(pairs) or not re.match(r"[\w.%\[\]-]+=", body.strip()):
        remedy = "Give it a Content-Type header, or name each of its fields once, and import again."
        raise UncarriedError("its body is sent as a form, and can't be read as one", remedy)
    return dict(pairs)


def _json_body(body: Any, provider: Provider, variables: Variables) -> Any:
    """Fill in a body. Text that then holds a list or an object is sent as that."""
    templates = provider.suite.templates
    if not isinstance(body := parsed(body), str):
        return map_texts(templates.filled(body, variables), parsed)
    if isinstance(found := parsed(templates.render(body, variables)), str):
        remedy = "Write the body as keys and values, and import again."
        raise UncarriedError("for some test, its body is no JSON", remedy)
    return found


def _output_path(provider: Provider) -> str:
    """Read a `transformResponse` that only picks one value out of the reply."""
    provider.skip("transformResponse", "responseParser")
    given = provider.config.get("transformResponse") or provider.config.get("responseParser")
    script, root = str(given or "json").strip().removesuffix(";"), "json"
    if function := _FUNCTION.fullmatch(script):
        root, script = function[1] or function[2], function[3] or function[4]
    script = re.sub(r"(?s)\A\(?\{\s*output\s*:(.*?),?\s*\}\)?\Z", r"\1", script.strip()).strip()
    script = re.sub(r"\AJSON\.parse\(text\)|\Atext(?=(\.trim\(\))?\Z)", root, script)
    if (steps := steps_of(script, root)) is None:
        raise UncarriedError(
            "its `transformResponse` is a script, which is never run",
            "Make it a path such as `json.answer`, and import again. For a stream, then set the "
            "target's `stream`.",
        )
    return path_of(steps)


def _written(path: str) -> str:
    return path.removeprefix(".") if path.startswith(".") else f"${path}"


def _access(provider: Provider) -> _Access:
    auth = {key: js_text(each) for key, each in provider.take_mapping("auth").items()}

    def hidden(value: str, name: str) -> str:
        return str(provider.suite.environment.hidden(value, name, provider.node.place))

    match auth:
        case {"type": "bearer", "token": token}:
            return _Access(headers={"Authorization": f"Bearer {token}"})
        case {"type": "api_key", "keyName": name, "value": value}:
            pair = {name: hidden(value, "api_key")}
            in_url = auth.get("placement") == "query"
            return _Access(parameters=pair) if in_url else _Access(headers=pair)
        case {"type": "basic", "username": user, "password": password} if (
            "{{" not in user + password
        ):
            return _Access(login=f"{quote(user, safe='')}:{quote(hidden(password, 'password'))}@")
        case {"grantType": "client_credentials", "tokenUrl": url, "clientId": client}:
            oauth = {
                "token_url": provider.suite.environment.hidden_in_url(url, provider.node.place),
                "client_id": client,
                "client_secret": hidden(auth.get("clientSecret", ""), "client_secret"),
                "client_auth": "post",
            }
            scope = auth.get("scopes", "").replace(",", " ")
            return _Access(oauth=oauth | ({"scope": scope} if scope else {}))
    if auth:
        remedy = "Remove it and import again, then give the target a header with ${file:PATH}."
        raise UncarriedError("its kind of `auth` has nothing like it here", remedy)
    return _Access()


def _tls(provider: Provider) -> Tree:
    found = {}
    for key, value in provider.take_mapping("tls").items():
        if key in _TLS:
            found[_TLS[key]] = provider.moved(js_text(value))
        elif (key, value) != ("rejectUnauthorized", True):
            remedy = "Certificates are always checked. Give the target's `tls` its PEM files."
            provider.suite.left_out.add(
                provider.node.place, f"The setting `tls.{key[:40]}`.", remedy
            )
    return found
