"""Notes which trials an incident opened on, since the window soon moves past them."""

from auditor.audit.window import Window
from auditor.contracts.paging import Watch
from auditor.contracts.rates import Rate, count_declines, has_failed, observe
from auditor.model import Mark, Outcome, Slice
from auditor.notice import Notice
from auditor.store.database import Transaction
from auditor.store.incidents import save_evidence
from auditor.store.runs import Run
from auditor.store.watches import read_watches


def keep_evidence(transaction: Transaction, window: Window, run: Run, opening: Notice) -> None:
    """Once the run's watches are saved. For a breach, these are the trials behind its figures."""
    part = Slice(opening.by, opening.slice) if opening.by and opening.slice else None
    cut: Mark | None = Mark(run.id, 0)
    if opening.rate:
        cut = read_watches(transaction, run.setup).get(opening.scope, Watch()).cut
    marks = [Mark(*mark) for mark, _, seen in window.entries(cut, part) if _is_bad(seen, opening)]
    save_evidence(transaction, opening.key, marks)


def is_mute(opening: Notice) -> bool:
    """Whether the audit went blind because the target declines nearly everything."""
    return opening.reason.startswith("The target declined")


def _is_bad(outcome: Outcome, opening: Notice) -> bool:
    if opening.rate:
        return observe(Rate(opening.rate), outcome) is (opening.bound == "max")
    return has_failed(outcome) or (is_mute(opening) and bool(count_declines({outcome: 1}).k))
