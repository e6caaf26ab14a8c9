"""Fetches access tokens by OAuth's client credentials grant (RFC 6749, section 4.4)."""

import asyncio
import json
import math
import re
import time
from base64 import b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus, urlencode

from auditor.clients.failures import check_status
from auditor.clients.transport import FORM, Request, Response, Transport
from auditor.errors import AskError, Cause, InputError
from auditor.settings.secrets import Secrets
from auditor.settings.target_base import OAuthSettings
from auditor.settings.template import compile_tree, fixed_url

_USED_SHARE_OF_LIFE = 0.9


class Tokens:
    """Holds one client's access token, and has it hidden like any other secret."""

    def __init__(self, settings: OAuthSettings, transport: Transport, secrets: Secrets) -> None:
        self._settings, self._transport, self._secrets = settings, transport, secrets
        self._request()  # Bad settings are refused before any query is asked.
        self._outcome: str | AskError = ""
        self._renew_at = -math.inf
        self._fetches = 0
        self._turn = asyncio.Lock()

    async def close(self) -> None:
        await self._transport.close()

    async def get(self, refused: str | None = None) -> str:
        """Return a token, which is new if the last one is near its end or was `refused`.

        Callers that wait together share one fetch, and also its failure, which is an AskError.
        """
        fetches = self._fetches
        async with self._turn:
            is_stale = self._outcome == refused or time.monotonic() >= self._renew_at
            if is_stale and fetches == self._fetches:
                self._renew_at = -math.inf
                try:
                    self._outcome = await self._transport.fetch(self._request, self._read)
                except AskError as error:
                    self._outcome = error
                except InputError as error:  # The secret's file has gone since the run began.
                    self._outcome = AskError(Cause.REQUEST, error.summary)
                self._fetches += 1
        if isinstance(self._outcome, str):
            return self._outcome
        failure = self._outcome
        detail = f"no token from `oauth.token_url` ({failure.summary}). Check `oauth`"
        raise AskError(failure.cause, detail, failure.quote)

    def _request(self) -> Request:
        settings, secrets = self._settings, self._secrets
        client = {"client_id": settings.client_id, "client_secret": settings.client_secret}
        client = compile_tree(client, secrets)({})
        scope = {"scope": settings.scope} if settings.scope else {}
        fields = {"grant_type": "client_credentials", **scope, **settings.params}
        fields = compile_tree(fields, secrets)({})
        headers = {"Content-Type": FORM, "Accept": "application/json"}
        if settings.client_auth == "post":
            fields |= client
        else:
            login = b64encode(":".join(map(quote_plus, client.values())).encode()).decode()
            secrets.keep(login)
            headers["Authorization"] = f"Basic {login}"
        url = fixed_url(settings.token_url, secrets)
        return Request("POST", url, headers, urlencode(fields).encode())

    def _read(self, response: Response) -> str:
        """Read a token. Of a failure, only OAuth's own fields are quoted: others may hold one."""
        said: dict[str, Any] = {}
        with suppress(ValueError, TypeError, RecursionError):
            said = {**json.loads(response.body)}
        quote = " ".join(str(said[key]) for key in ("error", "error_description") if key in said)
        check_status(response._replace(body=quote.encode(errors="replace")))
        token = said.get("access_token")
        if not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
            raise AskError(Cause.UNREADABLE, "its reply has no `access_token`", quote)
        self._secrets.keep(token)
        life_s = math.inf
        with suppress(KeyError, ValueError, TypeError, OverflowError):
            life_s = float(said["expires_in"])
        self._renew_at = time.monotonic() + life_s * _USED_SHARE_OF_LIFE
        return token
