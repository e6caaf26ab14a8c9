"""Gathers what the review queue's page shows. It only reads: a form draws and hands out."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.model import Place, Trial
from auditor.review.answers import Answers
from auditor.review.queue import Queue
from auditor.store.actions import Action
from auditor.web.forms import read_place


class Case(NamedTuple):
    place: Place
    trial: Trial


class QueueView(NamedTuple):
    check: str | None
    current: Case | None
    earlier: Sequence[Trial]
    """What came before a live answer in its session."""
    last: Case | None
    """The answer that was just marked or fixed."""
    marks: int
    skipped: int
    rate: str
    measured: RateStanding
    contracts: Sequence[ContractStanding]
    """Those that follow these marks, each at its worst slice."""
    is_enough: bool
    remark: str | None


def view_queue(
    answers: Answers,
    standing: Standing,
    check: str | None,
    browser: str,
    did: Action | None,
    now: float,
) -> QueueView:
    """Raises InputError if there is nothing that could be marked."""
    sampler, queue = answers.sampler(check, now), Queue(answers, check, browser, now)
    waiting, subject = queue.current(), (did and did.subject) or ""
    places = waiting and waiting.place, read_place(subject.split()[0]) if "-" in subject else None
    trials = answers.shown({*filter(None, places)})
    current, last = (Case(at, trials[at]) if at and at in trials else None for at in places)
    rates = {each.rate for each in sampler.contracts}
    own = (each for each in standing.contracts if each.contract.rate in rates)
    worst = {str(each.contract): each for each in sorted(own, key=lambda c: -c.state.rank)}
    return QueueView(
        check,
        current,
        answers.earlier(current.place) if current else (),
        None if last == current else last,
        sampler.marks() + sampler.picked(),
        queue.skipped(),
        sampler.rate,
        standing.rates[sampler.rate],
        sorted(worst.values(), key=lambda each: (bool(each.contract.slice), str(each.contract))),
        sampler.has_enough(),
        sampler.remark(standing),
    )
