"""Picks one page of answers, out of a window's or an incident's, by a reader's filters."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from auditor.contracts.rates import Tally
from auditor.errors import InputError
from auditor.model import Outcome, Place, Trial, Verdict

ANSWERS_PER_PAGE = 20


class NotFoundError(InputError):
    """What a reader asked to see isn't there."""


class Filters(NamedTuple):
    verdict: Verdict | None = None
    text: str = ""
    page: int = 1
    check: str | None = None
    """Only the answers that this check fails, or is unsure of."""


class Listing(NamedTuple):
    filters: Filters
    answers: list[Trial]
    total: int
    """How many pass the filters."""
    verdicts: Mapping[Verdict, int]
    """How many there are before the filters."""
    checks: Mapping[str, int]
    """Likewise, how many each check fails or is unsure of."""

    @property
    def skipped(self) -> int:
        return (self.filters.page - 1) * ANSWERS_PER_PAGE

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
    verdicts, checks, outcomes = Counter[Verdict](), Counter[str](), set()
    for outcome, times in tally.items():
        flagged = [c.check for c in outcome.checks if c.grade.is_flagged]
        verdicts[outcome.verdict] += times
        checks.update(dict.fromkeys(flagged, times))
        if filters.verdict in (None, outcome.verdict) and filters.check in (None, *flagged):
            outcomes.add(outcome)
    places, total = find(outcomes), sum(tally[outcome] for outcome in outcomes)
    if wanted := _folded(filters.text):
        places = [place for place, trial in read(places) if _holds(trial, wanted)][::-1]
        total = len(places)
    listing = Listing(filters, [], total, verdicts, checks)
    if filters.page > listing.pages:
        raise NotFoundError(f"These answers end on page {listing.pages:,}.")
    shown = islice(places, listing.skipped, listing.skipped + ANSWERS_PER_PAGE)
    return listing._replace(answers=[trial for _, trial in read(shown)][::-1])


def _holds(trial: Trial, wanted: str) -> bool:
    query = trial.query
    texts = [query.id, query.text, *query.references, trial.reply.answer, trial.result.reason]
    texts += [each.reason for each in trial.findings]
    for reply in (seen.reply for seen in trial.observation.parts):
        texts += map(str, (*reply.context, *reply.tool_calls, *reply.kept.values()))
    return any(wanted in _folded(text) for text in texts if text)


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
