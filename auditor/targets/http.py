"""Asks a service that takes a request over HTTP, and replies in JSON, in text or with a stream."""

from auditor.clients.context import ClientContext
from auditor.clients.endpoint import Endpoint, Template
from auditor.clients.reading import ReplyReader, document_of
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.settings.targets import HttpSettings
from auditor.settings.template import compile_tree, compile_url
from auditor.targets.pieces import PieceRules, Pieces


class HttpTarget(Endpoint):
    def __init__(self, settings: HttpSettings, context: ClientContext) -> None:
        self.settings = settings
        self._reader = ReplyReader(settings)
        if stream := settings.stream:
            rules = PieceRules(settings, stream)
            self.new_stream = lambda: Stream(stream.format, Pieces(rules))
        super().__init__(settings, context)

    def template(self) -> Template:
        settings, body = self.settings, self.settings.sent_body
        sse = settings.stream and settings.stream.format == "sse"
        return Template(
            settings.method,
            compile_url(settings.url, self._secrets),
            self.headers_with({"Accept": "text/event-stream, */*;q=0.5"} if sse else {}),
            None if body is None else compile_tree(body, self._secrets),
        )

    def read(self, response: Response) -> Reply:
        document = document_of(response, may_be_text=self.settings.answer == "$")
        return self._reader.read(document, response.headers, response.attempts)
