"""Picks one page of a live window's answers. However large that is, a page looks only so far."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from auditor.ingest.window import LiveWindow
from auditor.model import Outcome, Place, Slice
from auditor.store.database import Transaction
from auditor.store.live import counting
from auditor.store.live.looking import read_named
from auditor.web.cards import Card
from auditor.web.listing import ANSWERS_PER_PAGE, Filters, Listing, Reach, counted, holds

MOST_SEARCHED = 1_000
"""How many answers' text one page of a search reads."""
FIRST_REACH, LATER_REACH = 20_000, 250_000
"""Among how many answers a page looks for those that pass its filters."""


class LiveAnswers:
    """The answers that count in a window or in one slice of it, under people's marks."""

    def __init__(self, transaction: Transaction, window: LiveWindow, part: Slice | None) -> None:
        self._transaction, self._window, self._part = transaction, window, part
        self._audit_id = window.stored.id
        self._unmarked = Counter(window.kinds(None, part))
        self._marked: dict[int, Outcome] = {}
        for each in window.marked(None, part):
            self._unmarked[each.kind] -= 1
            self._marked[each.number] = window.as_marked(each)
        self._unmarked = +self._unmarked
        self.tally = Counter(self._marked.values())
        for kind, times in self._unmarked.items():
            self.tally[window.outcome(kind)] += times

    def page(self, filters: Filters) -> Listing:
        """List the newest answers that pass the filters, and say where the next page begins."""
        listing, window = counted(self.tally, filters), self._window.ledger.numbers
        stop = max(window.start, min(filters.before or window.stop, window.stop))
        most = MOST_SEARCHED if filters.text else ANSWERS_PER_PAGE + 1
        numbers, reached = self._find(filters, range(window.start, stop), min(most, listing.total))
        if len(numbers) == listing.total:
            reached = window.start
        named = self._named(filters.text) if filters.text and not filters.before else []
        known = {each.place for each in named}
        matching = (each for each in self._read(numbers) if holds(each.trial, filters.text))
        found = [*islice((c for c in matching if c.place not in known), ANSWERS_PER_PAGE + 1)]
        if found[ANSWERS_PER_PAGE:]:
            reached = found[ANSWERS_PER_PAGE - 1].trial.position
        searched = sum(number >= reached for number in numbers)
        reach = Reach(reached if reached > window.start else None, stop - reached, searched, named)
        return listing._replace(answers=found[:ANSWERS_PER_PAGE], reach=reach)

    def _find(self, filters: Filters, among: range, most: int) -> tuple[list[int], int]:
        """List the newest that pass the filters, and give the number down to which it looked."""
        window = self._window
        kinds = [kind for kind in self._unmarked if filters.passes(window.outcome(kind))]
        if kinds:
            among = among[-(LATER_REACH if filters.before else FIRST_REACH) :]
        found = counting.read_newest(
            self._transaction,
            self._audit_id,
            among,
            most + len(self._marked),
            kinds=kinds,
            slice_id=window.slice_ids[self._part],
        )
        numbers = [each.number for each in found if each.number not in self._marked]
        numbers += [n for n, each in self._marked.items() if n in among and filters.passes(each)]
        numbers = sorted(numbers, reverse=True)[:most]
        return numbers, numbers[-1] if 0 < most == len(numbers) else among.start

    def _named(self, name: str) -> list[Card]:
        numbers = read_named(self._transaction, self._audit_id, name)
        return [*self._read(numbers[:ANSWERS_PER_PAGE])]

    def _read(self, numbers: Sequence[int]) -> Iterator[Card]:
        """Read answers newest first, a few at a time, as a search stops once its page is full."""
        for at in range(0, len(numbers), step := 5 * ANSWERS_PER_PAGE):
            read = self._window.trials_at(Place(0, each) for each in numbers[at : at + step])
            yield from reversed([Card(*each) for each in read])
