"""Turns the request of a curl command into a target's settings. The other flags overrule it."""

import os
import re
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

from auditor.errors import InputError
from auditor.files import beside
from auditor.onboarding.credentials import Credentials
from auditor.onboarding.init.curl.example import Example
from auditor.onboarding.init.curl.message import Message, message_of, with_login
from auditor.onboarding.init.curl.question import place_query
from auditor.onboarding.init.curl.sessions import drop_earlier_turns, drop_ids, renew_ids
from auditor.onboarding.init.curl.words import split
from auditor.onboarding.init.request import QUERY, FirstRequest, TargetFlags, split_header
from auditor.onboarding.init.user import User
from auditor.onboarding.saving import from_config
from auditor.onboarding.text import Tree
from auditor.settings.template import placeholders

_STAND_IN = re.compile(
    r"(?:\w+ )?(?:<[\w -]+>|\{[\w-]+\}|\[[A-Za-z_ -]+\]|(?i:your[-_ ][a-z_ -]*(?:key|token)\w*)"
    r"|[\w-]{0,8}(?:\.\.\.|[*•]{3,}))"
)
_TLS_FILES = {"cacert": "ca_file", "cert": "cert_file", "key": "key_file"}
_COOKIE = (
    "The request carries a cookie. The audit goes blind when that expires, and a service that "
    "keeps its conversation under the cookie would let each query see the earlier ones."
)


def request_from_curl(
    text: str, flags: TargetFlags, credentials: Credentials, config: Path, user: User
) -> FirstRequest:
    if flags.body is not None:
        raise InputError("--body and the curl command both give the request. Give only one.")
    message = message_of(split(text))
    flags = replace(flags, url=flags.url or message.url, method=flags.method or message.method)
    example = Example.of(flags.url, message.headers, message.body)
    left_out = [*message.left_out, *drop_earlier_turns(example)]
    notes = [f"Left out of the curl command: {'; '.join(left_out)}."] * bool(left_out)
    if (
        "query" not in placeholders([example.url, example.body, *flags.added.values()])
        or flags.query_keys
    ):
        notes.append(place_query(example, _secrets(example), flags.query_keys, user))

    def target(example: Example) -> Tree:
        settings = _target(example, flags, credentials)
        escaped = {
            k: _escaped(v, is_prose=k not in ("url", "headers")) for k, v in settings.items()
        }
        return escaped | _connection(message, credentials, config)

    plain = deepcopy(example)
    renewed, kept = renew_ids(example), drop_ids(plain)
    warnings = [_COOKIE] * ("cookie" in map(str.lower, example.headers))
    first = FirstRequest(target(example), notes=notes, warnings=warnings)
    if not renewed:
        return first
    warnings = warnings + [
        f"The service refused a new id in {place}, so the example's stays. If that names a "
        "conversation, and not the bot, each query sees the earlier ones."
        for place in kept
    ]
    second = FirstRequest(target(plain), notes=notes, warnings=warnings)
    renewal = f"Each query gets a new id in {' and '.join(renewed)}."
    return replace(first, notes=[*notes, renewal], renewed=renewed, fallback=second)


def _secrets(example: Example) -> set[str]:
    finder = Credentials("")
    url, body = finder.out_of_url(example.url), finder.out_of_body(example.body)
    left = {slot.value for slot in Example.of(url, {}, body).slots() if isinstance(slot.value, str)}
    return {slot.value for slot in example.slots() if isinstance(slot.value, str)} - left


