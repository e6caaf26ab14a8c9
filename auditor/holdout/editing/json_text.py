"""Changes values within JSON text, and leaves every other character of it as it is."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

_GAP = re.compile(r"[\s\ufeff,:]*")
_decode = json.JSONDecoder().raw_decode

Key = str | int


class _Member(NamedTuple):
    key: Key
    start: int
    value_start: int
    end: int


class JsonText:
    """Holds a text with the `documents` that were parsed from it, whose parts name its places."""

    def __init__(self, text: str, documents: list[Any]) -> None:
        self._text, self._documents = text, documents
        self._line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._holders: dict[int, tuple[Any, Key]] = {}
        self._note_holders(documents)
        self._changes: dict[int, dict[Key, str | None]] = defaultdict(dict)
        self._members: dict[int, dict[Key, _Member]] = {}

    def put(self, holder: Any, key: Key, source: str | None) -> None:
        """Set a member of an object or a list to some JSON text. None removes it."""
        self._changes[id(holder)][key] = source
        while holder is not self._documents:
            holder = self._holders[id(holder)][0]
            self._changes.setdefault(id(holder), {})

    def remove(self, value: dict[str, Any]) -> None:
        self.put(*self._holders[id(value)], None)

    def add_beside(self, value: dict[str, Any], name: str, source: str) -> None:
        """Add a last member to what holds an object. In a list, its `name` isn't written."""
        holder = self._holders[id(value)][0]
        while isinstance(holder, dict) and name in holder:
            name += "+"
        self.put(holder, name, source)

    def source_of(self, holder: Any, key: Key) -> str:
        member = self._members_of(holder)[key]
        return self._text[member.value_start : member.end]

    def __str__(self) -> str:
        return self._written(self._documents, 0, len(self._text))

    def _note_holders(self, holder: Any) -> None:
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if isinstance(value, dict | list):
                self._holders[id(value)] = holder, key
                self._note_holders(value)

    def _members_of(self, holder: Any) -> dict[Key, _Member]:
        if id(holder) not in self._members:
            at = 0
            if holder is not self._documents:
                outer, key = self._holders[id(holder)]
                at = self._members_of(outer)[key].value_start + 1
            found = self._scan(at, has_keys=isinstance(holder, dict))
            self._members[id(holder)] = {each.key: each for each in found}
        return self._members[id(holder)]

    def _scan(self, at: int, *, has_keys: bool) -> Iterator[_Member]:
        text, index = self._text, 0
        while (start := self._after_gap(at)) < len(text) and text[start] not in "]}":
            key, at = _decode(text, start) if has_keys else (index, start)
            at = _decode(text, value_start := self._after_gap(at))[1]
            yield _Member(key, start, value_start, at)
            index += 1

    def _after_gap(self, at: int) -> int:
        return gap.end() if (gap := _GAP.match(self._text, at)) else at

    def _written(self, holder: Any, start: int, end: int) -> str:
        text = self._text
        if id(holder) not in self._changes:
            return text[start:end]
        changes, members = self._changes[id(holder)], self._members_of(holder)
        ordered = sorted(members.values(), key=lambda each: each.start)
        opening = text[start : ordered[0].start]
        usual = self._line_end if holder is self._documents else f",{opening[1:] or ' '}"
        pieces, before = [], None
        for key, key_start, value_start, value_end in ordered:
            gap = usual if before is None else text[before:key_start]
            before = value_end
            if key not in changes:
                source: str | None = self._written(holder[key], value_start, value_end)
            else:
                source = changes[key]
            if source is not None:
                pieces += [gap, text[key_start:value_start] + source]
        for key, source in changes.items():
            if key not in members:
                name = f"{json.dumps(key)}: " if isinstance(holder, dict) else ""
                pieces += [usual, f"{name}{source}"]
        return "".join([opening, *pieces[1:], text[before:end]])
