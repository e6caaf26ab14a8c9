"""HTTP with a deadline, a size cap and bounded retries. It follows no redirect, keeps no cookie."""

import asyncio
import math
import os
import random
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path
from typing import NamedTuple

import aiohttp
from aiohttp.client_proto import ResponseHandler
from yarl import URL

from auditor import __version__
from auditor.deadlines import Deadlines
from auditor.errors import AskError, Cause, InputError, timeout_cause
from auditor.files import MIB

LONGEST_RETRY_WAIT_S = 30
_FIRST_BACKOFF_S = 0.25
_CONNECT_TIMEOUT_S = 5
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 529})
_PASSING_CAUSES = frozenset({Cause.UNREACHABLE, Cause.DISCONNECTED, Cause.TRUNCATED})


class Request(NamedTuple):
    method: str
    url: URL
    headers: Mapping[str, str]
    body: bytes | None


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    attempts: int

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def require_success(self) -> None:
        if 300 <= self.status < 400:
            # A sign-in page's parameters are long, and often hold a token.
            place = self.headers.get("Location", "nowhere").partition("?")[0]
            detail = f"HTTP {self.status}. Check the credentials, or use the final URL"
            raise AskError(Cause.REDIRECT, detail, f"to {place}", attempts=self.attempts)
        if not 200 <= self.status < 300:
            wait = self.headers.get("Retry-After")
            asked = f" (Retry-After: {wait})" if wait else ""
            raise AskError(
                Cause.STATUS,
                f"HTTP {self.status}{asked}",
                self.text,
                attempts=self.attempts,
                http_status=self.status,
            )


Listener = Callable[[bytes], bool]
"""Is given each piece of a successful reply as it arrives, and says whether that was enough."""


def tls_context(
    ca_file: Path | None, cert_file: Path | None, key_file: Path | None
) -> ssl.SSLContext | None:
    """None stands for the system's authorities, and no certificate of ours."""
    if not (ca_file or cert_file):
        return None
    trying = f"`tls.ca_file` {ca_file}"
    try:
        context = ssl.create_default_context(cafile=ca_file)
        if cert_file:
            trying = f"`tls.cert_file` {cert_file} with the key in {key_file or cert_file}"
            # Without a password, OpenSSL would wait for one on the terminal.
            context.load_cert_chain(cert_file, key_file, password="")
    except OSError as error:
        raise InputError(
            f"can't load {trying} ({error.strerror}). Give a PEM file with no passphrase."
        ) from None
    return context


class _Connection(ResponseHandler):
    def close(self) -> None:
        """aiohttp's own waits until the peer has read the whole request, which may be never."""
        self.abort()


class _Connector(aiohttp.TCPConnector):
    def __init__(self, tls: ssl.SSLContext | None) -> None:
        # The caller bounds concurrency: a wait for a connection would count as the target's.
        super().__init__(limit=0, ssl=tls or True)
        protocol: type[ResponseHandler] = _Connection
        self._factory = partial(protocol, loop=self._loop)


