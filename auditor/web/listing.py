"""Picks one page of answers, out of a window's or an incident's, by a reader's filters."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from auditor.errors import InputError
from auditor.model import Place, Trial, Verdict

ANSWERS_PER_PAGE = 20


class NotFoundError(InputError):
    """What a reader asked to see isn't there."""


class Filters(NamedTuple):
    verdict: Verdict | None = None
    text: str = ""
    page: int = 1


class Listing(NamedTuple):
    filters: Filters
    answers: list[Trial]
    total: int
    """How many pass the filters."""
    verdicts: Mapping[Verdict, int]
    """How many there are before the filters."""

    @property
    def skipped(self) -> int:
        return (self.filters.page - 1) * ANSWERS_PER_PAGE

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // ANSWERS_PER_PAGE))


def list_answers(
    read: Callable[[Iterable[Place]], Iterable[tuple[Place, Trial]]],
    among: Iterable[tuple[Place, Verdict]],
    filters: Filters,
) -> Listing:
    """Return the page that the filters ask for, newest first. Only a search reads more text."""
    trials = sorted(among, reverse=True)
    places = [place for place, verdict in trials if filters.verdict in (None, verdict)]
    if wanted := _folded(filters.text):
        found = read(places)
        places = [place for place, trial in found if _holds(trial, wanted)][::-1]
    listing = Listing(filters, [], len(places), Counter(verdict for _, verdict in trials))
    if filters.page > listing.pages:
        raise NotFoundError(f"These answers end on page {listing.pages:,}.")
    shown = islice(places, listing.skipped, listing.skipped + ANSWERS_PER_PAGE)
    return listing._replace(answers=[trial for _, trial in read(shown)][::-1])


def _holds(trial: Trial, wanted: str) -> bool:
    query = trial.query
    texts = (query.id, query.text, *query.references, trial.reply.answer, trial.result.reason)
    return any(wanted in _folded(text) for text in texts if text)


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
