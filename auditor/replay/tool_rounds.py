"""Answers a model's tool calls with the results that a row scripts, until the model answers."""

from collections.abc import Sequence

from auditor.clients.calls import limit_calls
from auditor.clients.chat.dialogue import Dialogue
from auditor.clients.context import Meter
from auditor.clients.evidence import limit_passages
from auditor.errors import AskError, Cause
from auditor.model import Failure, Observation, Query, ToolCall
from auditor.replay.observing import observe, summed
from auditor.settings.template import Values

MAX_ROUNDS = 8
"""How often results are sent back in one turn."""

_ENDLESS = (
    f"the model still called tools after the limit of {MAX_ROUNDS} rounds of results. "
    "Check that each `result` in `expected_tools` gives it what it asks for"
)


class _Script:
    """Hands out the results in a row's `expected_tools`."""

    def __init__(self, expected: Sequence[ToolCall]) -> None:
        self._entries = [entry for entry in expected if entry.result is not None]
        self._used: set[int] = set()

    def answered(self, calls: Sequence[ToolCall]) -> list[ToolCall]:
        """Give each call the result that fits it best, if there is one of its name."""
        answered = list(calls)
        # The closest calls choose first, or a wrong one could take another's result.
        for place in sorted(range(len(calls)), key=lambda p: self._best(calls[p]), reverse=True):
            if best := self._best(calls[place]):
                self._used.add(entry := -best[-1])
                answered[place] = calls[place]._replace(result=self._entries[entry].result)
        return answered

    def _best(self, call: ToolCall) -> tuple[int, ...]:
        """Return the best entry's rank, which ends in minus its place. It is empty if none fits."""
        given = call.arguments if isinstance(call.arguments, dict) else {}
        ranks: list[tuple[int, ...]] = [()]
        for place, entry in enumerate(self._entries):
            if entry.name == call.name:
                same = [key in given and given[key] == v for key, v in entry.arguments.items()]
                is_unused = place not in self._used
                # A call that is made again gets the same result again, and not another's.
                ranks.append((all(same) and (any(same) or is_unused), is_unused, sum(same), -place))
        return max(ranks)


async def observe_rounds(
    dialogue: Dialogue, query: Query, values: Values, meter: Meter | None
) -> Observation:
    """Ask one turn of a dialogue, with all its rounds of calls and results."""
    script = _Script(query.expected_tools or ())
    rounds: list[Observation] = []
    calls: tuple[ToolCall, ...] = ()
    passages: tuple[str, ...] = ()
    dialogue.begin_turn(values)
    try:
        while True:
            rounds.append(seen := await observe(dialogue, query, values, meter))
            merged = (*passages, *(text for text in seen.reply.context if text not in passages))
            limit_passages(merged)
            limit_calls(len(calls) + len(seen.reply.tool_calls))
            passages, calls = merged, calls + seen.reply.tool_calls
            if seen.failure or not dialogue.awaited:
                break
            answered = script.answered(dialogue.awaited)
            dialogue.give_results(answered)
            if any(call.result is None for call in answered):
                break
            if len(rounds) > MAX_ROUNDS:
                raise AskError(Cause.TOO_LARGE, _ENDLESS)
            calls = (*calls[: -len(answered)], *answered)
    except AskError as error:
        unanswered = seen.reply._replace(answer=None)
        rounds[-1] = seen._replace(reply=unanswered, failure=Failure.of(error))
    whole = summed(rounds)
    kept = {name: value for each in rounds for name, value in each.reply.kept.items()}
    return whole._replace(reply=whole.reply._replace(context=passages, tool_calls=calls, kept=kept))
