"""Chat messages, however a tool spells them."""

import re
from typing import Any

_ROLES = {"human": "user", "ai": "assistant"}


def messages_in(value: Any) -> list[dict[str, Any]]:
    """Give each message's `role` and `content`, or nothing if this is no list of messages."""
    found = []
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        value = value[0]  # LangChain traces a batch of one conversation.
    for each in value if isinstance(value, list) else ():
        if isinstance(each, dict) and each.get("type") == "constructor":
            each = _constructed(each)
        if not isinstance(each, dict):
            return []
        role = each.get("role") or each.get("type")
        body = each["data"] if isinstance(each.get("data"), dict) else each
        if not isinstance(role, str) or body.keys().isdisjoint(("content", "tool_calls")):
            return []
        role = role.lower()
        found.append({"role": _ROLES.get(role, role), "content": body.get("content")})
    return found


def _constructed(call: dict[str, Any]) -> dict[str, Any] | None:
    """Read a message that LangChain has saved as its class and that class's arguments."""
    name, arguments = str(call.get("id")), call.get("kwargs")
    kind = re.search(r"(\w+)Message(Chunk)?'\]$", name)
    return arguments | {"type": kind[1]} if kind and isinstance(arguments, dict) else None
