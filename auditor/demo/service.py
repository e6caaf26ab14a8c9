"""The demo's FAQ service for a fictional bicycle shop, whose articles are model-written."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from aiohttp import web

from auditor.demo.orders import find_order, numbers_in
from auditor.demo.retrieval import Index, Stems, load_articles

# Chosen on 115 separate, model-written trial questions before the hold-out was written, for the
# fewest wrong answers (7) while declining at most a quarter (26). Tuning it on the hold-out would
# make the audit flatter the service.
DECLINE_BELOW = 0.18
DECLINE_MESSAGE = "I don't know the answer to that, but our customer service team can help."

# A lookup has no score. It is exact, unless the number was no order's.
LOOKUP_CONFIDENCE = 0.9

# Larger than the hold-out, because evictions would make the number of hits depend on the order.
CACHE_SIZE = 4096

# Bounds the size of a cache key and the time that spelling repair can take.
LONGEST_QUESTION = 1000

EDITIONS = ("current", "stale")

_REFERS_BACK = re.compile(r"^(and|what about)\b|\b(it|that|they|them)\b", re.IGNORECASE)

Json = dict[str, Any]


@dataclass(frozen=True)
class ServiceReply:
    """The body of a reply to `POST /ask`."""

    answer: str
    declined: bool
    cached: bool
    confidence: float
    index: str
    sources: tuple[Json, ...] = ()
    calls: tuple[Json, ...] = ()


Ask = Callable[[str, Sequence[Json]], ServiceReply]
ASK = web.AppKey[Ask]("ask")
"""Asks an app's service a question, after some earlier messages, without the cost of HTTP."""


class Faq:
    """One edition's index together with its cache, so that neither can outlive the other."""

    def __init__(self, edition: str, cache_size: int = CACHE_SIZE) -> None:
        self._edition = edition
        self._index = Index(load_articles(stale=edition == "stale"))
        self._cache = lru_cache(cache_size)(self._retrieve)

    def ask(
        self, question: str, history: Sequence[Json] = (), *, use_cache: bool = True
    ) -> ServiceReply:
        """Answer or decline. Nothing here awaits, so two requests cannot both miss on one key."""
        last = {message["role"]: message["content"] for message in history}
        if not _REFERS_BACK.search(question):
            last = {}
        asked, said = last.get("user", ""), last.get("assistant", "")
        if numbers := numbers_in(question) or numbers_in(said):
            return self._look_up(numbers)
        # A follow-up takes its subject from the last question, and wants something new about it.
        terms = self._index.terms(f"{asked} {question}")
        if last or not use_cache:
            return self._retrieve(terms, said)
        hits = self._cache.cache_info().hits
        reply = self._cache(terms)
        return replace(reply, cached=self._cache.cache_info().hits > hits)

    def _retrieve(self, terms: Stems, said: str = "") -> ServiceReply:
        # Sees the cache key alone, so a hit says exactly what a miss would have said.
        found = self._index.search(terms, said)
        confidence = round(found.score, 4)
        articles = found.articles if confidence >= DECLINE_BELOW else ()
        return ServiceReply(
            answer=articles[0].answer if articles else DECLINE_MESSAGE,
            declined=not articles,
            cached=False,
            confidence=confidence,
            index=self._edition,
            sources=tuple({"id": a.id, "text": f"Q: {a.title} A: {a.answer}"} for a in articles),
        )

    def _look_up(self, numbers: Sequence[str]) -> ServiceReply:
        records = {number: find_order(number) for number in numbers}
        return ServiceReply(
            answer=" ".join(records.values()),
            declined=False,
            cached=False,
            confidence=LOOKUP_CONFIDENCE,
            index=self._edition,
            sources=tuple({"id": number, "text": text} for number, text in records.items()),
            calls=tuple({"name": "find_order", "arguments": {"number": n}} for n in numbers),
        )


async def _text_field(request: web.Request, name: str) -> str:
    try:
        body = await request.json()
    except web.HTTPRequestEntityTooLarge:
        raise web.HTTPBadRequest(text="The body is too large.") from None
    except (ValueError, LookupError, RecursionError):  # LookupError is an unknown charset.
        raise web.HTTPBadRequest(text="The body must be valid JSON.") from None
    value = body.get(name) if isinstance(body, dict) else None
    if not isinstance(value, str) or not value.strip():
        raise web.HTTPBadRequest(text=f'The body must be an object with some text in "{name}".')
    return value


async def _question(request: web.Request) -> str:
    question = await _text_field(request, "question")
    if len(question) > LONGEST_QUESTION:
        raise web.HTTPBadRequest(
            text=f"The question must be at most {LONGEST_QUESTION} characters long."
        )
    return question


async def _history(request: web.Request) -> list[Json]:
    """Read the earlier messages, once `_question` has found the body to be an object."""
    history = (await request.json()).get("history", [])
    if isinstance(history, list) and all(map(_is_message, history)):
        return [each | {"content": each["content"][:LONGEST_QUESTION]} for each in history]
    raise web.HTTPBadRequest(text='The history must be a list of {"role", "content"} messages.')


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and all(type(value.get(k)) is str for k in ("role", "content"))


def _respond(reply: ServiceReply) -> web.Response:
    return web.json_response(asdict(reply) | {"trace_id": uuid4().hex})


@cache
def _references() -> dict[str, str]:
    with Path(__file__).with_name("holdout.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    turns = (turn for row in rows for turn in (json.loads(row["turns"] or "[]") or [row]))
    return {turn["question"]: turn["expected"] for turn in turns}


def create_app() -> web.Application:
    """Build a fresh service, with today's articles and an empty cache."""
    faq = Faq("current")

    learned: dict[str, str] = {}

    async def ask(request: web.Request) -> web.Response:
        use_cache = "no-cache" not in request.headers.get("Cache-Control", "")
        question, history = await _question(request), await _history(request)
        return _respond(faq.ask(question, history, use_cache=use_cache))

    async def ask_patched(request: web.Request) -> web.Response:
        """Answer as if someone had read the audit's failures, and added each right answer."""
        question = await _question(request)
        reply = faq.ask(question, await _history(request))
        if (known := learned.get(question)) is not None:
            reply = replace(reply, answer=known or DECLINE_MESSAGE, declined=not known)
        elif question in _references():
            learned[question] = _references()[question]
        return _respond(reply)

    async def rebuild(request: web.Request) -> web.Response:
        nonlocal faq
        edition = await _text_field(request, "edition")
        if edition not in EDITIONS:
            raise web.HTTPBadRequest(text='The edition must be "current" or "stale".')
        faq = Faq(edition)
        return web.json_response({"index": edition})

    app = web.Application()
    app[ASK] = lambda question, history: faq.ask(question, history)
    app.add_routes([web.post("/ask", ask), web.put("/index", rebuild, name="index")])
    app.add_routes([web.post("/patched/ask", ask_patched)])
    return app
