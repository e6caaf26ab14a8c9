"""Reads the passages, tool calls and kept fields that a target's settings point at."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from auditor.clients.calls import Calls, is_json, names_a_tool, parsed
from auditor.errors import AskError, Cause
from auditor.model import MAX_NESTING, MAX_PASSAGE_CHARS, MAX_PASSAGES, Reply
from auditor.settings.paths import Finder
from auditor.settings.target_base import BaseTarget
from auditor.settings.template import as_text

_TEXT_KEYS = ("text", "content", "page_content", "pageContent", "chunk", "passage", "snippet")
_TOOL_NAME = re.compile(r"[\w.:/-]+")


def limit_passages(passages: Sequence[str]) -> None:
    """Raise AskError if the passages of one turn are too many, or too long."""
    if len(passages) > MAX_PASSAGES:
        limit = f"{MAX_PASSAGES} passages"
    elif sum(map(len, passages)) > MAX_PASSAGE_CHARS:
        limit = f"{MAX_PASSAGE_CHARS:,} characters of passages"
    else:
        return
    raise AskError(
        Cause.TOO_LARGE,
        f"the reply holds more than the limit of {limit}. Have the target return fewer, or "
        "narrow `context`, as in `sources[:10].text`",
    )


def _flat(values: list[Any], depth: int = 0) -> Iterator[Any]:
    for value in values:
        if isinstance(value, list) and depth < MAX_NESTING:
            yield from _flat(value, depth + 1)
        elif value not in (None, "", {}):
            yield value


def _passage(value: Any) -> str:
    """Return a passage's text: an object's own text field if it has one, or else its JSON."""
    if not isinstance(value, dict):
        return as_text(value)
    fields = [value[key] for key in _TEXT_KEYS if key in value]
    if fields and all(isinstance(each, str | None) for each in fields):
        return next((each for each in fields if each and each.strip()), "")
    return next((each for each in fields if isinstance(each, str) and each.strip()), as_text(value))


def passages_in(found: Any) -> list[str]:
    """Read a passage, or lists of them."""
    return [text for text in map(_passage, _flat([found])) if text.strip()]


def _call(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and _TOOL_NAME.fullmatch(value):
        return {"name": value}
    if isinstance(value, dict) and names_a_tool(value):
        return value
    detail = "`tool_calls` matches something that is no call. Point it at [{name, arguments}]"
    raise AskError(Cause.UNREADABLE, detail, as_text(value))


class Evidence:
    """Gathers the evidence of one reply, from its document or from each of its events."""

    def __init__(
        self, settings: BaseTarget, finder: Callable[[str], Finder], *, streamed: bool = False
    ) -> None:
        self._settings = settings
        self._finder = finder
        self._streamed = streamed
        self._passages: list[str] = []
        self._calls = Calls()
        self._kept: dict[str, Any] = {}

    @property
    def has_calls(self) -> bool:
        return bool(self._calls)

    def add(self, document: Any) -> None:
        """Take a document. Raises AskError as soon as a limit is passed."""
        try:
            self._add(document)
        except RecursionError:  # Shallow enough to parse, and too deep to write out.
            raise AskError(Cause.UNREADABLE, "the reply's JSON nests too deeply") from None

    def _add(self, document: Any) -> None:
        settings, finder = self._settings, self._finder
        if settings.context:
            for text in passages_in(finder(settings.context)(document)):
                if not (self._streamed and text in self._passages):
                    self._passages.append(text)
                    limit_passages(self._passages)
        if settings.tool_calls and (found := finder(settings.tool_calls)(document)):
            calls = [_call(each) for each in _flat([*map(parsed, found)])]
            self._calls.add(calls, whole=not self._streamed)
        for name, place in settings.keep.items():
            found = finder(place.path)(document) if place.path else []
            if found := [each for each in found if each not in (None, "")]:
                value = found if len(found) > 1 else found[0]
                self._kept[name] = value if is_json(value) else as_text(value)

    def added_to(self, reply: Reply, headers: Mapping[str, str]) -> Reply:
        kept = {
            name: value
            for name, place in self._settings.keep.items()
            if (value := headers.get(place.header) if place.header else self._kept.get(name))
            is not None
        }
        calls = self._calls.whole()
        return reply._replace(context=tuple(self._passages), tool_calls=calls, kept=kept)
