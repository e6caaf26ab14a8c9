"""Keeps what a run has seen so far: counts and a few examples, however long the run."""

import asyncio
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable

from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.rates import count_declines
from auditor.model import (
    Expectation,
    Failure,
    Grade,
    Outcome,
    RunStatus,
    RunSummary,
    Slice,
    Trial,
    Verdict,
)
from auditor.replay.verdicts import Marks

WRONG_ANSWERS_SHOWN = 3
_JUDGE_DOWN_AFTER = 3
_GRADES = (Verdict.CORRECT, Verdict.WRONG, Verdict.UNSURE)


class RunLog:
    def __init__(
        self, stop: asyncio.Event | None = None, wrong_kept: int = WRONG_ANSWERS_SHOWN
    ) -> None:
        self.stop = stop or asyncio.Event()
        """Set it to interrupt the run."""
        self.listeners: list[Callable[[Trial], object]] = []
        self._wrong_kept = wrong_kept
        self.marks = Marks()
        self.planned = 0
        self.trials = 0
        self.tally: Counter[Outcome] = Counter()
        self.slices: dict[Slice, Counter[Outcome]] = defaultdict(Counter)
        self.confidence = ConfidenceCode()
        self.tokens = self.judge_calls = self.judge_tokens = 0
        self.latency_s = 0.0
        self.halt: Failure | None = None
        """Why nothing more may be asked: a quota or the daily cap is spent."""
        self.causes: Counter[str] = Counter()
        """The failed trials, by the labels of their failures."""
        self.first_failures: dict[str, Failure] = {}
        self.wrong: list[Trial] = []
        """The first to be drawn, which makes them a random sample."""
        self.unsure: list[Trial] = []
        self.declined: list[Trial] = []
        """Likewise, among the answerable queries."""
        self.flagged: dict[tuple[str, Grade], list[Trial]] = defaultdict(list)
        """Likewise, those that each check failed, or was unsure of."""
        self.must_pass: dict[int, Trial] = {}
        """By their queries' keys. They are in no tally."""
        self.absent_flags: tuple[str, ...] | None = None
        """Those that no reply has carried, which suggests a misspelt path."""
        self.notes: list[str] = []
        self._judge_works = False
        self._version: str | None = None

    def add(self, trial: Trial) -> Trial:
        """Count a trial, and return it with any mark on its answer."""
        judged, paid, trial = trial.result, trial.paid_tokens, self.marks.apply(trial)
        outcome, reply, result = trial.outcome, trial.reply, trial.result
        self.trials += 1
        if trial.query.must_pass:
            self.must_pass[trial.query.key] = trial
        else:
            self._count(trial, outcome)
        self.tokens += reply.tokens or 0
        self.latency_s += trial.observation.latency_s
        self.judge_calls += len(paid)
        self.judge_tokens += sum(paid)
        if not (self._judge_works or judged.screened):
            self._judge_works = judged.verdict in _GRADES and bool(trial.query.references)
        self._version = reply.version or self._version
        if self.absent_flags != () and result.verdict is not Verdict.ERROR:
            absent = reply.absent_flags
            self.absent_flags = tuple(f for f in self.absent_flags or absent if f in absent)
        if failure := result.failure:
            self.causes[failure.label] += 1
            self.first_failures.setdefault(failure.label, failure)
            if failure.cause.ends_run:
                self.halt = self.halt or failure
        for listener in self.listeners:
            listener(trial)
        return trial

    def _count(self, trial: Trial, outcome: Outcome) -> None:
        self.tally[outcome] += 1
        for part in trial.query.slices:
            self.slices[part][outcome] += 1
        verdict, confidence = outcome.verdict, trial.reply.confidence
        if confidence is not None:
            self.confidence.add(verdict, confidence)
        if verdict is Verdict.WRONG:
            self._keep(self.wrong, trial)
        elif verdict is Verdict.UNSURE:
            self._keep(self.unsure, trial)
        elif verdict is Verdict.ABSTAINED and outcome.expects is not Expectation.DECLINE:
            self._keep(self.declined, trial)
        for check, _, grade, *_ in outcome.checks:
            if grade.is_flagged:
                self._keep(self.flagged[check, grade], trial)

    def _keep(self, kept: list[Trial], trial: Trial) -> None:
        insort(kept, trial, key=lambda each: each.position)
        del kept[self._wrong_kept :]

    @property
    def examples(self) -> list[Trial]:
        return self.wrong[:WRONG_ANSWERS_SHOWN]

    def warnings(self) -> list[str]:
        return self.notes + [
            f"no reply carried the `{flag}` flag. Check it with `auditor probe`, or give it "
            "`missing: false` if that is as it should be."
            for flag in self.absent_flags or ()
        ]

    def summary(self, status: RunStatus, now: float) -> RunSummary:
        declined, answerable, *_ = count_declines(self.tally)
        judges = Counter({c: n for c, n in self.causes.items() if self.first_failures[c].by_judge})
        judge_down = not self._judge_works and judges.total() >= _JUDGE_DOWN_AFTER
        causes = judges if judge_down else self.causes
        commonest = self.first_failures[causes.most_common(1)[0][0]] if causes else None
        failure = self.halt or commonest
        return RunSummary(
            status,
            ended_at=now,
            trials=self.trials,
            failed=self.causes.total(),
            answerable=answerable,
            declined=declined,
            failure=failure and failure._replace(quote=""),
            version=self._version,
            judge_down=judge_down,
        )
