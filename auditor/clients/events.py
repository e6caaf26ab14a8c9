"""Cuts a stream's bytes into events, the same way wherever its chunks happen to end."""

import codecs
import re
from typing import NamedTuple

_ANY_LINE_END = re.compile(r"\r\n?|\n")


class Event(NamedTuple):
    name: str
    data: str
    whole: bool = True
    """False if the stream ended before the event's own end."""


class _Lines:
    """Cuts bytes into lines. Only CR, LF and CRLF end one: U+2028 and the like are text."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        self._start: list[str] = []
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[str]:
        if not (text := self._decoder.decode(chunk)):
            return []
        *lines, rest = _ANY_LINE_END.split(text.removeprefix("\n") if self._after_cr else text)
        self._after_cr = text.endswith("\r")
        if lines:
            lines[0] = "".join([*self._start, lines[0]])
            self._start.clear()
        self._start.append(rest)
        return lines

    def finish(self) -> str:
        return "".join(self._start) + self._decoder.decode(b"", final=True)


class ServerSentEvents:
    """Parses events by the WHATWG's rules, but also gives one that has a name and no data."""

    def __init__(self) -> None:
        self._lines = _Lines()
        self._name = ""
        self._data: list[str] = []

    def feed(self, chunk: bytes) -> list[Event]:
        """Return the events that this chunk completes."""
        events = []
        for line in self._lines.feed(chunk):
            if line:
                self._take(line)
            else:
                events += self._dispatch(whole=True)
        return events

    def finish(self) -> list[Event]:
        """Return the event that was under way when the stream ended, if any."""
        self._take(self._lines.finish())
        return self._dispatch(whole=False)

    def _take(self, line: str) -> None:
        field, _, value = line.partition(":")
        if field == "data":
            self._data.append(value.removeprefix(" "))
        elif field == "event":
            self._name = value.removeprefix(" ")

    def _dispatch(self, *, whole: bool) -> list[Event]:
        name, data = self._name, self._data
        self._name, self._data = "", []
        return [Event(name, "\n".join(data), whole)] if name or data else []


class JsonLines:
    def __init__(self) -> None:
        self._lines = _Lines()

    def feed(self, chunk: bytes) -> list[Event]:
        return [Event("", line) for line in self._lines.feed(chunk) if line.strip()]

    def finish(self) -> list[Event]:
        line = self._lines.finish()
        return [Event("", line, whole=False)] if line.strip() else []
