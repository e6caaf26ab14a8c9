"""Decides who may see the pages, which show the hold-out."""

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
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")


class Refusal(NamedTuple):
    status: int
    sentence: str


def why_off(config: Config, bound: Sequence[Address]) -> Refusal | None:
    """Return why nobody at all may see the pages, or None if they are on."""
    token = _token(config, bound)
    return token if isinstance(token, Refusal) else None


def refusal(
    config: Config, bound: Sequence[Address], headers: Mapping[str, str], *, old_http: bool = False
) -> Refusal | None:
    """Return why a request may not see the pages, if so. The daemon listens on all of `bound`."""
    token = _token(config, bound)
    if isinstance(token, Refusal):
        return token
    if token:
        if hmac.compare_digest(_digest(_offered(headers)), _digest(token.encode(errors="replace"))):
            return None
        how = "Give it as the password, with any user name, or as `Authorization: Bearer`."
        return Refusal(401, f"These pages need the token that `pages.token` sets. {how}")
    host = _address(f"//{headers.get('Host', '')}")
    outer = _address(config.settings.external_url or "")
    through_outer = outer and host == outer and outer.port not in {each.port for each in bound}
    # No browser speaks HTTP/1.0, but nginx does when it is set to add no header at all.
    if old_http or through_outer or any(h.lower().startswith(_PROXY_HEADERS) for h in headers):
        problem = "This request came through a proxy, and the pages show the hold-out."
        return Refusal(403, f"{problem} {_REMEDY} to let it in.")
    if not (host and is_loopback(host.host)):
        problem = "With no token, the pages answer only to `localhost` and loopback addresses."
        return Refusal(403, f"{problem} {_REMEDY} to use another name.")
    return None


def _token(config: Config, bound: Sequence[Address]) -> str | Refusal | None:
    """Return the token, or why the pages are off. It is read afresh, so its file can change."""
    pages = config.settings.pages
    if not pages.enabled:
        return Refusal(404, "The pages are turned off. Remove that from `pages` in the config.")
    if pages.token is None:
        if bound and all(is_loopback(each.host) for each in bound):
            return None
        problem = "The pages are off: they show the hold-out, and other machines can reach them."
        return Refusal(403, f"{problem} {_REMEDY} to turn them on.")
    try:
        token = Secrets(config.folder).expand(pages.token).strip()
    except InputError:
        token = ""
    remedy = "Export its variable, or write its file."
    return token or Refusal(503, f"The pages are off: `pages.token` is empty or unset. {remedy}")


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
