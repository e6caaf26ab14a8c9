"""The values that pass between the parts. They are tuples, as a run makes several per query."""

import json
from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from auditor.errors import AskError, CapError, Cause, with_quote

MAX_NESTING = 64
"""How deep a config or a hold-out's row may nest."""
MAX_TURNS = 50
MAX_TOOL_CALLS = 64
"""In one turn."""
MAX_PASSAGES = 100
MAX_PASSAGE_CHARS = 500_000
"""Of all the passages in one reply."""


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    ABSTAINED = "abstained"
    UNSURE = "unsure"
    """The judge worked, and can't tell whether the answer is right."""
    UNJUDGED = "unjudged"
    ERROR = "error"

    @property
    def exported(self) -> str:
        """Its name in JSON and metrics, where `unsure` is a cause of `unjudged`."""
        return str(Verdict.UNJUDGED if self is Verdict.UNSURE else self)


class Expectation(StrEnum):
    """What a hold-out says that the target should do with a query."""

    ANSWER = "answer"
    DECLINE = "decline"
    UNKNOWN = "unknown"


class Slice(NamedTuple):
    """The queries that have one value in one column."""

    column: str
    value: str


class ToolCall(NamedTuple):
    """A call that a target made, or one that a row expects."""

    name: str
    arguments: Any
    """A JSON object. If a target sent something else, this is that as text."""
    result: str | None = None
    """What the row scripts the tool to return. On a target's call: what it was sent back."""
    id: str = ""
    """The provider's name for the call. It is not stored."""

    def fields(self) -> dict[str, Any]:
        """Return it as JSON shows it, and as a row writes it."""
        call = {"name": self.name, "arguments": self.arguments}
        return call if self.result is None else call | {"result": self.result}

    def __str__(self) -> str:
        is_json = isinstance(self.arguments, dict)
        given = json.dumps(self.arguments, ensure_ascii=False) if is_json else self.arguments
        return f"{self.name}({given})"


class Query(NamedTuple):
    """One row of a hold-out, or one turn of a conversation."""

    key: int
    """A signed 64-bit hash of the id, the references and the values sent."""
    id: str | None
    text: str
    references: tuple[str, ...]
    """The accepted answers; none if the cell is blank or the query is unanswerable."""
    answerable: bool
    values: Mapping[str, Any]
    """The columns that the target's placeholders take: all that a target ever sees."""
    slices: tuple[Slice, ...] = ()
    """One for each column that a contract is `by`. They are no part of the key."""
    for_judge: Mapping[str, Any] = MappingProxyType({})
    """The other columns that the judge or a check reads, such as the choices on offer."""
    expected_tools: tuple[ToolCall, ...] | None = None
    """Empty if no tool may be called, and None if the row doesn't say."""
    checks: Mapping[str, Any] = MappingProxyType({})
    """By name, the settings that the row gives a check, or None if it turns that one off."""
    turns: tuple["Query", ...] = ()
    """If it is a conversation. Its own text and references then only describe these."""
    must_pass: bool = False
    is_judged: bool = False
    """It is a live answer's query, and the service or a person has given the verdict."""

    @property
    def parts(self) -> tuple["Query", ...]:
        """What is sent, in order: its turns, or itself."""
        return self.turns or (self,)

    @property
    def expects(self) -> Expectation:
        if self.references or self.is_judged:
            return Expectation.ANSWER
        return Expectation.UNKNOWN if self.answerable else Expectation.DECLINE


class Reply(NamedTuple):
    """What was read from a target's reply. None means that it didn't say."""

    answer: str | None
    abstained: bool = False
    cache_hit: bool | None = None
    version: str | None = None
    confidence: float | None = None
    tokens: int | None = None
    attempts: int = 1
    cut_short: bool = False
    """A model reached its token limit, so saying nothing was not its choice."""
    absent_flags: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    """The passages that it retrieved."""
    tool_calls: tuple[ToolCall, ...] = ()
    kept: Mapping[str, Any] = MappingProxyType({})
    """The fields that the target's `keep` names."""


