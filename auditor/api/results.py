"""What the Python API returns."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rich.console import Console

from auditor.api.comparing import Compared
from auditor.contracts.marking import Figure
from auditor.contracts.standing import RateStanding, Standing
from auditor.model import Place, Trial
from auditor.replay.coverage import Coverage
from auditor.report.data import coverage_data, standing_data, trial_record
from auditor.report.terminal import Terminal
from auditor.store.database import Location
from auditor.store.spans import PastTrial
from auditor.studies.compare.choice_report import ChoicePrinter
from auditor.studies.compare.sides import Side

_HTML = '<pre style="line-height: 1.35; overflow-x: auto">{code}</pre>'
_FLIPS_SHOWN = 3


@dataclass(frozen=True)
class MeasuredRate:
    """A rate as it was measured."""

    k: int
    """The trials in which the event happened."""
    n: int
    """The trials that count toward the rate."""
    rate: float | None
    """k / n. It and `interval` are None while n is 0."""
    interval: tuple[float, float] | None
    """The credible interval that decides contracts, and that reports print."""
    level: float
    """The level of that interval."""
    unsure: int = 0
    """The trials among the n, and not among the k, that the judge is unsure of."""
    corrected: Figure | None = None
    """The `rate`, `interval` and `level` as people's marks correct them, once there are any."""


@dataclass(frozen=True)
class ContractState:
    """Where one contract stands, on the whole audit or on one slice."""

    rate: str
    """The name of its rate."""
    by: str | None
    """The column that it slices by."""
    slice: str | None
    """The slice's value in that column."""
    state: str
    """`holding`, `breached`, `undecided` or `blind`."""
    reason: str
    """Why it is in that state, in words for people."""
    measured: MeasuredRate
    """Its rate, on its slice."""


def _measured(standing: RateStanding) -> MeasuredRate:
    found, (k, n, _, unsure, _) = standing.estimate, standing.count
    rate, interval = (found.rate, found.credible) if found else (None, None)
    return MeasuredRate(k, n, rate, interval, standing.level, unsure, standing.corrected)


class _Shown:
    """A result that prints as its command does, and in colour in a notebook."""

    def _recorded(self) -> Console:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._recorded().export_text().rstrip()

    def _repr_html_(self) -> str:
        return self._recorded().export_html(inline_styles=True, code_format=_HTML)


@dataclass(frozen=True, repr=False, eq=False)
class Report(_Shown):
    """An audit's rates and state, from `coverage` or `status`. It prints as the command does."""

    _found: Coverage | Standing
    _trials: Mapping[Place, Trial]
    _side: Side
    _location: Location | None

    @property
    def _standing(self) -> Standing:
        return self._found if isinstance(self._found, Standing) else self._found.standing

    @property
    def state(self) -> str:
        """`holding`, `breached`, `undecided` or `blind`: the worst of the contracts' states.

        With no contract, it is `holding` once a judge or a check has measured something.
        """
        return str(self._standing.state)

    @property
    def reason(self) -> str:
        """Why it is in that state, in words for people."""
        return self._standing.reason

    @property
    def run(self) -> int | None:
        """The id of the run, if it was stored."""
        return self._side.run_id

    @property
    def rates(self) -> dict[str, MeasuredRate]:
        """Each rate by its name, such as `falsification_rate`."""
        return {name: _measured(each) for name, each in self._standing.rates.items()}

    @property
    def contracts(self) -> list[ContractState]:
        """Each contract, and each slice of a contract that has `by`."""
        return [
            ContractState(
                **each.contract.scope._asdict(),
                state=str(each.state),
                reason=each.reason,
                measured=_measured(each.measured),
            )
            for each in self._standing.contracts
        ]

    @cached_property
    def trials(self) -> list[dict[str, Any]]:
        """Each trial's own fields in `export`, in the order drawn, fit for `pandas.DataFrame`."""
        return [trial_record(self._trials[place]) for place in sorted(self._trials)]

    def to_dict(self) -> dict[str, Any]:
        """Return what the command's `--json` prints for this audit."""
        found = self._found
        return _as_json(
            standing_data(found) if isinstance(found, Standing) else coverage_data(found)
        )

    def assert_holding(self, *, allow_undecided: bool = False) -> None:
        """Raise AssertionError, with the whole report as its message, unless it is holding."""
        __tracebackhide__ = True
        if not (self.state == "holding" or (allow_undecided and self.state == "undecided")):
            raise AssertionError(str(self))

    def _recorded(self) -> Console:
        console = (terminal := Terminal()).record()
        if isinstance(self._found, Standing):
            terminal.status(self._found)
        else:
            terminal.coverage(self._found)
        return console

    def _as_side(self, run: int | None) -> tuple[Side, Mapping[Place, Trial]]:
        """Return it as a side of a comparison, with its trials moved to `run` if that is given."""
        trials = self._trials
        if run:
            trials = {Place(run, n): trials[place] for n, place in enumerate(sorted(trials))}
        past = [PastTrial.of(place, each) for place, each in trials.items()]
        return replace(self._side, trials=past), trials


@dataclass(frozen=True, repr=False, eq=False)
class CompareReport(_Shown):
    """Whether a candidate is worse than the baseline, from `compare`."""

    _compared: Compared

    @property
    def state(self) -> str:
        """`better`, `not_worse`, `worse`, `undecided` or `blind`."""
        return str(self._compared.found.decision[0])

    @property
    def reason(self) -> str:
        """Why it is in that state, in words for people."""
        return self._compared.found.decision[-1]

    def to_dict(self) -> dict[str, Any]:
        """Return what `auditor compare --json` prints."""
        return _as_json(self._compared.data())

    def assert_not_worse(self) -> None:
        """Raise AssertionError, with the whole report, unless it is `better` or `not_worse`."""
        __tracebackhide__ = True
        if self.state not in ("better", "not_worse"):
            raise AssertionError(str(self))

    def _recorded(self) -> Console:
        console = (printer := ChoicePrinter(self._compared.answers, _FLIPS_SHOWN)).record()
        self._compared.print(printer)
        return console


def _as_json(data: dict[str, Any]) -> dict[str, Any]:
    """Turn our enums and tuples into plain text and lists."""
    return dict(json.loads(json.dumps(data)))
