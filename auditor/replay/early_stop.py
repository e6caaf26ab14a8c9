"""Feeds a run's trials to each contract's sequential test, and says when to stop asking."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from auditor.contracts.blindness import MUTE_MIN_QUERIES
from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import FALSIFICATION_RATE, count_declines, observe
from auditor.contracts.sequential import SequentialTest
from auditor.model import Slice, Trial
from auditor.replay.repeats import Repeats


class EarlyStop:
    def __init__(self, contracts: Sequence[Contract], concurrency: int, repeats: Repeats) -> None:
        self._repeats = repeats
        self.tests = [SequentialTest(contract) for contract in contracts]
        self.decided_after: int | None = None
        """The number of trials that it took to decide every contract."""
        self._by_slice: dict[Slice | None, list[SequentialTest]] = defaultdict(list)
        for test in self.tests:
            self._by_slice[test.contract.slice].append(test)
        self._early: dict[int, Trial] = {}
        self._fed = self._answerable = 0
        # Asking stays close to the tests, or one slow reply would let the whole hold-out be asked.
        self._lead = asyncio.Semaphore(2 * concurrency)

    async def wants_more(self) -> bool:
        """Wait until the tests have caught up, and say whether a contract is still undecided."""
        await self._lead.acquire()
        return self.decided_after is None

    def make_way(self) -> None:
        """Wake the next lane when one leaves, as the trial that they wait for may never come."""
        self._lead.release()

    def add(self, trial: Trial) -> None:
        self._early[trial.position] = trial
        while not self.decided_after and (due := self._early.pop(self._fed, None)):
            self._fed += 1
            self._lead.release()
            if due.query.must_pass:  # They are asked first, and count toward no rate.
                continue
            for part in (None, *due.query.slices):
                for test in self._by_slice[part]:
                    if not (test.contract.first_ask and self._repeats.is_replay(due.query.key)):
                        test.feed(observe(test.contract.rate, due.outcome))
            self._answerable += count_declines({due.outcome: 1}).n
            if all(map(self._is_settled, self.tests)):
                self.decided_after = self._fed

    def _is_settled(self, test: SequentialTest) -> bool:
        if test.state is State.HOLDING and test.contract.rate == FALSIFICATION_RATE:
            # It holds for a target that declines everything, too. Ask enough to tell.
            return self._answerable >= MUTE_MIN_QUERIES
        return test.state is not State.UNDECIDED
