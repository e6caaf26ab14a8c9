"""An explanation, as text and as JSON."""

from collections.abc import Sequence
from itertools import groupby

from auditor.contracts.contract import DEFAULT_LEVEL
from auditor.contracts.rates import COMPLAINT_RATE, Count, rate_named
from auditor.ingest.audit import LiveAudit
from auditor.printable import one_line, timestamp
from auditor.report.data import Json
from auditor.report.examples import EXAMPLE_CHARS
from auditor.stats.intervals import wilson
from auditor.stats.percent import percent
from auditor.store.browse import StoredIncident
from auditor.store.spans import PastRun, PastTrial
from auditor.studies.compare.flips import FlipPrinter, flips_data, points, query_data, trial_data
from auditor.studies.explain.conclusion import (
    conclusion,
    describe_runs,
    describe_version,
    share,
    when,
)
from auditor.studies.explain.contrast import LEVEL, Shift, VersionShare
from auditor.studies.explain.findings import Explanation, is_own_doing
from auditor.studies.explain.live_report import (
    answer_data,
    answer_fields,
    describe_delay,
    describe_side,
    side_data,
)
from auditor.studies.explain.sources import SourceShift

_SIDES = ("before", "after")
_SLICES_SHOWN = _CAUSES_SHOWN = 10


def explanation_data(found: Explanation) -> Json:
    onset, flips = found.onset, found.shift.paired
    return {
        "audit": found.audit.name,
        "conclusion": conclusion(found),
        "changed": found.changed,
        "rate": found.rate,
        "incident": found.incident and _incident(found.incident),
        "also_open": [_incident(each) for each in found.also_open],
        "change": onset
        and {"at": timestamp(found.began_at), **onset.place._asdict(), "basis": onset.basis}
        | {"by_version": bool(onset.by_version)},
        **_sides(found),
        "blind_runs": [run.id for run in found.blind],
        "memorization_runs": found.reserve_runs,
        "dropped_through_run": found.dropped_through,
        "later_run": found.later and found.later.id,
        "recovery_run": found.recovery_run,
        "setup_changed": found.setup_changed,
        "version_changes": [
            {"from": old, "to": new, "run": run, "at": timestamp(at)}
            for run, at, old, new, _ in found.versions
        ],
        "versions": [each._asdict() for each in found.version_shares],
        "level": LEVEL,
        "rates": {rate: _shift(shift) for rate, shift in found.shifts.items()},
        "slices": [
            {
                "by": each.part.column,
                "slice": each.part.value,
                "before": _count(each.before),
                "after": _count(each.after),
                "new_failures": each.new_failures,
                "share": each.share,
                "share_of_queries": each.share_of_queries,
            }
            for each in found.slices
        ],
        "sources": found.sources and _sources(found.sources),
        "errors": [cause._asdict() for cause in found.causes],
        "flipped": flips_data(flips, found.said, _SIDES),
        "failing": [_failing(found, seen) for seen in _unflipped(found)],
    }


def _failing(found: Explanation, seen: PastTrial) -> Json:
    own = answer_data(found.said[seen.place]) if found.is_live else query_data(seen.query)
    return trial_data(seen, found.said) | own


def _sources(sources: SourceShift) -> Json:
    listed = {
        name: [{"passage": passage, "answers": answers} for passage, answers in passages]
        for name, passages in (("gained", sources.gained), ("lost", sources.lost))
    }
    return sources._asdict() | listed


def _unflipped(found: Explanation) -> list[PastTrial]:
    """List the new failures that have no trial before to be set against."""
    flipped = {after.place for _, after in found.shift.paired.worse}
    return [seen for seen in found.examples if seen.place not in flipped]


def _incident(incident: StoredIncident) -> Json:
    notice, opened_at, closed_at = incident.opening, incident.opened_at, incident.closed_at
    return {
        "key": notice.key,
        **notice.topic.fields(),
        "summary": notice.summary,
        "opened_at": timestamp(opened_at),
        "closed_at": closed_at and timestamp(closed_at),
    }


def _sides(found: Explanation) -> dict[str, Json | None]:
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


def _count(counted: Count) -> Json:
    k, n, *_ = counted
    interval = wilson(k, n, DEFAULT_LEVEL) if n else None
    return {"k": k, "n": n, "rate": k / n if n else None, "wilson": interval}


def _shift(shift: Shift) -> Json:
    return {
        "before": _count(shift.before),
        "after": _count(shift.after),
        "difference": shift.difference,
        "interval": shift.interval,
        "paired": shift.is_paired,
        "significant": shift.is_significant,
        "pairs": shift.paired.pairs,
        "worse": len(shift.paired.worse),
        "better": len(shift.paired.better),
        "p_value": shift.paired.p_value,
    }


