"""The rules of `match` first, and a local entailment model for what they reject.

The model follows no orders, but any added sentence can tip a borderline answer. It never looks
again at what the rules accept, and a mere mention that they accept is the commonest false accept.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auditor.clients.context import ClientContext
from auditor.clients.entailment import Pair, Scores, score
from auditor.errors import AskError, Cause, InputError
from auditor.judges import match
from auditor.judges.auto.case import Case, prepare
from auditor.judges.auto.language import languages_of
from auditor.judges.auto.models import Models
from auditor.judges.auto.orders import without_orders
from auditor.judges.auto.reading import Scorer, decide
from auditor.judges.auto.refusing import is_refusal
from auditor.judges.declining import Refusals
from auditor.judges.verdict import TextJudge
from auditor.model import Query, Result, Verdict
from auditor.settings.judges import AutoSettings, LlmSettings

__all__ = ["AutoJudge", "open_auto"]


class _TooLongError(Exception):
    """A passage has more tokens than the model reads, as one of codes or symbols may."""


def _matching(query: Query, answer: str, refusals: Refusals) -> str | Result | None:
    return match.matching(query, without_orders(query, answer) or answer, refusals)


class AutoJudge:
    def __init__(self, refusals: Refusals, models: Models, *, usually_foreign: bool) -> None:
        self._refusals = refusals
        self._rules = TextJudge(_matching, refusals)
        self._models = models
        self._usually_foreign = usually_foreign

    async def screen(self, query: Query, answer: str) -> Result | None:
        """Give the result if the rules settle it, and None if it takes the model."""
        result = await self._rules.judge(query, answer)
        if result.verdict is Verdict.WRONG and query.references:
            return None
        return Result(result.verdict, result.reason, screened=True)

    async def judge(self, query: Query, answer: str) -> Result:
        """Judge an answer. Raises AskError if the model fails or is missing."""
        if screened := await self.screen(query, answer):
            return screened
        case = await asyncio.to_thread(prepare, query, answer, self._refusals)
        if not case.comparisons:
            return Result(Verdict.WRONG, "matches no reference", screened=True)
        foreign = self._usually_foreign if case.foreign is None else case.foreign
        model_answered = False

        async def scorer(pair: Pair) -> Scores:
            nonlocal model_answered
            if (scores := await score(await self._models.folder(foreign=foreign), pair)) is None:
                raise _TooLongError
            model_answered = True
            return scores

        try:
            result = await self._read(scorer, case)
        except InputError as error:
            raise AskError(Cause.CRASHED, "a model is missing", str(error)) from None
        except _TooLongError:
            result = Result(Verdict.UNSURE, "the text is too dense for the model to read")
        return result._replace(screened=not model_answered)

    async def _read(self, scorer: Scorer, case: Case) -> Result:
        """Give the best verdict that any reference allows, unless the answer only refuses."""
        results = []
        for comparison in case.comparisons:
            results.append(await decide(scorer, comparison))
            if results[-1].verdict is Verdict.CORRECT:
                return results[-1]
        nearest = case.comparisons[0].opening
        if await is_refusal(scorer, self._refusals, case.question, case.answer, nearest):
            return Result(Verdict.ABSTAINED, "declined in words, and offers no answer")
        return next((each for each in results if each.verdict is Verdict.UNSURE), results[0])


@asynccontextmanager
async def open_auto(
    settings: AutoSettings | LlmSettings, context: ClientContext
) -> AsyncIterator[AutoJudge]:
    """Open the judge, once the models that the hold-out needs are on disk. None is loaded yet.

    An `llm` judge passes its own settings. Raises InputError if a model can't be had.
    """
    models = Models(settings)
    languages = await asyncio.to_thread(languages_of, settings.queries)
    for foreign in sorted(languages.needed):
        await models.folder(foreign=foreign)
    yield AutoJudge(Refusals(settings.decline_phrases), models, usually_foreign=languages.usual)
