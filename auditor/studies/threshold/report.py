"""The confidence at which a target should decline, as text and as JSON."""

import math

from rich.text import Text

from auditor.contracts.contract import State
from auditor.contracts.rates import FALSIFICATION_RATE, I_DONT_KNOW_RATE, Count, Tally, count
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.report.rounding import bound_percent
from auditor.report.words import contract_name
from auditor.stats.percent import percent, setting_percent
from auditor.studies.threshold.search import CutFinding, Effect, Threshold, right_answers

_CONTRACTS_SHOWN = 6
_ROWS = ("", "answered wrongly", "declined", "right answers")


def threshold_data(found: Threshold) -> Json:
    is_online = found.step is not None
    return {
        "audit": found.name,
        "online": is_online,
        "finding": found.finding,
        "max": found.goal.limit,
        "delta": None if is_online else found.goal.delta,
        "step": found.step,
        "first_ask": found.goal.first_ask,
        "cut": found.cut if math.isfinite(found.cut) else None,
        "rule": _rule(found.cut),
        "bound": found.bound,
        **_figures(found.after),
        "right_answers_lost": right_answers(found.before) - right_answers(found.after),
        "before": _figures(found.before),
        "failed": found.wrong.failed,
        "without_confidence": found.without_confidence,
        "dropped_through_run": found.dropped_through,
        "contracts": [
            {
                **each.contract.scope._asdict(),
                each.contract.bound: each.contract.threshold,
                "measured": _share(each.measured),
                "broken": each.is_broken,
                "state": each.state,
            }
            for each in found.effects
        ],
    }


def _figures(tally: Tally) -> Json:
    wrong = count(FALSIFICATION_RATE, tally)
    return {
        "k": wrong.k,
        "n": wrong.n,
        "rate": _share(wrong),
        "declined_share": _share(count(I_DONT_KNOW_RATE, tally)),
        "right_answers": right_answers(tally),
    }


def _share(counted: Count) -> float | None:
    return counted.k / counted.n if counted.n else None


def _rule(cut: float) -> str:
    """Put a cut in words, with all its digits: rounded down, it would let in answers at it."""
    if math.isinf(cut):
        return "decline everything" if cut > 0 else "decline nothing more"
    return f"answer only when confidence > {cut!r}"


class ThresholdPrinter(Printer):
    def threshold(self, found: Threshold) -> None:
        breaks = _is_over(found) or any(each.is_broken for each in found.effects)
        colour = "yellow" if breaks or found.finding is CutFinding.VACUOUS else "green"
        self.line(Text.assemble((found.name, "bold"), "  ", (_headline(found), f"bold {colour}")))
        self.wrapped(_window_claim(found) if found.step is None else _online_claim(found), "  ")
        self.line("")
        columns = [_column("as stored", found.before)]
        if found.before != found.after:
            columns.append(_column("with the cut", found.after))
        for name, *cells in zip(_ROWS, *columns, strict=True):
            self.line(f"  {name:16}   {'   '.join(cells)}", "" if name else "dim")
        if notes := _notes(found):
            self.line("")
        for note in notes:
            self.wrapped(note, "  ")


def _headline(found: Threshold) -> str:
    if found.finding is CutFinding.VACUOUS:
        return "VACUOUS"
    if found.finding is CutFinding.NO_CUT_NEEDED:
        return "NO CUT NEEDED"
    if found.step is None:
        return _rule(found.cut).capitalize()
    k, n, _ = found.wrong
    said = f"{percent(k / n, beside=found.goal.limit)} answered wrongly under a moving cut"
    return f"{said}: over the limit" if _is_over(found) else said


def _is_over(found: Threshold) -> bool:
    k, n, _ = found.wrong
    return n > 0 and k / n > found.goal.limit


def _window_claim(found: Threshold) -> str:
    limit, delta, _ = found.goal
    said = (
        f"at most {bound_percent(found.bound)} of queries are answered wrongly, with "
        f"{setting_percent(1 - delta)} confidence. The limit is {setting_percent(limit)}."
    )
    if found.finding is not CutFinding.VACUOUS:
        return f"{'Then' if found.finding is CutFinding.CUT else 'As it is,'} {said}"
    if found.cut == -math.inf:
        return f"The target is within {setting_percent(limit)}, but gives no right answer."
    return (
        f"The lowest cut that proves {setting_percent(limit)}, {found.cut!r}, declines every "
        "right answer that has a confidence. It takes more queries, or a confidence that is "
        "higher for right answers than for wrong ones."
    )


def _online_claim(found: Threshold) -> str:
    limit, n = found.goal.limit, found.wrong.n
    promise = f"No sequence of that length could exceed {bound_percent(found.bound)}."
    if found.bound >= 1:
        promise = "That is too few to bound the rate under 100%: store more, or raise --step."
    elif found.finding is CutFinding.VACUOUS:
        promise = "No right answer is left, and a target that says nothing is never wrong."
    return (
        f"Steered toward {setting_percent(limit)} over {n:,} stored trials. {promise} "
        f"Last rule: {_rule(found.cut)}."
    )


def _column(title: str, tally: Tally) -> list[str]:
    shares = (
        f"{k:,} of {n:,} {percent(k / n) if n else '-':>6}"
        for k, n, _ in (count(rate, tally) for rate in (FALSIFICATION_RATE, I_DONT_KNOW_RATE))
    )
    cells = [title, *shares, f"{right_answers(tally):,}"]
    return [cell.rjust(max(map(len, cells))) for cell in cells]


def _notes(found: Threshold) -> list[str]:
    notes = ["Only first asks count, as the contract says."] if found.goal.first_ask else []
    if run := found.dropped_through:
        notes.append(f"Runs up to {run} are left out, as `retention` has dropped trials.")
    right, kept = right_answers(found.before), right_answers(found.after)
    if kept < right:
        notes.append(f"It costs {right - kept:,} of {right:,} right answers.")
    worst_first = sorted(found.effects, key=lambda each: not each.is_broken)
    shown = [each for each in worst_first if each.is_broken or not each.contract.slice]
    notes += [_describe(each) for each in shown[:_CONTRACTS_SHOWN] if each.measured.n]
    if more := len(shown[_CONTRACTS_SHOWN:]):
        notes.append(f"--json has {more:,} more contracts.")
    if failed := found.wrong.failed:
        how = "counted as wrong in the bound" if found.step is None else "left out"
        notes.append(f"Failed trials, {how}: {failed:,}.")
    if found.without_confidence:
        notes.append(f"Answers with no confidence, taken to pass: {found.without_confidence:,}.")
    return notes


def _describe(effect: Effect) -> str:
    contract, (k, n, _), state = effect
    share = percent(k / n, beside=contract.threshold)
    said = f"{'Breaks' if effect.is_broken else 'Meets'} {contract_name(contract)}, at {share}"
    return f"{said}; `status` would say {state}." if state is State.UNDECIDED else f"{said}."
