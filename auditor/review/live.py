"""Draws live answers for a person to mark, and says when there are enough marks."""

import random
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.contracts.contract import Contract
from auditor.contracts.paging import Rule, Step
from auditor.contracts.rates import JUDGED_RATES, Count
from auditor.contracts.watch import Watch
from auditor.errors import InputError
from auditor.ingest.marks import STRATA, allot, stratum_of, stratum_sizes
from auditor.ingest.window import LiveWindow
from auditor.model import Place, Scope, Trial
from auditor.stats.intervals import level_for_any_moment
from auditor.store.database import Transaction
from auditor.store.live.marks import read_unmarked, save_drawn


class Case(NamedTuple):
    stratum: int
    trial: Trial
    """Its position is the answer's number."""


class Draw(NamedTuple):
    cases: Mapping[str, Case]
    """By their reviews' keys, in the order in which to mark them."""
    sizes: Sequence[int]
    """How many answers each stratum has."""


def draw_answers(transaction: Transaction, window: LiveWindow, size: int, seed: int) -> Draw:
    """Draw at random within each stratum. It only reads, so it holds up no traffic."""
    audit = window.audit
    if not audit.settings.store_answers:
        place = audit.config.document.place(("audits", audit.name, "store_answers"))
        raise InputError(f"{place}: a review needs the answers' text. Set this to true.")
    cut = max(filter(None, (window.cut(Scope(rate)) for rate in JUDGED_RATES)), default=None)
    if not any(sizes := stratum_sizes(window.tally_since(cut, None))):
        why = (
            "each answer in the window has the service's verdict, or is an error."
            if window.kinds(cut, None)
            else "the window holds no answer. Send some to `auditor serve`, or `auditor ingest` "
            "a log."
        )
        raise InputError(f"{audit.name}: nothing to review, as {why}")
    numbers = range(max(window.ledger.floor, cut.position if cut else 0), window.ledger.taken + 1)
    unmarked = read_unmarked(transaction, window.stored.id, numbers)
    strata = ((number, stratum_of(window.outcome(kind))) for number, kind in unmarked)
    chosen = choose(strata, sizes, size, random.Random(seed))
    trials = {at.position: trial for at, trial in window.trials_at(Place(0, n) for n in chosen)}
    if not chosen:
        raise InputError(f"{audit.name}: each answer in the window has a mark, or no text left.")
    # The letter keeps a spreadsheet from reading a number.
    return Draw({f"r{secrets.token_hex(6)}": Case(s, trials[n]) for n, s in chosen.items()}, sizes)


def choose(
    answers: Iterable[tuple[int, int | None]],
    sizes: Sequence[int],
    size: int,
    chance: random.Random,
) -> dict[int, int]:
    """Choose among answers' numbers and strata, holding only `size` of each stratum at a time.

    The choice is shuffled, so that any first rows are random too.
    """
    kept: list[list[int]] = [[] for _ in STRATA]
    seen = [0 for _ in STRATA]
    for number, stratum in answers:
        if stratum is None:
            continue
        seen[stratum] += 1
        if seen[stratum] <= size:
            kept[stratum].append(number)
        elif (at := chance.randrange(seen[stratum])) < size:
            kept[stratum][at] = number
    shares = allot(sizes, [*map(len, kept)], size)
    chosen = [(number, s) for s in STRATA for number in chance.sample(kept[s], shares[s])]
    chance.shuffle(chosen)
    return dict(chosen)


def save_draw(transaction: Transaction, audit_id: int, draw: Draw, now: float) -> None:
    """Store a draw, so that `save_marks` takes marks under its keys."""
    drawn = {key: (case.trial.position, case.stratum) for key, case in draw.cases.items()}
    save_drawn(transaction, audit_id, drawn, draw.sizes, now)


def unsettled(window: LiveWindow) -> list[Contract]:
    """List the contracts that follow marks, and that more marks may yet change or make page."""
    return [
        contract
        for contract, rule in _following_marks(window).items()
        if not is_settled(
            contract,
            rule,
            window.count_for(contract, window.cut(contract.scope)),
            window.audit.settings.window,
        )
    ]


def has_enough(window: LiveWindow) -> bool:
    """Say whether marks settle their contracts, and most of the window came before their draw."""
    if not (window.marks and _following_marks(window)) or unsettled(window):
        return False
    newer = window.ledger.taken - max(each.number for each in window.marks)
    return newer <= len(window.ledger.numbers) / 2


def is_settled(contract: Contract, rule: Rule, count: Count, window_s: float) -> bool:
    """Say whether a count decides a contract so firmly that people may stop on seeing it.

    Someone who stops at the first interval that clears the threshold often stops by luck. A breach
    must also be firm enough to page.
    """
    firm = replace(contract, level=level_for_any_moment(contract.level, max(count.n, 1)))
    if rule.budget_s and contract.is_breached(count):
        return would_page(contract, rule, count, window_s)
    return firm.is_decided(count)


def would_page(contract: Contract, rule: Rule, count: Count, window_s: float) -> bool:
    """Say whether a run that finds this count of marks opens an incident."""
    step = Step(contract, rule, False, 0, [], lambda _: count, look_s=window_s)
    return step.advance(Watch())[1] is not None


def _following_marks(window: LiveWindow) -> dict[Contract, Rule]:
    contracts = window.terms.contracts.items()
    return {c: rule for c, rule in contracts if c.rate in JUDGED_RATES and c.is_correctable}