def _target(example: Example, flags: TargetFlags, credentials: Credentials) -> Tree:
    typed = dict(map(split_header, flags.headers))
    overruled = set(map(str.lower, typed))
    headers = {k: v for k, v in example.headers.items() if k.lower() not in overruled} | typed
    added = {k: v for k, v in flags.added.items() if k not in flags.query_keys}
    added |= {"model": flags.model} if flags.model else {}
    if added and not isinstance(example.body, dict | None):
        raise InputError("--field adds a key to an object, and the curl command's body is none.")
    body = (example.body or {}) | added if added else example.body
    _refuse_stand_ins(Example.of(example.url, headers, body))
    body = credentials.out_of_body(body)
    request = {
        "type": "http",
        "url": credentials.out_of_url(example.url),
        **({} if flags.method == "POST" else {"method": flags.method}),
        **(
            {"headers": {k: credentials.out_of_header(k, v) for k, v in headers.items()}}
            if headers
            else {}
        ),
    }
    if (kind := replace(flags, fields=()).type) != "http" and (chat := _chat(body, flags)):
        return request | {"type": kind} | chat
    if flags.kind not in (None, "http"):
        raise InputError(
            f"the curl command is no plain request to a model. Leave out --type {kind}."
        )
    return request | ({} if body is None and flags.method == "GET" else {"body": body})


def _chat(body: Any, flags: TargetFlags) -> Tree | None:
    """Return the settings of a request in a model's protocol, or None if they can't express it."""
    if not isinstance(body, dict) or flags.method != "POST":
        return None
    rest = dict(body)
    model, stream = rest.pop("model", flags.deployment), rest.pop("stream", False)
    messages = rest.pop("messages", None) or rest.pop("input", None)
    if isinstance(messages, str):
        messages = [{"content": messages}]
    if not (model and isinstance(messages, list) and all(isinstance(m, dict) for m in messages)):
        return None
    *system, prompt = (_text(each.get("content")) for each in messages)
    if None in system or QUERY not in (prompt or ""):
        return None
    settings = {
        "model": model,
        "system": "\n\n".join(filter(None, system)),
        "prompt": prompt != QUERY and prompt,
        "stream": stream is True,
        "body": rest,
    }
    return {key: value for key, value in settings.items() if value}


def _text(content: Any) -> str | None:
    match content:
        case str(text) | [{"text": str(text)}]:
            return text
    return None


def _refuse_stand_ins(example: Example) -> None:
    """Raise InputError for what docs write where the reader's own value belongs."""
    places = ["the URL's host"] * bool(re.search(r"(?<!\$)\{|<", example.origin))
    secret = _secrets(example)
    for slot in example.slots():
        if isinstance(slot.value, str) and (slot.part != "body" or slot.value in secret):
            places += [str(slot)] * bool(_STAND_IN.fullmatch(slot.value))
    if places:
        raise InputError(
            f"the curl command has a stand-in for a real value in {places[0]}. Fill it in, or "
            "write $NAME there and export that variable."
        )


def _escaped(tree: Any, *, is_prose: bool) -> Any:
    """Escape each `${` that is no variable, such as one in a prompt's own template."""
    if isinstance(tree, dict):
        return {key: _escaped(value, is_prose=is_prose) for key, value in tree.items()}
    if isinstance(tree, list):
        return [_escaped(item, is_prose=is_prose) for item in tree]

    def escape(found: re.Match[str]) -> str:
        name = found[1] or ""
        is_variable = name.isupper() or name in os.environ or (name and not is_prose)
        return found[0] if is_variable else "$" + found[0]

    return re.sub(r"\$\{(?:(\w+)\})?", escape, tree) if isinstance(tree, str) else tree


def _connection(message: Message, credentials: Credentials, config: Path) -> Tree:
    """Return the settings for curl's options on time, proxies and certificates."""
    options, settings = message.options, Tree()
    if ":" in options.get("cert", ""):
        raise InputError("curl's --cert has a passphrase. Give a PEM file that needs none.")
    if options.get("max-time", "").strip("0."):
        settings["timeout"] = f"{options['max-time']}s"
    if proxy := options.get("proxy"):
        settings["proxy"] = credentials.out_of_url(with_login(proxy, options.get("proxy-user")))
    files = {key: options[name] for name, key in _TLS_FILES.items() if name in options}
    if files:
        settings["tls"] = {
            key: name if "${" in name else from_config(beside(Path(), name), config)
            for key, name in files.items()
        }
    return settings
