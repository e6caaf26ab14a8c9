"""Decides, after a run of new observations, which incidents change, and writes their notices."""

from collections.abc import Sequence
from typing import Any

from auditor.contracts.blindness import BlindCause, Blindness
from auditor.contracts.contract import Contract, State
from auditor.contracts.must_pass import RowStanding
from auditor.contracts.paging import Move, Transition
from auditor.contracts.rates import observe
from auditor.model import Place
from auditor.monitor import notices
from auditor.monitor.breaches import decide_breaches
from auditor.monitor.change import Change, EndedRun, Paging
from auditor.monitor.evidence import Trouble
from auditor.monitor.must_pass import decide_must_pass
from auditor.monitor.pager import Pager
from auditor.monitor.sight import decide_sight
from auditor.monitor.window import Entry, Window
from auditor.notice import Notice
from auditor.store import assessments
from auditor.store.database import Transaction
from auditor.store.runs import Run
from auditor.store.versions import last_change


def decide(window: Window, run: EndedRun, paging: Paging) -> list[Change]:
    """Move the window's watches and memory on by a run that it holds, and list what changes."""
    changes = [*decide_breaches(window, run, paging)]
    # One that closes in this run has still told of this run's errors.
    sight = decide_sight(window, run, {**paging, **{each.topic: None for each in changes}})
    return [*filter(None, (sight, decide_must_pass(window, run, paging), *changes))]


def assess(
    transaction: Transaction, window: Window, stored: Run, run: EndedRun, base_url: str
) -> list[Notice]:
    """Assess a run within the transaction that ends it, so that a crash loses all or nothing."""
    terms, setup = window.terms, stored.setup
    pager = Pager(transaction, terms, setup.audit_id, base_url, run.summary.ended_at)
    window.memory.take_up(setup.id)
    paging = {topic: opening.threshold for topic, opening in pager.paging.items()}
    for change in decide(window, run, paging):
        (move, reason, since), contract, blindness, closed_as, runs, rows = change
        facts: dict[str, Any] = {"version_change": last_change(transaction, setup)}
        if contract:
            count = window.count_for(contract, window.cut(contract.scope))
            facts |= notices.figures(terms.audit, contract, count)
        if move is Move.CLOSES:
            pager.close(change.topic, reason, closed_as, **facts)
            continue
        facts["since"] = since and assessments.asked_at(transaction, since, setup.audit_id)
        if contract:
            shown, more = _of_breach(window, contract, change.transition)
        elif rows:
            shown, more = _of_rows(window, rows, reason)
        else:
            assert blindness
            shown, more = _of_blindness(window, since or run.start, blindness)
            if not since:
                facts["since"] = assessments.began_at(transaction, setup, runs)
        if move is Move.WORSENS:
            more["reason"] = notices.told_again(more["reason"], pager.last_on(change.topic))
        pager.open(change.topic, (each.place for each in shown), **facts, **more)
    # The watches of removed contracts are kept, so that one put back has its change point.
    assessments.save(transaction, stored, window.watches, window.memory.to_json(), window.counts())
    return pager.announce()


def _of_breach(
    window: Window, contract: Contract, transition: Transition
) -> tuple[list[Entry], dict[str, Any]]:
    """Return the evidence of a breach, and the fields of its notice that follow from that."""
    cut = window.cut(contract.scope)
    # Under `page_when: unproven` the figures may look healthy, and give no cause.
    state, why = contract.decide(window.count_for(contract, cut))
    trouble, bad = Trouble(contract, state), contract.bound == "max"
    shown = [each for each in window.against(contract, cut)[0] if trouble.shows_in(each.outcome)]
    failing = (each.id for each in shown if observe(contract.rate, each.outcome) is bad)
    return shown, {
        "reason": f"{transition.reason} {why}" if state is State.UNDECIDED else transition.reason,
        "failing_ids": notices.some_ids(failing),
    }


def _of_rows(
    window: Window, rows: Sequence[RowStanding], reason: str
) -> tuple[list[Entry], dict[str, Any]]:
    """Return the must-pass rows that are failing, and the fields of their notice."""
    k, n = len(rows), len(window.terms.must_pass)
    return [window.must_pass[row.key] for row in rows if row.key in window.must_pass], {
        "summary": f"{window.terms.audit}: {k:,} of {n:,} must-pass rows failed",
        "reason": reason,
        "k": k,
        "n": n,
        "failing_ids": notices.some_ids(row.name for row in rows),
    }


def _of_blindness(
    window: Window, since: Place, blindness: Blindness
) -> tuple[list[Entry], dict[str, Any]]:
    """Return the evidence of blindness, and the fields of its notice that follow from that."""
    entries, trouble = [*window.entries(since)], Trouble(None, State.BLIND, blindness)
    shown = [each for each in entries if trouble.shows_in(each.outcome)]
    failing = () if blindness.cause in (BlindCause.CACHED, BlindCause.FLAG) else shown
    return shown, {
        "cause": blindness.cause,
        "summary": f"{window.terms.audit} is blind: it can't vouch for its answers",
        "reason": blindness.reason,
        "k": len(shown),
        "n": len(entries),
        "failing_ids": notices.some_ids(each.id for each in failing),
    }
