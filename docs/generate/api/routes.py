"""Describes the HTTP routes from their table, with the limits that the code sets."""

import re
from collections.abc import Iterator

from auditor.files import MIB
from auditor.ingest import json_records
from auditor.ingest.bodies import MAX_BODY_BYTES, MAX_PARSED_BYTES
from auditor.ingest.json_records import USUAL_NAMES
from auditor.ingest.otlp import values as otlp_values
from auditor.ingest.records import MAX_ID_CHARS
from auditor.model import MAX_PASSAGES, MAX_TOOL_CALLS
from auditor.settings.address import DEFAULT_ADDRESS
from auditor.settings.units import DAY_S
from auditor.store.live.feedback import MOST_WAITING, WAITS_S
from auditor.web import guesses, routes
from auditor.web.browse import INCIDENTS_PER_PAGE, RANGES_S
from auditor.web.listing import ANSWERS_PER_PAGE
from auditor.web.live_listing import MOST_SEARCHED
from auditor.web.pages.links import MOST_SEARCH_CHARS
from docs.generate.markdown import codes, table

_ROUTES = {
    "Anyone": routes.FOR_ANYONE,
    "Readers": routes.FOR_READERS,
    "Writers": routes.FOR_WRITERS,
    "Senders": routes.FOR_SENDERS,
}

_ABOUT = f"""\
`auditor serve` answers plain HTTP at the config's `listen`, which is `{DEFAULT_ADDRESS}` by
default. Until it has opened its database, every route but `/healthz` gives 503."""

_TOKENS = """\
Readers send `pages.token` or `pages.write_token`, writers `pages.write_token`, and senders
`ingest.token`. Each goes as `Authorization: Bearer`, or as the password of Basic authentication
with any user name. Where no token is set and the daemon listens only on loopback, direct requests
to `localhost` or a loopback address get in."""

_REFUSALS = {
    "401": "The token is missing or wrong.",
    "403": "No token is set, and the daemon listens beyond loopback, or the request has another "
    "`Host` or came through a proxy. A proxy is known by `Forwarded`, `X-Forwarded-*`, "
    "`X-Real-IP`, `Via`, HTTP/1.0 or the host of `external_url`. It is also the reply to a reader "
    "who acts, to a form from another site (by `Sec-Fetch-Site`, else `Origin`), and to live "
    "traffic from any web page.",
    "404": "The config has `pages: false`.",
    "429": f"After {guesses.AT_ONCE} wrong tokens for the pages, an address gets one try a second. "
    "A browser that has given the right one since the daemon started is exempt.",
    "503": "The token is empty or unset, or is the same as another.",
}

_PAGES = """\
An audit's page takes these, and an incident's takes those that filter its answers. Each answer has
the anchor `#answer-RUN-POSITION`, in which a live answer's run is 0. A bad value gets 400, an
unknown audit, slice, incident or page 404, and any page 503 while the database can't be read. A
closing slash is redirected."""

PARAMETERS = {
    "range": f"One of {codes([*RANGES_S, 'all'])}. Default: the shortest from `24h` on that shows "
    "24 runs and each open incident's start.",
    "slice": "`COLUMN=VALUE`, for that slice's plots and answers.",
    "verdict": "A verdict, or `all`. Default: the commonest among the answers that keep the worst "
    "contract from holding, else `wrong`. In a search and on an incident's page, it is `all`.",
    "check": "A check's name, for the answers that it fails or is unsure of.",
    "asks": "`first` or `latest`. Default: those that the worst contract counts.",
    "thumbs": "`down`, for the live answers with a complaint.",
    "q": f"Up to {MOST_SEARCH_CHARS} characters, sought in any letter case in ids, queries, "
    "references, answers, reasons, passages, calls and kept fields. A live search looks among "
    f"{MOST_SEARCHED:,} answers a page, but finds an exact id or session at any age.",
    "picked": "The filters that the page chose by itself, which a search drops.",
    "page": f"Which page of {ANSWERS_PER_PAGE} answers, from 1.",
    "before": "A live answer's number, for the page of those before it.",
    "incidents": f"Which page of {INCIDENTS_PER_PAGE} incidents, from 1.",
}

