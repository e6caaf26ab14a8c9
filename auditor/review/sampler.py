"""Draws answers at random for people to mark, and says when there are enough marks.

The judge's verdicts, or a check's grades, sort the answers into sides. Live answers have no judge,
so marks on them are drawn in another way: see `live.py`.
"""

import random
import secrets
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.marking import allot
from auditor.contracts.rates import (
    FALSIFICATION_RATE,
    JUDGED_RATES,
    Count,
    as_judged,
    count,
    rate_of,
    tally_as_judged,
)
from auditor.contracts.reviews import ENOUGH_ON_A_SIDE, UNSURE, WRONG, side_of
from auditor.contracts.standing import Standing
from auditor.errors import InputError
from auditor.model import Outcome, Place, Scope
from auditor.monitor.window import Entry, Window
from auditor.printable import one_line
from auditor.replay.base import BaseAudit
from auditor.stats.correction import Stratum
from auditor.store.database import Transaction

ENOUGH = "There are enough marks: more are unlikely to change any contract's state."


class NothingLeftError(InputError):
    """No answer is there to draw."""


class Case(NamedTuple):
    stratum: int
    entry: Entry


class Draw(NamedTuple):
    cases: Mapping[str, Case]
    """By their reviews' keys, in the order in which to mark them."""
    sizes: Sequence[int]
    """How many answers each stratum has. None are given if the answers were picked out."""


def new_key() -> str:
    return f"r{secrets.token_hex(6)}"  # The letter keeps a spreadsheet from reading a number.


def markable_checks(audit: BaseAudit) -> dict[str, str]:
    """Give the version of each check that people can mark, by its name."""
    return {each.name: each.version for each in audit.checks if not each.settings.is_measurement}


def require_markable(audit: BaseAudit, check: str | None) -> None:
    if not audit.settings.store_answers:
        place = audit.config.document.place(("audits", audit.name, "store_answers"))
        raise InputError(f"{place}: a review needs the answers' text. Set this to true.")
    if check and check not in (known := markable_checks(audit)):
        raise InputError(
            f"`{audit.name}` has no check `{one_line(check, 80)}` that people can mark: `latency` "
            f"and `tokens` take no marks. It has: {', '.join(known) or 'none'}."
        )


