"""A user's Python function gives the verdict."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from auditor.clients.context import ClientContext
from auditor.clients.function import UserFunction, open_function
from auditor.errors import AskError, Cause
from auditor.judges.declining import Refusals
from auditor.judges.returned import said_and_reason
from auditor.judges.verdict import VERDICT_WORDS, consult
from auditor.model import Query, Result, Verdict
from auditor.settings.judges import PythonJudgeSettings
from auditor.settings.template import as_text


class PythonJudge:
    def __init__(self, settings: PythonJudgeSettings, function: UserFunction) -> None:
        self._function = function
        self._refusals = Refusals(settings.decline_phrases)
        # Waiting here, not in the child, keeps the queue out of a call's timeout.
        self._slots = asyncio.Semaphore(settings.concurrency)

    async def screen(self, query: Query, answer: str) -> Result | None:
        return None if query.references else await self.judge(query, answer)

    async def judge(self, query: Query, answer: str) -> Result:
        return await consult(self._grade, query, answer, self._refusals)

    async def _grade(self, query: Query, answer: str) -> Result:
        async with self._slots:
            result = await self._function.call([query.text, answer.strip(), query.references], {})
        return _read(result)


def _read(result: Any) -> Result:
    said, reason = said_and_reason(result, "verdict", "correct")
    # A score or None is refused: 0.4, and a forgotten `return`, are neither a pass nor a fail.
    if isinstance(said, bool):
        verdict = Verdict.CORRECT if said else Verdict.WRONG
    elif isinstance(said, str) and said.strip().lower() in VERDICT_WORDS:
        verdict = VERDICT_WORDS[said.strip().lower()]
    else:
        detail = 'return True, False, "correct", "wrong" or "abstained", alone or with a reason'
        raise AskError(Cause.NO_GRADE, detail, as_text(result))
    return Result(verdict, reason)


@asynccontextmanager
async def open_python(
    settings: PythonJudgeSettings, context: ClientContext
) -> AsyncIterator[PythonJudge]:
    async with open_function(settings, context) as function:
        yield PythonJudge(settings, function)
