"""Judges an answer as an audit would, from a judge's settings as the config writes them."""

import asyncio
from pathlib import Path

from pydantic import TypeAdapter

from auditor.clients.context import ClientContext
from auditor.judges import JUDGES
from auditor.model import Query
from auditor.settings.judges import JudgeSettings
from auditor.settings.secrets import Secrets

_SETTINGS = TypeAdapter(JudgeSettings)


def query_for(*references, text="What is it?", answerable=True, **for_judge):
    return Query(0, None, text, references, answerable, {}, for_judge=for_judge)


def settings_for(kind, **settings):
    return _SETTINGS.validate_python({"type": kind, **settings})


def judge_all(kind, pairs, **settings):
    """`pairs` holds queries and their answers."""
    pairs = list(pairs)
    chosen = settings_for(kind, **settings).knowing([query for query, _ in pairs])

    async def run():
        async with JUDGES[kind](chosen, ClientContext(Path(), Secrets(Path()))) as judge:
            return [await judge.judge(query, answer) for query, answer in pairs]

    return asyncio.run(run())


def judge(kind, query, answer, **settings):
    return judge_all(kind, [(query, answer)], **settings)[0]
