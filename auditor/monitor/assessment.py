"""The decision at the end of a scheduled run: which incidents open, and which close."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from auditor.contracts.blindness import SEES_AGAIN, why_blind
from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Rule, Transition, Watch, advance, advance_blindness
from auditor.contracts.rates import Rate, Unseen, has_failed, observe
from auditor.errors import ends_run
from auditor.model import BLINDNESS, Outcome, Place, RunSummary, Scope
from auditor.monitor import notices
from auditor.monitor.evidence import keep_evidence
from auditor.monitor.window import Window
from auditor.notice import Notice
from auditor.replay.audit import Audit
from auditor.settings.audits import AuditSettings
from auditor.store.audits import read_audit, update_audit
from auditor.store.database import Transaction
from auditor.store.incidents import close_incident, open_incident, open_incidents
from auditor.store.runs import SCHEDULED, Run, recent_runs
from auditor.store.trials import asked_at
from auditor.store.watches import read_watches, save_assessment

Drawn = tuple[int, Outcome | None]
"""A query's key and its outcome, if it was asked. A run's are in the order drawn."""


def paging_rule(audit: AuditSettings, run_size: int, contract: Contract) -> Rule:
    terms = audit.contracts[contract.rate]
    settings = next(each for each in terms if bool(each.by) == bool(contract.slice))
    budget = None
    if settings.false_page_every:
        # The same for a slice: it sees its share of the trials, so spends that share of the budget.
        budget = run_size * max(1, settings.false_page_every / audit.mean_period_s)
    return Rule(settings.confirm_runs, budget, settings.page_when)


class Assessment:
    """Lives within the one transaction that ends a run, so a crash loses all of it or none."""

    def __init__(
        self, transaction: Transaction, audit: Audit, run: Run, summary: RunSummary, base_url: str
    ) -> None:
        self._transaction = transaction
        self._audit = audit
        self._run = run
        self._summary = summary
        self._now = summary.ended_at
        self._firing = partial(notices.firing, audit, base_url, self._now)
        self._stored = read_audit(transaction, audit.name)
        self._window = Window(transaction, audit, self._stored, run.setup, self._now)
        self._latest = self._window.latest(summary)
        self._open = {
            each.scope: notice for each, notice in open_incidents(transaction, self._stored.id)
        }

    def decide(self, drawn: Sequence[Drawn], *, first_pass: bool) -> list[Notice]:
        """Gives the notices of what opened or closed."""
        # Those of removed contracts are kept, so that one which is put back has its change point.
        watches = read_watches(self._transaction, self._run.setup)
        changes = [self._decide_blindness()]
        for contract in self._audit.contracts:
            if self._why_blind(contract) or not (seen := self._seen(contract, drawn)):
                continue
            scope = contract.scope
            watches[scope], change = advance(
                watches.get(scope, Watch()),
                contract,
                paging_rule(self._audit.settings, self._audit.run_size, contract),
                is_open=scope in self._open,
                run=self._run.id,
                seen=seen,
                window=partial(self._window.count_for, contract),
                first_pass=first_pass,
            )
            changes.append(change and self._breach_notice(contract, change, watches[scope].cut))
        save_assessment(self._transaction, self._run, watches, self._window.counts(watches))
        return self._record([notice for notice in changes if notice], watches)

    def _seen(self, contract: Contract, drawn: Sequence[Drawn]) -> list[bool | Unseen]:
        """Empty for a slice that the run didn't touch: that is no run in its streak."""
        seen: list[bool | Unseen] = [Unseen.IGNORED] * len(drawn)
        touched = False
        for position, (key, outcome) in enumerate(drawn):
            # As the hold-out now is: a query may have been moved to another slice in mid-run.
            query = self._window.queries.get(key)
            if outcome and (not contract.slice or (query and contract.slice in query.slices)):
                touched = True
                if not contract.first_ask or self._is_first(key, position):
                    seen[position] = observe(contract.rate, outcome)
        return seen if touched else []

    def _is_first(self, key: int, position: int) -> bool:
        first = self._window.firsts.get(key)
        return first is not None and first[:2] == (self._run.id, position)

    def _why_blind(self, contract: Contract | None) -> str | None:
        cut_off = not self._summary.trials or ends_run(self._summary.failure or "")
        if contract and contract.rate is Rate.ERROR and not cut_off:
            return None  # To a contract on errors, they are data.
        return why_blind(
            self._summary, self._latest, contract, max_errors=self._audit.settings.max_errors
        )

    def _decide_blindness(self) -> Notice | None:
        contracts: Sequence[Contract | None] = self._audit.contracts or [None]
        why = next(filter(None, map(self._why_blind, contracts)), None)
        opening, runs = self._open.get(BLINDNESS), self._audit.settings.blind_after
        streak, changed = advance_blindness(
            self._stored.blind_streak, is_open=bool(opening), blind=bool(why), blind_after=runs
        )
        update_audit(self._transaction, self._stored.id, blind_streak=streak)
        if not changed:
            return None
        if opening:
            return notices.resolved(opening, SEES_AGAIN, self._now)
        starts = [started_at for started_at, _, kind in self._recent if kind == SCHEDULED]
        failed = self._window.entries(Place(self._run.id, 0))
        return self._firing(
            since=starts[:runs][-1],
            reason=why,
            k=self._summary.failed,
            n=self._summary.trials,
            version_change=self._version_change(),
            failing_ids=notices.some_ids(query.id for _, query, seen in failed if has_failed(seen)),
        )

    def _breach_notice(self, contract: Contract, change: Transition, cut: Place | None) -> Notice:
        count = self._window.count_for(contract, cut)
        facts = notices.figures(self._audit, contract, count)
        facts["version_change"] = self._version_change()
        if opening := self._open.get(contract.scope):
            return notices.resolved(opening, change.reason, self._now, **facts)
        # Under `page_when: unproven` the figures may look healthy, and give no cause.
        state, why = contract.decide(count)
        bad = contract.bound == "max"
        entries = self._window.entries_for(contract, cut)
        failing = (query.id for _, query, seen in entries if observe(contract.rate, seen) is bad)
        return self._firing(
            since=asked_at(self._transaction, change.since) if change.since else None,
            reason=f"{change.reason} {why}" if state is State.UNDECIDED else change.reason,
            failing_ids=notices.some_ids(failing),
            **facts,
        )

    @cached_property
    def _recent(self) -> list[tuple[float, str | None, str]]:
        return recent_runs(self._transaction, self._run.setup)

    def _version_change(self) -> dict[str, str] | None:
        return notices.version_change((at, version) for at, version, _ in self._recent)

    def _record(self, changes: list[Notice], watches: Mapping[Scope, Watch]) -> list[Notice]:
        transaction, audit_id = self._transaction, self._stored.id
        for notice in changes:
            if notice.status == "firing":
                open_incident(transaction, audit_id, notice, self._now)
                keep_evidence(
                    transaction, self._window, self._run, self._audit.contracts, watches, notice
                )
            else:
                close_incident(transaction, audit_id, notice, self._now)
        notices.announce_open(transaction, self._audit, audit_id, self._now)
        return changes
