"""Tells when a run's failures are one worker's, and so no fault of the target."""

from collections import Counter
from collections.abc import Iterable

from auditor.model import Failure, Trial
from auditor.replay.batch_work import DAEMON
from auditor.replay.run_log import RunLog
from auditor.stats.intervals import wilson
from auditor.store.batches import Batch

_LEVEL = 0.99


class Blame:
    """Counts a run's trials and failures by who asked."""

    def __init__(self) -> None:
        self._askers: dict[range, str] = {}
        self._failed: dict[int, bool] = {}

    def note_batches(self, batches: Iterable[Batch]) -> None:
        self._askers |= {range(b.start, b.stop): b.asker for b in batches if b.asker}

    def note_trial(self, trial: Trial) -> None:
        self._failed[trial.position] = trial.result.failure is not None

    def add_to(self, log: RunLog) -> None:
        """Name in the log's failures the asker that failed clearly more than the others, if any."""
        if not (finding := self._finding()):
            return

        def named(failure: Failure) -> Failure:
            return failure._replace(summary=f"{failure.summary.rstrip('.')}. {finding}")

        log.first_failures = {label: named(each) for label, each in log.first_failures.items()}
        log.halt = log.halt and named(log.halt)

    def _finding(self) -> str | None:
        asked: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        for span, asker in self._askers.items():
            seen = [self._failed[position] for position in span if position in self._failed]
            asked[asker] += len(seen)
            failed[asker] += sum(seen)
        if not failed.total() or asked.keys() == {DAEMON}:
            return None
        least = {name: wilson(k, asked[name], _LEVEL)[0] for name, k in failed.items() if k}
        worst = max(least, key=least.__getitem__)
        k, n = failed[worst], asked[worst]
        other_k, other_n = failed.total() - k, asked.total() - n
        # One that is refused at once can end the run before the others have stored much.
        is_alone = k == n and not other_k
        if not (is_alone or (other_n and least[worst] > wilson(other_k, other_n, _LEVEL)[1])):
            return None
        others = f"{other_k:,} of {other_n:,} failed elsewhere" if other_n else "no other was heard"
        return f"{k:,} of {n:,} failed for {worst}, and {others}: check its secrets and network."
