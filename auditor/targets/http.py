"""Asks a service that takes a request over HTTP, and replies in JSON or with a stream of it."""

from typing import Any

from auditor.clients.context import ClientContext
from auditor.clients.endpoint import Endpoint
from auditor.clients.reading import ReplyReader
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.settings.targets import HttpSettings
from auditor.settings.template import compile_tree, compile_url
from auditor.targets.pieces import PieceRules, Pieces


class HttpTarget(Endpoint):
    def __init__(self, settings: HttpSettings, context: ClientContext) -> None:
        secrets, body, stream = context.secrets, settings.json_body, settings.stream
        self._reader = ReplyReader(settings)
        if stream:
            rules = PieceRules(settings, stream)
            self.new_stream = lambda: Stream(stream.format, Pieces(rules))
        sse = stream and stream.format == "sse"
        super().__init__(
            settings,
            context,
            method=settings.method,
            url=compile_url(settings.url, secrets),
            own_headers={"Accept": "text/event-stream, */*;q=0.5"} if sse else {},
            body=None if body is None else compile_tree(body, secrets),
        )

    def read(self, document: Any, response: Response) -> Reply:
        return self._reader.read(document, response.headers, response.attempts)
