"""A standing, a check and a probe, for people at a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from math import ceil

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from auditor.contracts.contract import DEFAULT_LEVEL, State
from auditor.contracts.rates import rate_named
from auditor.contracts.standing import ContractStanding, Standing
from auditor.model import MAX_PASSAGES, Observation
from auditor.printable import one_line, printable, timestamp
from auditor.replay.check import Outlook
from auditor.replay.coverage import Coverage
from auditor.replay.probe import Probe
from auditor.replay.run_log import WRONG_ANSWERS_SHOWN
from auditor.report.data import Json
from auditor.report.examples import Examples, answer_fields, evidence_fields, examples_of
from auditor.report.gauge import gauge
from auditor.report.printer import Printer
from auditor.report.words import (
    contract_figures,
    describe_reviews,
    describe_rows,
    describe_run,
    first_and_latest,
    notes,
    rate_rows,
    worst_first,
)
from auditor.settings.template import as_text
from auditor.stats.percent import setting_percent

_COLOURS = {
    State.HOLDING: "green",
    State.UNDECIDED: "yellow",
    State.BLIND: "magenta",
    State.BREACHED: "red",
}
_SLICE_CHARS = 26
_PROBED_CHARS = 600
_NOT_AS_THEY_ARE = ("attempts", "context", "tool_calls", "kept")


class Terminal(Printer):
    def coverage(self, coverage: Coverage) -> None:
        log = coverage.log
        self._standing(coverage.standing, describe_run(coverage))
        if coverage.note:
            self.line("")
            self.wrapped(coverage.note, "  ")
        if any(str(each) not in coverage.standing.reason for each in log.first_failures.values()):
            self.line("\n  Errors", "bold")
            for cause, trials in log.causes.most_common():
                self.wrapped(str(log.first_failures[cause]), f"  {trials:>7,}  ")
        for examples in examples_of(coverage):
            self._examples(examples, are_stored=bool(coverage.run_id))
        self.line("")

    def status(self, standing: Standing) -> None:
        run = standing.last_run
        self._standing(
            standing,
            f"last run {timestamp(run.ended_at, 'seconds')}" if run else "no run has ended yet",
        )
        self.line("")

    def outlook(self, outlook: Outlook) -> None:
        self.line(Text.assemble((outlook.name, "bold"), ": config and hold-out are valid"))
        self.field(
            "hold-out",
            f"{outlook.queries:,} queries: {outlook.with_reference:,} with a reference, "
            f"{outlook.unanswerable:,} unanswerable",
        )
        if outlook.must_pass:
            self.field("must pass", f"{outlook.must_pass:,} more, asked in every run")
        if outlook.conversations:
            self.field("turns", f"{outlook.conversations:,} of the rows are conversations")
        if outlook.checks:
            self.field(
                "checks", ", ".join(f"{name} on {n:,} rows" for name, n in outlook.checks.items())
            )
        if outlook.reserved:
            self.field("reserve", f"{outlook.reserved:,} more are set aside, unless already sent")
        if outlook.canaries:
            self.field("canaries", f"{outlook.canaries:,}, which count toward no rate")
        per_day = f"{outlook.queries_per_day:,.1f}".removesuffix(".0")
        self.field(
            "schedule", f"{outlook.schedule}, {outlook.sample:,} a run: {per_day} queries a day"
        )
        if judge := outlook.judge:
            self.field(
                "judge",
                f"at most {judge.calls_per_run:,} calls a run and {ceil(judge.calls_per_day):,} a "
                f"day: about {judge.tokens_per_run:,} and {judge.tokens_per_day:,} tokens",
            )
        for warning in outlook.warnings:
            self.field("warning", warning, "yellow")

    def live_outlook(self, outlook: Json) -> None:
        self.line(Text.assemble((outlook["name"], "bold"), ": config is valid"))
        service = f"the service {outlook['service']}" if outlook["service"] else "any service"
        self.field("live", f"takes JSON, logs, and traces of {service}")
        self.field("schedule", f"assessed {outlook['schedule']}")
        if costly := outlook["costly_checks"]:
            self.field(
                "checks", f"{', '.join(costly)} on up to {outlook['sample']:,} answers a run"
            )
        masked = ", ".join(outlook["mask"]) or "nothing"
        self.field("text", f"kept {outlook['keep_text_days']:g} days, with {masked} masked")

    def probe(self, probe: Probe) -> None:
        trial = probe.trial
        self.line("Query", "bold")
        self.query(trial.query)
        for step, text in probe.exchange:
            self.line(f"\n{step.capitalize()}", "bold")
            self.line(textwrap.indent(printable(text), "    "))
        for number, seen in enumerate(trial.observation.parts, 1):
            if not seen.failure:
                self.line(f"\nRead, turn {number}" if trial.query.turns else "\nRead", "bold")
                self._reply(seen)
        self.line(f"\nVerdict: {trial.result.verdict}", "bold")
        self.wrapped(
            f"{trial.result.reason} ({trial.observation.latency_s * 1000:,.0f} ms)", "    "
        )
        if trial.findings:
            self.line("\nChecks", "bold")
        for each in trial.findings:
            self.field(each.check, ": ".join(filter(None, (each.grade.exported, each.why))))

    def _reply(self, seen: Observation) -> None:
        for name, value in seen.reply._asdict().items():
            is_told = value not in (None, ()) and (value or name != "cut_short")
            if name == "answer" or (is_told and name not in _NOT_AS_THEY_ARE):
                self.field(name, "(none)" if value is None else as_text(value))
        self.fields(evidence_fields(seen, MAX_PASSAGES, _PROBED_CHARS))

    def _examples(self, examples: Examples, *, are_stored: bool) -> None:
        title, total, trials, check = examples
        shown = trials[:WRONG_ANSWERS_SHOWN]
        stored = "; `auditor export` has them all" if are_stored else ""
        more = f" ({len(shown)} of {total:,}{stored})" if total > len(shown) else ""
        self.line(Text.assemble((f"\n  {title}", "bold"), more))
        for trial in shown:
            self.line("")
            self.fields(answer_fields(trial, check))

    def _standing(self, standing: Standing, note: str) -> None:
        run = standing.last_run
        version = f"; version {one_line(run.version, 40)}" if run and run.version else ""
        self.line(
            Text.assemble(
                (standing.name, "bold"), ": ", _state(standing.state), f"  ({note}{version})"
            )
        )
        told = set()
        for key, topic, opened_at, why, who, when in standing.incidents:
            paging = "WORSE, and paged again at" if topic in told else "PAGING since"
            since = timestamp(opened_at, "seconds")
            self.line(f"  {paging} {since}: {printable(str(topic))}", "bold red")
            taken = "not acknowledged"
            if who and when:
                taken = f"acknowledged by {printable(who)} at {timestamp(when, 'seconds')}"
            self.line(f"    incident {key}, {taken}")
            if why and standing.state is not State.BLIND:
                self.wrapped(f"It stays open until the trouble has stayed away. {why}", "    ")
            told.add(topic)
        if standing.paused_until:
            self.line(f"  Paused until {timestamp(standing.paused_until, 'seconds')}")
        said = set()
        if not standing.contracts or standing.state is State.BLIND:
            # On one line, so that a log or a search finds the cause whole.
            self.line("  " + printable(standing.reason))
            said.add(standing.reason)
        self.line("")
        self._rates(standing)
        if standing.reviewed:
            self.line("")
            self.wrapped(describe_reviews(standing), "  ")
        if standing.first_asks.replayed:
            self._first_asks(standing)
        for note in notes(standing):
            self.line("")
            self.wrapped(note, "  ")
        for name, group in groupby(standing.contracts, lambda each: printable(str(each.contract))):
            worst, *others = sorted(group, key=worst_first)
            self.line(Text.assemble("\n  ", _state(worst.state), f"  {name}"))
            reason = worst.reason
            if part := worst.contract.slice:
                self._slices([worst, *others])
                reason = reason if worst.state is State.BLIND else f"{part.value}: {reason}"
            elif worst.deciding and worst.state is not State.BLIND:
                bar = gauge(worst.contract, worst.deciding)
                self.line("    " + bar, _COLOURS[worst.state])
            if reason not in said:
                self.wrapped(reason, "    ")
        if rows := sorted(standing.must_pass, key=lambda row: row.state.rank):
            self.line(Text.assemble("\n  ", _state(rows[0].state), f"  {describe_rows(standing)}"))
            for row in (row for row in rows if row.state is not State.HOLDING):
                self.wrapped(f"{row.name} {row.reason}.", "    ")

    def _rates(self, standing: Standing) -> None:
        heads = "", "", "k of n", "rate", f"{setting_percent(DEFAULT_LEVEL)} interval"
        rows = [heads, *rate_rows(standing)]
        width = _name_width(standing)
        for row, numbers in zip(rows, _aligned([row[2:] for row in rows]), strict=True):
            if rows[1:]:
                self.line(
                    f"  {row[0]:9}{row[1]:{width}} {numbers}", "dim" if row is rows[0] else ""
                )

    def _first_asks(self, standing: Standing) -> None:
        asks, width = standing.first_asks, _name_width(standing)
        title = f"{asks.pairs.total():,} queries"
        self.line(f"\n  {title:{9 + width}} {'first ask':>9}  {'latest':>7}", "dim")
        for rate in standing.rates:
            if asks.first(rate).n:
                first, latest = first_and_latest(asks, rate)
                flag = ("  inflated" if asks.is_inflated(rate) else "", "yellow")
                row = f"  {rate_named(rate).word:9}{rate:{width}} {first:>9}  {latest:>7}"
                self.line(Text.assemble(row, flag))

    def _slices(self, standings: Sequence[ContractStanding]) -> None:
        names = [one_line(each.contract.scope.slice or "", _SLICE_CHARS) for each in standings]
        width = max(map(cell_len, names))
        rows = _aligned([contract_figures(each) for each in standings])
        for each, name, numbers in zip(standings, names, rows, strict=True):
            state = (f"{each.state:10}", _COLOURS[each.state])
            self.line(Text.assemble("    ", state, f"{set_cell_size(name, width)}  {numbers}"))


def _name_width(standing: Standing) -> int:
    return max(map(len, standing.rates)) + 1


def _state(state: State) -> tuple[str, str]:
    return state.upper(), f"bold {_COLOURS[state]}"


def _aligned(rows: Sequence[tuple[str, str, str]]) -> list[str]:
    counts, shares = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [
        f"{counted:>{counts}}  {share:>{shares}}  {ends}".rstrip() for counted, share, ends in rows
    ]
