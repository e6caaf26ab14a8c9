"""Finds the example's question in a request, and puts `{{query}}` in its place."""

import re
from collections.abc import Collection

from auditor.errors import InputError
from auditor.onboarding.init.curl.example import Example, Slot
from auditor.onboarding.init.leaves import is_from_user, snake
from auditor.onboarding.init.refusal import QUERY_KEY
from auditor.onboarding.init.request import QUERY
from auditor.onboarding.init.user import MOST_LISTED, User, pick
from auditor.printable import one_line

_PLAINLY = re.compile(
    r"(?:(?:user|chat|human)_)?(?:query|question|q|message|msg|utterance)(?:_text)?"
)
_SETTING = re.compile(
    r"(?:^|_)(?:system|instructions?|template|tools?|functions?|schema|format|history|contexts?"
    r"|documents?|config|configuration|id|role|type|model|mode|lang|language|locale)(?:_|$)"
)
_CODE = re.compile(r"\s*(?:\{\s*\"|\[\s*[\"{\[]|(?:query|mutation)\b[^?]*\{|https?://\S+$)")
_REMEDY = "Write {{query}} in its place in the command, or name its key with --field KEY."


def place_query(example: Example, secret: Collection[str], keys: list[str], user: User) -> str:
    """Put `{{query}}` wherever the question is, and return a sentence that says where.

    The `secret` values are never offered. The `keys` are those that the user gave for the query.
    """
    slots = [
        slot
        for slot in example.slots()
        if isinstance(slot.value, str) and slot.part != "header" and slot.value not in secret
        if slot.part != "path" or " " in slot.value
    ]
    if keys:
        chosen = [slot for slot in slots if {".".join(slot.keys), *slot.keys[-1:]} & {*keys}]
    else:
        slots = [slot for slot in slots if not (_CODE.match(slot.value) or _is_briefing(slot))]
        chosen = _likeliest(slots) or _asked(slots, user)
    if not chosen:
        raise InputError(f"can't tell where the curl command has its question. {_REMEDY}")
    question = chosen[0].value
    if "\n" in question.strip() and not keys:
        raise InputError(
            f"{chosen[0]} in the curl command has several lines, so it may be a prompt around the "
            "question. Write {{query}} in place of the part that changes, or of all of it."
        )
    # A request may hold its question twice, as one for a retriever and one for a prompt.
    places = dict.fromkeys(map(str, chosen))
    twins = [slot for slot in slots if slot.value == question and _is_sentence(slot)]
    for slot in (*chosen, *twins):
        slot.put(QUERY)
        places[str(slot)] = None
    return f'Each query goes in {" and ".join(places)}, in place of "{one_line(question, 60)}".'


def _is_briefing(slot: Slot) -> bool:
    return isinstance(slot.holder, dict) and slot.holder.get("role") in ("system", "developer")


def _is_sentence(slot: Slot) -> bool:
    return bool(re.search(r"\S \S|[?？]|[^\x00-\x7f]{4}", slot.value))


def _is_question(slot: Slot) -> bool:
    return bool(slot.value.rstrip().endswith(("?", "？")))


def _likeliest(slots: list[Slot]) -> list[Slot]:
    """Return the slots that hold the question, or none if there is doubt."""
    free = [slot for slot in slots if not any(_SETTING.search(snake(key)) for key in slot.keys)]
    named = [slot for slot in free if QUERY_KEY.fullmatch(slot.name) or not slot.keys]
    plainly = [s for s in named if _PLAINLY.fullmatch(s.name) or is_from_user(s.holder)]
    asking = list(filter(_is_question, free))
    best = plainly or named or asking or list(filter(_is_sentence, free))
    # A question mark elsewhere casts doubt on a likely name.
    best = list(filter(_is_question, best)) if asking else best
    return best if len({slot.value for slot in best}) == 1 else []


def _asked(slots: list[Slot], user: User) -> list[Slot]:
    listed = sorted(slots, key=lambda slot: not _is_sentence(slot))[:MOST_LISTED]
    lines = [f"{one_line(str(slot), 200)}: {one_line(slot.value, 60)}" for slot in listed]
    number = pick(user, "Which of these is the question?", lines, "Its number") if listed else None
    return [listed[number]] if isinstance(number, int) else []
