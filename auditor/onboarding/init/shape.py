"""Takes a reply apart, be it one JSON value or a stream, into the texts that may be its answer."""

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

from auditor.clients.events import Event
from auditor.clients.reading import document_of
from auditor.clients.stream import PARSERS
from auditor.clients.transport import Response
from auditor.onboarding.init.answers import AnswerCandidate, Rank, by_path, candidate, texts
from auditor.onboarding.init.leaves import Leaf, leaves, snake
from auditor.onboarding.text import Tree
from auditor.settings.stream import SENTINEL
from auditor.targets.pieces import LAST_EVENTS

_LAST_FLAGS = ("done", "finished", "is_finished")
_SSE_START = re.compile(rb"\s*(?:data|event|id|retry)?:")


class Shape(NamedTuple):
    documents: list[Any]
    events: list[str]
    """The name of each document's event, or "" outside a stream."""
    leaves: list[Leaf]
    candidates: list[AnswerCandidate]
    stream: Tree | None


def shape_of(response: Response, query: str) -> Shape:
    """Take a reply apart. Raises AskError if it is not JSON, text or a stream."""
    kind = response.headers.get("Content-Type", "no content type")
    if "event-stream" in kind or _SSE_START.match(response.body):
        return _stream("sse", response.body, query)
    first, _, rest = response.body.strip().partition(b"\n")
    if re.search("ndjson|jsonl", kind) or (rest and isinstance(_json(first), dict)):
        return _stream("ndjson", response.body, query)
    document = document_of(response, may_be_text=True)
    found = list(leaves(document))
    candidates = [candidate(same, "\n".join(texts(same)), query) for same in by_path(found)]
    return Shape([document], [""], found, candidates, None)


def ending(event: Event) -> str | None:
    """Return the `stream.done` that names this event, if it is one that ends a stream."""
    document = _json(event.data)
    if event.data.strip() == SENTINEL:
        return SENTINEL
    if (name := _name(event, document)) in LAST_EVENTS:
        return name
    flags = document if isinstance(document, dict) else {}
    return next((key for key in _LAST_FLAGS if flags.get(key) is True), None)


def _stream(kind: str, body: bytes, query: str) -> Shape:
    parser = PARSERS[kind]()
    events = [*parser.feed(body), *parser.finish()]
    documents = [_json(event.data) for event in events]
    by_name: dict[str, list[Leaf]] = {}
    for event, document in zip(events, documents, strict=True):
        found = by_name.setdefault(name := _name(event, document), [])
        if isinstance(document, dict | list):
            found += leaves(document, names=(snake(name),))
        elif not ending(event):
            text = document if type(document) is str else event.data
            found.append(Leaf("$", (snake(name), ""), text))
    groups = [(name, same) for name, found in by_name.items() for same in by_path(found)]
    candidates = []
    for name, same in groups:
        text, settings = _assembled(texts(same))
        path = same[0].path
        others = (each for other, each in groups if other != name and each[0].path == path)
        if any(map(texts, others)) or (path == "$" and len(by_name) > 1):
            settings["only"] = [name]
        candidates.append(candidate(same, text, query)._replace(stream=settings))
    # A last event often has an empty `answer`, beside pieces under another name.
    said = [each for each in candidates if each.text]
    candidates = said if any(each.rank < Rank.ASIDE for each in said) else candidates
    done = next(filter(None, map(ending, events)), None)
    everything = [leaf for found in by_name.values() for leaf in found]
    stream = {"format": kind} | ({"done": done} if done else {})
    return Shape(documents, list(map(_name, events, documents)), everything, candidates, stream)


def _assembled(pieces: list[str]) -> tuple[str, Tree]:
    """Join a stream's pieces, or take the last one alone if it is the whole answer."""
    if len(pieces) > 1 and not pieces[-1].isdigit():
        grows = all(later.startswith(earlier) for earlier, later in pairwise(pieces))
        if grows or "".join(pieces[:-1]).strip() == pieces[-1].strip():
            return pieces[-1], {"cumulative": True}
    return "".join(pieces), {}


def _name(event: Event, document: Any) -> str:
    inside = (document.get("event"), document.get("type")) if isinstance(document, dict) else ()
    names = (name for name in (*inside, event.name) if isinstance(name, str))
    return next((name for name in names if re.fullmatch(r"[\w.:-]{1,60}", name)), "message")


def _json(data: str | bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None
