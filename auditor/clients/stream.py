"""Follows a streamed reply as it arrives, and gathers the facts that its events carry."""

import re
from typing import Any, Protocol

from auditor.clients.events import Event, JsonLines, ServerSentEvents
from auditor.clients.evidence import Evidence
from auditor.clients.reading import (
    FlagReader,
    ReplyReader,
    Said,
    document_of,
    flagged,
    parse_json,
    token_count,
)
from auditor.clients.stopping import Stop
from auditor.clients.transport import Response
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.paths import Finder, compile_path
from auditor.settings.stream import SENTINEL
from auditor.settings.target_base import BaseTarget

Parser = ServerSentEvents | JsonLines
PARSERS: dict[str, type[Parser]] = {"sse": ServerSentEvents, "ndjson": JsonLines}
_OBJECT_START = re.compile(r'\{\s*"')


class Collector(Protocol):
    """Makes one reply of one stream's events."""

    @property
    def tokens(self) -> int | None:
        """Return the number of tokens reported so far."""

    def add(self, event: Event, document: Any) -> bool:
        """Take an event, and tell whether it is the last. `document` is None unless it is JSON."""

    def reply(self, response: Response) -> Reply: ...

    def reply_without_events(self, document: Any, response: Response) -> Reply:
        """Read a reply that came as plain JSON instead of a stream."""


class Stream:
    """Reads one attempt's stream. A failure stops the reading, and is raised by `reply`."""

    def __init__(self, kind: str, collector: Collector) -> None:
        self.collector = collector
        self.chunks: list[bytes] = []
        self.is_read = False
        """Whether the response came to its end, and `reply` was asked for."""
        self._kind = kind
        self._parser = PARSERS[kind]()
        self._began = self._stopped = False
        self._failure: AskError | None = None

    def feed(self, chunk: bytes) -> bool:
        self.chunks.append(chunk)
        return self._take(self._parser.feed(chunk))

    def reply(self, response: Response) -> Reply:
        self.is_read = True
        if not self._stopped:
            self._take(self._parser.finish())
        if self._failure:
            raise self._failure
        if self._began:
            return self.collector.reply(response)
        try:
            document = document_of(response)
        except AskError:
            raise self.no_events(response) from None
        return self.collector.reply_without_events(document, response)

    @staticmethod
    def no_events(response: Response) -> AskError:
        kind = response.headers.get("Content-Type", "no content type")
        detail = f"the reply ({kind}) holds no events. Check `stream`, and ask for one"
        return AskError(Cause.UNREADABLE, detail, response.text)

    def _take(self, events: list[Event]) -> bool:
        try:
            for event in events:
                self._began = True
                if self.collector.add(event, self._parse(event)) or event.data.strip() == SENTINEL:
                    self._stopped = True
                    break
        except AskError as error:
            self._failure, self._stopped = error, True
        return self._stopped

    def _parse(self, event: Event) -> Any:
        """Parse an event. Text may be a ping, but broken JSON may hold answer text, and fails."""
        data = event.data.strip()
        if data == SENTINEL:
            return None
        try:
            return parse_json(data, "an event of the stream")
        except AskError:
            if self._kind == "sse" and not _OBJECT_START.match(data):
                return None
            if event.whole or not data.startswith("{"):
                raise
            raise AskError(Cause.TRUNCATED, "the stream ended inside an event", data) from None


def event_finder(path: str) -> Finder:
    """Compile a path. A leading filter that picks no member is tried on the event itself."""
    find = compile_path(path)
    if path.removeprefix("$").startswith("[?") and "$" not in path[1:]:
        return lambda event: find(event) or find([event])
    return find


class Facts:
    """Gathers the flags, the version and the like from a stream's events. The latest wins."""

    def __init__(self, settings: BaseTarget, *, streamed: bool = True) -> None:
        self._finders = {path: event_finder(path) for path in settings.fact_paths()}
        self._found: dict[str, list[Any]] = {path: [] for path in self._finders}
        self._tokens = settings.tokens
        self._error = settings.error and FlagReader("error", settings.error, event_finder)
        self._evidence = (
            Evidence(settings, event_finder, streamed=streamed) if settings.reads_evidence else None
        )
        self.reader = ReplyReader(settings, lambda path: lambda _: self.latest_first(path))

    def add(self, document: Any) -> None:
        values = self._error.values(document, {}) if self._error else []
        if self._error and values and self._error.meaning(values):
            raise flagged(values, document)
        if self._evidence:
            self._evidence.add(document)
        for path, find in self._finders.items():
            found = find(document)
            if path != self._tokens:
                self._found[path] += found
            elif token_count(found) is not None:
                self._found[path] = found  # A later event's counts are running totals.

    def latest_first(self, path: str | None) -> list[Any]:
        found = self._found.get(path or "", [])
        return [value for value in reversed(found) if value not in (None, "")] or found[:1]

    def reply(
        self, answer: str | None, stop: Stop | None, response: Response, quote: str = ""
    ) -> Reply:
        said = Said(answer, stop, self._evidence)
        return self.reader.read(quote or "the reply", response.headers, response.attempts, said)
