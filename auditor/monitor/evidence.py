"""Which trials speak against an audit. An incident keeps its own, as the window soon moves on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.contracts.blindness import is_mute
from auditor.contracts.contract import Contract, State
from auditor.contracts.paging import Watch
from auditor.contracts.rates import Unseen, count_declines, has_failed, observe
from auditor.contracts.standing import Standing
from auditor.model import Outcome, Place, Scope, Slice
from auditor.monitor.window import Window
from auditor.notice import Notice
from auditor.store.database import Transaction
from auditor.store.incidents import save_evidence
from auditor.store.runs import Run


class Trouble(NamedTuple):
    """A contract that doesn't hold, or an audit that is blind."""

    contract: Contract | None
    state: State
    reason: str

    def shows_in(self, outcome: Outcome) -> bool:
        if self.state is State.BLIND or not self.contract:
            declined = bool(count_declines({outcome: 1}).k)
            return has_failed(outcome) or (declined and is_mute(self.reason))
        seen = observe(self.contract.rate, outcome)
        # Failed trials keep a contract from holding, but are no part of a breach.
        if seen is Unseen.FAILED:
            return self.state is State.UNDECIDED
        return seen is (self.contract.bound == "max")


def troubles(standing: Standing, part: Slice | None = None) -> list[Trouble]:
    """Worst first: of one slice, or of the audit with all its slices."""
    found = [
        Trouble(each.contract, each.state, each.reason)
        for each in standing.contracts
        if part in (None, each.contract.slice)
    ] or [Trouble(None, standing.state, standing.reason)]
    return sorted((t for t in found if t.state is not State.HOLDING), key=lambda t: t.state.rank)


def keep_evidence(
    transaction: Transaction,
    window: Window,
    run: Run,
    contracts: Sequence[Contract],
    watches: Mapping[Scope, Watch],
    opening: Notice,
) -> None:
    """For a breach, these are the trials behind its figures."""
    entries, state = window.entries(Place(run.id, 0)), State.BLIND
    if contract := next((each for each in contracts if each.scope == opening.scope), None):
        cut = watches.get(opening.scope, Watch()).cut
        entries = window.entries_for(contract, cut)
        state, _ = contract.decide(window.count_for(contract, cut))
    trouble = Trouble(contract, state, opening.reason)
    marks = [Place(*mark) for mark, _, seen in entries if trouble.shows_in(seen)]
    save_evidence(transaction, opening.key, marks)
