"""Judges an answer as an audit would, from a judge's settings as the config writes them."""

import asyncio
from pathlib import Path

from pydantic import TypeAdapter

from auditor.judges import JUDGES
from auditor.model import Query
from auditor.settings.judges import JudgeSettings
from auditor.settings.secrets import Secrets
from auditor.targets.base import Surroundings


def query_for(*references, text="What is it?", answerable=True, **for_judge):
    return Query(0, None, text, references, answerable, {}, for_judge=for_judge)


def judge_all(kind, pairs, **settings):
    """`pairs` holds queries and their answers."""
    chosen = TypeAdapter(JudgeSettings).validate_python({"type": kind, **settings})

    async def run():
        async with JUDGES[kind](chosen, Surroundings(Path(), Secrets(Path()))) as judge:
            return [await judge.judge(query, answer) for query, answer in pairs]

    return asyncio.run(run())


def judge(kind, query, answer, **settings):
    return judge_all(kind, [(query, answer)], **settings)[0]
