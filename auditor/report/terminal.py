"""Reports for people. Colour only repeats what the words say, and users' text is never markup."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from auditor.audit.check import Outlook
from auditor.audit.coverage import Coverage
from auditor.audit.probe import Probe
from auditor.contracts.contract import DEFAULT_LEVEL, State
from auditor.contracts.rates import Rate
from auditor.contracts.reviews import Reviewed
from auditor.contracts.standing import ContractStanding, RateStanding, Standing
from auditor.judges.verdict import without_reasoning
from auditor.model import Query, RunStatus, Verdict
from auditor.printable import one_line, printable, timestamp
from auditor.report.gauge import gauge
from auditor.settings.template import as_text
from auditor.stats.intervals import Interval
from auditor.stats.percent import percent, setting_percent

_COLOURS = {
    State.HOLDING: "green",
    State.UNDECIDED: "yellow",
    State.BLIND: "magenta",
    State.BREACHED: "red",
}
_MEANINGS = {
    Rate.FALSIFICATION: "wrong",
    Rate.CORRECT: "right",
    Rate.I_DONT_KNOW: "declined",
    Rate.CACHE_HIT: "cached",
    Rate.ERROR: "failed",
}
_WIDEST = 100
_EXAMPLE_CHARS = 200
_SLICE_CHARS = 26


class Terminal:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._width = (
            max(40, min(self._console.width, _WIDEST)) if self._console.is_terminal else 80
        )

    def coverage(self, coverage: Coverage) -> None:
        log, run = coverage.log, coverage.summary
        elapsed_s = run.ended_at - coverage.started_at
        asked = "1 query" if log.trials == 1 else f"{log.trials:,} queries"
        if run.status is not RunStatus.FINISHED:
            asked = f"{run.status} after {log.trials:,} of {coverage.planned:,} queries"
        note = f"{asked} in {elapsed_s:.1f} s"
        if log.tokens:
            note += f"; {log.tokens:,} tokens; {log.latency_s / log.trials:.2f} s a reply"
        self._standing(coverage.standing, note)
        if any(reason not in coverage.standing.reason for reason in log.first_reasons.values()):
            self._line("\n  Errors", "bold")
            for cause, trials in log.causes.most_common():
                self._wrapped(log.first_reasons[cause], f"  {trials:>7,}  ")
        if log.wrong:
            wrong = sum(n for outcome, n in log.tally.items() if outcome.verdict is Verdict.WRONG)
            stored = "; `auditor export` has them all" if coverage.run_id else ""
            more = f" ({len(log.wrong)} of {wrong:,}{stored})" if wrong > len(log.wrong) else ""
            self._line(Text.assemble(("\n  Wrong answers", "bold"), more))
            for trial in log.wrong:
                self._line("")
                self._query(trial.query)
                judged = without_reasoning(trial.reply.answer or "")
                self._field("answer", one_line(judged, _EXAMPLE_CHARS))
                self._field("reason", one_line(trial.reason, _EXAMPLE_CHARS))
        self._line("")

    def status(self, standing: Standing) -> None:
        run = standing.last_run
        self._standing(
            standing,
            f"last run {timestamp(run.ended_at, 'seconds')}" if run else "no run has ended yet",
        )
        self._line("")

    def outlook(self, outlook: Outlook) -> None:
        self._line(Text.assemble((outlook.name, "bold"), ": config and hold-out are valid"))
        self._field(
            "hold-out",
            f"{outlook.queries:,} queries: {outlook.with_reference:,} with a reference, "
            f"{outlook.unanswerable:,} unanswerable",
        )
        per_day = f"{outlook.queries_per_day:,.1f}".removesuffix(".0")
        self._field(
            "schedule", f"{outlook.schedule}, {outlook.sample:,} a run: {per_day} queries a day"
        )
        for warning in outlook.warnings:
            self._field("warning", warning, "yellow")

    def probe(self, probe: Probe) -> None:
        trial = probe.trial
        self._line("Query", "bold")
        self._query(trial.query)
        for title, text in (("Sent", probe.sent), ("Received", probe.received)):
            if text is not None:
                self._line(f"\n{title}", "bold")
                self._line(textwrap.indent(printable(text), "    "))
        if trial.verdict is not Verdict.ERROR:
            self._line("\nRead", "bold")
            for name, value in trial.reply._asdict().items():
                if name == "cut_short" and not value:
                    continue
                if name == "answer" or (name != "attempts" and value not in (None, ())):
                    self._field(name, "(none)" if value is None else as_text(value))
        self._line(f"\nVerdict: {trial.verdict}", "bold")
        self._wrapped(f"{trial.reason} ({trial.latency_s * 1000:,.0f} ms)", "    ")

    def _standing(self, standing: Standing, note: str) -> None:
        run = standing.last_run
        version = f"; version {one_line(run.version, 40)}" if run and run.version else ""
        self._line(
            Text.assemble(
                (standing.name, "bold"), ": ", _state(standing.state), f"  ({note}{version})"
            )
        )
        for incident in standing.incidents:
            since = timestamp(incident.opened_at, "seconds")
            self._line(f"  PAGING since {since}: {printable(str(incident.scope))}", "bold red")
        if standing.paused_until:
            self._line(f"  Paused until {timestamp(standing.paused_until, 'seconds')}")
        said = set()
        if not standing.contracts or standing.state is State.BLIND:
            # On one line, so that a log or a search finds the cause whole.
            self._line("  " + printable(standing.reason))
            said.add(standing.reason)
        self._line("")
        self._rates(standing)
        if standing.reviewed:
            self._line("")
            self._wrapped(_describe_reviews(standing.reviewed), "  ")
        for name, group in groupby(standing.contracts, lambda each: printable(str(each.contract))):
            worst, *others = sorted(group, key=_worst_first)
            self._line(Text.assemble("\n  ", _state(worst.state), f"  {name}"))
            reason = worst.reason
            if part := worst.contract.slice:
                self._slices([worst, *others])
                reason = reason if worst.state is State.BLIND else f"{part.value}: {reason}"
            elif worst.measured.estimate and worst.state is not State.BLIND:
                bar = gauge(worst.contract, worst.measured.estimate)
                self._line("    " + bar, _COLOURS[worst.state])
            if reason not in said:
                self._wrapped(reason, "    ")

    def _rates(self, standing: Standing) -> None:
        thresholds = {each.contract.rate: each.contract.threshold for each in standing.contracts}
        rows = [("", "", "k of n", "rate", f"{setting_percent(DEFAULT_LEVEL)} interval")]
        for rate, each in standing.rates.items():
            rows.append((_MEANINGS[rate], rate, *_figures(each, thresholds.get(rate))))
            correction = standing.reviewed.correction if standing.reviewed else None
            if rate is Rate.FALSIFICATION and correction:
                rows.append(("", "  corrected", "", *_share(*correction.corrected)))
        for row, figures in zip(rows, _aligned([row[2:] for row in rows]), strict=True):
            self._line(f"  {row[0]:9}{row[1]:19} {figures}", "dim" if row is rows[0] else "")

    def _slices(self, standings: Sequence[ContractStanding]) -> None:
        names = [one_line(each.contract.scope.slice or "", _SLICE_CHARS) for each in standings]
        width = max(map(cell_len, names))
        rows = _aligned([_figures(each.measured, each.contract.threshold) for each in standings])
        for each, name, figures in zip(standings, names, rows, strict=True):
            state = (f"{each.state:10}", _COLOURS[each.state])
            self._line(Text.assemble("    ", state, f"{set_cell_size(name, width)}  {figures}"))

    def _query(self, query: Query) -> None:
        label = f"[{one_line(query.id, 40)}] " if query.id else ""
        self._field("query", label + one_line(query.text, _EXAMPLE_CHARS))
        lacking = "(no reference)" if query.answerable else "(unanswerable: it should decline)"
        self._field("expected", one_line(" | ".join(query.references), _EXAMPLE_CHARS) or lacking)

    def _field(self, name: str, value: str, style: str = "") -> None:
        self._wrapped(value, f"    {name:10} ", style)

    def _wrapped(self, text: str, lead: str, style: str = "") -> None:
        lines = Text(printable(text)).wrap(self._console, self._width - len(lead))
        for number, line in enumerate(lines):
            self._line(((" " * len(lead) if number else lead) + line.plain).rstrip(), style)

    def _line(self, text: str | Text, style: str = "") -> None:
        self._console.print(text, style=style)


def _state(state: State) -> tuple[str, str]:
    return state.upper(), f"bold {_COLOURS[state]}"


def _worst_first(standing: ContractStanding) -> tuple[int, float]:
    return standing.state.rank, -(standing.breach_probability or 0)


def _share(
    rate: float, interval: Interval, level: float, beside: float | None = None
) -> tuple[str, str]:
    share, low, high = (percent(value, beside=beside) for value in (rate, *interval))
    unusual = f" ({setting_percent(level)})" if level != DEFAULT_LEVEL else ""
    return share, f"{low} to {high}{unusual}"


def _figures(measured: RateStanding, threshold: float | None) -> tuple[str, str, str]:
    counted, estimate = f"{measured.count.k:,} of {measured.count.n:,}", measured.estimate
    if estimate is None:
        return counted, "-", "no data"
    return counted, *_share(estimate.rate, estimate.credible, measured.level, threshold)


def _aligned(rows: Sequence[tuple[str, str, str]]) -> list[str]:
    counts, shares = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [f"{counted:>{counts}}  {share:>{shares}}  {ends}" for counted, share, ends in rows]


def _describe_reviews(reviewed: Reviewed) -> str:
    wrong, rest = reviewed.judged_wrong, reviewed.rest
    said = []
    if wrong.n or rest.n:
        said.append(
            f"Reviews: people marked wrong {wrong.k:,} of {wrong.n:,} answers judged wrong, and "
            f"{rest.k:,} of {rest.n:,} others."
        )
        if reviewed.correction:
            share, interval = _share(*reviewed.correction.agreement)
            said.append(
                f"The judge's agreement with them, over the window, is {share} ({interval}). "
                "Contracts use the raw rate."
            )
        else:
            said.append("A corrected rate needs marks on both sides: run `auditor review`.")
    if reviewed.outdated:
        said.append(
            f"{reviewed.outdated:,} reviews are set aside, as the raw rate has moved since they "
            "were drawn. `auditor review` draws new ones."
        )
    return " ".join(said)
