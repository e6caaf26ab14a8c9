"""Sends one request whose reply has no known shape yet, and later reads it as a run will."""

from dataclasses import dataclass
from pathlib import Path

from auditor.clients.context import ClientContext
from auditor.clients.endpoint import Reading
from auditor.clients.events import ServerSentEvents
from auditor.clients.transport import Response
from auditor.model import Reply
from auditor.onboarding.init.shape import ending
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from auditor.settings.template import Values
from auditor.targets.http import HttpTarget


async def send(settings: HttpSettings, values: Values, secrets: Secrets) -> Response:
    """Send one request, and return the response whatever its status. Raises AskError if none."""
    events = ServerSentEvents()

    def has_ended(chunk: bytes) -> bool:
        """Spot a stream's last event, after which a server may leave the connection open."""
        return any(map(ending, events.feed(chunk)))

    target = HttpTarget(settings, ClientContext(Path(), secrets))
    async with target:
        return await target.transport.send(lambda: target.request(values), lambda: has_ended)


@dataclass(frozen=True)
class ReceivedReply:
    """A target that gives a reply which has come already."""

    reading: Reading
    response: Response

    async def ask(self, values: Values) -> Reply:
        if self.reading.new_stream is None:
            return self.reading.read(self.response)
        stream = self.reading.new_stream()
        stream.feed(self.response.body)
        return stream.reply(self.response)
