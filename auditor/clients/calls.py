"""Reads tool calls in any provider's form, and puts together those that come in pieces."""

import json
import math
from dataclasses import dataclass
from typing import Any

from auditor.clients.stopping import part
from auditor.errors import AskError, Cause
from auditor.model import MAX_NESTING, MAX_TOOL_CALLS, ToolCall
from auditor.settings.template import as_text

_HOLDER_KEYS = ("function", "custom", "functionCall", "function_call", "toolUse")
_NAME_KEYS = ("name", "tool", "tool_name", "toolName", "function")
_ARGUMENT_KEYS = (
    "arguments",
    "args",
    "input",
    "parameters",
    "tool_input",
    "toolInput",
    "raw_input",
)
_ID_KEYS = ("call_id", "tool_call_id", "toolCallId", "id")


def is_json(value: Any) -> bool:
    """Tell whether a parsed value is free of NaN and infinities, and shallow enough to store."""
    level = [value]
    for _ in range(MAX_NESTING):
        if any(isinstance(each, float) and not math.isfinite(each) for each in level):
            return False
        holders = (each for each in level if isinstance(each, dict | list))
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return True
    return False


def parsed(value: Any) -> Any:
    """Parse text that holds a JSON list or object. Return anything else as it is."""
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def arguments_of(sent: Any) -> dict[str, Any] | str:
    """Return a call's arguments as an object, or as the text sent if they are no JSON object."""
    if sent is None or (isinstance(sent, str) and not sent.strip()):
        return {}
    value = parsed(sent)
    return value if isinstance(value, dict) and is_json(value) else as_text(sent)


def limit_calls(count: int) -> None:
    """Raise AskError if one turn has more calls than the limit."""
    if count > MAX_TOOL_CALLS:
        raise AskError(
            Cause.TOO_LARGE,
            f"the target made more than the limit of {MAX_TOOL_CALLS} tool calls in one turn. "
            "Look for a loop with `auditor probe`, or split the query",
        )


def joined(pieces: list[str]) -> str:
    """Join pieces of text, mending any surrogate pair that a server split between two."""
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _word(holder: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((v for key in keys if isinstance(v := holder.get(key), str) and v.strip()), "")


def _apart(source: dict[str, Any]) -> list[dict[str, Any]]:
    """Split Dify's form, which joins names with `;` and keeps each one's arguments under it."""
    if "thought" not in source and source.get("event") != "agent_thought":
        return [source]
    names, inputs = _word(source, ("tool",)).split(";"), parsed(source.get("tool_input"))
    if isinstance(inputs, dict) and inputs.keys() == set(names):
        return [source | {"tool": name, "tool_input": inputs[name]} for name in names]
    return [source]


@dataclass
class _Draft:
    """A call, or a piece of one."""

    source: dict[str, Any]
    index: Any
    id: str
    name: str
    arguments: list[str]
    extra: dict[str, Any]

    @classmethod
    def of(cls, source: dict[str, Any]) -> "_Draft":
        inner = next(filter(None, (part(source, key) for key in _HOLDER_KEYS)), source)
        sent = next((v for key in _ARGUMENT_KEYS if (v := inner.get(key)) is not None), "")
        return cls(
            source,
            source.get("index"),
            _word(source, _ID_KEYS),
            _word(inner, _NAME_KEYS) or _word(source, _NAME_KEYS),
            [as_text(sent)] if sent != "" else [],
            {key: source[key] for key in ("type", "extra_content") if source.get(key)},
        )

    @property
    def is_blank(self) -> bool:
        return not (self.name or self.id or self.arguments or "extra_content" in self.extra)

    @property
    def is_whole(self) -> bool:
        return isinstance(parsed("".join(self.arguments)), dict)

    def goes_on_with(self, piece: "_Draft") -> bool:
        """Tell whether a piece is of this call. Servers omit indexes and ids, or reuse them."""
        if piece.index is not None and piece.index != self.index:
            return False
        other_id = bool(piece.id and self.id and piece.id != self.id)
        if not piece.name:
            return piece.index is not None or not other_id
        if other_id:
            return False
        if piece.name != self.name:
            return not self.name or (piece.index is not None and not self.arguments)
        is_trailer = piece.index is not None and not piece.arguments
        return bool(piece.id) or is_trailer or not self.is_whole

    def add(self, piece: "_Draft") -> None:
        self.id = self.id or piece.id
        self.name += piece.name if piece.name != self.name else ""
        self.extra |= piece.extra
        # Some servers begin with `{}`, and some end by repeating all the arguments.
        if piece.arguments and piece.arguments[0].startswith("{") and self.is_whole:
            if piece.arguments == ["{}"]:
                return
            self.arguments.clear()
        self.arguments += piece.arguments


class Calls:
    """Gathers the calls of one reply."""

    def __init__(self) -> None:
        self._drafts: list[_Draft] = []

    def __bool__(self) -> bool:
        return bool(self._drafts)

    def add(self, sources: list[dict[str, Any]], *, whole: bool = False) -> None:
        """Take the calls that a reply or one event holds. Unless `whole`, they may be pieces."""
        sources = [call for source in sources for call in _apart(source)]
        drafts, earlier = self._drafts, len(self._drafts)
        if sources[:earlier] == [draft.source for draft in drafts]:  # It repeats all so far.
            sources = sources[earlier:]
        for piece in map(_Draft.of, sources):
            if piece.is_blank and not whole:
                continue
            # Two names in one list are two calls, whatever their ids.
            known = [] if whole else drafts[:earlier] if piece.name else drafts
            if piece.index is None and not piece.id:
                known = known[-1:]
            if draft := next((d for d in reversed(known) if d.goes_on_with(piece)), None):
                draft.add(piece)
            else:
                drafts.append(piece)
                limit_calls(len(drafts))

    def extras(self) -> list[dict[str, Any]]:
        """Give each call's `type` and `extra_content`, which its provider wants back."""
        return [draft.extra for draft in self._drafts]

    def whole(self) -> tuple[ToolCall, ...]:
        """Return the calls. Raises AskError if one has no name."""
        for draft in self._drafts:
            if not draft.name:
                raise AskError(Cause.UNREADABLE, "a tool call has no name", as_text(draft.source))
        return tuple(
            ToolCall(draft.name, arguments_of(joined(draft.arguments)), id=draft.id)
            for draft in self._drafts
        )


def names_a_tool(source: dict[str, Any]) -> bool:
    """Tell whether an object is a call, or a streamed piece of one."""
    piece = _Draft.of(source)
    return bool(piece.name or piece.arguments or piece.extra or piece.index is not None)