class Transport:
    """Make it inside the event loop, and close it."""

    def __init__(
        self,
        *,
        timeout_s: float,
        retries: int,
        max_reply_bytes: int,
        tls: ssl.SSLContext | None = None,
        proxy: URL | None = None,
        is_hopeless: Callable[[Response], object] = lambda _: False,
        before_retry: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._is_hopeless = is_hopeless
        self._before_retry = before_retry
        self._timeout_s = timeout_s
        self._deadlines = Deadlines(timeout_s)
        self._retries = retries
        self._max_reply_bytes = max_reply_bytes
        self._session = aiohttp.ClientSession(
            connector=_Connector(tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(
                total=None, sock_connect=_CONNECT_TIMEOUT_S, ceil_threshold=math.inf
            ),
            headers={"User-Agent": f"auditor/{__version__}"},
            proxy=proxy,
            # Never pause reading: if the peer then hung up, uvloop would drop unread TLS data.
            read_bufsize=max(max_reply_bytes, MIB),
        )

    async def close(self) -> None:
        await self._session.close()
        self._deadlines.close()

    async def send(
        self, build: Callable[[], Request], listen: Callable[[], Listener] | None = None
    ) -> Response:
        """The last response, whatever its status. Each attempt calls `build` and `listen` anew."""
        attempt = 0
        while True:
            attempt += 1
            last = attempt > self._retries
            wait_s, started = None, time.monotonic()
            try:
                with self._deadlines:
                    response = await self._attempt(build, listen, attempt)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                cause, detail = self._explain(error, time.monotonic() - started)
                if last or cause not in _PASSING_CAUSES or isinstance(error, TimeoutError):
                    quote = str(error) if cause is Cause.REQUEST else ""
                    raise AskError(cause, detail, quote, attempts=attempt) from None
            else:
                if last or response.status not in _PASSING_STATUSES:
                    return response
                wait_s = wait_asked_s(response.headers)
                if (wait_s or 0) > LONGEST_RETRY_WAIT_S or self._is_hopeless(response):
                    return response
            backoff_s = min(_FIRST_BACKOFF_S * 2 ** (attempt - 1), LONGEST_RETRY_WAIT_S)
            await asyncio.sleep(wait_s or backoff_s * random.uniform(0.5, 1))
            if self._before_retry:
                await self._before_retry()

    async def _attempt(
        self, build: Callable[[], Request], listen: Callable[[], Listener] | None, attempt: int
    ) -> Response:
        method, url, headers, body = build()
        async with self._session.request(
            method, url, headers=headers, data=body, allow_redirects=False
        ) as response:
            chunks, size = [], 0
            listener = listen() if listen and 200 <= response.status < 300 else None
            while not response.content.at_eof():
                chunks.append(await response.content.readany())
                size += len(chunks[-1])
                if size > self._max_reply_bytes:
                    response.close()
                    detail = f"the reply passed `max_reply_size`, {self._max_reply_bytes:,} bytes"
                    raise AskError(Cause.TOO_LARGE, detail, attempts=attempt)
                if listener and listener(chunks[-1]):
                    break
            return Response(response.status, response.headers, b"".join(chunks), attempt)

    def _explain(self, error: Exception, waited_s: float) -> tuple[Cause, str]:
        """A cause and its detail. The library's own messages may hold the whole URL."""
        match error:
            case aiohttp.ClientConnectorCertificateError():
                why = getattr(error.certificate_error, "verify_message", "not trusted")
                return Cause.TLS, (
                    f"the certificate of {error.host} was refused ({why}). "
                    "If a private authority signed it, set `tls.ca_file`"
                )
            case aiohttp.ClientSSLError():
                return Cause.TLS, f"no TLS with {error.host}:{error.port} ({error.os_error})"
            case aiohttp.ClientConnectorError():
                number = error.os_error.errno
                why = os.strerror(number) if number and number > 0 else error.strerror
                return Cause.UNREACHABLE, f"can't connect to {error.host}:{error.port} ({why})"
            case aiohttp.ConnectionTimeoutError():
                cause = timeout_cause(waited_s, _CONNECT_TIMEOUT_S, Cause.UNREACHABLE)
                return cause, f"no connection within {_CONNECT_TIMEOUT_S} s"
            case TimeoutError():
                cause = timeout_cause(waited_s, self._timeout_s)
                return cause, f"no whole reply within {self._timeout_s:g} s"
            case aiohttp.ClientPayloadError():
                return Cause.TRUNCATED, "the reply's body broke off, or could not be decompressed"
            case aiohttp.ClientHttpProxyError():
                return Cause.STATUS, f"HTTP {error.status} from the proxy"
            case aiohttp.ClientResponseError():
                return (
                    Cause.UNREADABLE,
                    "the reply is not valid HTTP. Check the URL's scheme and port",
                )
            case ValueError():
                return Cause.REQUEST, "this request can't be sent"
        return Cause.DISCONNECTED, f"the connection closed before a reply ({type(error).__name__})"


def wait_asked_s(headers: Mapping[str, str]) -> float | None:
    """`Retry-After` is in seconds or a date; some services send milliseconds instead."""
    for name, unit_s in (("retry-after-ms", 0.001), ("Retry-After", 1)):
        value = headers.get(name, "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value) * unit_s
        if (date := parsedate_tz(value)) and date[0] <= 9999:
            return max(0.0, mktime_tz(date) - time.time())
    return None
