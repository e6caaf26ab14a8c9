"""Reads from a 400 or a 422 which keys a service wants, and changes the request to suit it."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from auditor.onboarding.init.leaves import snake
from auditor.onboarding.init.request import DEFAULT_KEY, QUERY, carrying_query
from auditor.onboarding.text import Tree
from auditor.settings.secrets import is_secret

_KEY = r"[A-Za-z_][A-Za-z0-9_-]{0,39}"
_QUOTED = rf"""\\?["'`](?P<quoted>{_KEY})\\?["'`]"""
_KIND = r"(?:field|key|param(?:eter)?|property|argument)s?"
_NAMED = rf"(?:{_QUOTED}|\b(?P<bare>{_KEY})\b)"
_SENTENCES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?:missing|required|expected|provide|no)(?: (?:required|an?|the|json|body))*"
        rf"(?: {_KIND})?:? {_NAMED}",
        rf"{_NAMED}(?: {_KIND})? (?:(?:is|was) (?:a )?)?"
        r"(?:required|missing|must be provided|(?:must not|cannot|should not) be empty)",
        rf'{_QUOTED}: ?\[?\s*"(?:this field is required|missing data for|required")',
    )
]
QUERY_KEY = re.compile(
    r"(?:user_|chat_)?(?:query|question|q|prompt|input|inputs|message|messages|msg|text|content"
    r"|utterance)(?:_text)?"
)
_SESSION_KEY = re.compile(r"(?:session|conversation|thread|sender|user|request)(?:_id)?")
_SETTING = re.compile(r".*_id|id|model|tenant|lang(?:uage)?|top_k|k|stream")
_MOST_READ_CHARS = 20_000


class MissingKey(NamedTuple):
    keys: tuple[str, ...]
    """From the top of the body."""
    in_url: bool = False

    def __str__(self) -> str:
        return ".".join(self.keys)

    def is_like(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(snake(self.keys[-1])))


def missing_keys(text: str) -> list[MissingKey]:
    try:
        listed = list(_listed(json.loads(text)))
    except (ValueError, RecursionError):
        listed = []
    return list(dict.fromkeys(listed or _in_words(text[:_MOST_READ_CHARS])))


def _listed(document: Any) -> Iterator[MissingKey]:
    """Find the missing keys in an error of FastAPI's."""
    problems = document.get("detail") if isinstance(document, dict) else None
    for problem in problems if isinstance(problems, list) else ():
        match problem:
            case {
                "type": "missing" | "value_error.missing",
                "loc": ["body" | "query" as at, *keys],
            }:
                if keys and all(isinstance(key, str) and re.fullmatch(_KEY, key) for key in keys):
                    yield MissingKey(tuple(keys), at == "query")


def _in_words(text: str) -> Iterator[MissingKey]:
    for sentence in _SENTENCES:
        for found in sentence.finditer(text):
            parts = found.groupdict()
            key = MissingKey((parts["quoted"] or parts["bare"],))
            # Any other bare word may be part of the sentence, as in "no way".
            after_colon = re.search(rf"{_KIND}: ", found[0], re.I)
            if parts["quoted"] or after_colon or key.is_like(QUERY_KEY) or "_" in str(key):
                yield key


class RequestAmender:
    """Adds the keys that a service asks for, and never puts the query where it has been."""

    def __init__(self, *, may_move_query: bool) -> None:
        self.unmet: list[MissingKey] = []
        """The keys that were asked for, and whose values only the user knows."""
        self._place = MissingKey((DEFAULT_KEY,)) if may_move_query else None
        self._tried = {self._place}

    def amend(self, target: Tree, missing: list[MissingKey]) -> Tree | None:
        """Return the target with what is missing, or None if that can't be done."""
        sessions = [key for key in missing if key.is_like(_SESSION_KEY)]
        rest = [key for key in missing if key not in sessions]
        if self._place and self._tried.intersection(rest) - {self._place}:
            # It wants the query's old key back, so the new one was for something else.
            self.unmet = [self._place]
            return None
        place = self._new_place(rest)
        self.unmet = [key for key in rest if key not in (place, self._place)]
        if self.unmet or not isinstance(target.get("body", {}), dict):
            return None
        amended = deepcopy(target)
        if place and self._place:
            amended["body"].pop(self._place.keys[0], None)
            _put(amended, place, QUERY if place.in_url else carrying_query(place.keys[-1]))
            self._place = place
            self._tried.add(place)
        for key in sessions:
            _put(amended, key, "{{uuid}}")
        return None if amended == target else amended

    def _new_place(self, keys: list[MissingKey]) -> MissingKey | None:
        if self._place is None or self._place.in_url:
            return None
        keys = [key for key in keys if key not in self._tried]
        if usual := [key for key in keys if key.is_like(QUERY_KEY)]:
            return usual[0]
        # Once a service has named the query's key, any other that it names is for something else.
        if len(keys) != 1 or len(self._tried) > 1:
            return None
        return None if keys[0].is_like(_SETTING) or is_secret(keys[0].keys[-1], "") else keys[0]


def _put(target: Tree, place: MissingKey, value: Any) -> None:
    if place.in_url:
        target["url"] += f"{'&' if '?' in target['url'] else '?'}{place}={value}"
        return
    holder = target.setdefault("body", {})
    for key in place.keys[:-1]:
        if not isinstance(holder.get(key), dict):
            holder[key] = {}
        holder = holder[key]
    holder.setdefault(place.keys[-1], value)