class Sampler(ABC):
    """Draws from a window, for its verdicts or for one check's grades."""

    batch = 20
    """How many answers the queue draws at once. Each draw goes by the marks before it."""

    def __init__(self, audit: BaseAudit, window: Window, check: str | None) -> None:
        require_markable(audit, check)
        self.audit, self.window, self.check = audit, window, check
        self.rate = rate_of(check) if check else FALSIFICATION_RATE
        rates = [self.rate] if check else JUDGED_RATES
        self.contracts = [each for each in window.terms.contracts if each.rate in rates]

    @abstractmethod
    def save(self, transaction: Transaction, draw: Draw, now: float) -> None:
        """Store a draw, so that marks can be given under its keys."""

    def marks(self) -> int:
        """Count the marks that were drawn at random, and that still count."""
        return len(self.window.sample.of(self.rate).reviews)

    def picked(self) -> int:
        """Count the answers in the window whose mark was not drawn at random."""
        tally = tally_as_judged(self.rate, self.window.tally_since(None, None))
        return sum(times for each, times in tally.items() if each.picked)

    def counts_any(self, keys: Container[str]) -> bool:
        """Say whether marks that were just given under these keys may count."""
        return bool(self.marks() or self.picked())

    def remark(self, standing: Standing) -> str | None:
        """Say why more marks are wanted, where the standing would not show it."""
        if left := len(self._picks):
            return f"Doubted answers that are left to mark for what is unsettled: {left:,}."
        if self._is_in_force or not any(each.is_correctable for each in self.contracts):
            return None
        more = sum(
            max(0, min(ENOUGH_ON_A_SIDE - s.sampled, s.size - s.marked)) for s in self._sides
        )
        marks = "mark" if (more := max(1, round(more))) == 1 else "marks"
        return f"The contract follows the corrected rate after about {more:,} more {marks}."

    def has_enough(self) -> bool:
        """Say whether there are marks, and each contract that depends on them is decided."""
        return bool(self.contracts and (self.marks() or self.picked())) and not any(
            map(self._is_open, self.contracts)
        )

    def next_draw(self, size: int, chance: random.Random, without: Container[Place] = ()) -> Draw:
        """Take the answers that can settle a slice, if that is most pressing, or else draw."""
        if not (chosen := [each for each in self._picks if each.place not in without][:size]):
            return self.draw(size, chance, without)
        sides = (side_of(as_judged(self.rate, each.outcome)) or WRONG for each in chosen)
        return Draw({new_key(): Case(*each) for each in zip(sides, chosen, strict=True)}, ())

    def draw(self, size: int, chance: random.Random, without: Container[Place] = ()) -> Draw:
        """Draw within each stratum. Shuffled, so that any first answers are random too."""
        sizes, strata = self._strata(size)
        if not any(sizes):
            raise NothingLeftError(f"{self.audit.name}: {self._why_empty()}")
        pools = [
            (each for each in self._pool(stratum, chance) if each.place not in without)
            for stratum in range(len(sizes))
        ]
        cases = [Case(s, entry) for s in strata for entry in islice(pools[s], 1)]
        # A stratum may have less left than it seemed to, and then the others make up for it.
        spare = (Case(s, entry) for s, pool in enumerate(pools) for entry in pool)
        cases += islice(spare, size - len(cases))
        if not cases:
            raise NothingLeftError(f"{self.audit.name}: {self._why_done()}")
        chance.shuffle(cases)
        return Draw({new_key(): case for case in cases}, sizes)

    def _strata(self, size: int) -> tuple[Sequence[int], Sequence[int]]:
        """Give each stratum's size, and the stratum of each answer to draw."""
        return [each.size for each in self._sides], allot(self._sides, size)

    @cached_property
    def _sides(self) -> Sequence[Stratum]:
        tally = tally_as_judged(self.rate, self.window.tally(self.rate))
        return self.window.sample.of(self.rate).to_build_on.strata(FALSIFICATION_RATE, tally)

    @property
    def _is_in_force(self) -> bool:
        corrected = self.window.count(self.rate).corrected
        return bool(corrected and corrected.in_force)

    @cached_property
    def _picks(self) -> list[Entry]:
        """The doubted answers of the contracts that no sample corrects, if those come first."""
        unsettled = [*filter(self._is_open, self.contracts)]
        breached = [each for each in unsettled if each.is_breached(self._count(each))]
        due = [*breached, *unsettled]
        if any(each.is_correctable for each in unsettled):
            due = [] if any(each.is_correctable for each in breached) else breached
        found = (e for c in due for e in self.window.against(c, self.window.cut(c.scope))[0])
        return [*{each.place: each for each in found if self._is_suspect(each.outcome)}.values()]

    def _pool(self, stratum: int, chance: random.Random) -> Iterator[Entry]:
        def is_wanted(outcome: Outcome) -> bool:
            judged = as_judged(self.rate, outcome)
            return side_of(judged) == stratum and not judged.is_sampled

        return self.window.draw(self.window.cut(Scope(self.rate)), is_wanted, chance)

    def _is_open(self, contract: Contract) -> bool:
        """Say whether marks may yet change a contract's state."""
        counted = self._count(contract)
        if contract.is_correctable:
            return not (contract.follows_marks(counted) and contract.is_decided(counted))
        tally = self.window.tally_for(contract)
        suspects = {each: n for each, n in tally.items() if self._is_suspect(each)}
        # It stays breached if it is so with every one of them right.
        k, n, *_ = count(contract.rate, {o: n for o, n in tally.items() if o not in suspects})
        doubted = sum(suspects.values())
        at_best = Count(k + doubted * (contract.bound == "min"), n + doubted)
        return bool(suspects) and not (
            contract.is_holding(counted) or contract.is_breached(at_best)
        )

    def _is_suspect(self, outcome: Outcome) -> bool:
        judged = as_judged(self.rate, outcome)
        return side_of(judged) in (WRONG, UNSURE) and not judged.judged

    def _count(self, contract: Contract) -> Count:
        return self.window.count_for(contract, self.window.cut(contract.scope))

    def _why_empty(self) -> str:
        return "the window holds no judged answer to review. Run `auditor coverage` first."

    def _why_done(self) -> str:
        return "every verdict in the window has been reviewed."