_RECORDS = f"""\
The body is a list of up to {json_records.MAX_RECORDS:,} records, or one alone. An answer needs
`id`, `query` and `answer`. Names are compared without their letter case and punctuation, and where
a record has several for one field, the first in this table wins."""

MEANINGS = {
    "id": f"Up to {MAX_ID_CHARS} characters. An id counts once.",
    "query": "What the user asked.",
    "answer": "What they got. It may be left out beside `error` or `tool_calls`.",
    "time": "ISO 8601, or seconds since 1970. It is only shown.",
    "session": "The conversation's id.",
    "context": f"A list of passages, of which {MAX_PASSAGES} are read.",
    "tool_calls": f"A list of `{{name, arguments, result}}`, of which {MAX_TOOL_CALLS} are read.",
    "cache_hit": "True or false.",
    "version": "The service's version.",
    "latency_s": "Seconds.",
    "latency_ms": "Milliseconds.",
    "tokens": "A count, or an object with `total_tokens`.",
    "input_tokens": "A part of `tokens`, if that is missing.",
    "output_tokens": "The other part.",
    "error": "Its message, or true.",
    "verdict": "`correct`, `wrong` or `abstained`.",
    "abstained": "True or false.",
    "columns": "Up to 32 names and values to slice by. A column that a contract is `by` may also "
    "stand beside the other fields.",
    "trace_id": "Another id by which feedback may name it.",
    "response_id": "One more such id.",
    "thumbs": "`up` or `down`, if that is known already.",
    "comment": "What the user wrote with it.",
}

_FEEDBACK = f"""\
A piece of feedback has `id`, `thumbs` (`up` or `down`, or 1 or 0) and perhaps `comment`. It may
come days after its answer, or up to {WAITS_S / DAY_S:g} days before it, and the latest to arrive
wins. At most {MOST_WAITING:,} pieces wait for their answers.

On every route for senders, a body may be compressed with gzip or deflate. A request by OTLP may
hold {otlp_values.MAX_RECORDS:,} records, and those that can't be read are counted in its partial
success. There is no gRPC."""

_REPLIES = {
    "200": 'What was accepted is in the database. For answers, the body is like `{"accepted": 99, '
    '"duplicates": 0, "refused": [{"index": 7, "error": "..."}]}`, and `duplicates` are those of '
    "the accepted that were there already.",
    "207": "It is Langfuse's reply to a batch, which lists any errors.",
    "400": "The body can't be read, or every record was refused.",
    "404": "There is no such live audit.",
    "413": f"The body is over {MAX_BODY_BYTES // MIB} MiB once inflated, has too many records, or "
    f"has so many values that parsing would take {MAX_PARSED_BYTES // MIB} MiB.",
    "429, 503": "The daemon is overloaded, or its database is away. Send it again after "
    "`Retry-After`, which is always safe.",
}


def blocks() -> Iterator[str]:
    yield from ("## HTTP routes", _ABOUT, table(["Route", "For", "What it does"], _route_rows()))
    yield from ("### Access", _TOKENS, table(["Status", "Why"], _REFUSALS.items()))
    yield from ("### The pages' parameters", _PAGES)
    yield table(["Parameter", "Takes"], [(f"`{name}`", said) for name, said in PARAMETERS.items()])
    yield from ("### Live traffic", _RECORDS)
    rows = [(f"`{r}`", MEANINGS[r], codes(names.split()[1:])) for r, names in USUAL_NAMES.items()]
    yield table(["Field", "Holds", "Also read from"], rows)
    yield from (_FEEDBACK, table(["Status", "Meaning"], _REPLIES.items()))


def _route_rows() -> Iterator[tuple[str, str, str]]:
    for who, handlers in _ROUTES.items():
        for route, handler in handlers.items():
            assert handler.__doc__, f"{route} needs a docstring"
            path = re.sub(r"\{(\w+)[^}]*\}", lambda found: found[1].upper(), route)
            yield f"`{path}`", who, handler.__doc__