class Failure(NamedTuple):
    """Why the target gave no usable reply, or the judge no verdict."""

    cause: Cause
    summary: str
    """Our own sentence. It holds no query and no answer, so it may go into logs and notices."""
    quote: str = ""
    """What the target or the judge said."""
    by_judge: bool = False
    http_status: int | None = None
    """It is not stored."""

    @classmethod
    def of(cls, error: AskError | CapError, *, by_judge: bool = False) -> "Failure":
        status = error.http_status if isinstance(error, AskError) else None
        return cls(error.cause, "judge " * by_judge + error.summary, error.quote, by_judge, status)

    def __str__(self) -> str:
        return with_quote(self.summary, self.quote)

    @property
    def label(self) -> str:
        """The name under which reports count it, such as `timeout` or `judge timeout`."""
        return "judge " * self.by_judge + self.cause


class Observation(NamedTuple):
    """One thing that the target did: what it was asked, and its reply or its failure."""

    query: Query
    reply: Reply
    asked_at: float
    latency_s: float
    failure: Failure | None = None
    turns: tuple["Observation", ...] = ()
    """Those of a conversation, up to any that failed. Its own answer is then their transcript."""

    @property
    def parts(self) -> tuple["Observation", ...]:
        return self.turns or (self,)


class Result(NamedTuple):
    """What a judge says of an observation."""

    verdict: Verdict
    reason: str = ""
    """For people: no code reads it."""
    failure: Failure | None = None
    screened: bool = False
    """It was settled without the judge's model, so it doesn't show that the model works."""
    paid_tokens: int | None = None
    """What asking a judge's endpoint cost: 0 if it didn't say, and None if it wasn't asked."""
    is_new: bool = False
    """A model or a user's function has just given it, so it is worth keeping."""
    judged: Verdict | None = None
    """The judge's own verdict, if `verdict` is a person's mark."""
    turn: int | None = None
    """In a conversation that was not right, the turn that decided it, from 1."""
    picked: bool = False
    """The marked answer was picked out, and not drawn at random, so it stands for no other."""

    @classmethod
    def of_failure(cls, failure: Failure) -> "Result":
        verdict = Verdict.UNJUDGED if failure.by_judge else Verdict.ERROR
        return cls(verdict, str(failure), failure)

    @property
    def cause(self) -> str | None:
        """Why it is an error or unjudged, as JSON says it."""
        unsure = self.verdict is Verdict.UNSURE
        return str(self.failure.cause) if self.failure else str(self.verdict) if unsure else None


class Grade(StrEnum):
    """What a check says of an answer."""

    FAIL = "fail"
    UNSURE = "unsure"
    """It can't tell, or it broke."""
    PASS = "pass"
    SKIPPED = "skipped"
    """It applies to the row, and found nothing to check."""
    EXEMPT = "exempt"
    """It doesn't apply to the row."""

    @property
    def exported(self) -> str:
        """Its name for people and in JSON, which don't tell the last two apart."""
        return str(Grade.SKIPPED if self is Grade.EXEMPT else self)

    @property
    def is_flagged(self) -> bool:
        """Whether a person should see the answer: it fails, or may."""
        return self is Grade.FAIL or self is Grade.UNSURE


