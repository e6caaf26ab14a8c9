"""Finds by trial how a service takes a conversation's earlier turns.

A service ignores a key that it doesn't know, and its follow-ups would then count as wrong. So a key
is kept only if a follow-up is twice answered rightly with it, and twice not without.
"""

import json
import re
from contextlib import suppress
from itertools import islice
from uuid import uuid4

from auditor.clients.context import ClientContext
from auditor.errors import AskError, InputError
from auditor.model import Query
from auditor.onboarding.init.leaves import snake
from auditor.onboarding.init.sampling import Sample, Sampler
from auditor.onboarding.init.user import User
from auditor.onboarding.text import Tree
from auditor.settings import template
from auditor.targets.http import HttpTarget

HISTORY, UUID = "{{history}}", "{{uuid}}"
SESSION_KEY = re.compile(
    r"(?:x_)?(?:chat_)?(?:session|conversation|conv|thread|dialogue|sender)(?:_?(?:id|uuid))?"
)

_MOST_TRIED = 3
_NO_SESSION = re.compile(r"(?:request|message|trace|idempotency)[-_]?(?:id|key)\W+\{\{uuid", re.I)
_MISSING = (
    "the hold-out has conversations, and init found no way to give the service their earlier "
    "turns. If it takes them as a list of messages, pass --field 'KEY={{history}}'. If it keeps "
    "them under an id that the caller makes up, pass --field 'KEY={{uuid}}'. If it speaks OpenAI's "
    "protocol, pass --type openai. Otherwise, take the rows with `turns` out of the hold-out."
)


async def enable_conversations(sampler: Sampler, first: Sample, user: User) -> str | None:
    """Add to the request what conversations need, and say so. Raises InputError if nothing does."""
    target = sampler.proposal.target
    conversations = [query for query in sampler.holdout if len(query.turns) > 1]
    request = _NO_SESSION.sub("", json.dumps(target))
    if not (conversations and sampler.is_http) or template.placeholders(request) & {
        "history",
        "uuid",
    }:
        return None
    if isinstance(body := target.get("body"), dict):
        user.tell("The hold-out has conversations. Trying how the service takes earlier turns.")
        names = (
            each
            for shape in first.shapes
            for leaf in shape.leaves
            for each in re.findall(r"\w+$", leaf.path)
        )
        session = next(
            (n for n in (*body, *names) if SESSION_KEY.fullmatch(snake(n))), "session_id"
        )
        ways = [{"history": HISTORY}, {"chat_history": HISTORY}, {session: UUID}]
        for query in islice((q for q in conversations if q.turns[1].references), _MOST_TRIED):
            if way := await _FollowUp(sampler, query).way_among(ways):
                target["body"] = body | way
                return f"Conversations use the key `{min(way)}`, as a follow-up proved to need it."
    raise InputError(_MISSING)


class _FollowUp:
    """Asks a conversation's second turn, with one or another key added to the body."""

    def __init__(self, sampler: Sampler, query: Query) -> None:
        self._sampler, (self._first, self._second, *_) = sampler, query.turns
        self._settings = sampler.settings(sampler.queries[0])
        self._history: list[Tree] = []

    async def way_among(self, ways: list[Tree]) -> Tree | None:
        if await self._is_right({}):
            return None
        for way in ways:
            if (
                await self._is_right(way)
                and not await self._is_right({})
                and await self._is_right(way)
            ):
                return way
        return None

    async def _is_right(self, way: Tree) -> bool:
        uuid = str(uuid4())
        if UUID in way.values() or (way and not self._history):
            said = await self._answer(self._first, way, uuid, [])
            self._history = [
                {"role": "user", "content": self._first.text},
                {"role": "assistant", "content": said},
            ] * bool(said)
        said = await self._answer(self._second, way, uuid, self._history)
        return self._sampler.is_right(self._second, said)

    async def _answer(self, turn: Query, way: Tree, uuid: str, history: list[Tree]) -> str:
        settings = self._settings.model_copy(update={"body": self._settings.body | way})
        values = {**turn.values, template.UUID: uuid, template.HISTORY: history}
        self._sampler.requests += 1
        folder = self._sampler.proposal.path.parent
        async with HttpTarget(settings, ClientContext(folder, self._sampler.secrets)) as target:
            with suppress(AskError):
                return (await target.ask(values)).answer or ""
        return ""
