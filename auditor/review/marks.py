"""Draws verdicts for a person to mark, and takes the marks back."""

import secrets
from collections.abc import Iterator
from pathlib import Path

from auditor.contracts.rates import Rate, observe
from auditor.contracts.reviews import from_both_sides, is_current
from auditor.errors import InputError
from auditor.model import Place, Verdict
from auditor.monitor.window import Window
from auditor.replay.audit import Audit
from auditor.replay.withholding import is_withheld
from auditor.review.sheet import Case, read_marks, write_sheet
from auditor.store.audits import find_setup, read_audit
from auditor.store.database import Transaction
from auditor.store.reviews import DrawnVerdict, drawn_verdicts, save_drawn, save_marks
from auditor.store.trials import read_answer
from auditor.store.watches import read_watches


def draw_review(
    transaction: Transaction, audit: Audit, path: Path, *, size: int, seed: int, now: float
) -> list[Verdict]:
    """Writes the sheet, and gives the verdicts on it. Those reviewed already are left out."""
    if not audit.settings.store_answers:
        raise InputError(
            f"{audit.config.document.place(('audits', audit.name, 'store_answers'))}: a review "
            "needs the answers' text. Set this to true, then run `auditor coverage`."
        )
    stored = read_audit(transaction, audit.name)
    setup = find_setup(transaction, stored.id, audit.fingerprint)
    if setup is None:
        raise _nothing_judged(audit)
    window = Window(transaction, audit, stored, setup, now)
    cut = window.cut(Rate.FALSIFICATION, read_watches(transaction, setup))
    raw = window.count(Rate.FALSIFICATION, None, cut)
    if not raw.n:
        raise _nothing_judged(audit)
    done = {review.subject for review in window.reviews() if is_current(review, raw)}

    def side(wrong: bool) -> Iterator[tuple[tuple[int, int], int, Verdict]]:
        for mark, query, outcome in window.entries(cut):
            if observe(Rate.FALSIFICATION, outcome) is wrong and (query.key, wrong) not in done:
                yield mark, query.key, outcome.verdict

    chosen = from_both_sides(sorted(side(True)), sorted(side(False)), size, seed)
    if not chosen:
        raise InputError(f"{audit.name}: every verdict in the window has been reviewed.")
    # The letter keeps a spreadsheet from reading the key as a number.
    drawn = [
        DrawnVerdict(f"r{secrets.token_hex(6)}", key, *mark, said) for mark, key, said in chosen
    ]
    cases = [
        Case(
            each.key,
            window.queries[each.query_key],
            each.verdict,
            *read_answer(transaction, Place(each.run_id, each.position)),
        )
        for each in drawn
    ]
    if missing := sum(is_withheld(case.answer, case.reason) for case in cases):
        raise InputError(
            f"{audit.name}: a review needs the answers' text, and {missing:,} of the "
            f"{len(cases):,} drawn were stored without it. Run `auditor coverage` to ask again."
        )
    save_drawn(transaction, setup, drawn, raw, now)
    write_sheet(path, cases)
    return [each.verdict for each in drawn]


def take_marks(
    transaction: Transaction, name: str, path: Path, *, encoding: str, now: float
) -> tuple[int, int]:
    """Stores all of a sheet's marks, or none. Gives the numbers of rows marked and left blank."""
    audit_id = read_audit(transaction, name).id
    marks, blank = read_marks(path, drawn_verdicts(transaction, audit_id), encoding)
    save_marks(transaction, audit_id, marks, now)
    return len(marks), blank


def _nothing_judged(audit: Audit) -> InputError:
    return InputError(
        f"{audit.name}: the window holds no judged answer to review. Run `auditor coverage` first."
    )
