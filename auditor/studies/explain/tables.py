"""The facts and the tables of an explanation, in words that the terminal and the pages share."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.contracts.contract import DEFAULT_LEVEL
from auditor.contracts.rates import COMPLAINT_RATE, Count, rate_named
from auditor.ingest.audit import LiveAudit
from auditor.printable import one_line
from auditor.report.data import Json
from auditor.report.examples import EXAMPLE_CHARS
from auditor.stats.intervals import wilson
from auditor.stats.percent import percent
from auditor.store.spans import PastRun, PastTrial
from auditor.studies.compare.flips import points
from auditor.studies.explain.conclusion import describe_runs, describe_version, share, when
from auditor.studies.explain.findings import Explanation, is_own_doing
from auditor.studies.explain.live_report import describe_delay, describe_side, side_data

_ROWS_SHOWN = 10
Lines = list[tuple[str, str]]


class Table(NamedTuple):
    title: str
    aside: str
    rows: Sequence[Sequence[str]]
    """The first is the header, and each of the others begins with a name, which may be long."""


class Listed(NamedTuple):
    title: str
    aside: str
    lines: Lines


class RateRow(NamedTuple):
    rate: str
    before: tuple[str, str]
    """The share and its interval."""
    after: tuple[str, str]
    points: str
    """How far it moved, if that is significant."""
    way: str
    """`worse`, `better`, `on replays` or `no`. Empty if a side has nothing to count."""


def sides(found: Explanation) -> dict[str, Json | None]:
    if found.is_live:
        return {"before": side_data(found.before), "after": side_data(found.after)}
    return {"before": _side(found.before, found.previous), "after": _side(found.after, found.last)}


def _side(trials: Sequence[PastTrial], run: PastRun | None) -> Json | None:
    if not (trials and run):
        return None
    runs = [seen.place.run for seen in trials]
    return {
        "queries": len(trials),
        "first_run": min(runs),
        "last_run": max(runs),
        "setup": run.fingerprint,
    }


def facts(found: Explanation) -> Iterator[tuple[str, str]]:
    """Say what was compared, and what qualifies it. Each has a name, and a text that follows it."""
    for name, side in sides(found).items():
        said = "no trials"
        if found.is_live:
            said = describe_side(side)
        elif side:
            runs = describe_runs(side["first_run"], side["last_run"])
            said = (
                f"{side['queries']:,} {'query' if side['queries'] == 1 else 'queries'}, from {runs}"
            )
            said += f", setup {side['setup'][:8]}" if found.setup_changed else ""
        yield name, said
    complaints = found.shifts.get(COMPLAINT_RATE)
    has_complaints = complaints and (complaints.before.k or complaints.after.k)
    if has_complaints and isinstance(found.audit, LiveAudit):
        yield "feedback", describe_delay(found.audit.settings.feedback_delay_s)
    if spending := found.reserve_runs:
        said = f"queries were first asked in {describe_runs(spending[0], spending[-1])}"
        yield "reserve", f"{said}, which can move a rate though the target stayed the same."
    if run := found.later:
        what = "answers" if found.is_live else "runs"
        yield "later", f"{what} are left out. `--since {run.id}` shows what came next."
    for change in sorted(found.versions, key=lambda each: each.run):
        at = "" if found.is_live else f", {when(change.at)}"
        yield "version", f"went {describe_version(found, change)}{at}"
    if not (found.versions or found.version_shares[1:]):
        same = [f"stayed {one_line(each.version, 40)}" for each in found.version_shares]
        yield "version", same[0] if same else "not reported"


def rate_rows(found: Explanation) -> Iterator[RateRow]:
    def figures(counted: Count) -> tuple[str, str]:
        if not counted.n:
            return "-", ""
        low, high = (percent(end)[:-1] for end in wilson(counted.k, counted.n, DEFAULT_LEVEL))
        return share(counted), f"({low}-{high})"

    for rate, shift in found.shifts.items():
        if shift.before.n or shift.after.n:
            moved, way = "", "no" if shift.interval else ""
            if shift.is_significant:
                moved, way = points(shift.difference or 0), "worse" if shift.is_worse else "better"
                way = "on replays" if is_own_doing(found.audit, rate) else way
            yield RateRow(rate, figures(shift.before), figures(shift.after), moved, way)


def version_tables(found: Explanation) -> Iterator[Table]:
    """Yield the replies of each version, if there is more than one."""
    if (shares := found.version_shares)[1:]:
        rows = [("", "before", "after", found.failures)]
        for version, before, after, failures in shares[:_ROWS_SHOWN]:
            rows.append((version, f"{before:,}", f"{after:,}", f"{failures:,}"))
        yield Table("Replies, by version", _left_out(len(shares), "versions"), rows)


def slice_tables(found: Explanation) -> Iterator[Table]:
    for column, group in groupby(found.slices, lambda each: each.part.column):
        slices = list(group)
        rows = [("", "before", "after", found.failures, "their share")]
        for each in slices[:_ROWS_SHOWN]:
            before, after = (f"{c.k:,} of {c.n:,}" for c in (each.before, each.after))
            part = "-" if each.share is None else percent(each.share)
            rows.append((each.part.value, before, after, f"{each.new_failures:,}", part))
        title = f"{rate_named(found.rate).word.capitalize()}, by {one_line(column, 40)}"
        yield Table(title, _left_out(len(slices), "slices"), rows)


def _left_out(total: int, noun: str) -> str:
    return f"{_ROWS_SHOWN} of {total:,} {noun}" if total > _ROWS_SHOWN else ""


def source_lines(found: Explanation) -> Listed:
    """List the passages that the answers that got worse have gained and lost."""
    lines = []
    if (sources := found.sources) and sources.failing_changed:
        for name, passages in (("new", sources.gained), ("gone", sources.lost)):
            lines += [(f"{name} {n:,}", one_line(text, EXAMPLE_CHARS)) for text, n in passages]
    return Listed("Sources of the answers that got worse", "with how many answers each", lines)


def cause_lines(found: Explanation) -> Listed:
    """List each cause of failure, with its counts and an example."""
    lines = [
        (f"{cause}: {after:,} after, {before:,} before", one_line(example, EXAMPLE_CHARS))
        for cause, before, after, example in found.causes[: _ROWS_SHOWN if found.is_live else None]
    ]
    return Listed("Errors" if found.is_live else "Errors and judge failures", "", lines)
