"""Writes and reads the text in which a trial's grades, evidence and details are stored.

Passages and calls seldom change from one replay to the next, while a trace id always does. So the
evidence is a text of its own, which many trials share.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from auditor.errors import Cause
from auditor.model import (
    Failure,
    Finding,
    Grade,
    Grades,
    Observation,
    Query,
    Reply,
    ToolCall,
    Trial,
    grades_of,
)

as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_FACTS = ("abstained", "cache_hit", "version", "confidence", "tokens", "attempts", "cut_short")


@lru_cache(maxsize=256)
def grades_text(findings: tuple[Finding, ...]) -> str:
    """Write each check's name, version and grade, or its name alone if it doesn't apply."""
    return " ".join(
        each.check if each.grade is Grade.EXEMPT else f"{each.check}:{each.version}:{each.grade}"
        for each in findings
    )


def read_findings(text: str | None) -> Iterator[Finding]:
    for each in (text or "").split():
        check, version, grade = each.split(":") if ":" in each else (each, "", Grade.EXEMPT)
        yield Finding(Grade(grade), check=check, version=version)


@lru_cache(maxsize=2**12)
def read_grades(text: str | None) -> Grades:
    return grades_of(tuple(read_findings(text)))


def evidence_text(whole: Observation) -> str | None:
    """Write all that checks see of the target's words, but for the trial's own answer."""
    if not (whole.turns or whole.reply.context or whole.reply.tool_calls):
        return None
    replies = ((seen.reply, seen.reply.answer if whole.turns else None) for seen in whole.parts)
    return as_json([(said, r.context, [call[:3] for call in r.tool_calls]) for r, said in replies])


def details_text(trial: Trial) -> str | None:
    seen = trial.observation
    reasons = {each.check: (each.reason, each.turn) for each in trial.findings if each.reason}
    if not (reasons or seen.reply.kept or seen.turns or trial.first_try):
        return None
    details = {
        "kept": dict(seen.reply.kept),
        "reasons": reasons,
        "turn": trial.result.turn,
        "turns": [*map(_turn_details, seen.turns)],
        "first_try": trial.first_try,
    }
    return as_json({name: each for name, each in details.items() if each})


def _turn_details(seen: Observation) -> dict[str, Any]:
    return {
        "reply": {name: getattr(seen.reply, name) for name in _FACTS},
        "kept": dict(seen.reply.kept),
        "times": (seen.asked_at, seen.latency_s),
        "failure": seen.failure and seen.failure[:3],
    }


def completed(trial: Trial, grades: str | None, evidence: str | None, details: str | None) -> Trial:
    """Give a trial that was read from its other columns what these three hold."""
    more, whole = json.loads(details or "{}"), trial.observation
    said = [
        Reply(answer, context=tuple(context), tool_calls=tuple(ToolCall(*c) for c in calls))
        for answer, context, calls in json.loads(evidence or "[]")
    ]
    reply = whole.reply._replace(kept=more.get("kept", {}))
    if said and not whole.query.turns:
        reply = reply._replace(context=said[0].context, tool_calls=said[0].tool_calls)
    turns = tuple(map(_turn, whole.query.turns, said, more.get("turns", ())))
    reasons = more.get("reasons", {})
    findings = tuple(
        each._replace(reason=reason, turn=turn)
        for each in read_findings(grades)
        for reason, turn in [reasons.get(each.check, ("", None))]
    )
    return trial._replace(
        observation=whole._replace(reply=reply, turns=turns),
        result=trial.result._replace(turn=more.get("turn")),
        findings=findings,
        first_try=more.get("first_try"),
    )


def _turn(query: Query, said: Reply, details: dict[str, Any]) -> Observation:
    reply, failure = said._replace(kept=details["kept"], **details["reply"]), details["failure"]
    asked_at, latency_s = details["times"]
    failure = failure and Failure(Cause(failure[0]), *failure[1:])
    return Observation(query, reply, asked_at, latency_s, failure)


def further_text(query: Query) -> str | None:
    """Write what a query has beyond its text and references, but for its checks."""
    if query.expected_tools is None and not (query.turns or query.must_pass):
        return None
    turns = [(t.text, t.references, t.answerable, t.values, t.expected_tools) for t in query.turns]
    return json.dumps((query.expected_tools, turns, query.must_pass))


def with_further(query: Query, further: str) -> Query:
    def calls(stored: list[Any] | None) -> tuple[ToolCall, ...] | None:
        return None if stored is None else tuple(ToolCall(*each) for each in stored)

    tools, stored_turns, must_pass = json.loads(further)
    turns = tuple(
        Query(0, query.id, text, tuple(references), answerable, values, expected_tools=calls(own))
        for text, references, answerable, values, own in stored_turns
    )
    return query._replace(expected_tools=calls(tools), turns=turns, must_pass=must_pass)
