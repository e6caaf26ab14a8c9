"""Puts an `http` target's answer together from a stream, as its `stream` settings say."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from auditor.clients.calls import joined
from auditor.clients.events import Event
from auditor.clients.failures import holds_error, reported
from auditor.clients.reading import FlagReader, token_count
from auditor.clients.stopping import Stop, stop_in
from auditor.clients.stream import Facts, Stream, event_finder
from auditor.clients.transport import Response
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.stream import SENTINEL, EventChoice, StreamSettings
from auditor.settings.target_base import BaseTarget
from auditor.settings.template import as_text

Test = Callable[[Event, Any], bool]

LAST_EVENTS = {"done", "end", "complete", "message_end", "message_stop", "stream_end"}
"""What services commonly name a stream's last event."""


def _names(event: Event, document: Any) -> set[str]:
    """Return an event's names. Many servers give one in the JSON, and not on an `event:` line."""
    inside = (document.get("event"), document.get("type")) if isinstance(document, dict) else ()
    return {name for name in (event.name, *inside) if name and isinstance(name, str)} or {"message"}


def _test(key: str, choice: EventChoice | None, *, default: bool, bare: bool) -> Test:
    if choice is None:
        return lambda _event, _document: default
    if choice.path:
        flag = FlagReader(f"stream.{key}", choice, event_finder)
        return lambda _, document: bool(flag.meaning(flag.values(document, {})))
    words = set(map(as_text, choice.among or ()))
    # In bare text, `end` may be a piece of the answer, so there it can only be a name.
    sentinels = {word for word in words if not (bare and word.isalpha() and word.islower())}
    finders = []
    for word in filter(re.compile(r"[\w$]").match, words):
        with suppress(ValueError):  # Then it can only be a name.
            finders.append(event_finder(word))
    return lambda event, document: (
        event.data.strip() in sentinels
        or not words.isdisjoint(_names(event, document))
        or any(value is True for find in finders for value in find(document))
    )


class PieceRules:
    def __init__(self, settings: BaseTarget, stream: StreamSettings) -> None:
        self.settings = settings
        self.needs_done = stream.done is not None
        self.cumulative = stream.cumulative
        self.bare = settings.answer == "$"
        """The events are text, and not JSON."""
        self.find = event_finder(settings.answer)
        self.is_last = _test("done", stream.done, default=False, bare=self.bare)
        self.is_wanted = _test("only", stream.only, default=True, bare=self.bare)
        self.replaces = _test("replace", stream.replace, default=False, bare=self.bare)


class Pieces:
    def __init__(self, rules: PieceRules) -> None:
        self._rules = rules
        self._facts = Facts(rules.settings)
        self._pieces: list[str] = []
        self._matched = self._done = False
        self._stop: Stop | None = None
        self._last = ""

    @property
    def tokens(self) -> int | None:
        return token_count(self._facts.latest_first(self._rules.settings.tokens))

    def add(self, event: Event, document: Any) -> bool:
        rules = self._rules
        self._done = rules.is_last(event, document)
        is_sentinel = event.data.strip() == SENTINEL
        if self._stop is Stop.UNFINISHED and (
            self._done or is_sentinel or not LAST_EVENTS.isdisjoint(_names(event, document))
        ):
            self._stop = Stop.UNKNOWN
        if is_sentinel:
            return self._done
        if document is not None:
            self._last = event.data
            self._facts.add(document)
            self._stop = stop_in(document, self._stop)
        # With no `error` flag to say so, the answer up to here would be judged as if it were whole.
        if "error" in _names(event, document) or (
            not rules.settings.error and holds_error(document)
        ):
            raise reported(document, AskError(Cause.FLAGGED, "the stream failed", event.data))
        if not (event.whole or self._done or document is not None):
            raise AskError(Cause.TRUNCATED, "the stream ended inside an event", event.data)
        replaces = rules.replaces(event, document)
        if (replaces or rules.is_wanted(event, document)) and (
            matches := self._matches(event, document)
        ):
            self._matched = True
            piece = self._facts.reader.join(matches, between="") or ""
            if replaces or (rules.cumulative and piece):
                self._pieces.clear()
            self._pieces.append(piece)
        return self._done

    def _matches(self, event: Event, document: Any) -> list[Any]:
        if not self._rules.bare:
            return self._rules.find(document)
        if self._done or event.name == "ping":
            return []
        # Not as JSON reads it: ` 42` must keep its space.
        return [document if isinstance(document, str) else event.data]

    def reply(self, response: Response) -> Reply:
        if self._rules.needs_done and not self._done:
            raise AskError(Cause.TRUNCATED, "the stream ended before `done`", self._last)
        # The events had a place for the model's reason for stopping, and none filled it.
        stop = Stop.CUT_OFF if self._stop is Stop.UNFINISHED and not self._done else self._stop
        reply = self._facts.reply(joined(self._pieces) or None, stop, response, self._last)
        if not (self._matched or reply.abstained or reply.tool_calls or self._stop is Stop.CUT_OFF):
            detail = (
                f"the path `{self._rules.settings.answer}` matches nothing in the stream's events. "
                "Set the target's `answer`, and check `stream.only`"
            )
            raise AskError(Cause.NO_ANSWER, detail, self._last)
        return reply

    def reply_without_events(self, document: Any, response: Response) -> Reply:
        self._facts.add(document)
        raise reported(document, Stream.no_events(response))
