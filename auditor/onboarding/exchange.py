"""Sends one request whose reply has no known shape yet, and later reads it as a run will."""

import json
from dataclasses import dataclass

from auditor.clients.events import ServerSentEvents
from auditor.clients.reading import ReplyReader, parse_json
from auditor.clients.stream import Stream
from auditor.clients.transport import Request, Response, Transport, tls_context
from auditor.model import Reply
from auditor.onboarding.shape import ending
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from auditor.settings.template import Values, compile_headers, compile_tree, compile_url, with_uuid
from auditor.targets.pieces import PieceRules, Pieces


async def send(settings: HttpSettings, values: Values, secrets: Secrets) -> Response:
    """Send one request, and return the response whatever its status. Raises AskError if none."""
    values, template, tls = with_uuid(values), settings.json_body, settings.tls
    headers = compile_headers(settings.headers, secrets)(values)
    body = None if template is None else json.dumps(compile_tree(template, secrets)(values))
    if body and "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = "application/json"
    url = compile_url(settings.url, secrets)(values)
    request = Request(settings.method, url, headers, body.encode() if body else None)
    transport = Transport(
        timeout_s=settings.timeout,
        retries=0,
        max_reply_bytes=settings.max_reply_size,
        tls=tls_context(tls.ca_file, tls.cert_file, tls.key_file),
    )
    events = ServerSentEvents()

    def has_ended(chunk: bytes) -> bool:
        """Spot a stream's last event, after which a server may leave the connection open."""
        return any(map(ending, events.feed(chunk)))

    try:
        return await transport.send(lambda: request, lambda: has_ended)
    finally:
        await transport.close()


@dataclass(frozen=True)
class ReceivedReply:
    """A target that gives a reply which has come already."""

    settings: HttpSettings
    response: Response

    async def ask(self, values: Values) -> Reply:
        settings, response = self.settings, self.response
        if settings.stream is None:
            document = parse_json(response.body, "the reply")
            return ReplyReader(settings).read(document, response.headers)
        stream = Stream(settings.stream.format, Pieces(PieceRules(settings, settings.stream)))
        stream.feed(response.body)
        return stream.reply(response)
