"""Picks out the observations that speak against an audit."""

from typing import NamedTuple

from auditor.contracts.blindness import BlindCause, Blindness
from auditor.contracts.contract import Contract, State
from auditor.contracts.rates import Unseen, count_declines, has_failed, observe
from auditor.contracts.standing import Standing
from auditor.model import Grade, Outcome, Slice, Verdict


class Trouble(NamedTuple):
    """A contract that doesn't hold, or an audit that is blind."""

    contract: Contract | None
    state: State
    blindness: Blindness | None = None

    def shows_in(self, outcome: Outcome) -> bool:
        """Say whether an outcome is an example of this trouble."""
        if self.blindness and self.blindness.cause is BlindCause.QUIET:
            return False
        if self.blindness and self.blindness.cause is BlindCause.UNSURE:
            return outcome.verdict is Verdict.UNSURE
        if self.blindness and self.blindness.cause is BlindCause.MARKS:
            return outcome.verdict in (Verdict.WRONG, Verdict.UNSURE) and not outcome.judged
        if self.blindness and self.blindness.cause is BlindCause.CHECK:
            unchecked = (c for c in outcome.checks if c.grade in (Grade.UNSURE, Grade.SKIPPED))
            return outcome.verdict is not Verdict.ERROR and any(unchecked)
        if self.blindness and self.blindness.cause is BlindCause.CACHED:
            return outcome.cache_hit is True
        if self.blindness and self.blindness.cause is BlindCause.FLAG:
            return outcome.cache_hit is None and not has_failed(outcome)
        if self.state is State.BLIND or not self.contract:
            is_mute = self.blindness is not None and self.blindness.cause is BlindCause.DECLINING
            return has_failed(outcome) or (is_mute and bool(count_declines({outcome: 1}).k))
        seen = observe(self.contract.rate, outcome)
        # These keep a contract from holding, but are no part of a breach.
        if seen in (Unseen.FAILED, Unseen.UNSURE):
            return self.state is State.UNDECIDED
        return seen is (self.contract.bound == "max")


def troubles(standing: Standing, part: Slice | None = None) -> list[Trouble]:
    """List the troubles of one slice, or of the audit with all its slices, worst first."""
    found = [
        Trouble(each.contract, each.state, each.blindness)
        for each in standing.contracts
        if part in (None, each.contract.slice)
    ] or [Trouble(None, standing.state)]
    return sorted((t for t in found if t.state is not State.HOLDING), key=lambda t: t.state.rank)
