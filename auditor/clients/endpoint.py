"""Asks a target over HTTP: builds the request, traces it, and reads a reply or a stream."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any

from yarl import URL

from auditor.clients.context import ClientContext
from auditor.clients.quota import spent_quota
from auditor.clients.reading import parse_json, token_count
from auditor.clients.stream import Stream
from auditor.clients.transport import Listener, Request, Response, Transport, tls_context
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.target_base import WebTarget
from auditor.settings.template import Values, compile_headers, fixed_url, placeholders, with_uuid


class Endpoint(AbstractAsyncContextManager["Endpoint"]):
    """The base of HTTP targets. A subclass gives `read`, and sets `new_stream` if it streams."""

    new_stream: Callable[[], Stream] | None = None

    def __init__(
        self,
        settings: WebTarget,
        context: ClientContext,
        *,
        method: str,
        url: Callable[[Values], URL],
        own_headers: Mapping[str, str],
        body: Callable[[Values], Any] | None,
    ) -> None:
        secrets, meter, tls = context.secrets, context.meter, settings.tls
        self._trace = context.trace
        self._method, self._url, self._body = method, url, body
        self._uses_uuid = settings.uses_uuid()
        ours = {**own_headers, **({"Content-Type": "application/json"} if body else {})}
        theirs = set(map(str.lower, settings.headers))
        headers = settings.headers | {k: v for k, v in ours.items() if k.lower() not in theirs}
        self._fill_headers = compile_headers(headers, secrets)
        self._fixed_headers = None if placeholders(headers) else self._fill_headers({})
        self._transport = Transport(
            timeout_s=settings.timeout,
            retries=settings.retries,
            max_reply_bytes=settings.max_reply_size,
            tls=tls_context(tls.ca_file, tls.cert_file, tls.key_file),
            proxy=fixed_url(settings.proxy, secrets) if settings.proxy else None,
            is_hopeless=spent_quota,
            before_retry=meter.admit if meter else None,
        )

    def read(self, document: Any, response: Response) -> Reply:
        raise NotImplementedError

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    async def ask(self, values: Values) -> Reply:
        try:
            if self.new_stream:
                return await self._ask_for_stream(values, self.new_stream)
            return self._reply(await self._transport.send(lambda: self._request(values)), None)
        except RecursionError:  # Shallow enough to parse, and too deep to read.
            raise AskError(Cause.UNREADABLE, "the reply's JSON nests too deeply") from None

    async def _ask_for_stream(self, values: Values, new_stream: Callable[[], Stream]) -> Reply:
        streams: list[Stream] = []

        def listen() -> Listener:
            streams.append(new_stream())
            return streams[-1].feed

        response = None
        try:
            response = await self._transport.send(lambda: self._request(values), listen)
            reply = self._reply(response, streams[-1] if streams else None)
        except AskError as error:
            if self._trace and streams and not response:
                self._trace("received", _show("Unfinished:", {}, b"".join(streams[-1].chunks)))
            error.tokens = _charged(streams)
            raise
        return reply._replace(tokens=_charged(streams)) if len(streams) > 1 else reply

    def _reply(self, response: Response, stream: Stream | None) -> Reply:
        if self._trace:
            shown = _show(f"HTTP {response.status}", response.headers, response.body)
            self._trace("received", shown)
        try:
            if not 200 <= response.status < 300:
                if spent := spent_quota(response):
                    raise spent
                response.require_success()
            if stream:
                return stream.reply(response)
            kind = response.headers.get("Content-Type", "no content type")
            return self.read(parse_json(response.body, "the reply", kind), response)
        except AskError as error:
            error.attempts = response.attempts
            raise

    def _request(self, values: Values) -> Request:
        if self._uses_uuid:
            values = with_uuid(values)
        headers = self._fixed_headers or self._fill_headers(values)
        body = json.dumps(self._body(values)).encode() if self._body else None
        url = self._url(values)
        if self._trace:
            self._trace("sent", _show(f"{self._method} {url.with_user(None)}", headers, body))
        return Request(self._method, url, headers, body)


def _charged(streams: list[Stream]) -> int | None:
    """Add up the tokens of all attempts, since one that broke off was paid for too."""
    counts = [tokens for stream in streams if (tokens := stream.collector.tokens) is not None]
    return token_count([sum(counts)]) if counts else None


def _show(first_line: str, headers: Mapping[str, str], body: bytes | None) -> str:
    lines = [
        f"{name}: {'[not kept]' if name.lower() == 'set-cookie' else value}"
        for name, value in headers.items()
    ]
    return "\n".join([first_line, *lines, "", (body or b"").decode(errors="replace")]).rstrip()
