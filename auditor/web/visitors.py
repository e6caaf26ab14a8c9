"""Lets a request in to the pages, and says who it is from and whether they may act."""

import asyncio
import hmac
import re
import secrets
from typing import NamedTuple
from urllib.parse import quote, unquote

from aiohttp import HttpVersion11, web

from auditor.store.actions import MAX_NAME_CHARS
from auditor.web.access import Refusal, refusal, why_read_only
from auditor.web.backend import Backend
from auditor.web.guesses import TOO_MANY, Guesses

_NAME, _BROWSER, _KNOWN = "auditor_name", "auditor_browser", "auditor_known"
_YEAR_S = 365 * 86_400


class Visitor(NamedTuple):
    name: str
    """What they last called themselves. It is blank until they have acted."""
    browser: str
    """Tells them from others in the review queue, whatever their names."""
    read_only: Refusal | None
    """Why they may not act, if so."""

    def remember(self, response: web.StreamResponse) -> None:
        # With no path, a cookie is for the folder of the request, whatever prefix a proxy adds.
        for key, value in ((_NAME, quote(self.name)), (_BROWSER, self.browser)):
            response.set_cookie(key, value, max_age=_YEAR_S, path="", httponly=True, samesite="Lax")


class Gate:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._guesses = backend, Guesses()
        self._secret = secrets.token_bytes()
        self._turn = asyncio.Lock()  # Or a burst of guesses would be tried before one counted.

    async def admit(self, request: web.Request) -> Visitor | Refusal:
        is_guess = "Authorization" in request.headers and not hmac.compare_digest(
            request.cookies.get(_KNOWN, "").encode(errors="replace"), self._seal(request).encode()
        )
        async with self._turn:
            if is_guess and self._guesses.holds_back(request.remote):
                return TOO_MANY
            found = await asyncio.to_thread(self._identify, request)
            if is_guess and isinstance(found, Refusal) and found.status == 401:
                self._guesses.note_wrong(request.remote)
        return found

    def vouch(self, request: web.Request, response: web.StreamResponse) -> None:
        """Note in a browser that its token was right, so that others' guesses don't shut it out."""
        if "Authorization" in request.headers:
            seal = self._seal(request)
            response.set_cookie(_KNOWN, seal, max_age=_YEAR_S, httponly=True, samesite="Lax")

    def _seal(self, request: web.Request) -> str:
        offered = request.headers["Authorization"].encode(errors="replace")
        return hmac.digest(self._secret, offered, "sha256").hex()

    def _identify(self, request: web.Request) -> Visitor | Refusal:
        config, headers, old_http = (
            self._backend.config(),
            request.headers,
            request.version < HttpVersion11,
        )
        if refused := refusal(config, self._backend.bound, headers, old_http=old_http):
            return refused
        browser = request.cookies.get(_BROWSER, "")
        if not re.fullmatch("[0-9a-f]{16}", browser):
            browser = secrets.token_hex(8)
        name = unquote(request.cookies.get(_NAME, ""))[:MAX_NAME_CHARS]
        return Visitor(name, browser, why_read_only(config, headers))
