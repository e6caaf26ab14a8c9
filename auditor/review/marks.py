"""Draws verdicts for a person to mark, and takes the marks back."""

import secrets
from pathlib import Path

from auditor.contracts.rates import FALSIFICATION_RATE, observe
from auditor.contracts.reviews import from_both_sides, is_current
from auditor.errors import InputError
from auditor.model import Scope, Verdict
from auditor.monitor.window import Entry
from auditor.replay.audit import Audit
from auditor.replay.window import read_window
from auditor.review.sheet import read_marks, write_sheet
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.history import read_trials_at
from auditor.store.reviews import DrawnVerdict, drawn_verdicts, read_reviews, save_drawn, save_marks


def draw_review(
    transaction: Transaction, audit: Audit, path: Path, *, size: int, seed: int, now: float
) -> list[Verdict]:
    """Write a sheet of verdicts that nobody has reviewed yet, and return those verdicts."""
    if not audit.settings.store_answers:
        raise InputError(
            f"{audit.config.document.place(('audits', audit.name, 'store_answers'))}: a review "
            "needs the answers' text. Set this to true, then run `auditor coverage`."
        )
    window = read_window(transaction, audit, now)
    if not (window and (raw := window.count(FALSIFICATION_RATE)).n):
        raise InputError(
            f"{audit.name}: the window holds no judged answer to review. Run `auditor coverage` "
            "first."
        )
    reviews = read_reviews(transaction, window.setup, audit.queries, since=window.reset_at)
    done = {review.subject for review in reviews if is_current(review, raw)}
    cut = window.cut(Scope(FALSIFICATION_RATE))

    def side(wrong: bool) -> list[Entry]:
        entries = (
            e for e in window.entries(cut) if observe(FALSIFICATION_RATE, e.outcome) is wrong
        )
        return sorted(each for each in entries if (each.key, wrong) not in done)

    chosen = from_both_sides(side(True), side(False), size, seed)
    if not chosen:
        raise InputError(f"{audit.name}: every verdict in the window has been reviewed.")
    trials = dict(read_trials_at(transaction, (each.place for each in chosen)))
    drawn, cases = [], {}
    for entry in chosen:
        key = f"r{secrets.token_hex(6)}"  # The letter keeps a spreadsheet from reading a number.
        drawn.append(DrawnVerdict(key, entry.key, *entry.place, entry.outcome.verdict))
        # The stored query keeps its first wording, if an edit was to text that is not sent.
        cases[key] = audit.queries[entry.key], trials[entry.place]
    if missing := sum(trial.withheld for trial in trials.values()):
        raise InputError(
            f"{audit.name}: a review needs the answers' text, and {missing:,} of the "
            f"{len(cases):,} drawn were stored without it. Run `auditor coverage` to ask again."
        )
    save_drawn(transaction, window.setup, drawn, raw, now)
    write_sheet(path, cases)
    return [each.verdict for each in drawn]


def take_marks(
    transaction: Transaction, name: str, path: Path, *, encoding: str, now: float
) -> tuple[int, int]:
    """Store all of a sheet's marks, or none. Return how many rows are marked, and blank."""
    audit_id = read_audit(transaction, name).id
    marks, blank = read_marks(path, drawn_verdicts(transaction, audit_id), encoding)
    save_marks(transaction, audit_id, marks, now)
    return len(marks), blank
