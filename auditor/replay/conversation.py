"""Asks a conversation turn by turn, each after the target's own earlier answers."""

from uuid import uuid4

from auditor.clients.chat.base import ChatTarget
from auditor.clients.chat.dialogue import Dialogue
from auditor.clients.chat.messages import messages_in
from auditor.clients.context import Meter, Target
from auditor.judges.verdict import without_reasoning
from auditor.model import Observation, Query
from auditor.replay.observing import observe, summed
from auditor.replay.tool_rounds import observe_rounds
from auditor.settings.template import HISTORY, UUID


async def converse(target: Target, query: Query, meter: Meter | None) -> Observation:
    """Ask a row's turns under one new `{{uuid}}`, up to the first that fails."""
    dialogue = Dialogue(target) if isinstance(target, ChatTarget) else None
    history = messages_in(query.turns[0].values.get(HISTORY, query.values.get(HISTORY))) or []
    uuid, turns, lines = str(uuid4()), list[Observation](), list[str]()
    for turn in query.turns:
        values = {**turn.values, HISTORY: history, UUID: uuid}
        if dialogue:
            seen = await observe_rounds(dialogue, turn, values, meter)
        else:
            seen = await observe(target, turn, values, meter)
        turns.append(seen)
        answer = without_reasoning(seen.reply.answer or "").strip()
        lines += _lines(seen, answer)
        if seen.failure:
            break
        if dialogue:
            dialogue.end_turn(answer)
        asked = messages_in(turn.values.get("query")) or [{"role": "user", "content": turn.text}]
        history = [*history, *asked, {"role": "assistant", "content": answer}]
    return _as_one(query, turns, None if turns[0].failure else "\n".join(lines))


def _lines(seen: Observation, answer: str) -> list[str]:
    """Write one turn of the transcript. Arguments may be credentials, so stay with the turn."""
    said = [f"(calls {call.name})" for call in seen.reply.tool_calls]
    if answer or not (said or seen.failure):
        said.append(answer)
    return [f"user: {seen.query.text}", *(f"assistant: {text}" for text in said)]


def _as_one(query: Query, turns: list[Observation], transcript: str | None) -> Observation:
    whole = summed(turns)
    reported = (turn.reply.confidence for turn in turns)
    least = min((each for each in reported if each is not None), default=None)
    reply = whole.reply._replace(
        answer=transcript, abstained=False, confidence=least, context=(), tool_calls=()
    )
    if failure := whole.failure:
        failure = failure._replace(summary=f"turn {len(turns)}: {failure.summary}")
    return whole._replace(query=query, reply=reply, failure=failure, turns=tuple(turns))
