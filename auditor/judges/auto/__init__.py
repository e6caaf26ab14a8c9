"""The rules of `match` first, and a local entailment model for what they can't settle."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from auditor.clients.context import ClientContext
from auditor.clients.entailment import score
from auditor.errors import InputError
from auditor.judges import match
from auditor.judges.auto.language import is_foreign, languages_needed
from auditor.judges.auto.models import Models
from auditor.judges.auto.reading import read
from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge, without_reasoning
from auditor.model import Query, Result, Verdict
from auditor.settings.judges import AutoSettings, LlmSettings

__all__ = ["AutoJudge", "open_auto"]


class AutoJudge:
    def __init__(self, refusals: Refusals, models: Models) -> None:
        self._rules = TextJudge(match.matching, refusals)
        self._models = models

    async def screen(self, query: Query, answer: str) -> Result | None:
        """Give the result if the rules settle it, and None if it takes the model."""
        result = await self._rules.judge(query, answer)
        if result.verdict is Verdict.WRONG and query.references:
            return None
        return result._replace(screened=True)

    async def judge(self, query: Query, answer: str) -> Result:
        """Judge an answer. Raises AskError if the model fails."""
        if screened := await self.screen(query, answer):
            return screened
        answer = without_reasoning(answer)
        texts = (query.text, answer, *query.references)
        foreign = await asyncio.to_thread(any, map(is_foreign, texts))
        try:
            folder = await self._models.folder(foreign=foreign)
        except InputError as error:
            return Result(Verdict.UNSURE, str(error))
        return await read(partial(score, folder), query, answer)


@asynccontextmanager
async def open_auto(
    settings: AutoSettings | LlmSettings, context: ClientContext
) -> AsyncIterator[AutoJudge]:
    """Open the judge, once the models that the hold-out needs are on disk. None is loaded yet.

    An `llm` judge passes its own settings. Raises InputError if a model can't be had.
    """
    models = Models(settings)
    for foreign in sorted(await asyncio.to_thread(languages_needed, settings.queries)):
        await models.folder(foreign=foreign)
    yield AutoJudge(Refusals(settings.decline_phrases), models)
