"""Decides whether a must-pass row has passed, and what its failures over several runs add up to."""

from collections.abc import Mapping
from typing import NamedTuple

from auditor.contracts.contract import State
from auditor.contracts.rates import CORRECT_RATE, MUST_PASS_RATE, Unseen, has_failed, observe
from auditor.contracts.spells import Spells
from auditor.model import Expectation, Grade, Outcome, Scope, Topic, Verdict
from auditor.printable import one_line

MUST_PASS = Topic.breach(Scope(MUST_PASS_RATE))
CLEAN_RUNS_TO_CLOSE = 3


class RowStanding(NamedTuple):
    """How one must-pass row stands. It holds no query and no answer."""

    key: int
    name: str
    state: State
    reason: str


def name_of(query_id: str | None, number: int) -> str:
    """Name a row by its id, or else by its place among the must-pass rows, from 1."""
    return one_line(query_id, 80) if query_id else f"#{number}"


def decide_row(outcome: Outcome | None) -> tuple[State, str]:
    """Give a row's state. It holds only if it is right and passes every check that applies."""
    if outcome is None:
        return State.UNDECIDED, "has not been asked"
    right = observe(CORRECT_RATE, outcome)
    failing, unsure, skipped = (
        [each.check for each in outcome.checks if each.grade is grade]
        for grade in (Grade.FAIL, Grade.UNSURE, Grade.SKIPPED)
    )
    if right is False:
        return State.BREACHED, "is wrong" if outcome.verdict is Verdict.WRONG else "was declined"
    if failing:
        return State.BREACHED, f"fails {', '.join(failing)}"
    if has_failed(outcome):
        return (
            State.BLIND,
            "got no usable reply" if outcome.verdict is Verdict.ERROR else "got no verdict",
        )
    if right is Unseen.UNSURE or unsure:
        return State.UNDECIDED, f"leaves {', '.join(unsure) or 'the judge'} unsure"
    # With no reference, only its checks can vouch for it.
    if outcome.expects is Expectation.UNKNOWN and (skipped or not outcome.checks):
        if outcome.verdict is Verdict.ABSTAINED:
            return State.BREACHED, "was declined"
        return State.UNDECIDED, f"gave {', '.join(skipped) or 'its checks'} nothing to check"
    return State.HOLDING, "passes"


def stand_rows(names: Mapping[int, str], outcomes: Mapping[int, Outcome]) -> list[RowStanding]:
    return [RowStanding(key, name, *decide_row(outcomes.get(key))) for key, name in names.items()]


class RowWatch(NamedTuple):
    """What the daemon remembers of one row."""

    spells: Spells = Spells()
    unproven: int = 0
    """The runs in a row in which it neither passed nor failed."""

    def after(self, state: State, patience: int) -> "RowWatch":
        """Take in one run. After `patience` runs without proof, the row counts as failing."""
        unproven = self.unproven + 1 if state in (State.BLIND, State.UNDECIDED) else 0
        if 0 < unproven < patience:
            return self._replace(unproven=unproven)
        failing = state is not State.HOLDING
        spells = self.spells.after(blind=failing, blind_after=1, fewest_to_end=CLEAN_RUNS_TO_CLOSE)
        return RowWatch(spells, unproven)