class ExplanationPrinter(FlipPrinter):
    def explanation(self, found: Explanation) -> None:
        what, clues = conclusion(found)
        self.wrapped(what, "", "bold")
        self.wrapped(clues, "")
        if found.last is None and not found.incident:
            return
        self.line("")
        self._incidents(found)
        if found.last is None:
            return
        self._facts(found)
        self._rates(found)
        if found.version_shares[1:]:
            self._versions(found.version_shares, found.failures)
        if found.changed or found.incident or found.new_failures:
            self._slices(found)
        if (sources := found.sources) and sources.failing_changed:
            self.heading("Sources of the answers that got worse", "with how many answers each")
            for name, passages in (("new", sources.gained), ("gone", sources.lost)):
                for passage, answers in passages:
                    self.field(f"{name} {answers:,}", one_line(passage, EXAMPLE_CHARS))
        if found.causes:
            self.heading("Errors" if found.is_live else "Errors and judge failures")
        for cause, before, after, example in found.causes[
            : _CAUSES_SHOWN if found.is_live else None
        ]:
            self.wrapped(f"{cause}: {after:,} after, {before:,} before", "    ")
            self.wrapped(one_line(example, EXAMPLE_CHARS), "      ", "dim")
        self.flips(found.shift.paired, _SIDES, found.rate)
        is_wanted = found.incident or found.changed or not found.before
        if is_wanted and found.is_live:
            self._answers(found)
        elif is_wanted:
            failing = [(seen,) for seen in _unflipped(found)]
            self.examples("Failing, with no verdict from before", failing, ["after"], found.rate)
        self.line("")

    def _answers(self, found: Explanation) -> None:
        """Show live answers that fail, first those with a comment and last those with no text."""
        trials = [found.said[seen.place] for seen in found.examples]
        trials.sort(key=lambda each: (each.withheld, not (each.feedback and each.feedback.comment)))
        if shown := trials[: self._shown]:
            more = "; --show N for more" * (len(shown) < len(trials))
            self.heading("Failing answers", f"{len(shown):,} of {len(found.new_failures):,}{more}")
        for trial in shown:
            self.line("")
            self.fields(answer_fields(trial))

    def _incidents(self, found: Explanation) -> None:
        for name, incidents in (("incident", [found.incident]), ("also open", found.also_open)):
            for _, opened_at, closed_at, notice, *_ in filter(None, incidents):
                times = f"open since {when(opened_at)}"
                if closed_at:
                    times = f"closed: it was open from {when(opened_at)} to {when(closed_at)}"
                self.field(name, f"{notice.key[:8]} on {notice.topic}, {times}")

    def _facts(self, found: Explanation) -> None:
        for name, side in _sides(found).items():
            said = "no trials"
            if found.is_live:
                said = describe_side(side)
            elif side:
                runs = describe_runs(side["first_run"], side["last_run"])
                said = f"{side['queries']:,} queries, from {runs}"
                said += f", setup {side['setup'][:8]}" if found.setup_changed else ""
            self.field(name, said)
        complaints = found.shifts.get(COMPLAINT_RATE)
        has_complaints = complaints and (complaints.before.k or complaints.after.k)
        if has_complaints and isinstance(found.audit, LiveAudit):
            self.field("feedback", describe_delay(found.audit.settings.feedback_delay_s))
        if spending := found.reserve_runs:
            self.field(
                "reserve",
                f"queries were first asked in {describe_runs(spending[0], spending[-1])}, which "
                "can move a rate though the target stayed the same.",
            )
        if run := found.later:
            what = "answers" if found.is_live else "runs"
            self.field("later", f"{what} are left out. `--since {run.id}` shows what came next.")
        for change in sorted(found.versions, key=lambda each: each.run):
            at = "" if found.is_live else f", {when(change.at)}"
            self.field("version", f"went {describe_version(found, change)}{at}")
        if not (found.versions or found.version_shares[1:]):
            same = [f"stayed {one_line(each.version, 40)}" for each in found.version_shares]
            self.field("version", same[0] if same else "not reported")

    def _versions(self, shares: Sequence[VersionShare], title: str) -> None:
        rows = [("", "before", "after", title)]
        for version, before, after, failures in shares[:_SLICES_SHOWN]:
            rows.append((one_line(version, 40), f"{before:,}", f"{after:,}", f"{failures:,}"))
        more = f"{_SLICES_SHOWN} of {len(shares):,} versions" if shares[_SLICES_SHOWN:] else ""
        self.heading("Replies, by version", more)
        self.table(rows, "    ")

    def _rates(self, found: Explanation) -> None:
        def figures(counted: Count) -> tuple[str, str]:
            if not counted.n:
                return "-", ""
            low, high = (percent(end)[:-1] for end in wilson(counted.k, counted.n, DEFAULT_LEVEL))
            return share(counted), f"({low}-{high})"

        rows = [("", "before", "", "after", "", "changed?")]
        for rate, shift in found.shifts.items():
            if shift.before.n or shift.after.n:
                change = "no" if shift.interval else ""
                if shift.is_significant:
                    way = "WORSE" if shift.is_worse else "better"
                    way = "on replays" if is_own_doing(found.audit, rate) else way
                    change = f"{points(shift.difference or 0)} {way}"
                rows.append((rate, *figures(shift.before), *figures(shift.after), change))
        if rows[1:]:
            where = f" for {one_line('='.join(found.part), 40)}" if found.part else ""
            self.heading(f"Rates{where}", "with 95% intervals")
            self.table(rows, left=(0, 2, 4, 5))

    def _slices(self, found: Explanation) -> None:
        for column, group in groupby(found.slices, lambda each: each.part.column):
            slices = list(group)
            rows = [("", "before", "after", found.failures, "their share")]
            for each in slices[:_SLICES_SHOWN]:
                before, after = (f"{c.k:,} of {c.n:,}" for c in (each.before, each.after))
                part = "-" if each.share is None else percent(each.share)
                name = one_line(each.part.value, 20)
                rows.append((name, before, after, f"{each.new_failures:,}", part))
            more = f"{_SLICES_SHOWN} of {len(slices)} slices" if slices[_SLICES_SHOWN:] else ""
            self.heading(
                f"{rate_named(found.rate).word.capitalize()}, by {one_line(column, 40)}", more
            )
            self.table(rows, "    ")
        if not found.slices and found.new_failures:
            self.line("\n  To see which slices carry it, add --by COLUMN.", "dim")
