"""What a run has seen so far. It keeps counts and a few examples, however long the run."""

from bisect import insort
from collections import Counter, defaultdict

from auditor.contracts.confidence import ConfidenceCode
from auditor.contracts.rates import count_declines, has_failed
from auditor.errors import JUDGE, ends_run, without_quote
from auditor.model import Expectation, Outcome, RunStatus, RunSummary, Slice, Trial, Verdict

WRONG_ANSWERS_SHOWN = 3
_JUDGE_DOWN_AFTER = 3
_GRADES = (Verdict.CORRECT, Verdict.WRONG)


class RunLog:
    def __init__(self, wrong_kept: int = WRONG_ANSWERS_SHOWN) -> None:
        self._wrong_kept = wrong_kept
        self.planned = 0
        self.trials = 0
        self.tally: Counter[Outcome] = Counter()
        self.slices: dict[Slice, Counter[Outcome]] = defaultdict(Counter)
        self.confidence = ConfidenceCode()
        self.tokens = 0
        self.latency_s = 0.0
        self.halt: str | None = None
        """Why nothing more may be asked: a quota or the daily cap is spent."""
        self.causes: Counter[str] = Counter()
        """The failed trials, by the first words of their reasons."""
        self.first_reasons: dict[str, str] = {}
        self.wrong: list[Trial] = []
        """The first to be drawn, which makes them a random sample."""
        self.declined: list[Trial] = []
        """Likewise, among the answerable queries."""
        self.absent_flags: tuple[str, ...] | None = None
        """Those that no reply has carried, which suggests a misspelt path."""
        self.notes: list[str] = []
        self._judge_works = False
        self._version: str | None = None

    def add(self, trial: Trial) -> None:
        outcome = trial.outcome
        self.trials += 1
        self.tally[outcome] += 1
        for part in trial.query.slices:
            self.slices[part][outcome] += 1
        self.tokens += trial.reply.tokens or 0
        self.latency_s += trial.latency_s
        if trial.reply.confidence is not None:
            self.confidence.add(trial.verdict, trial.reply.confidence)
        if not (self._judge_works or trial.screened):
            self._judge_works = trial.verdict in _GRADES and bool(trial.query.references)
        self._version = trial.reply.version or self._version
        if self.absent_flags != () and trial.verdict is not Verdict.ERROR:
            absent = trial.reply.absent_flags
            self.absent_flags = tuple(f for f in self.absent_flags or absent if f in absent)
        if trial.verdict is Verdict.WRONG:
            self._keep(self.wrong, trial)
        elif trial.verdict is Verdict.ABSTAINED and outcome.expects is not Expectation.DECLINE:
            self._keep(self.declined, trial)
        elif has_failed(outcome):
            cause = trial.reason.partition(":")[0]
            self.causes[cause] += 1
            self.first_reasons.setdefault(cause, trial.reason)
            if ends_run(trial.reason):
                self.halt = self.halt or trial.reason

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
        declined, answerable, _ = count_declines(self.tally)
        judges = Counter({cause: n for cause, n in self.causes.items() if cause.startswith(JUDGE)})
        judge_down = not self._judge_works and judges.total() >= _JUDGE_DOWN_AFTER
        causes = judges if judge_down else self.causes
        failure = self.halt or (self.first_reasons[causes.most_common(1)[0][0]] if causes else None)
        return RunSummary(
            status,
            ended_at=now,
            trials=self.trials,
            failed=self.causes.total(),
            answerable=answerable,
            declined=declined,
            failure=failure and without_quote(failure),
            version=self._version,
            judge_down=judge_down,
        )
