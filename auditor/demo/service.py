"""The demo's FAQ service for a fictional bicycle shop, whose articles are model-written."""

import csv
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from aiohttp import web

from auditor.demo.retrieval import Index, Stems, load_articles

# Chosen on 115 separate, model-written trial questions before the hold-out was written, for the
# fewest wrong answers (7) while declining at most a quarter (26). Tuning it on the hold-out would
# make the audit flatter the service.
DECLINE_BELOW = 0.18
DECLINE_MESSAGE = "I don't know the answer to that, but our customer service team can help."

# Larger than the hold-out, because evictions would make the number of hits depend on the order.
CACHE_SIZE = 4096

# Bounds the size of a cache key and the time that spelling repair can take.
LONGEST_QUESTION = 1000

EDITIONS = ("current", "stale")


@dataclass(frozen=True)
class ServiceReply:
    """The body of a reply to `POST /ask`."""

    answer: str
    declined: bool
    cached: bool
    confidence: float
    index: str


class Faq:
    """One edition's index together with its cache, so that neither can outlive the other."""

    def __init__(self, edition: str, cache_size: int = CACHE_SIZE) -> None:
        self._edition = edition
        self._index = Index(load_articles(stale=edition == "stale"))
        self._cache = lru_cache(cache_size)(self._retrieve)

    def ask(self, question: str, *, use_cache: bool = True) -> ServiceReply:
        """Answer or decline. Nothing here awaits, so two requests cannot both miss on one key."""
        if not use_cache:
            return self._retrieve(self._index.terms(question))
        hits = self._cache.cache_info().hits
        reply = self._cache(self._index.terms(question))
        return replace(reply, cached=self._cache.cache_info().hits > hits)

    def _retrieve(self, terms: Stems) -> ServiceReply:
        # Sees the cache key alone, so a hit says exactly what a miss would have said.
        match = self._index.search(terms)
        confidence = round(match.score, 4) if match else 0.0
        answer = match.article.answer if match and confidence >= DECLINE_BELOW else None
        return ServiceReply(
            answer=DECLINE_MESSAGE if answer is None else answer,
            declined=answer is None,
            cached=False,
            confidence=confidence,
            index=self._edition,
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


@cache
def _references() -> dict[str, str]:
    with Path(__file__).with_name("holdout.csv").open(encoding="utf-8", newline="") as file:
        return {row["question"]: row["expected"] for row in csv.DictReader(file)}


def create_app() -> web.Application:
    """Build a fresh service, with today's articles and an empty cache."""
    faq = Faq("current")

    learned: dict[str, str] = {}

    async def ask(request: web.Request) -> web.Response:
        use_cache = "no-cache" not in request.headers.get("Cache-Control", "")
        return web.json_response(asdict(faq.ask(await _question(request), use_cache=use_cache)))

    async def ask_patched(request: web.Request) -> web.Response:
        """Answer as if someone had read the audit's failures, and added each right answer."""
        question = await _question(request)
        reply = faq.ask(question)
        if (known := learned.get(question)) is not None:
            reply = replace(reply, answer=known or DECLINE_MESSAGE, declined=not known)
        elif question in _references():
            learned[question] = _references()[question]
        return web.json_response(asdict(reply))

    async def rebuild(request: web.Request) -> web.Response:
        nonlocal faq
        edition = await _text_field(request, "edition")
        if edition not in EDITIONS:
            raise web.HTTPBadRequest(text='The edition must be "current" or "stale".')
        faq = Faq(edition)
        return web.json_response({"index": edition})

    app = web.Application()
    app.add_routes([web.post("/ask", ask), web.put("/index", rebuild, name="index")])
    app.add_routes([web.post("/patched/ask", ask_patched)])
    return app
