"""Picks one page of the answers in a replayed audit's window: latest ones, or first asks."""

from collections import Counter

from auditor.contracts.contract import State
from auditor.contracts.rates import (
    CORRECT_RATE,
    ERROR_RATE,
    FALSIFICATION_RATE,
    I_DONT_KNOW_RATE,
    RATES,
    Tally,
    rate_of,
)
from auditor.contracts.standing import Standing
from auditor.model import Grade, Outcome, Place, Scope, Slice, Verdict
from auditor.monitor.window import Which
from auditor.replay.kept_window import KeptWindow
from auditor.store.database import Transaction
from auditor.web.cards import Card
from auditor.web.listing import ANSWERS_PER_PAGE, Filters, Listing, list_answers, list_tallied

_RATE_OF = {
    Verdict.WRONG: FALSIFICATION_RATE,
    Verdict.CORRECT: CORRECT_RATE,
    Verdict.ABSTAINED: I_DONT_KNOW_RATE,
    Verdict.UNSURE: FALSIFICATION_RATE,
    Verdict.UNJUDGED: FALSIFICATION_RATE,
    Verdict.ERROR: ERROR_RATE,
}


class ReplayedAnswers:
    """The answers that count in a window or in one slice of it, under people's marks."""

    def __init__(
        self, transaction: Transaction, window: KeptWindow, part: Slice | None, *, first_ask: bool
    ) -> None:
        self._window, self._part, self._first_ask = window, part, first_ask
        self._read = window.verdicts(transaction).trials_at
        which: Which = "first" if first_ask else "latest"
        self._whole = window.tally_since(None, part, which)
        self._cuts = self._cut_each()
        self.tally: Tally = +Counter(
            {o: window.tally_since(cut, part, which).get(o, 0) for o, cut in self._cuts.items()}
        )

    def page(self, filters: Filters) -> Listing:
        """List those that their rates count. A search looks through the others too."""
        if filters.text:
            return self._search(filters)
        listing = list_tallied(
            self._read,
            self.tally,
            lambda outcomes: self._window.places(
                self._part, {o: self._cuts[o] for o in outcomes}, first_ask=self._first_ask
            ),
            filters,
        )
        return listing._replace(
            answers=[each._replace(is_first_ask=self._first_ask) for each in listing.answers],
            older=sum(n for o, n in self._whole.items() if filters.passes(o)) - listing.total,
        )

    def unmet(self, standing: Standing) -> list[Card]:
        """List the latest trials of the must-pass rows that don't pass."""
        asked = {} if self._part else self._window.must_pass
        keys = [row.key for row in standing.must_pass if row.state is not State.HOLDING]
        places = [asked[key].place for key in keys if key in asked]
        return [Card(*each) for each in self._read(places[:ANSWERS_PER_PAGE])]

    def _search(self, filters: Filters) -> Listing:
        window, part = self._window, self._part
        latest: dict[Place, Outcome] = {}
        firsts: dict[Place, Outcome] = {}
        if filters.asks != "first":
            rows = () if part else window.must_pass.values()
            latest = {
                e.place: e.outcome for some in (window.entries(None, part), rows) for e in some
            }
        counts_firsts = any(each.first_ask for each in window.terms.contracts)
        if filters.asks == "first" or (counts_firsts and not filters.asks):
            firsts = {e.place: e.outcome for e in window.entries(None, part, first_ask=True)}
        listing = list_answers(self._read, (latest | firsts).items(), filters)
        cards = [each._replace(is_first_ask=each.place in firsts) for each in listing.answers]
        return listing._replace(answers=cards)

    def _cut_each(self) -> dict[Outcome, Place | None]:
        """Give each outcome the earliest change point of its rates, so that list and rate agree."""
        window = self._window
        own = [each for each in window.terms.contracts if each.slice == self._part]
        by_rate = {rate: window.cut(Scope(rate)) for rate in RATES if not self._first_ask}
        by_rate |= {c.rate: window.cut(c.scope) for c in own if c.first_ask or not self._first_ask}

        def cut_of(outcome: Outcome) -> Place | None:
            rates = [rate_of(each.check) for each in outcome.checks if each.grade is Grade.FAIL]
            cuts = [by_rate.get(rate) for rate in (_RATE_OF[outcome.verdict], *rates)]
            return None if None in cuts else min(filter(None, cuts))

        return {outcome: cut_of(outcome) for outcome in self._whole}
