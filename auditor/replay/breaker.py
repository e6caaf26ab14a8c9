"""Tells when a target or a judge keeps failing, so that asking more would only take time."""

from itertools import count

from auditor.contracts.rates import ERROR_RATE
from auditor.errors import Cause
from auditor.model import Trial
from auditor.replay.audit import Audit
from auditor.replay.run_log import RunLog

_ERRORS_IN_A_ROW = 30


class Breaker:
    def __init__(self, audit: Audit) -> None:
        # A contract on errors needs enough of them to be decided.
        needed = [each.min_queries for each in audit.contracts if each.rate == ERROR_RATE]
        self._in_a_row = max([_ERRORS_IN_A_ROW, *needed])
        self._at_the_start = None if needed else max(3, audit.settings.target.concurrency)
        self._errors: set[int] = set()

    def trips(self, trial: Trial, log: RunLog) -> bool:
        """Take in a trial that the log has, and say whether the run should give up."""
        if not (failure := trial.result.failure):
            return False
        if failure.cause is Cause.QUOTA:
            return True
        slow = log.causes[Cause.UNREACHABLE] + log.causes[Cause.TIMEOUT]
        if self._at_the_start and slow == log.trials >= self._at_the_start:
            return True
        # In the order drawn: quick errors come back in a bunch, ahead of slow answers.
        self._errors.add(trial.position)
        after = next(p for p in count(trial.position) if p not in self._errors)
        before = next(p for p in count(trial.position, -1) if p not in self._errors)
        return after - before - 1 >= self._in_a_row