class Finding(NamedTuple):
    """A check's grade, and why. A check gives the first three fields, and its runner the rest."""

    grade: Grade
    reason: str = ""
    paid_tokens: int | None = None
    """What asking an endpoint cost: 0 if it didn't say, and None if none was asked."""
    check: str = ""
    version: str = ""
    """Names the check's settings. A grade under other settings doesn't count."""
    turn: int | None = None
    """In a conversation, the turn that failed or was unsure, from 1."""
    memo: str | None = None
    """If a model has just given it, the name under which it is worth keeping."""
    judged: Grade | None = None
    """The check's own grade, if `grade` is a person's mark."""
    picked: bool = False

    def marked(self, grade: Grade, *, picked: bool) -> "Finding":
        """Return it with a person's mark in place of its grade."""
        reason = f"a person marked it {grade}; the check said {self.grade}: {self.reason}"
        reason = reason.rstrip(": ")
        return self._replace(grade=grade, judged=self.grade, reason=reason, picked=picked)

    @property
    def why(self) -> str:
        return self.reason or ("it doesn't apply to this row" if self.grade is Grade.EXEMPT else "")


class Graded(NamedTuple):
    """As much of a finding as its rate depends on."""

    check: str
    version: str
    grade: Grade
    judged: Grade | None = None
    picked: bool = False

    @property
    def standard(self) -> str:
        """Names what passes, wherever the target keeps its evidence."""
        return self.version.partition(".")[0]

    @property
    def before_marks(self) -> "Graded":
        return Graded(self.check, self.version, self.judged) if self.judged else self


Grades = tuple[Graded, ...]
"""One for each check that applies to a query."""


@lru_cache(maxsize=256)
def grades_of(findings: tuple[Finding, ...]) -> Grades:
    due = (each for each in findings if each.grade is not Grade.EXEMPT)
    return tuple(Graded(f.check, f.version, f.grade, f.judged, f.picked) for f in due)


class Outcome(NamedTuple):
    """As much of an observation and its result as the rates depend on."""

    verdict: Verdict
    expects: Expectation
    cache_hit: bool | None = None
    judged: Verdict | None = None
    """The judge's own verdict, if `verdict` is a person's mark."""
    checks: Grades = ()
    complained: bool = False
    """A live answer's latest feedback is a thumbs-down."""
    picked: bool = False

    @property
    def before_marks(self) -> "Outcome":
        if not (self.judged or self.checks):
            return self
        checks = tuple([each.before_marks for each in self.checks])
        verdict = self.judged or self.verdict
        return self._replace(verdict=verdict, judged=None, checks=checks, picked=False)

    @property
    def is_sampled(self) -> bool:
        """Whether its verdict is a mark on an answer that was drawn at random."""
        return bool(self.judged) and not self.picked

    def graded_by(self, check: str | None) -> Graded | None:
        return next((each for each in self.checks if each.check == check), None)


class Thumbs(NamedTuple):
    """What a user said of a live answer."""

    is_complaint: bool
    comment: str | None = None

    def __str__(self) -> str:
        return "down" if self.is_complaint else "up"


class Trial(NamedTuple):
    """A run's observation and its result. It holds no secret, so it may be stored and shown."""

    position: int
    """The query's place in the order that its run drew, from 0."""
    observation: Observation
    result: Result
    withheld: bool = False
    """The target's words were left out, under `store_answers: false`."""
    findings: tuple[Finding, ...] = ()
    """One for each of its audit's checks."""
    first_try: str | None = None
    """What went wrong at first, if this is a must-pass row that was asked again."""
    feedback: Thumbs | None = None

    @property
    def query(self) -> Query:
        return self.observation.query

    @property
    def reply(self) -> Reply:
        return self.observation.reply

    @property
    def grades(self) -> Grades:
        return grades_of(self.findings)

    @property
    def outcome(self) -> Outcome:
        seen, result = self.observation, self.result
        facts = result.verdict, seen.query.expects, seen.reply.cache_hit, result.judged
        complained = self.feedback is not None and self.feedback.is_complaint
        return Outcome(*facts, self.grades if self.findings else (), complained, result.picked)

    @property
    def paid_tokens(self) -> list[int]:
        """What the judge and each check cost, if they asked an endpoint."""
        paid: tuple[Result | Finding, ...] = (self.result, *self.findings)
        return [each.paid_tokens for each in paid if each.paid_tokens is not None]

    @property
    def failed_turn(self) -> int | None:
        """The turn of a conversation that was not right, or else the first that failed a check."""
        result = self.result
        if result.turn and self.query.expects is not Expectation.UNKNOWN:
            return result.turn
        failing = (each.turn for each in self.findings if each.grade is Grade.FAIL)
        return min(filter(None, failing), default=result.failure and result.turn)

    def at_turn(self, turn: int | None) -> Observation:
        """Return one turn of a conversation, or with none, the whole observation."""
        turns = self.observation.turns
        return turns[turn - 1] if turn and turns else self.observation


