"""Shows the monitor a live audit's run, in which each detector has answers of its own.

A detector reads each session once, by its answer at the first run that sees it. It reads complaints
after `live.feedback_delay`, and a costly check's sample once that is complete.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule, Step
from auditor.contracts.rates import COMPLAINT_RATE, Unseen, observe, rate_of
from auditor.ingest.window import LiveWindow
from auditor.model import Place
from auditor.monitor.change import EndedRun, has_burst
from auditor.monitor.window import Window
from auditor.store.live.counting import Counted


@dataclass(frozen=True)
class LiveRun(EndedRun):
    """Its summary is of the newest answers, however few it took itself."""

    first: int = 0
    """The number from which its answers count as evidence."""
    elapsed_s: float = 0
    delayed: Mapping[str, Window] = field(default_factory=dict)
    """The answers for the detectors that read them later: on complaints, and costly checks."""
    marks_last_s: Mapping[Contract, float] = field(default_factory=dict)
    """For a contract that counts marks. One test covers all looks at them while they last."""

    @property
    def start(self) -> Place:
        return Place(0, self.first)

    def seen_by(self, contract: Contract, *, before_marks: bool = False) -> list[bool | Unseen]:
        return [*self._seen(contract).values()]

    def bears_on(self, contract: Contract) -> bool:
        return True  # The window changes also by feedback and marks on earlier answers.

    def step(self, window: Window, contract: Contract, rule: Rule, *, is_open: bool) -> Step:
        seen = self._seen(contract)
        return Step(
            contract,
            rule,
            is_open,
            self.id,
            [*seen.values()],
            lambda cut: window.count_for(contract, cut),
            positions=[*seen],
            elapsed_s=self.elapsed_s,
            look_s=self.marks_last_s.get(contract, 0),
        )

    def is_outage(self, limit: Contract) -> bool:
        return has_burst(self.seen_by(limit), limit)

    def _seen(self, contract: Contract) -> dict[int, bool | Unseen]:
        entries = self.delayed.get(contract.rate, self.new).entries(part=contract.slice)
        seen = ((each.key, observe(contract.rate, each.outcome)) for each in entries)
        return {number: each for number, each in seen if each is not Unseen.IGNORED}


def live_run(
    window: LiveWindow,
    first: int,
    elapsed_s: float,
    leads: Sequence[Counted],
    matured: Sequence[Counted],
    sampled: Sequence[Counted],
) -> LiveRun:
    audit, recent = window.audit, window.recent()
    new, complaints, checked = (
        Window(window.terms, window.entries_of(each)) for each in (leads, matured, sampled)
    )
    delayed = {rate_of(each.name): checked for each in audit.costly_checks}
    marked = dict.fromkeys(filter(window.is_marked, audit.contracts), audit.settings.window)
    first = min(first, window.ledger.taken + 1 - recent.trials)
    return LiveRun(
        0, recent, new, False, first, elapsed_s, delayed | {COMPLAINT_RATE: complaints}, marked
    )
