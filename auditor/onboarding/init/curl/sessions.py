"""Takes the example's own conversation out of a request: its earlier turns and its ids."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.onboarding.init.conversations import HISTORY, SESSION_KEY, UUID
from auditor.onboarding.init.curl.example import Example, Slot
from auditor.onboarding.init.leaves import is_from_user

_HISTORY_KEY = re.compile(r"(?:\w+_)?history|(?:previous|past|prior)_(?:messages|turns)")
_ONCE_KEY = re.compile(r"(?:client_)?(?:request|message|trace)_id|idempotency_key")
_EARLIER_KEY = re.compile(r"(?:parent|previous|last)_(?:(?:message|response)_)?id")
_SESSION_STEP = re.compile(r"(?:session|conversation|thread)s?")
_ID = re.compile(r"(?!v\d+$)(?=.*\d)[\w.:-]+")


def drop_earlier_turns(example: Example) -> Iterator[str]:
    """Leave only the last question of a conversation, and name each place that held more."""
    for slot in example.slots():
        value = slot.value
        if _EARLIER_KEY.fullmatch(slot.name) and slot.part == "body" and value:
            slot.put(None)
            yield f"the earlier turn that {slot} names"
        elif not isinstance(value, list) or isinstance(slot.key, int):
            continue
        elif _HISTORY_KEY.fullmatch(slot.name) and not (value and is_from_user(value[-1])):
            slot.put(HISTORY if all(map(_is_plain_message, value)) else [])
            yield from [f"the earlier turns in {slot}"] * bool(value)
        elif any(map(is_from_user, value)):
            last = [each for each in value if is_from_user(each)][-1]
            slot.put([each for each in value if each is last or _is_instruction(each)])
            yield from [f"the earlier turns in {slot}"] * (slot.value != value)


def renew_ids(example: Example) -> list[str]:
    """Give each query ids of its own, and name the places that held a conversation's."""
    sure, doubtful = _sessions(example)
    once = (s for s in example.slots() if _ONCE_KEY.fullmatch(s.name) and _is_fixed(s))
    for slot in (*sure, *doubtful, *(s for s in once if isinstance(s.value, str))):
        slot.put(UUID)
    return [str(slot) for slot in (*sure, *doubtful)]


def drop_ids(example: Example) -> list[str]:
    """Leave the session out, for a service that takes only ids of its own making.

    Return the places of the ids that stay, as they may name the bot.
    """
    sure, doubtful = _sessions(example)
    for slot in sure:
        if slot.part == "path":
            slot.put(UUID)
        else:
            del slot.holder[slot.key]
    return list(map(str, doubtful))


def _sessions(example: Example) -> tuple[list[Slot], list[Slot]]:
    """Find the ids that name a conversation, and those that may as well name the bot."""
    sure, doubtful, has_session = [], [], False
    for slot in example.slots():
        if slot.part == "path":
            is_id = bool(_ID.fullmatch(slot.value))
            is_sure = is_id and bool(_SESSION_STEP.fullmatch(slot.name))
            may_be = is_id and slot.name in ("chat", "chats")
        else:
            is_sure = bool(SESSION_KEY.fullmatch(slot.name)) and isinstance(slot.key, str)
            is_sure = is_sure and slot.value not in ("user", "human")  # Then it is a role.
            may_be = slot.name == "chat_id" or (slot.keys == ("id",) and "messages" in slot.holder)
        has_session |= is_sure
        if _is_fixed(slot):
            sure += [slot] * is_sure
            doubtful += [slot] * may_be
    return sure, [] if has_session else doubtful


def _is_fixed(slot: Slot) -> bool:
    return type(slot.value) in (str, int) and bool(slot.value) and "{{" not in str(slot.value)


def _is_plain_message(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {"role", "content"}


def _is_instruction(value: Any) -> bool:
    return isinstance(value, dict) and value.get("role", value.get("type")) in (
        "system",
        "developer",
    )
