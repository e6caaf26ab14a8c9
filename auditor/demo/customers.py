"""Simulated customers of the demo's service. Their questions and habits are model-written."""

import csv
import json
import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from auditor.demo.service import Ask, Json, ServiceReply

# The chances of a thumb down and of a thumb up. Some praise a wrong answer, or blame a right one.
_THUMBS = {"right": (0.01, 0.2), "declined": (0.03, 0.01), "wrong": (0.6, 0.03)}
_COMMENTS = None, None, "That's not what I was told in the shop.", "This isn't what I asked."
_CHANNELS = "web", "web", "app"
_ASKS_MORE = 0.3


class Exchange(NamedTuple):
    """Holds the records that the service sends for one answer."""

    answer: Json
    feedback: Json | None


class _Topic(NamedTuple):
    category: str
    turns: Sequence[Json]


@cache
def _topics() -> list[_Topic]:
    with Path(__file__).with_name("holdout.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [_Topic(row["category"], json.loads(row["turns"] or "[]") or [row]) for row in rows]


def visit(ask: Ask, chance: random.Random) -> Iterator[Exchange]:
    """Play one customer's session, in which they ask about one topic or more."""
    session, channel = uuid4().hex, chance.choice(_CHANNELS)
    while True:
        (category, turns), history = chance.choice(_topics()), list[Json]()
        for turn in turns:
            reply = ask(turn["question"], history)
            history.append({"role": "user", "content": turn["question"]})
            history.append({"role": "assistant", "content": reply.answer})
            answer = _record(turn["question"], reply)
            answer |= {"session": session, "columns": {"category": category, "channel": channel}}
            thumbs = _thumbs(reply, turn["expected"], chance)
            yield Exchange(answer, thumbs and thumbs | {"id": answer["id"]})
        if chance.random() >= _ASKS_MORE:
            return


def _record(question: str, reply: ServiceReply) -> Json:
    return {
        "id": uuid4().hex,
        "query": question,
        "answer": reply.answer,
        "abstained": reply.declined,
        "cache_hit": reply.cached,
        "version": reply.index,
        "context": [each["text"] for each in reply.sources],
        "tool_calls": [*reply.calls],
    }


def _thumbs(reply: ServiceReply, expected: str, chance: random.Random) -> Json | None:
    is_right = expected and expected.lower() in reply.answer.lower()
    down, up = _THUMBS["declined" if reply.declined else "right" if is_right else "wrong"]
    if (drawn := chance.random()) < down:
        return {"thumbs": "down", "comment": chance.choice(_COMMENTS)}
    return {"thumbs": "up"} if drawn < down + up else None
