"""Decides, after a run of new observations, which incidents open and which close."""

from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from auditor.contracts.blindness import BlindCause, Blindness, why_blind
from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Rule, Transition, Watch, advance, advance_blindness
from auditor.contracts.rates import ERROR_RATE, Unseen, count_before_marks, has_failed, observe
from auditor.contracts.reviews import carried_threshold
from auditor.contracts.unsure import next_usual, unsure_share
from auditor.model import BLINDNESS, Place, RunSummary, Topic
from auditor.monitor import notices
from auditor.monitor.evidence import Trouble
from auditor.monitor.pager import Pager
from auditor.monitor.window import Window
from auditor.notice import Notice
from auditor.store import assessments
from auditor.store.database import Transaction
from auditor.store.runs import SCHEDULED, Run


class Assessment:
    """Assesses one run, within the transaction that ends it: a crash loses all or nothing."""

    def __init__(
        self, transaction: Transaction, window: Window, run: Run, summary: RunSummary, base_url: str
    ) -> None:
        """Take a window that already holds the run's own observations."""
        self._transaction, self._window, self._terms = transaction, window, window.terms
        self._run, self._summary = run, summary
        self._latest = window.latest(summary)
        self._audit_id = run.setup.audit_id
        self._pager = Pager(transaction, self._terms, self._audit_id, base_url, summary.ended_at)

    def decide(self, new: Window, *, first_pass: bool) -> list[Notice]:
        """Feed the run's observations to each contract, and return the notices that follow.

        With `first_pass`, a breach pages without waiting for more runs to confirm it.
        """
        self._decide_blindness()
        for contract, rule in self._terms.contracts.items():
            # A run that didn't touch a slice is no run in that slice's streak.
            if not self._why_blind(contract) and any(new.entries(part=contract.slice)):
                self._decide_breach(contract, rule, new, first_pass)
        # The watches of removed contracts are kept, so that one put back has its change point.
        assessments.save(self._transaction, self._run, self._window.watches, self._window.counts())
        return self._pager.announce()

    def _why_blind(self, contract: Contract | None) -> Blindness | None:
        run = self._summary
        cut_off = not run.trials or (run.failure and run.failure.cause.ends_run)
        if contract and contract.rate == ERROR_RATE and not cut_off:
            return None  # To a contract on errors, they are data.
        return why_blind(run, self._latest, contract, max_errors=self._terms.max_errors)

    def _decide_blindness(self) -> None:
        audit_id, runs = self._audit_id, self._terms.blind_after
        causes = chain(
            map(self._why_blind, self._terms.contracts or [None]),
            map(self._window.why_in_doubt, self._terms.contracts),
        )
        blind = next(filter(None, causes), None)
        streak, changed = advance_blindness(
            assessments.read_blind_streak(self._transaction, audit_id),
            is_open=BLINDNESS in self._pager.paging,
            blind=bool(blind),
            blind_after=runs,
        )
        assessments.save_blind_streak(self._transaction, audit_id, streak)
        if changed and blind:
            own = list(self._window.entries(Place(self._run.id, 0)))
            shown = [
                each for each in own if Trouble(None, State.BLIND, blind).shows_in(each.outcome)
            ]
            in_doubt = blind.cause in (BlindCause.UNSURE, BlindCause.MARKS)
            self._pager.open(
                BLINDNESS,
                (each.place for each in shown),
                since=[at for at, _, kind in self._recent if kind == SCHEDULED][:runs][-1],
                cause=blind.cause,
                summary=f"{self._terms.audit} is blind: its answers can't be checked",
                reason=blind.reason,
                k=len(shown) if in_doubt else self._summary.failed,
                n=self._summary.trials,
                version_change=self._version_change(),
                failing_ids=notices.some_ids(
                    each.id for each in shown if in_doubt or has_failed(each.outcome)
                ),
            )
        elif changed:
            self._pager.close(BLINDNESS, "The target's answers can be checked again.")

    def _decide_breach(self, contract: Contract, rule: Rule, new: Window, first_pass: bool) -> None:
        counted = {each.place.position: each.outcome for each in new.entries_for(contract, None)}
        seen: list[bool | Unseen] = [Unseen.IGNORED] * (max(counted, default=0) + 1)
        watches, scope = self._window.watches, contract.scope
        now = self._window.count_for(contract, self._window.cut(scope))
        judged = count_before_marks(contract.rate, self._window.tally_for(contract))
        carried = carried_threshold(contract, now, judged)
        for position, outcome in counted.items():
            seen[position] = observe(contract.rate, outcome.before_marks if carried else outcome)
        watch = watches.get(scope, Watch())
        usual = watch.usual_for(self._terms.judge)
        if usual or not self._window.stale:
            usual = next_usual(
                usual, unsure_share(judged, contract), is_holding=contract.is_holding(now)
            )
        watches[scope], transition = advance(
            replace(watch, usual_unsure=usual, judge=self._terms.judge),
            contract,
            rule,
            is_open=Topic.breach(scope) in self._pager.paging,
            run=self._run.id,
            seen=seen,
            window=partial(self._window.count_for, contract),
            first_pass=first_pass,
            carried=carried,
        )
        if transition:
            self._page(contract, transition)

    def _page(self, contract: Contract, transition: Transition) -> None:
        topic, cut = Topic.breach(contract.scope), self._window.cut(contract.scope)
        count = self._window.count_for(contract, cut)
        facts = notices.figures(self._terms.audit, contract, count)
        facts["version_change"] = self._version_change()
        if topic in self._pager.paging:
            self._pager.close(topic, transition.reason, **facts)
            return
        # Under `page_when: unproven` the figures may look healthy, and give no cause.
        state, why = contract.decide(count)
        entries, bad = list(self._window.entries_for(contract, cut)), contract.bound == "max"
        failing = (each.id for each in entries if observe(contract.rate, each.outcome) is bad)
        self._pager.open(
            topic,
            (each.place for each in entries if Trouble(contract, state).shows_in(each.outcome)),
            since=transition.since and assessments.asked_at(self._transaction, transition.since),
            reason=f"{transition.reason} {why}" if state is State.UNDECIDED else transition.reason,
            failing_ids=notices.some_ids(failing),
            **facts,
        )

    @cached_property
    def _recent(self) -> list[tuple[float, str | None, str]]:
        return assessments.recent_runs(self._transaction, self._run.setup)

    def _version_change(self) -> dict[str, str] | None:
        return notices.version_change((at, version) for at, version, _ in self._recent)
