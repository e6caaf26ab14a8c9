"""Sends HTTP requests with a deadline, a size cap and retries, and no redirects or cookies."""

import asyncio
import math
import os
import random
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import aiohttp
import tenacity
from yarl import URL

from auditor import __version__
from auditor.errors import AskError, Cause, InputError, timeout_cause
from auditor.files import MIB

FORM = "application/x-www-form-urlencoded"

_LONGEST_HEADER_BYTES = 128 * 1024
_MOST_HEADERS = 256
_LONGEST_RETRY_WAIT_S = 30
_BACKOFF = tenacity.wait_exponential(multiplier=0.25, max=_LONGEST_RETRY_WAIT_S)
_CONNECT_TIMEOUT_S = 5
_TRANSIENT_CAUSES = frozenset({Cause.UNREACHABLE, Cause.DISCONNECTED, Cause.TRUNCATED})

_Read = TypeVar("_Read")


class PassingError(AskError):
    """A failure that a retry may cure."""

    wait_s: float | None = None
    """How long the server asked us to wait."""

    @classmethod
    def of(cls, failure: AskError, wait_s: float | None = None) -> Self:
        detail = failure.summary.removeprefix(f"{failure.cause}: ")
        passing = cls(failure.cause, detail, failure.quote, http_status=failure.http_status)
        passing.wait_s = wait_s
        return passing


class Request(NamedTuple):
    method: str
    url: URL
    headers: Mapping[str, str]
    body: bytes | aiohttp.Payload | None


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    attempts: int
    charset: str | None = None

    @property
    def text(self) -> str:
        """The body, to be quoted."""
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
"""Takes each chunk of a successful reply as it arrives, and returns True to stop the reading."""


def tls_context(
    ca_file: Path | None, cert_file: Path | None, key_file: Path | None
) -> ssl.SSLContext | None:
    """Load the TLS files. Return None, which means the system's defaults, if there are none."""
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


class _AbortingResponse(aiohttp.ClientResponse):
    def close(self) -> None:
        """Drop a connection in use. aiohttp would wait for the peer to read the whole request."""
        if self.connection and self.connection.transport:
            self.connection.transport.abort()
        super().close()


class Transport:
    """Sends requests over a pool of connections. Use it within one event loop, and close it."""

    def __init__(
        self,
        *,
        timeout_s: float,
        retries: int,
        max_reply_bytes: int,
        tls: ssl.SSLContext | None = None,
        proxy: URL | None = None,
    ) -> None:
        self._timeout_s = timeout_s
        self._retries = retries
        self._max_reply_bytes = max_reply_bytes
        self._tls, self._proxy = tls, proxy

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made on first use, so that a target whose settings are refused leaves nothing open."""
        return aiohttp.ClientSession(
            # The caller bounds concurrency: a wait for a connection would count as the target's.
            connector=aiohttp.TCPConnector(limit=0, ssl=self._tls or True),
            response_class=_AbortingResponse,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(
                total=None, sock_connect=_CONNECT_TIMEOUT_S, ceil_threshold=math.inf
            ),
            headers={"User-Agent": f"auditor/{__version__}"},
            proxy=self._proxy,
            max_line_size=_LONGEST_HEADER_BYTES,
            max_field_size=_LONGEST_HEADER_BYTES,
            max_headers=_MOST_HEADERS,
            # Never pause reading: if the peer then hung up, uvloop would drop unread TLS data.
            read_bufsize=max(self._max_reply_bytes, MIB),
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(
        self, build: Callable[[], Request], listen: Callable[[], Listener] | None = None
    ) -> Response:
        """Return the response, whatever its status, or raise AskError if there is none."""
        return await self.fetch(build, lambda response: response, listen)

    async def fetch(
        self,
        build: Callable[[], Request],
        read: Callable[[Response], _Read],
        listen: Callable[[], Listener] | None = None,
        before_retry: Callable[[], Awaitable[None]] | None = None,
    ) -> _Read:
        """Send a request, and return what `read` makes of the response. Raises AskError.

        A PassingError, from the network or from `read`, is retried. Each attempt calls `build`
        and `listen` anew.
        """

        async def attempt(number: int) -> _Read:
            try:
                return read(await self._attempt(build, listen, number))
            except AskError as error:
                error.attempts = number
                raise

        # The first attempt is made outside tenacity, which would add much to each query's CPU.
        try:
            return await attempt(1)
        except PassingError as error:
            first = error
        async for retry in tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(_is_worth_retrying),
            stop=tenacity.stop_after_attempt(1 + self._retries),
            wait=_retry_wait_s,
            reraise=True,
        ):
            with retry:
                if (number := retry.retry_state.attempt_number) == 1:
                    raise first
                if before_retry:
                    await before_retry()
                result = await attempt(number)
        return result

    async def _attempt(
        self, build: Callable[[], Request], listen: Callable[[], Listener] | None, number: int
    ) -> Response:
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._timeout_s):
                method, url, headers, body = build()
                response = await self._session.request(
                    method, url, headers=headers, data=body, allow_redirects=False
                )
                try:
                    listener = listen() if listen and 200 <= response.status < 300 else None
                    body = await self._read(response.content, listener)
                finally:
                    if response.connection:  # A reply that was read to its end has given it back.
                        response.close()
            return Response(response.status, response.headers, body, number, response.charset)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            cause, detail = self._explain(error, time.monotonic() - started)
            quote = str(error) if cause is Cause.REQUEST else ""
            may_pass = cause in _TRANSIENT_CAUSES and not isinstance(error, TimeoutError)
            raise (PassingError if may_pass else AskError)(cause, detail, quote) from None

    async def _read(self, content: aiohttp.StreamReader, listener: Listener | None) -> bytes:
        chunks, size = [], 0
        while not content.at_eof():
            chunks.append(await content.readany())
            size += len(chunks[-1])
            if size > self._max_reply_bytes:
                detail = f"the reply passed `max_reply_size`, {self._max_reply_bytes:,} bytes"
                raise AskError(Cause.TOO_LARGE, detail)
            if listener and listener(chunks[-1]):
                break
        return b"".join(chunks)

    def _explain(self, error: Exception, waited_s: float) -> tuple[Cause, str]:
        """Return a failure's cause and detail. aiohttp's own messages may hold the whole URL."""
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
                return Cause.UNREADABLE, (
                    f"the reply is not valid HTTP, or has over {_MOST_HEADERS} headers or one over "
                    f"{_LONGEST_HEADER_BYTES // 1024} KiB. Check the URL's scheme and port"
                )
            case ValueError():
                return Cause.REQUEST, "this request can't be sent"
        return Cause.DISCONNECTED, f"the connection closed before a reply ({type(error).__name__})"


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, PassingError) and (error.wait_s or 0) <= _LONGEST_RETRY_WAIT_S


def _retry_wait_s(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked_s = error.wait_s if isinstance(error, PassingError) else None
    return asked_s or _BACKOFF(state) * random.uniform(0.5, 1)


def wait_asked_s(headers: Mapping[str, str]) -> float | None:
    """Return the wait that a server asks for, in seconds, as a date, or in milliseconds."""
    for name, unit_s in (("retry-after-ms", 0.001), ("Retry-After", 1)):
        value = headers.get(name, "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value) * unit_s
        if (date := parsedate_tz(value)) and date[0] <= 9999:
            return max(0.0, mktime_tz(date) - time.time())
    return None
