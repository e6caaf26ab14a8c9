"""Picks the trials that a run's report shows, and describes each in a few lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.contracts.contract import State
from auditor.contracts.rates import FALSIFICATION_RATE, rate_of
from auditor.judges.verdict import without_reasoning
from auditor.model import Grade, Observation, Query, Trial, Verdict
from auditor.printable import one_line
from auditor.replay.coverage import Coverage
from auditor.settings.template import as_text

EXAMPLE_CHARS = 200
_PASSAGES_SHOWN = 3

Fields = list[tuple[str, str]]


class Examples(NamedTuple):
    title: str
    total: int
    trials: Sequence[Trial]
    """A random sample of them."""
    check: str | None = None


def examples_of(coverage: Coverage, *, with_unsure: bool = False) -> Iterator[Examples]:
    """Yield what went badly, and what is in doubt where that matters. None is empty."""
    standing, log = coverage.standing, coverage.log
    wrong, _, _, unsure, _ = standing.rates[FALSIFICATION_RATE].count
    unmet = [log.must_pass.get(r.key) for r in standing.must_pass if r.state is not State.HOLDING]
    rows = [*filter(None, unmet)]
    found = [
        Examples("Must-pass rows that didn't pass", len(rows), rows),
        Examples("Wrong answers", max(wrong, len(log.wrong)), log.wrong),
    ]
    if with_unsure or standing.state is State.UNDECIDED:
        found.append(Examples("Unsure answers", max(unsure, len(log.unsure)), log.unsure))
    for (check, grade), trials in sorted(log.flagged.items()):
        k, _, _, unsure, _ = standing.rates[rate_of(check)].count
        if grade is Grade.FAIL:
            found.append(Examples(f"Answers that fail {check}", k, trials, check))
        else:
            found.append(
                Examples(f"Answers on which {check} broke or is unsure", unsure, trials, check)
            )
    return (each for each in found if each.trials)


def query_fields(query: Query, turn: int | None = None) -> Fields:
    """Describe a row, or one turn of it."""
    label = f"[{one_line(query.id, 40)}] " if query.id else ""
    if turn and query.turns:
        label, query = f"{label}turn {turn} of {len(query.turns)}: ", query.turns[turn - 1]
    lacking = "(no reference)" if query.answerable else "(unanswerable: it should decline)"
    return [
        ("query", label + one_line(query.text, EXAMPLE_CHARS)),
        ("expected", one_line(" | ".join(query.references), EXAMPLE_CHARS) or lacking),
    ]


def turn_shown(trial: Trial, check: str | None = None) -> int | None:
    """Pick the turn of a conversation that a check, or else anything, found at fault."""
    own = (each.turn for each in trial.findings if each.check == check)
    return next(own, None) or trial.failed_turn


def answer_fields(trial: Trial, check: str | None = None) -> Fields:
    """Describe a trial by what the judge, or one check, has against it, and by its evidence."""
    seen = trial.at_turn(turn := turn_shown(trial, check))
    fields = query_fields(trial.query, turn)
    if check and not seen.query.references:
        del fields[1]
    fields.append(("answer", said_in(seen) or "(none)"))
    is_fine = (
        trial.result.verdict in (Verdict.CORRECT, Verdict.UNJUDGED) and not trial.result.failure
    )
    reasons = [] if check or is_fine else [trial.result.reason]
    reasons += [each.reason for each in trial.findings if each.check == check]
    if not check:
        flagged = (each for each in trial.findings if each.grade.is_flagged)
        reasons += [f"{each.check}: {each.reason}" for each in flagged]
    fields += [("reason", one_line(each, 2 * EXAMPLE_CHARS)) for each in reasons]
    return fields + evidence_fields(seen)


def said_in(seen: Observation) -> str:
    return one_line(without_reasoning(seen.reply.answer or ""), EXAMPLE_CHARS)


def evidence_fields(
    seen: Observation, passages: int = _PASSAGES_SHOWN, chars: int = EXAMPLE_CHARS
) -> Fields:
    reply = seen.reply
    fields = [("call", one_line(str(call), chars)) for call in reply.tool_calls]
    fields += [("passage", one_line(each, chars)) for each in reply.context[:passages]]
    if more := len(reply.context[passages:]):
        fields.append(("passage", f"({more:,} more)"))
    kept = (f"{name}: {as_text(value)}" for name, value in reply.kept.items())
    return fields + [("kept", one_line(each, chars)) for each in kept]
