"""Gives an observation its result. It needs no target, so a stored one can be judged again."""

from collections.abc import Awaitable, Callable

from auditor.errors import AskError, CapError, Cause
from auditor.judges import Judge
from auditor.model import Failure, Observation, Query, Result, Verdict

_FLAGGED = Result(Verdict.ABSTAINED, "the target flagged that it declined")
_EMPTY = Result(Verdict.ABSTAINED, "the answer is empty")
_CUT_OFF = (
    "the reply was cut off before the model answered. Raise its token limit, or check `stream`"
)
_TRUNCATED = Result.of_failure(Failure.of(AskError(Cause.TRUNCATED, _CUT_OFF)))

Recall = Callable[[Query, str], Awaitable[Result | None]]
"""Looks up what the same judge has said before of this answer to this query."""


async def judge_observation(
    judge: Judge, observation: Observation, recall: Recall | None = None
) -> Result:
    """Judge an observation. If the judge fails, that is the result: this raises nothing."""
    query, reply, _, _, failure, _ = observation
    if failure:
        return Result.of_failure(failure)
    if reply.abstained:
        return _FLAGGED
    result = _EMPTY
    if reply.answer and not reply.answer.isspace():
        try:
            result = (
                await judge.screen(query, reply.answer)
                or (recall and await recall(query, reply.answer))
                or _as_new(await judge.judge(query, reply.answer))
            )
        except (AskError, CapError) as error:
            return Result.of_failure(Failure.of(error, by_judge=True))
    # The right answer may have been in the part that was cut off.
    if reply.cut_short and (
        result.verdict is Verdict.ABSTAINED
        or (result.verdict in (Verdict.WRONG, Verdict.UNSURE) and query.answerable)
    ):
        return _TRUNCATED._replace(paid_tokens=result.paid_tokens)
    return result


def _as_new(result: Result) -> Result:
    return result._replace(is_new=result.failure is None)
