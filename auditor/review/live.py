"""Draws live answers for a person to mark, and says when there are enough marks."""

import random
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Rule, Step
from auditor.contracts.rates import JUDGED_RATES, Count
from auditor.contracts.standing import Standing
from auditor.contracts.watch import Watch
from auditor.ingest.marks import STRATA, allot, stratum_of, stratum_sizes
from auditor.ingest.window import LiveWindow
from auditor.model import Place, Scope
from auditor.monitor.window import Entry
from auditor.review.sampler import Draw, Sampler, markable_checks
from auditor.stats.intervals import level_for_any_moment
from auditor.store.database import Transaction
from auditor.store.live.marks import save_drawn


class LiveSampler(Sampler):
    """Draws live answers by the sides of a check, which to marks is a judge."""

    window: LiveWindow

    def save(self, transaction: Transaction, draw: Draw, now: float) -> None:
        drawn = {key: (case.entry.key, case.stratum) for key, case in draw.cases.items()}
        about = self.check, markable_checks(self.audit).get(self.check or "")
        save_drawn(transaction, self.window.stored.id, drawn, draw.sizes, now, about)

    def _why_empty(self) -> str:
        if not self.window.kinds(None, None):
            why = "the window holds no answer. Send some to `auditor serve`, or ingest a log"
        elif self.check:
            why = "the check has graded no answer in the window"
        else:
            why = "each answer in the window has the service's verdict, or is an error"
        return f"nothing to review, as {why}."

    def _why_done(self) -> str:
        return "each answer in the window has a mark, or no text left."


class UnjudgedSampler(LiveSampler):
    """Draws among the answers that have no verdict, and more often among the suspect ones."""

    batch = 50

    def marks(self) -> int:
        return len(self.window.marks)

    def counts_any(self, keys: Container[str]) -> bool:
        return any(each.key in keys for each in self.window.marks)

    def remark(self, standing: Standing) -> str | None:
        breached = {each.contract for each in standing.contracts if each.state is State.BREACHED}
        if any(
            each in breached and not standing.is_paging(each.scope) for each in self._unsettled()
        ):
            return "A contract reads breached, but it takes more marks to page."
        holding = {each.contract for each in standing.contracts if each.state is State.HOLDING}
        if holding.intersection(self._unsettled()):
            return "A contract holds, but so narrowly that it may be luck. Mark some more."
        return None

    def has_enough(self) -> bool:
        """Say whether marks settle their contracts, and most of the window came before them."""
        marks, ledger = self.window.marks, self.window.ledger
        if not (marks and any(c.is_correctable for c in self.contracts)) or self._unsettled():
            return False
        return ledger.taken - max(each.number for each in marks) <= len(ledger.numbers) / 2

    def next_draw(self, size: int, chance: random.Random, without: Container[Place] = ()) -> Draw:
        return self.draw(size, chance, without)  # These marks count toward no slice.

    def _unsettled(self) -> list[Contract]:
        """List the contracts that follow marks, and that more marks may yet change or make page."""
        window, window_s = self.window, self.audit.settings.window
        counts = ((c, window.count_for(c, window.cut(c.scope))) for c in self.contracts)
        return [
            contract
            for contract, count in counts
            if contract.is_correctable
            and not is_settled(contract, window.terms.contracts[contract], count, window_s)
        ]

    def _strata(self, size: int) -> tuple[Sequence[int], Sequence[int]]:
        sizes = stratum_sizes(self.window.tally_since(self._cut, None))
        shares = allot(sizes, sizes, size) if any(sizes) else sizes
        return sizes, [stratum for stratum in STRATA for _ in range(shares[stratum])]

    def _pool(self, stratum: int, chance: random.Random) -> Iterator[Entry]:
        marked = {each.number for each in self.window.marks}
        drawn = self.window.draw(self._cut, lambda each: stratum_of(each) == stratum, chance)
        return (each for each in drawn if each.key not in marked)

    @property
    def _cut(self) -> Place | None:
        cuts = (self.window.cut(Scope(rate)) for rate in JUDGED_RATES)
        return max(filter(None, cuts), default=None)


def is_settled(contract: Contract, rule: Rule, count: Count, window_s: float) -> bool:
    """Say whether a count decides a contract so firmly that people may stop on seeing it.

    Someone who stops at the first interval that clears the threshold often stops by luck. A breach
    must also be firm enough to page.
    """
    firm = replace(contract, level=level_for_any_moment(contract.level, max(count.n, 1)))
    if rule.budget_s and contract.is_breached(count):
        return would_page(contract, rule, count, window_s)
    return firm.is_decided(count)


def would_page(contract: Contract, rule: Rule, count: Count, window_s: float) -> bool:
    """Say whether a run that finds this count of marks opens an incident."""
    step = Step(contract, rule, False, 0, [], lambda _: count, look_s=window_s)
    return step.advance(Watch())[1] is not None
