"""Decides what a run means for the incident on an audit's must-pass rows."""

from auditor.contracts.contract import State
from auditor.contracts.must_pass import MUST_PASS, RowStanding, RowWatch
from auditor.contracts.paging import Move, Transition
from auditor.contracts.rates import MUST_PASS_RATE, observe
from auditor.model import ClosedAs, Grade, RunStatus
from auditor.monitor.change import Change, EndedRun, Paging
from auditor.monitor.window import Window

_ROWS_NAMED = 5


def decide_must_pass(window: Window, run: EndedRun, paging: Paging) -> Change | None:
    """Feed a run to each row's watch. One incident covers them, told again for each new failure."""
    terms, memory, summary = window.terms, window.memory, run.summary
    is_open = MUST_PASS in paging
    before = {key for key, each in memory.rows.items() if each.spells.is_on and is_open}
    # An outage has its own page.
    is_down = (
        summary.status is RunStatus.STOPPED or summary.failed > terms.max_errors * summary.trials
    )
    rows, watches = run.new.rows(), {}
    for row in rows:
        watch = memory.rows.get(row.key, RowWatch())
        if watch.spells.is_on and not is_open:  # The incident was withdrawn.
            watch = RowWatch()
        if row.key in run.new.must_pass and not (is_down and row.state is State.BLIND):
            watch = watch.after(row.state, 2 * terms.blind_after)
        if watch != RowWatch():
            watches[row.key] = watch
    memory.rows = watches
    failing = [row for row in rows if row.key in watches and watches[row.key].spells.is_on]
    if new := [row for row in failing if row.key not in before]:
        grades = (each for row in new for each in run.new.must_pass[row.key].outcome.checks)
        blamed = {each.version for each in grades if each.grade is not Grade.PASS}
        earlier = memory.versions.get(MUST_PASS_RATE, "").split() if is_open else []
        memory.versions[MUST_PASS_RATE] = " ".join(sorted({*blamed, *earlier}))
        move = Move.WORSENS if is_open else Move.OPENS
        return Change(Transition(move, _why(new)), rows=failing)
    if failing or not is_open:
        return None
    close = Change(Transition(Move.CLOSES, "Every must-pass row passes again."), rows=[])
    if before - terms.must_pass.keys():
        return close.without_recovery("a row that failed was edited, or no longer has to pass.")
    if not {*memory.versions.get(MUST_PASS_RATE, "").split()} <= {*terms.checks.values()}:
        return close.without_recovery("a check that a row failed was changed.")
    passing = (run.new.must_pass[key].outcome for key in before & run.new.must_pass.keys())
    if any(observe(MUST_PASS_RATE, each.before_marks) is True for each in passing):
        why = "Corrected, and not recovered: a row that failed passes by a person's mark."
        return close._replace(transition=Transition(Move.CLOSES, why), closed_as=ClosedAs.CORRECTED)
    return close


def _why(rows: list[RowStanding]) -> str:
    said = [
        f"The row {row.name} {row.reason}, "
        + ("also when asked again." if row.state is State.BREACHED else "run after run.")
        for row in rows[:_ROWS_NAMED]
    ]
    more = len(rows) - len(said)
    return " ".join(said) + (f" {more:,} more have begun to fail." if more else "")
