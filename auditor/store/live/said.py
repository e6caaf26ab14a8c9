"""Reads live answers back whole, as trials, and writes the text in which their words are stored."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from auditor.contracts.rates import GRADE_OF
from auditor.errors import Cause
from auditor.model import (
    Failure,
    Observation,
    Place,
    Query,
    Reply,
    Result,
    Thumbs,
    ToolCall,
    Trial,
    Verdict,
)
from auditor.store.database import Transaction
from auditor.store.findings import as_json, read_findings
from auditor.store.live.marks import THE_ANSWER, Mark, read_marks_on
from auditor.store.schema import answer_texts, answers

SERVICE_FAILED = Failure(Cause.FLAGGED, "the service reported an error")
_NUMBERS_PER_STATEMENT = 200

_WHOLE = sa.select(answers, *answer_texts.c["said", "comment", "reasons"]).outerjoin_from(
    answers,
    answer_texts,
    (answer_texts.c.audit_id == answers.c.audit_id) & (answer_texts.c.number == answers.c.number),
)


def said_text(trial: Trial) -> str:
    """Write all of an answer that may be private. Only its id is left of one that is withheld."""
    query, reply, sent_at, _, failure, _ = trial.observation
    said: dict[str, Any] = {"id": query.id}
    if trial.withheld:
        return as_json(said)
    said["query"], said["answer"] = query.text, reply.answer
    more = {
        "time": sent_at,
        "context": reply.context,
        "calls": reply.tool_calls and [call[:3] for call in reply.tool_calls],
        "kept": reply.kept,
        "columns": query.for_judge,
        "error": failure and failure.quote,
        "reason": not failure and trial.result.reason,
        "reasons": trial.findings and {f.check: f.reason for f in trial.findings if f.reason},
    }
    return as_json(said | {name: each for name, each in more.items() if each})


def read_answers(
    transaction: Transaction, audit_id: int, numbers: Iterable[int]
) -> Iterator[tuple[Place, Trial]]:
    """Read the answers with these numbers, oldest first. Their queries have no slices."""
    wanted, own = sorted(numbers), _WHOLE.where(answers.c.audit_id == audit_id)
    for at in range(0, len(wanted), _NUMBERS_PER_STATEMENT):
        these = own.where(answers.c.number.in_(wanted[at : at + _NUMBERS_PER_STATEMENT]))
        rows = transaction.execute(these.order_by(answers.c.number)).all()
        for trial in _trials(transaction, audit_id, rows):
            yield Place(0, trial.position), trial


def read_all(transaction: Transaction, audit_id: int) -> Iterator[tuple[Trial, dict[str, Any]]]:
    """Read every answer, oldest first, each with the facts that only live answers have."""
    own, last = _WHOLE.where(answers.c.audit_id == audit_id).order_by(answers.c.number), 0
    while rows := transaction.execute(
        own.where(answers.c.number > last).limit(_NUMBERS_PER_STATEMENT)
    ).all():
        for row, trial in zip(rows, _trials(transaction, audit_id, rows), strict=True):
            time = json.loads(row.said or "{}").get("time")
            yield trial, {"counted": row.counted, "latency_s": row.latency_s, "time": time}
        last = rows[-1].number


def _trials(transaction: Transaction, audit_id: int, rows: Sequence[sa.Row[Any]]) -> list[Trial]:
    trials = {row.number: _trial(row) for row in rows}
    for mark in read_marks_on(transaction, audit_id, [*trials]):
        trials[mark.number] = _with_mark(trials[mark.number], mark)
    return [*trials.values()]


def _with_mark(trial: Trial, mark: Mark) -> Trial:
    if mark.about != THE_ANSWER:
        findings = (
            each.marked(GRADE_OF[mark.marked], picked=mark.picked)
            if (each.check, each.version) == mark.about
            else each
            for each in trial.findings
        )
        return trial._replace(findings=tuple(findings))
    seen = trial.observation._replace(query=trial.query._replace(is_judged=True))
    reason, judged = f"a person marked it {mark.marked}", trial.result.verdict
    result = Result(mark.marked, reason, judged=judged, picked=mark.picked)
    return trial._replace(observation=seen, result=result)


def _trial(row: sa.Row[Any]) -> Trial:
    said = json.loads(row.said or "{}")
    text, verdict = said.get("query", ""), Verdict(row.verdict)
    query = Query(
        row.key,
        said.get("id"),
        text,
        (),
        True,
        {"query": text},
        for_judge=said.get("columns", {}),
        is_judged=row.is_judged,
    )
    reply = Reply(
        said.get("answer"),
        cache_hit=row.cache_hit,
        version=row.version,
        tokens=row.tokens,
        context=tuple(said.get("context", ())),
        tool_calls=tuple(ToolCall(*each) for each in said.get("calls", ())),
        kept=said.get("kept", {}),
    )
    result = Result(verdict, said.get("reason", ""))
    if verdict is Verdict.ERROR:
        result = Result.of_failure(SERVICE_FAILED._replace(quote=said.get("error", "")))
    reasons = said.get("reasons", {}) | json.loads(row.reasons or "{}")
    findings = read_findings(f"{row.checks or ''} {row.sampled or ''}")
    return Trial(
        row.number,
        Observation(query, reply, row.received_at, row.latency_s or 0, result.failure),
        result,
        "query" not in said,
        tuple(each._replace(reason=reasons.get(each.check, "")) for each in findings),
        feedback=None if row.complained is None else Thumbs(row.complained, row.comment),
    )
