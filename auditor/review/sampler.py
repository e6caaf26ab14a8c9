"""Draws answers at random for people to mark, and says when there are enough marks.

The judge's verdicts, or a check's grades, sort the answers into sides. Live answers have no judge,
so marks on them are drawn in another way: see `live.py`.
"""

import random
import secrets
from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.marking import allot
from auditor.contracts.rates import (
    FALSIFICATION_RATE,
    JUDGED_RATES,
    as_judged,
    rate_of,
    tally_as_judged,
)
from auditor.contracts.reviews import ENOUGH_ON_A_SIDE, REST, UNSURE, WRONG, side_of
from auditor.contracts.standing import Standing
from auditor.errors import InputError
from auditor.model import Outcome, Place, Scope
from auditor.monitor.window import Entry, Window
from auditor.printable import one_line
from auditor.replay.base import BaseAudit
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
    """How many answers each stratum has."""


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

    def counts_any(self, keys: Container[str]) -> bool:
        """Say whether marks that were just given under these keys may count."""
        return bool(self.marks())

    def remark(self, standing: Standing) -> str | None:
        """Say why more marks are wanted, where the standing would not show it."""
        corrected = self.window.count(self.rate).corrected
        if (corrected and corrected.in_force) or not any(c.is_correctable for c in self.contracts):
            return None
        tally = tally_as_judged(self.rate, self.window.tally(self.rate))
        sides = self.window.sample.of(self.rate).to_build_on.strata(FALSIFICATION_RATE, tally)
        more = sum(max(0, min(ENOUGH_ON_A_SIDE - s.sampled, s.size - s.marked)) for s in sides)
        marks = "mark" if (more := max(1, round(more))) == 1 else "marks"
        return f"The contract follows the corrected rate after about {more:,} more {marks}."

    def has_enough(self) -> bool:
        """Say whether marks correct the rate, and each contract that depends on it is decided."""
        corrected = self.window.count(self.rate).corrected
        is_in_force = bool(self.contracts and corrected and corrected.in_force)
        return is_in_force and not any(map(self._is_open, self.contracts))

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
        sample = self.window.sample.of(self.rate).to_build_on
        tally = tally_as_judged(self.rate, self.window.tally(self.rate))
        sides = sample.strata(FALSIFICATION_RATE, tally)
        unsettled = [*filter(self._is_open, self.contracts)]
        if sample.is_enough and unsettled and not any(c.is_correctable for c in unsettled):
            # What is left to settle counts each verdict as it stands, so doubtful ones come first.
            left = [min(size, each.size - each.marked) for each in sides]
            order = [side for side in (UNSURE, WRONG, REST) for _ in range(left[side])][:size]
        else:
            order = allot(sides, size)
        return [each.size for each in sides], order

    def _pool(self, stratum: int, chance: random.Random) -> Iterator[Entry]:
        def is_wanted(outcome: Outcome) -> bool:
            judged = as_judged(self.rate, outcome)
            return side_of(judged) == stratum and not judged.is_sampled

        return self.window.draw(self.window.cut(Scope(self.rate)), is_wanted, chance)

    def _is_open(self, contract: Contract) -> bool:
        """Say whether marks may yet change a contract's state."""
        count = self.window.count_for(contract, self.window.cut(contract.scope))
        if contract.is_correctable:
            return not (contract.follows_marks(count) and contract.is_decided(count))
        judged = (as_judged(self.rate, each) for each in self.window.tally_for(contract))
        is_suspect = any(side_of(each) in (WRONG, UNSURE) and not each.judged for each in judged)
        return is_suspect and not contract.is_holding(count)

    def _why_empty(self) -> str:
        return "the window holds no judged answer to review. Run `auditor coverage` first."

    def _why_done(self) -> str:
        return "every verdict in the window has been reviewed."