class Place(NamedTuple):
    """A trial's place among all of an audit's trials, in the order drawn.

    A live answer's is in run 0, at the answer's number.
    """

    run: int
    position: int


class RunStatus(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"
    """Ended early, because the target kept failing."""
    INTERRUPTED = "interrupted"


class RunSummary(NamedTuple):
    """How a run ended: what it takes to tell whether it saw the target at all."""

    status: RunStatus
    ended_at: float
    trials: int
    failed: int
    """Errors and judge failures."""
    answerable: int
    """Replies to answerable queries, of which `declined` declined."""
    declined: int
    failure: Failure | None = None
    """One of the commonest kind among the failed trials, without its quote."""
    version: str | None = None
    """The version that the target reported last."""
    judge_down: bool | None = None
    """The judge failed on all that it was asked, and `failure` is one of those."""


class Scope(NamedTuple):
    """What a contract is about: a rate, of the whole audit or of one slice."""

    rate: str
    slice: str | None = None
    by: str | None = None

    @property
    def part(self) -> Slice | None:
        return Slice(self.by, self.slice) if self.by and self.slice else None

    def __str__(self) -> str:
        return self.rate + (f" for {self.by}={self.slice}" if self.slice else "")


class IncidentKind(StrEnum):
    BREACH = "breach"
    BLIND = "blind"
    MEMORIZATION = "memorization"
    TEST = "test"


class ClosedAs(StrEnum):
    RECOVERED = "recovered"
    CORRECTED = "corrected"
    """People's marks or fixes showed that the rate was within its bound after all."""
    WITHDRAWN = "withdrawn"
    """What was wrong is not right again, but no longer pages: after a reset, say."""


class Topic(NamedTuple):
    """What an incident is about. An audit has at most one open incident on each topic."""

    kind: IncidentKind
    scope: Scope | None = None
    """Only a breach has one."""

    @classmethod
    def of(cls, kind: str, rate: str | None, value: str | None, by: str | None) -> "Topic":
        """Build it from the fields of a notice or a stored incident."""
        return cls(IncidentKind(kind), Scope(rate, value, by) if rate else None)

    @classmethod
    def breach(cls, scope: Scope) -> "Topic":
        return cls(IncidentKind.BREACH, scope)

    def fields(self) -> dict[str, Any]:
        """Return `kind`, `rate`, `slice` and `by`, as JSON and the database hold them."""
        scope = self.scope._asdict() if self.scope else dict.fromkeys(Scope._fields)
        return {"kind": self.kind, **scope}

    def __str__(self) -> str:
        return "blindness" if self.kind is IncidentKind.BLIND else str(self.scope or self.kind)


BLINDNESS = Topic(IncidentKind.BLIND)
MEMORIZATION = Topic(IncidentKind.MEMORIZATION)


class Incident(NamedTuple):
    """Something that is paging."""

    key: str
    topic: Topic
    opened_at: float
    why_blind: str | None = None
    """The reason that its page gave, if it is about blindness."""
    acknowledged_by: str | None = None
    acknowledged_at: float | None = None


class Fixed(NamedTuple):
    """A row that someone flagged or gave another reference, which is no change in the target."""

    at: float
    judged: Verdict
    """What the judge said of its answer then."""
    text: str
    is_flagged: bool
