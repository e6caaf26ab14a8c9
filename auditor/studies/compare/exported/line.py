"""One line of an export, checked and turned back into its trial."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat

from auditor.errors import Cause
from auditor.model import (
    Failure,
    Grade,
    Observation,
    Query,
    Reply,
    Result,
    RunStatus,
    Trial,
    Verdict,
)
from auditor.store.findings import as_json, completed, with_further
from auditor.store.spans import PastRun
from auditor.store.text import storable
from auditor.studies.compare.rules import Rules
from auditor.studies.compare.sides import unstored_run

# A run that was stored has such text spelled out, and must pair with one that was not.
_Text = Annotated[str, AfterValidator(storable)]


class _Call(BaseModel):
    name: str
    arguments: Any
    result: str | None = None


class _Said(BaseModel):
    answer: _Text | None
    context: list[str]
    tool_calls: list[_Call]


class _RestOfRun(BaseModel):
    started_at: Annotated[float, Field(ge=0, lt=1e11)]
    judge: str | None
    judge_down: bool | None
    failure: tuple[Cause, str, str, bool] | None
    rules: Rules


class _Rest(BaseModel):
    run: _RestOfRun
    key: int
    abstained: bool
    cut_short: bool
    grades: str
    further: str | None
    details: str | None


class Line(_Said):
    audit: str
    run: Annotated[int, Field(ge=1)] | None
    run_kind: str
    run_status: RunStatus
    run_trials: int | None
    run_dropped: int
    setup: str
    position: int
    asked_at: datetime
    id: _Text | None
    query: _Text
    sent: dict[str, Any]
    expected: tuple[str, ...]
    answerable: bool
    verdict: Verdict
    reason: _Text
    cause: Cause | Literal["unsure"] | None
    cache_hit: bool | None
    version: _Text | None
    tokens: int | None
    latency_s: FiniteFloat
    answer_stored: bool
    turns: list[_Said]
    marked: Verdict | None
    marked_checks: dict[str, Grade]
    for_compare: _Rest

    def past_run(self) -> PastRun:
        rest = self.for_compare.run
        return unstored_run(
            id=self.run or 0,
            audit=self.audit,
            fingerprint=self.setup,
            kind=self.run_kind,
            status=self.run_status,
            started_at=rest.started_at,
            trials=self.run_trials,
            judge_down=rest.judge_down,
            judge=rest.judge,
            failure=rest.failure and Failure(*rest.failure),
        )

    def trial(self) -> Trial:
        """Return the trial as its judge and its checks left it, without marks."""
        rest = self.for_compare
        query = Query(rest.key, self.id, self.query, self.expected, self.answerable, self.sent)
        query = with_further(query, rest.further) if rest.further else query
        facts = rest.abstained, self.cache_hit, self.version
        reply = Reply(self.answer, *facts, tokens=self.tokens, cut_short=rest.cut_short)
        seen = Observation(query, reply, self.asked_at.timestamp(), self.latency_s)
        result = Result(Verdict.UNSURE if self.cause == "unsure" else self.verdict, self.reason)
        if isinstance(self.cause, Cause):
            by_judge = self.verdict is Verdict.UNJUDGED
            result = result._replace(failure=Failure(self.cause, self.reason, by_judge=by_judge))
        evidence = [
            (said.answer, said.context, [(c.name, c.arguments, c.result) for c in said.tool_calls])
            for said in (self.turns if query.turns else [self])
        ]
        trial = Trial(self.position, seen, result, not self.answer_stored)
        return completed(trial, rest.grades, as_json(evidence), rest.details)
