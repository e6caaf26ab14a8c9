"""Chat messages, however a tool spells them."""

from typing import Any

_ROLES = {"human": "user", "ai": "assistant"}


def messages_in(value: Any) -> list[dict[str, Any]]:
    """Give each message's `role` and `content`, or nothing if this is no list of messages."""
    found = []
    for each in value if isinstance(value, list) else ():
        if not isinstance(each, dict):
            return []
        role = each.get("role") or each.get("type")
        body = each["data"] if isinstance(each.get("data"), dict) else each
        if not isinstance(role, str) or body.keys().isdisjoint(("content", "tool_calls")):
            return []
        role = role.lower()
        found.append({"role": _ROLES.get(role, role), "content": body.get("content")})
    return found
