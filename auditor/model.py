"""The values that pass between the parts. They are tuples, as a run makes one per query."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple

MAX_NESTING = 64
"""How deep a config or a hold-out's row may nest."""
NOT_STORED = "the answer was not stored"
"""Ends the reason of a trial that was saved under `store_answers: false`. Never reword it."""


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    ABSTAINED = "abstained"
    UNJUDGED = "unjudged"
    ERROR = "error"


class Expectation(StrEnum):
    """What a hold-out says that the target should do with a query."""

    ANSWER = "answer"
    DECLINE = "decline"
    UNKNOWN = "unknown"


class Result(NamedTuple):
    verdict: Verdict
    reason: str = ""


class Screened(Result):
    """Settled without the judge's model, so it doesn't show that the model works."""


class Slice(NamedTuple):
    """The queries that have one value in one column."""

    column: str
    value: str


class Query(NamedTuple):
    """One row of a hold-out."""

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
    """The other columns that the judge reads, such as the choices on offer."""

    @property
    def expects(self) -> Expectation:
        if self.references:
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


class Outcome(NamedTuple):
    """As much of a trial as the rates depend on."""

    verdict: Verdict
    expects: Expectation
    cache_hit: bool | None = None


class Trial(NamedTuple):
    """One query asked once. Its text is free of secrets, so it may be stored and shown."""

    position: int
    """The query's place in the order that its run drew, from 0."""
    query: Query
    reply: Reply
    verdict: Verdict
    reason: str
    asked_at: float
    latency_s: float
    screened: bool = False

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.verdict, self.query.expects, self.reply.cache_hit)


class Place(NamedTuple):
    """A trial's place among all of an audit's trials, in the order drawn."""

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
    failure: str | None = None
    """A reason of the commonest kind among the failed trials, without the target's words."""
    version: str | None = None
    """The version that the target reported last."""
    judge_down: bool | None = None
    """The judge failed on all that it was asked, and `failure` is its reason."""


class Scope(NamedTuple):
    """What a contract or an incident is about. With no rate, it is the audit's blindness."""

    rate: str | None = None
    slice: str | None = None
    by: str | None = None

    def __str__(self) -> str:
        where = f" for {self.by}={self.slice}" if self.slice else ""
        return f"{self.rate or 'blindness'}{where}"


BLINDNESS = Scope()
MEMORIZATION = Scope("memorization")


class Incident(NamedTuple):
    """What pages: a breach of a contract, a blind audit, or a target that has memorized."""

    key: str
    scope: Scope
    opened_at: float

    @property
    def kind(self) -> str:
        return {BLINDNESS: "blind", MEMORIZATION: "memorization"}.get(self.scope, "breach")
