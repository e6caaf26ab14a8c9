"""Gives an observation its result. It needs no target, so a stored one can be judged again."""

from collections.abc import Awaitable, Callable

from auditor.errors import AskError, CapError, Cause
from auditor.judges import Judge
from auditor.model import Expectation, Failure, Observation, Query, Result, Verdict

_FLAGGED = Result(Verdict.ABSTAINED, "the target flagged that it declined")
_EMPTY = Result(Verdict.ABSTAINED, "the answer is empty")
_CUT_OFF = (
    "the reply was cut off before the model answered. Raise its token limit, or check `stream`"
)
_TRUNCATED = Result.of_failure(Failure.of(AskError(Cause.TRUNCATED, _CUT_OFF)))
_CALLED_TOOL = (
    "the model called a tool, and auditor runs none. Give the row `expected_tools` with a `result`"
)
_UNSCRIPTED = Result.of_failure(Failure.of(AskError(Cause.NO_ANSWER, _CALLED_TOOL)))
_ALL_RIGHT = Result(Verdict.CORRECT, "every turn is right")
_DECLINED = Result(Verdict.ABSTAINED, "declined where it should")
_WORST_FIRST = (
    Verdict.WRONG,
    Verdict.ERROR,
    Verdict.UNSURE,
    Verdict.ABSTAINED,
    Verdict.UNJUDGED,
    Verdict.CORRECT,
)

Recall = Callable[[Query, str], Awaitable[Result | None]]
"""Looks up what the same judge has said before of this answer to this query."""


async def judge_observation(
    judge: Judge, observation: Observation, recall: Recall | None = None
) -> Result:
    """Judge an observation. If the judge fails, that is the result: this raises nothing."""
    query, reply, _, _, failure, turns = observation
    if turns:
        return await _judge_turns(judge, observation, recall)
    if failure:
        return Result.of_failure(failure)
    if reply.tool_calls and not (reply.answer or reply.abstained):
        return _only_calls(query)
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


def _only_calls(query: Query) -> Result:
    """Give the result of a reply that calls a tool, and has no answer to judge."""
    if query.expects is Expectation.UNKNOWN:
        return Result(Verdict.UNJUDGED, "called a tool, and the row has no reference")
    if query.expected_tools is None:
        return _UNSCRIPTED
    return Result(Verdict.UNSURE, "gave no answer, as the row has no `result` for its tool call")


async def _judge_turns(judge: Judge, whole: Observation, recall: Recall | None) -> Result:
    """Judge a conversation by its worst turn."""
    if (
        recall
        and not whole.failure
        and (known := await recall(whole.query, whole.reply.answer or ""))
    ):
        return known
    results, counted, screened = [], [], True
    # A stored conversation's own queries lack the columns that the judge reads.
    for number, (query, seen) in enumerate(zip(whole.query.turns, whole.turns, strict=False), 1):
        results.append(result := await judge_observation(judge, seen._replace(query=query)))
        screened &= result.screened or not query.references
        if result.failure or _counts(query, result, whole.query):
            counted.append(_at_turn(number, result))
    worst = min(counted, key=_rank, default=_DECLINED)
    paid = [each.paid_tokens for each in results if each.paid_tokens is not None]
    return (_ALL_RIGHT if worst.verdict is Verdict.CORRECT else worst)._replace(
        screened=screened,
        paid_tokens=sum(paid) if paid else None,
        is_new=any(each.is_new for each in results) and not any(each.failure for each in results),
    )


def _counts(turn: Query, result: Result, whole: Query) -> bool:
    """Say whether a turn bears on the verdict. One with no reference only leads up to others."""
    if turn.expects is Expectation.UNKNOWN:
        return whole.expects is Expectation.UNKNOWN
    return turn.expects is Expectation.ANSWER or result.verdict is not Verdict.ABSTAINED


def _at_turn(number: int, result: Result) -> Result:
    if failure := result.failure:
        failure = failure._replace(summary=f"turn {number}: {failure.summary}")
        return Result.of_failure(failure)._replace(turn=number)
    return result._replace(reason=f"turn {number}: {result.reason}", turn=number)


def _rank(result: Result) -> tuple[bool, bool, int]:
    """Order results from the worst. A wrong turn stands, whatever became of the others."""
    return (
        result.verdict is not Verdict.WRONG,
        not result.failure,
        _WORST_FIRST.index(result.verdict),
    )
