"""Cuts an explanation down to what a page shows, which is small enough to keep."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.model import Place, Slice
from auditor.studies.explain import tables
from auditor.studies.explain.conclusion import conclusion_in_points
from auditor.studies.explain.findings import Explanation
from auditor.studies.explain.tables import Lines, Listed, RateRow, Table

_WORSE_SHOWN, _BETTER_SHOWN = 5, 2


class Flips(NamedTuple):
    """The queries that went one way."""

    way: str
    total: int
    places: Sequence[tuple[Place, Place]]
    """The trials before and after, of a few of them. Their text is not kept."""


class Quotes(NamedTuple):
    """All of a digest that may repeat stored text, and so must go when that does."""

    clues: Sequence[str]
    lists: Sequence[Listed]


class Digest(NamedTuple):
    made_at: float
    what: str
    clues: Sequence[str]
    """They name no error. Those of `quotes` may."""
    rate: str
    part: Slice | None
    has_before: bool
    facts: Lines
    rates: Sequence[RateRow]
    tables: Sequence[Table]
    flips: Sequence[Flips]
    quotes: Quotes | None

    @property
    def places(self) -> list[Place]:
        return [place for each in self.flips for pair in each.places for place in pair]


def digest(found: Explanation, now: float) -> Digest:
    what, clues = conclusion_in_points(found)
    lists = [each for each in (tables.cause_lines(found), tables.source_lines(found)) if each.lines]
    paired = found.shift.paired
    flips = (("worse", paired.worse, _WORSE_SHOWN), ("better", paired.better, _BETTER_SHOWN))
    return Digest(
        made_at=now,
        what=what,
        clues=conclusion_in_points(replace(found, causes=()))[1],
        rate=found.rate,
        part=found.part,
        has_before=bool(found.before),
        facts=[*tables.facts(found)] if found.last else [],
        rates=sorted(tables.rate_rows(found), key=lambda r: (r.rate != found.rate, not r.points)),
        tables=[*tables.slice_tables(found), *tables.version_tables(found)],
        flips=[
            Flips(way, len(pairs), [(a.place, b.place) for a, b in pairs[:most]])
            for way, pairs, most in flips
            if pairs
        ],
        quotes=Quotes(clues, lists) if lists else None,
    )
