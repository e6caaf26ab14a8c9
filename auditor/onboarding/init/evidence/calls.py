"""Finds the calls that a service made, and passes over the tools that it merely has."""

import re
from typing import Any

from auditor.clients.calls import Calls, parsed
from auditor.clients.stream import event_finder
from auditor.errors import AskError
from auditor.onboarding.init.evidence.nodes import Guess, Node, grouped, same_kind

_CALLS = re.compile(
    r"(?:tool|function)_(?:calls?|uses?|invocations?)|tools?_(?:called|used|invoked)"
    r"|(?:called|used|invoked)_tools|calls"
)
_KINDS = ("tool_use", "tool_call", "tool-call", "function_call")
_TOOL_KEYS = ("tool", "tool_name", "toolName")
_NO_CALLS = re.compile(
    r"invalid|chunks|available|definitions?|tool_choice|(?:tool|call)_(?:results?|outputs?)"
)


def find_calls(nodes: list[Node], *, are_expected: bool) -> Guess | None:
    """Choose the path with the most calls, or else a list that is named for them."""
    nodes = [node for node in nodes if not any(map(_NO_CALLS.search, node.names))]
    documents = [node.document for node in nodes if node.path == "$"]
    paths = dict.fromkeys(filter(None, map(_path_to_calls, nodes)))
    counts = {path: count for path in paths if (count := _count(path, documents))}
    if counts:
        return Guess(max(counts, key=lambda path: (counts[path], -len(path))))
    empty = (
        path
        for path, group in grouped(nodes).items()
        if _CALLS.fullmatch(group[0].name) and all(each.value in ([], None) for each in group)
        # A list of anything but calls would make an error of each reply that has one.
        if are_expected or group[0].name != "calls"
    )
    path = min(empty, key=len, default=None)
    return Guess(path, is_seen=False) if path else None


def _path_to_calls(node: Node) -> str | None:
    value, is_listed = node.value, isinstance(node.holder, list)
    if _CALLS.fullmatch(node.name) and isinstance(node.holder, dict):
        return node.path if isinstance(parsed(value), dict | list) else None
    if not isinstance(value, dict):
        return None
    if value.get("type", value.get("event")) in _KINDS:
        choice = same_kind(value)
    elif key := next((key for key in _TOOL_KEYS if value.get(key)), None):
        # This picks each that names a tool. A step with none often has an empty name.
        choice = f"[?@.{key}>'']"
    elif value.get("name") and value.keys() & {"arguments", "args"}:
        choice = "[?@.name && (@.arguments || @.args)]"
    else:
        return None
    if node.path == "$" and node.names:
        return f"${choice}"
    return f"{node.path[:-3]}{choice}" if is_listed else node.path


def _count(path: str, documents: list[Any]) -> int:
    """Count the calls that a path gives, or none if it also gives something else."""
    calls = Calls()
    try:
        for document in documents:
            found = map(parsed, event_finder(path)(document))
            listed = (each for one in found for each in (one if isinstance(one, list) else [one]))
            calls.add([e if isinstance(e, dict) else {"name": e} for e in listed if e])
        return len(calls.whole())
    except AskError:
        return 0
