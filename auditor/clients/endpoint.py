"""Asks a target over HTTP: builds the request, traces it, and reads a reply or a stream."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlencode

from aiohttp import FormData, Payload
from yarl import URL

from auditor.clients.context import ClientContext
from auditor.clients.failures import FilteredError, check_status
from auditor.clients.oauth import Tokens
from auditor.clients.reading import token_count
from auditor.clients.stream import Stream
from auditor.clients.transport import FORM, Listener, Request, Response, Transport, tls_context
from auditor.errors import AskError, Cause, InputError
from auditor.model import Reply
from auditor.settings.target_base import TlsSettings, WebTarget
from auditor.settings.template import (
    Values,
    as_text,
    compile_headers,
    fixed_url,
    placeholders,
    with_session,
)

_MULTIPART = "multipart/form-data"


class Template(NamedTuple):
    """The parts of a request, with their `${...}` read and their placeholders yet to be filled."""

    method: str
    url: Callable[[Values], URL]
    headers: Callable[[Values], Mapping[str, str]]
    body: Callable[[Values], Any] | None

    def filled(self, values: Values) -> tuple[URL, Mapping[str, str], Any]:
        return self.url(values), self.headers(values), self.body and self.body(values)


class Reading(Protocol):
    """Reads the replies to a request."""

    new_stream: Callable[[], Stream] | None

    def read(self, response: Response) -> Reply: ...


class Endpoint(AbstractAsyncContextManager["Endpoint"]):
    """The base of HTTP targets. A subclass gives `template` and `read`, and maybe `new_stream`."""

    new_stream: Callable[[], Stream] | None = None

    def __init__(self, settings: WebTarget, context: ClientContext) -> None:
        self._settings = settings
        self._secrets, self._trace, self._meter = context.secrets, context.trace, context.meter
        self._uses_session = settings.uses_session()
        kinds = (v for k, v in settings.headers.items() if k.lower() == "content-type")
        self._body_type = self._secrets.expand(next(kinds, "")).partition(";")[0].strip().lower()
        self._template = self.template()
        if self._body_type in (FORM, _MULTIPART) and not isinstance(
            settings.sent_body, dict | None
        ):
            raise InputError('write a form\'s `body` as names and values, as in {q: "{{query}}"}.')
        self.transport = self._new_transport(settings.tls)
        self._tokens = None
        if oauth := settings.oauth:
            transport = self._new_transport(oauth.tls or settings.tls)
            self._tokens = Tokens(oauth, transport, self._secrets)

    def template(self) -> Template:
        """Make the request's template, reading its `${...}` afresh."""
        raise NotImplementedError

    def read(self, response: Response) -> Reply:
        """Read a successful reply that is no stream."""
        raise NotImplementedError

    def headers_with(self, own: Mapping[str, str]) -> Callable[[Values], Mapping[str, str]]:
        """Compile the configured headers, and each of auditor's own that they don't replace."""
        headers = self._settings.headers
        if self._settings.sent_body is not None:
            own = {**own, "Content-Type": "application/json"}
        theirs = set(map(str.lower, headers))
        headers = headers | {k: v for k, v in own.items() if k.lower() not in theirs}
        fill = compile_headers(headers, self._secrets)
        fixed = None if placeholders(headers) else fill({})
        return fill if fixed is None else lambda _: fixed

    async def __aexit__(self, *_: object) -> None:
        await self.transport.close()
        if self._tokens:
            await self._tokens.close()

    async def ask(self, values: Values, reading: Reading | None = None) -> Reply:
        """Ask one query. After a 401, ask once more if there is a newer credential to be had."""
        reading = reading or self
        template, token = self._template, await self._tokens.get() if self._tokens else None
        try:
            return await self._ask(values, token, reading)
        except AskError as error:
            if error.http_status != 401:
                raise
            newer = await self._tokens.get(refused=token) if self._tokens else None
            if not self._read_again(template, values) and newer == token:
                raise
            refused = error.attempts
        if self._meter:
            await self._meter.admit()
        try:
            reply = await self._ask(values, newer, reading)
        except AskError as error:
            error.attempts += refused
            raise
        return reply._replace(attempts=reply.attempts + refused)

    def request(self, values: Values, token: str | None = None) -> Request:
        if self._uses_session:
            values = with_session(values)
        method, has_body = self._template.method, self._template.body is not None
        url, headers, tree = self._template.filled(values)
        body = _encoded(tree, self._body_type) if has_body else None
        if token:
            headers = {**headers, "Authorization": f"Bearer {token}"}
        if isinstance(body, Payload):  # Its own type names the boundary between its parts.
            headers = {k: v for k, v in headers.items() if k.lower() != "content-type"}
            headers["Content-Type"] = body.content_type
        if self._trace:
            shown = "" if body is None else body.decode()
            self._trace("sent", _show(f"{method} {url.with_user(None)}", headers, shown))
        return Request(method, url, headers, body)

    def _reply(self, response: Response, stream: Stream | None, reading: Reading) -> Reply:
        if self._trace:
            shown = _show(f"HTTP {response.status}", response.headers, response.text)
            self._trace("received", shown)
        try:
            check_status(response)
            return stream.reply(response) if stream else reading.read(response)
        except FilteredError as error:
            return Reply(None, abstained=True, tokens=error.tokens, attempts=response.attempts)

    def _read_again(self, refused: Template, values: Values) -> bool:
        """Read the `${file:...}` again, and tell whether that changes the request."""
        try:
            self._template = self.template()
        except InputError:  # The file is being replaced. The next 401 will read it again.
            return False
        values = with_session(values)
        return self._template.filled(values) != refused.filled(values)

    async def _ask(self, values: Values, token: str | None, reading: Reading) -> Reply:
        new_stream, streams = reading.new_stream, list[Stream]()

        def listen() -> Listener:
            assert new_stream
            streams.append(new_stream())
            return streams[-1].feed

        try:
            reply = await self.transport.fetch(
                lambda: self.request(values, token),
                lambda response: self._reply(response, streams[-1] if streams else None, reading),
                listen if new_stream else None,
                self._meter.admit if self._meter else None,
            )
        except RecursionError:  # Shallow enough to parse, and too deep to read.
            raise AskError(Cause.UNREADABLE, "the reply's JSON nests too deeply") from None
        except AskError as error:
            if streams:
                error.tokens = _charged(streams)
                if self._trace and not streams[-1].is_read:
                    text = b"".join(streams[-1].chunks).decode(errors="replace")
                    self._trace("received", _show("Unfinished:", {}, text))
            raise
        return reply._replace(tokens=_charged(streams)) if streams else reply

    def _new_transport(self, tls: TlsSettings) -> Transport:
        settings = self._settings
        return Transport(
            timeout_s=settings.timeout,
            retries=settings.retries,
            max_reply_bytes=settings.max_reply_size,
            tls=tls_context(tls.ca_file, tls.cert_file, tls.key_file),
            proxy=fixed_url(settings.proxy, self._secrets) if settings.proxy else None,
        )


def _encoded(body: Any, kind: str) -> bytes | Payload:
    """Encode a body as its `Content-Type` says. In a form, a list repeats its name."""
    if kind == "text/plain" and isinstance(body, str):
        return body.encode()
    if kind not in (FORM, _MULTIPART):
        return json.dumps(body).encode()
    lists = ((name, value if isinstance(value, list) else [value]) for name, value in body.items())
    fields = [(name, as_text(v)) for name, values in lists for v in values if v is not None]
    return (
        urlencode(fields).encode()
        if kind == FORM
        else FormData(fields, default_to_multipart=True)()
    )


def _charged(streams: list[Stream]) -> int | None:
    """Add up the tokens of all attempts, since one that broke off was paid for too."""
    counts = [tokens for stream in streams if (tokens := stream.collector.tokens) is not None]
    return token_count([sum(counts)]) if counts else None


def _show(first_line: str, headers: Mapping[str, str], body: str) -> str:
    lines = [
        f"{name}: {'[not kept]' if name.lower() == 'set-cookie' else value}"
        for name, value in headers.items()
    ]
    return "\n".join([first_line, *lines, "", body]).rstrip()
