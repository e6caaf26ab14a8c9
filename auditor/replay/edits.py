"""Keeps edits of a hold-out from biasing the marks that were drawn before them.

People edit the rows that they have seen go badly. So the sample must not lose those rows' marks,
and their going must not pass for a better target.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.contracts.rates import as_judged
from auditor.contracts.reviews import REST, Review, side_of
from auditor.model import Expectation, Fixed, Outcome, Query
from auditor.replay.audit import Audit
from auditor.store.audits import Setup
from auditor.store.database import Transaction
from auditor.store.reviews import StoredMark
from auditor.store.trials import read_doubted

Question = tuple[str, frozenset[str], bool]


def question_of(query: Query) -> Question:
    """Say what a mark is about. Unlike a query's key, no setting of the target changes it."""
    return query.text, frozenset(query.references), query.answerable


class Left(NamedTuple):
    """The last trial of a row that the judge or a check doubted, and that has since been edited."""

    run: int
    outcome: Outcome
    by_fix: bool


class Edits(NamedTuple):
    fixed: Sequence[Fixed] = ()
    left: Sequence[Left] = ()

    @classmethod
    def read(cls, transaction: Transaction, audit: Audit, setup: Setup) -> "Edits":
        left = [
            Left(
                run,
                Outcome(verdict, Expectation.ANSWER, checks=grades),
                key in audit.holdout.overlay.versions,
            )
            for key, run, verdict, grades in read_doubted(transaction, setup)
            if key not in audit.queries
        ]
        return cls(audit.holdout.fixed, left)

    def allow_for(self, rate: str, drawn: Sequence[tuple[StoredMark, Review]]) -> list[Review]:
        """Tell each review, oldest first, of the edits since its draw."""
        is_of_judge = not any(mark.check for mark, _ in drawn)
        fixed = self.fixed if is_of_judge else ()  # A fix doesn't note the checks' grades.
        left = [each for each in self.left if not (each.by_fix and is_of_judge)]
        if not (fixed or left):
            return [review for _, review in drawn]
        sampled = {mark.query.text for mark, review in drawn if review.side != REST}
        found: list[Review] = []
        for _, items in groupby(drawn, lambda each: each[0].drawn_at):
            marks, reviews = zip(*items, strict=True)
            # A row that was last asked before any of these had left by the time of the draw.
            first_run = min(each.place.run for each in marks)
            gone = Counter(side_of(as_judged(rate, e.outcome)) for e in left if e.run >= first_run)
            found += (each.after(fixed, sampled, gone) for each in reviews)
        return found


def current_marks(stored: Sequence[StoredMark], audit: Audit) -> list[StoredMark]:
    """Keep the marks that speak of today's hold-out and checks, with the hold-out's queries.

    A drawn mark whose row has gone is no verdict, but stays in its sample until most of that has.
    """
    checks, queries = {(each.name, each.version) for each in audit.checks}, audit.queries
    marks = [each for each in stored if not each.check or (each.check, each.judge) in checks]
    texts = {each.query.text for each in marks if each.query.key not in queries}
    heirs = defaultdict(list)
    for query in (query for query in queries.values() if query.text in texts) if texts else ():
        heirs[query.text].append(query)
    rows = [queries.get(m.query.key) or _heir(m.query, heirs[m.query.text]) for m in marks]
    replaced = (
        dict(_replaced([(m, not row) for m, row in zip(marks, rows, strict=True)])) if texts else {}
    )
    found = []
    for mark, row in zip(marks, rows, strict=True):
        is_sampled = not mark.picked and mark.drawn_at > replaced.get(mark.check, -1)
        if row or is_sampled:
            found.append(mark._replace(query=row or mark.query, picked=not is_sampled))
    return found


def _heir(old: Query, alike: Sequence[Query]) -> Query | None:
    """Find the row that asks the same, and has the same references or more."""

    def accepts_as_much(new: Query) -> bool:
        return (len(old.parts), old.expects) == (len(new.parts), new.expects) and all(
            {*was.references} <= {*now.references}
            for was, now in zip(old.parts, new.parts, strict=True)
        )

    return min(
        filter(accepts_as_much, alike),
        key=lambda q: question_of(q) != question_of(old),
        default=None,
    )


def _replaced(marks: Sequence[tuple[StoredMark, bool]]) -> Iterator[tuple[str | None, float]]:
    """Yield the draws, by check, that have lost most of their rows, as have those up to them."""
    balance: Counter[tuple[float, str]] = Counter()
    for mark, is_gone in marks:
        if not mark.picked:
            balance[mark.drawn_at, mark.check or ""] += 1 if is_gone else -1
    so_far: Counter[str] = Counter()
    for (at, check), more_gone in sorted(balance.items()):
        so_far[check] += more_gone
        if more_gone > 0 and so_far[check] > 0:
            yield check or None, at
