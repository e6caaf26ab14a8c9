"""Picks one page of answers, out of a window's or an incident's, by a reader's filters."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from operator import itemgetter
from typing import Literal, NamedTuple
from unicodedata import normalize

from auditor.contracts.rates import Tally
from auditor.errors import InputError
from auditor.model import Outcome, Place, Trial, Verdict
from auditor.web.cards import Card

ALL = "all"
ANSWERS_PER_PAGE = 20


class NotFoundError(InputError):
    """What a reader asked to see isn't there."""


class Filters(NamedTuple):
    verdict: Verdict | None = None
    text: str = ""
    page: int = 1
    check: str | None = None
    """Only the answers that this check fails, or is unsure of."""
    complained: bool = False
    """Only the live answers with a thumbs-down."""
    before: int | None = None
    """Only the live answers with lower numbers. A live window is paged by this."""
    asks: Literal["first", "latest"] | None = None
    """Which of each query's replies."""
    picked: tuple[str, ...] = ()
    """The parameters whose values the page chose, and not its reader. A search drops them."""

    def parameters(self) -> dict[str, str | None]:
        """Spell them as a link does, but for the search and the page."""
        own = {
            "verdict": self.verdict or ALL,
            "check": self.check,
            "thumbs": "down" if self.complained else None,
            "asks": self.asks,
        }
        return own | {
            "picked": " ".join(f"{n}:{own[n]}" for n in own if own[n] and n in self.picked)
        }

    def passes(self, outcome: Outcome) -> bool:
        return (
            self.verdict in (None, outcome.verdict)
            and self.check in (None, *_flagged(outcome))
            and (outcome.complained or not self.complained)
        )


class Reach(NamedTuple):
    """How far one page looked into a live window."""

    older: int | None
    """The next page's `before`. None if nothing is left."""
    answers: int
    searched: int
    """Those that pass the filters, and whose text was read."""
    named: Sequence[Card]
    """The answers whose id or session is the very text searched for, however old."""


class Listing(NamedTuple):
    filters: Filters
    answers: Sequence[Card]
    total: int
    """How many pass the filters."""
    verdicts: Mapping[Verdict, int]
    """How many there are before the filters."""
    checks: Mapping[str, int]
    """Likewise, how many each check fails or is unsure of."""
    complaints: int = 0
    reach: Reach | None = None
    older: int = 0
    """How many more would pass the filters, but are from before a change point."""

    def described(self, describe: Callable[[Sequence[Card]], Sequence[Card]]) -> "Listing":
        """Return it with more said of each of its cards."""
        reach = self.reach and self.reach._replace(named=describe(self.reach.named))
        return self._replace(answers=describe(self.answers), reach=reach)

    @property
    def skipped(self) -> int:
        return (self.filters.page - 1) * ANSWERS_PER_PAGE

    @property
    def is_full(self) -> bool:
        return len(self.answers) == ANSWERS_PER_PAGE

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // ANSWERS_PER_PAGE))


Read = Callable[[Iterable[Place]], Iterable[tuple[Place, Trial]]]
"""Reads the trials at some places, oldest first."""


def list_answers(read: Read, among: Iterable[tuple[Place, Outcome]], filters: Filters) -> Listing:
    """Return the page that the filters ask for, out of a list of trials."""
    trials = sorted(among, key=itemgetter(0), reverse=True)
    tally = Counter(outcome for _, outcome in trials)
    return list_tallied(read, tally, lambda wanted: (p for p, o in trials if o in wanted), filters)


def list_tallied(
    read: Read, tally: Tally, find: Callable[[set[Outcome]], Iterable[Place]], filters: Filters
) -> Listing:
    """Return the page that the filters ask for, newest first. Only a search reads more text.

    `find` yields the places of the tallied trials that have some outcomes, newest first.
    """
    listing, places = counted(tally, filters), find({*filter(filters.passes, tally)})
    if filters.text:
        places = [place for place, trial in read(places) if holds(trial, filters.text)][::-1]
        listing = listing._replace(total=len(places))
    if filters.page > listing.pages:
        raise NotFoundError(f"These answers end on page {listing.pages:,}.")
    shown = islice(places, listing.skipped, listing.skipped + ANSWERS_PER_PAGE)
    return listing._replace(answers=[Card(*each) for each in read(shown)][::-1])


def counted(tally: Tally, filters: Filters) -> Listing:
    """Return a listing that has its counts, and no answers yet."""
    verdicts, checks = Counter[Verdict](), Counter[str]()
    for outcome, times in tally.items():
        verdicts[outcome.verdict] += times
        checks.update(dict.fromkeys(_flagged(outcome), times))
    total = sum(times for outcome, times in tally.items() if filters.passes(outcome))
    complaints = sum(times for outcome, times in tally.items() if outcome.complained)
    return Listing(filters, [], total, verdicts, checks, complaints)


def _flagged(outcome: Outcome) -> list[str]:
    return [each.check for each in outcome.checks if each.grade.is_flagged]


def holds(trial: Trial, searched: str) -> bool:
    """Say whether a trial has some text, whatever its case and its spacing."""
    if not (wanted := _folded(searched)):
        return True
    query = trial.query
    texts = [query.id, query.text, *query.references, trial.reply.answer, trial.result.reason]
    texts += [each.reason for each in trial.findings]
    texts += [
        trial.feedback.comment if trial.feedback else None,
        *map(str, query.for_judge.values()),
    ]
    for reply in (seen.reply for seen in trial.observation.parts):
        texts += map(str, (*reply.context, *reply.tool_calls, *reply.kept.values()))
    return any(wanted in _folded(text) for text in texts if text)


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
