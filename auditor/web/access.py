"""Decides who may see the pages, who may act on them, and who may send live traffic.

With no token, only a direct request on loopback gets in, and it may act. A proxy is known by what
it adds, so one that rewrites `Host` and adds nothing passes for a local browser. Likewise, another
application under the same host and port counts as the same site.
"""

import hmac
from base64 import b64decode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlsplit

from auditor.errors import InputError
from auditor.settings.address import Address, is_loopback
from auditor.settings.config import Config
from auditor.settings.secrets import Secrets

_REMEDY = 'Set `pages: {token: "${AUDITOR_PAGES_TOKEN}"}` in the config'
_WRITER_REMEDY = 'Add `write_token: "${AUDITOR_WRITE_TOKEN}"` to `pages` in the config'
_SENDER_REMEDY = 'Set `ingest: {token: "${AUDITOR_INGEST_TOKEN}"}` in the config'
_UNSET = "is empty or unset. Export its variable, or write its file."
_HOW = "Give it as the password, with any user name, or as `Authorization: Bearer`."
_PROXY = ("forwarded", "x-forwarded-", "x-real-ip", "via")


class Refusal(NamedTuple):
    status: int
    sentence: str


def why_off(config: Config, bound: Sequence[Address]) -> Refusal | None:
    """Return why nobody at all may see the pages, or None if they are on."""
    tokens = _tokens(config, bound)
    return tokens if isinstance(tokens, Refusal) else None


def refusal(
    config: Config, bound: Sequence[Address], headers: Mapping[str, str], *, old_http: bool = False
) -> Refusal | None:
    """Return why a request may not see the pages, if so. The daemon listens on all of `bound`."""
    tokens = _tokens(config, bound)
    if isinstance(tokens, Refusal):
        return tokens
    if tokens:
        keys = " or ".join(f"`pages.{key}`" for key in tokens)
        lacking = Refusal(401, f"These pages need the token that {keys} sets. {_HOW}")
        return None if any(_has_token(headers, each) for each in tokens.values()) else lacking
    if _is_proxied(config, bound, headers, old_http=old_http):
        problem = "This request came through a proxy, and the pages show the hold-out."
        return Refusal(403, f"{problem} {_REMEDY} to let it in.")
    if not _names_loopback(headers):
        problem = "With no token, the pages answer only to `localhost` and loopback addresses."
        return Refusal(403, f"{problem} {_REMEDY} to use another name.")
    return None


def why_read_only(config: Config, headers: Mapping[str, str]) -> Refusal | None:
    """Return why someone who may see the pages may not act on them, if so."""
    pages = config.settings.pages
    if pages.write_token is None:
        problem = "The pages are read-only, as `pages.token` only lets people look."
        return None if pages.token is None else Refusal(403, f"{problem} {_WRITER_REMEDY}.")
    token = _write_token(config)
    if isinstance(token, Refusal):
        return token
    lacking = Refusal(401, f"Acting takes the token that `pages.write_token` sets. {_HOW}")
    return None if _has_token(headers, token) else lacking


def why_foreign(config: Config, headers: Mapping[str, str]) -> Refusal | None:
    """Refuse a form unless it is shown to be from these pages, and not from another site's.

    A browser sends a password that it remembers, and reaches loopback, whichever page asks it to.
    No page can set these headers. Over plain HTTP across a network, only `Origin` is sent.
    """
    if site := headers.get("Sec-Fetch-Site"):
        is_own = site == "same-origin"
    elif "Origin" in headers:
        scheme = headers["Origin"].partition(":")[0]
        own = f"{scheme}://{headers.get('Host', '')}", config.settings.external_url or ""
        is_own = _address(headers["Origin"]) in [*filter(None, map(_address, own))]
    else:
        is_own = headers.get("Authorization", "").lower().startswith("bearer ")
    remedy = "Use the form on the page itself. Behind a proxy, set `external_url`."
    return None if is_own else Refusal(403, f"This did not come from these pages. {remedy}")


def why_closed(config: Config, bound: Sequence[Address]) -> Refusal | None:
    """Return why nobody at all may send live traffic, or None if some may."""
    token = _sender_token(config, bound)
    return token if isinstance(token, Refusal) else None


