"""Draws verdicts for a person to mark, and takes the marks back."""

import random
import secrets
from pathlib import Path

from auditor.contracts.marking import allot
from auditor.contracts.rates import FALSIFICATION_RATE, JUDGED_RATES, count_before_marks, rate_of
from auditor.contracts.reviews import REST, SIDES, UNSURE, WRONG, side_of
from auditor.errors import InputError
from auditor.model import Scope, Verdict
from auditor.monitor.window import Entry, Window
from auditor.replay.audit import Audit
from auditor.replay.window import read_window
from auditor.review.sheet import read_marks, write_sheet
from auditor.store.audits import read_audit
from auditor.store.database import Transaction
from auditor.store.reviews import DrawnVerdict, drawn_verdicts, save_drawn, save_marks

DEFAULT_SIZE = 100
ENOUGH = "There are enough marks: more are unlikely to change any contract's state."


def draw_review(
    transaction: Transaction,
    audit: Audit,
    path: Path,
    *,
    size: int | None,
    seed: int,
    now: float,
    check: str | None = None,
) -> list[Verdict]:
    """Write a sheet of answers that have no mark yet, and return the judge's verdicts on them.

    With no `size`, it writes nothing once there are enough marks. With a `check`, the sheet is
    about that, and its grades stand as verdicts.
    """
    grader = _version_of(audit, check) if check else audit.judge_key
    if not audit.settings.store_answers:
        raise InputError(
            f"{audit.config.document.place(('audits', audit.name, 'store_answers'))}: a review "
            "needs the answers' text. Set this to true, then run `auditor coverage`."
        )
    stored = read_window(transaction, audit, now)
    window = stored.of_check(rate_of(check)) if stored and check else stored
    if not (stored and window and window.count(FALSIFICATION_RATE).n):
        raise InputError(
            f"{audit.name}: the window holds no judged answer to review. Run `auditor coverage` "
            "first."
        )
    if size is None and has_enough(window):
        return []
    if not (chosen := _choose(window, size or DEFAULT_SIZE, random.Random(seed))):
        raise InputError(f"{audit.name}: every verdict in the window has been reviewed.")
    trials = dict(stored.verdicts.trials_at(each.place for each in chosen))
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
    judged = count_before_marks(FALSIFICATION_RATE, window.tally(FALSIFICATION_RATE))
    save_drawn(transaction, stored.setup, drawn, grader, judged, now, check)
    write_sheet(path, cases, check)
    return [each.verdict for each in drawn]


def _version_of(audit: Audit, check: str) -> str:
    markable = {
        each.name: each.version for each in audit.checks if not each.settings.is_measurement
    }
    if check not in markable:
        raise InputError(
            f"--check: `{audit.name}` has no check `{check}` that people can mark, as they can't "
            f"latency or tokens. It has: {', '.join(markable) or 'none'}."
        )
    return markable[check]


def has_enough(window: Window) -> bool:
    """Say whether marks correct the rate, and each contract that depends on it is decided."""
    judged = [each for each in window.terms.contracts if each.rate in JUDGED_RATES]
    corrected = window.count(FALSIFICATION_RATE).corrected
    is_open = (_is_open(window, corrected=each) for each in (True, False))
    return bool(judged and corrected and corrected.in_force) and not any(is_open)


def _is_open(window: Window, *, corrected: bool) -> bool:
    """Say whether marks may yet change a contract that follows the corrected rate, or any other."""
    for contract in window.terms.contracts:
        if contract.rate in JUDGED_RATES and corrected == contract.is_correctable:
            count = window.count_for(contract, window.cut(contract.scope))
            suspect = (o for o in window.tally_for(contract) if side_of(o) in (WRONG, UNSURE))
            if corrected and not (contract.follows_marks(count) and contract.is_decided(count)):
                return True
            if not (corrected or contract.is_holding(count) or all(o.judged for o in suspect)):
                return True
    return False


def _choose(window: Window, size: int, chance: random.Random) -> list[Entry]:
    """Draw at random within each side. Shuffled, so that any first rows are random too."""
    left: list[list[Entry]] = [[] for _ in SIDES]
    for entry in sorted(
        window.entries(window.cut(Scope(FALSIFICATION_RATE))), key=lambda each: each.place
    ):
        if not entry.outcome.judged and (side := side_of(entry.outcome)) is not None:
            left[side].append(entry)
    sample = window.sample.to_build_on
    order = allot(sample.strata(FALSIFICATION_RATE, window.tally(FALSIFICATION_RATE)), size)
    if (
        sample.is_enough
        and _is_open(window, corrected=False)
        and not _is_open(window, corrected=True)
    ):
        # What is left to settle counts each verdict as it stands, so the doubtful ones come first.
        order = [side for side in (UNSURE, WRONG, REST) for _ in left[side]][:size]
    chosen = [each for side in SIDES for each in chance.sample(left[side], order.count(side))]
    chance.shuffle(chosen)
    return chosen


def take_marks(
    transaction: Transaction, name: str, path: Path, *, encoding: str, now: float
) -> tuple[int, int, str | None]:
    """Store all of a sheet's marks, or none.

    Return how many rows are marked, how many blank, and the check that they are about.
    """
    audit_id = read_audit(transaction, name).id
    marks, blank = read_marks(path, drawn := drawn_verdicts(transaction, audit_id), encoding)
    save_marks(transaction, audit_id, marks, now)
    return len(marks), blank, drawn[next(iter(marks))][1]
