"""The `grounded` check: a passage supports each claim of the answer."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from auditor.checks.base import EXEMPT, NO_TEXT, Check, failed, is_rightly_silent, text_of
from auditor.checks.grading import open_pass_or_fail, pass_or_fail
from auditor.checks.grounded.claims import claims_in
from auditor.checks.grounded.local import check_locally
from auditor.clients.context import ClientContext
from auditor.clients.evidence import passages_in
from auditor.judges.auto.language import is_foreign
from auditor.judges.auto.models import Models
from auditor.judges.declining import Refusals
from auditor.judges.grader import Grader
from auditor.model import Finding, Grade, Observation, Query
from auditor.printable import one_line
from auditor.settings.checks import GroundedSettings

_TASK = """\
You check whether passages support an assistant's answer, which is given as numbered claims. The \
verdict is one of two words.
pass: each claim is stated in the passages, or follows from them.
fail: some claim is not, even if it is true. Then begin the reason with that claim's number."""
_NO_CLAIM = Finding(Grade.SKIPPED, "the answer claims nothing")
_QUERIES_SAMPLED = 20
_NAME, _ELSE = "`grounded` check", "give it an `endpoint`"


@asynccontextmanager
async def open_check(
    settings: GroundedSettings, context: ClientContext, queries: Sequence[Query]
) -> AsyncIterator[Check]:
    """Open the endpoint, or have the local model on disk. Raises InputError if it can't be had."""
    refusals = Refusals(settings.decline_phrases)
    models = Models(settings, _NAME, _ELSE)
    grader: Grader | None = None

    async def check(_: object, seen: Observation, turns: Sequence[Observation]) -> Finding:
        if not (answer := text_of(seen)) or seen.reply.abstained:
            return EXEMPT if is_rightly_silent(seen) else NO_TEXT
        if not (claims := await asyncio.to_thread(claims_in, answer, refusals)):
            return _NO_CLAIM
        passages = _passages(seen, settings.column)
        earlier = [each for turn in turns for each in _passages(turn, None)]
        if not (passages or earlier):
            return failed(f'there is no passage to support "{one_line(claims[0], 300)}"')
        if grader:
            return await _ask(grader, seen.query.text, claims, [*passages, *earlier])
        known = (passages, earlier) if passages else (earlier, [])
        return await check_locally(models, seen.query.text, claims, *known)

    async with AsyncExitStack() as stack:
        if settings.endpoint:
            grader = await stack.enter_async_context(
                open_pass_or_fail(settings.endpoint, _TASK, context)
            )
        else:
            some = " ".join(
                each.text[:80] for each in queries[:: len(queries) // _QUERIES_SAMPLED + 1]
            )
            await models.folder(foreign=bool(await asyncio.to_thread(is_foreign, some)))
        yield check


def _passages(seen: Observation, column: str | None) -> list[str]:
    """List what the target had to go on: what it retrieved, was sent, or got from its tools."""
    sent = passages_in(seen.query.for_judge.get(column)) if column else []
    results = (call.result for call in seen.reply.tool_calls if call.result)
    return [*seen.reply.context, *sent, *results]


async def _ask(
    grader: Grader, question: str, claims: Sequence[str], passages: Sequence[str]
) -> Finding:
    numbered = "\n".join(f"{number}. {claim}" for number, claim in enumerate(claims, 1))
    parts = [
        ("question", question),
        *(("passage", each) for each in dict.fromkeys(passages)),
        ("answer", numbered),
    ]
    found = await pass_or_fail(grader, parts)
    named = re.match(r"the model says: \W*(?:claims? )?#?(\d{1,4})\b", found.reason, re.I)
    number = 1 if len(claims) == 1 else int(named[1]) if named else 0
    if found.grade is not Grade.FAIL or not 0 < number <= len(claims):
        return found
    claim = one_line(claims[number - 1], 200)
    return found._replace(reason=f'no passage supports "{claim}"; {found.reason}')