def sender_refusal(
    config: Config, bound: Sequence[Address], headers: Mapping[str, str], *, old_http: bool = False
) -> Refusal | None:
    """Return why a request may not bring live traffic, if so."""
    token = _sender_token(config, bound)
    if isinstance(token, Refusal):
        return token
    # A browser names the page behind every POST, and would add a password that it remembers.
    if "Origin" in headers or "Sec-Fetch-Site" in headers:
        return Refusal(403, "A web page may not send traffic. Send it from the service's server.")
    if token:
        how = "Give it as `Authorization: Bearer`, or as the password with any user name."
        lacking = Refusal(401, f"Senders need the token that `ingest.token` sets. {how}")
        return None if _has_token(headers, token) else lacking
    if _is_proxied(config, bound, headers, old_http=old_http) or not _names_loopback(headers):
        problem = "With no token, traffic is taken only at `localhost`, and through no proxy."
        return Refusal(403, f"{problem} {_SENDER_REMEDY}.")
    return None


def _has_token(headers: Mapping[str, str], token: str) -> bool:
    return hmac.compare_digest(_digest(_offered(headers)), _digest(token.encode(errors="replace")))


def _is_proxied(
    config: Config, bound: Sequence[Address], headers: Mapping[str, str], *, old_http: bool
) -> bool:
    host, outer = _host(headers), _address(config.settings.external_url or "")
    through_outer = outer and host == outer and outer.port not in {each.port for each in bound}
    # No browser speaks HTTP/1.0, but nginx does when it is set to add no header at all.
    return bool(old_http or through_outer or any(h.lower().startswith(_PROXY) for h in headers))


def _names_loopback(headers: Mapping[str, str]) -> bool:
    return bool((host := _host(headers)) and is_loopback(host.host))


def _host(headers: Mapping[str, str]) -> Address | None:
    return _address(f"//{headers.get('Host', '')}")


def _tokens(config: Config, bound: Sequence[Address]) -> dict[str, str] | Refusal:
    """Return the tokens that open the pages by their keys, or why the pages are off."""
    pages = config.settings.pages
    if not pages.enabled:
        return Refusal(404, "The pages are turned off. Remove that from `pages` in the config.")
    if pages.token is None and pages.write_token is None:
        problem = "The pages are off: they show the hold-out, and other machines can reach them."
        return {} if _is_local(bound) else Refusal(403, f"{problem} {_REMEDY} to turn them on.")
    writer = _write_token(config)
    if pages.token is None:
        return writer if isinstance(writer, Refusal) else {"write_token": writer}
    if not (token := _read(config, pages.token)):
        return Refusal(503, f"The pages are off: `pages.token` {_UNSET}")
    if token == _read(config, config.settings.ingest.token):
        problem = "The pages are off: `pages.token` is `ingest.token`, which every sender has."
        return Refusal(503, f"{problem} Give the pages another.")
    return {"token": token} | ({} if isinstance(writer, Refusal) else {"write_token": writer})


def _write_token(config: Config) -> str | Refusal:
    if not (token := _read(config, config.settings.pages.write_token)):
        return Refusal(503, f"Nobody can act: `pages.write_token` {_UNSET}")
    for key in ("pages", "ingest"):
        if token == _read(config, getattr(config.settings, key).token):
            problem = f"Nobody can act: `pages.write_token` is the same as `{key}.token`."
            return Refusal(503, f"{problem} Give it a value of its own.")
    return token


def _sender_token(config: Config, bound: Sequence[Address]) -> str | Refusal | None:
    if (written := config.settings.ingest.token) is None:
        problem = "No traffic is taken: other machines can reach this address."
        return None if _is_local(bound) else Refusal(403, f"{problem} {_SENDER_REMEDY}.")
    return _read(config, written) or Refusal(503, f"No traffic is taken: `ingest.token` {_UNSET}")


def _is_local(bound: Sequence[Address]) -> bool:
    return bool(bound) and all(is_loopback(each.host) for each in bound)


def _read(config: Config, token: str | None) -> str:
    """Read a token afresh, so that its file can change. It is empty if it can't be had."""
    try:
        return Secrets(config.folder).expand(token or "").strip()
    except InputError:
        return ""


def _offered(headers: Mapping[str, str]) -> bytes:
    scheme, _, value = headers.get("Authorization", "").partition(" ")
    given = value.strip().encode(errors="replace")
    if scheme.lower() == "basic":
        try:
            return b64decode(given, validate=True).partition(b":")[2]
        except ValueError:
            return b""
    return given if scheme.lower() == "bearer" else b""


def _digest(token: bytes) -> bytes:
    """Hash a token, so that the time a comparison takes doesn't tell its length either."""
    return sha256(token).digest()


def _address(url: str) -> Address | None:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    return Address(parts.hostname, port) if parts.hostname and "@" not in parts.netloc else None
