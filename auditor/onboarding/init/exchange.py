"""Sends one request whose reply has no known shape yet, and later reads it as a run will."""

from dataclasses import dataclass
from pathlib import Path

from auditor.clients.context import ClientContext
from auditor.clients.events import ServerSentEvents
from auditor.clients.reading import ReplyReader, document_of
from auditor.clients.stream import Stream
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.onboarding.init.shape import ending
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from auditor.settings.template import Values
from auditor.targets.http import HttpTarget
from auditor.targets.pieces import PieceRules, Pieces


async def send(settings: HttpSettings, values: Values, secrets: Secrets) -> Response:
    """Send one request, and return the response whatever its status. Raises AskError if none."""
    events = ServerSentEvents()

    def has_ended(chunk: bytes) -> bool:
        """Spot a stream's last event, after which a server may leave the connection open."""
        return any(map(ending, events.feed(chunk)))

    once = settings.model_copy(update={"retries": 0})
    target = HttpTarget(once, ClientContext(Path(), secrets))
    async with target:
        return await target.transport.send(lambda: target.request(values), lambda: has_ended)


@dataclass(frozen=True)
class ReceivedReply:
    """A target that gives a reply which has come already."""

    settings: HttpSettings
    response: Response

    async def ask(self, values: Values) -> Reply:
        settings, response = self.settings, self.response
        if settings.stream is None:
            document = document_of(response, may_be_text=settings.answer == "$")
            return ReplyReader(settings).read(document, response.headers)
        stream = Stream(settings.stream.format, Pieces(PieceRules(settings, settings.stream)))
        stream.feed(response.body)
        return stream.reply(response)
