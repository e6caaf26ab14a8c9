"""An explanation, as text and as JSON."""

from auditor.contracts.contract import DEFAULT_LEVEL
from auditor.contracts.rates import Count
from auditor.printable import one_line, timestamp
from auditor.report.data import Json
from auditor.stats.intervals import wilson
from auditor.store.browse import StoredIncident
from auditor.store.spans import PastTrial
from auditor.studies.compare.flips import FlipPrinter, flips_data, query_data, trial_data
from auditor.studies.explain import tables
from auditor.studies.explain.conclusion import conclusion, when
from auditor.studies.explain.contrast import LEVEL, Shift
from auditor.studies.explain.findings import Explanation
from auditor.studies.explain.live_report import answer_data, answer_fields
from auditor.studies.explain.sources import SourceShift

_SIDES = ("before", "after")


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
        **tables.sides(found),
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
        self.fields([*tables.facts(found)])
        self._rates(found)
        for table in tables.version_tables(found):
            self._table(table, 40)
        if found.changed or found.incident or found.new_failures:
            self._slices(found)
        title, aside, passages = tables.source_lines(found)
        if passages:
            self.heading(title, aside)
            self.fields(passages)
        title, _, causes = tables.cause_lines(found)
        if causes:
            self.heading(title)
        for counts, example in causes:
            self.wrapped(counts, "    ")
            self.wrapped(example, "      ", "dim")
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

    def _table(self, table: tables.Table, name_chars: int) -> None:
        self.heading(table.title, table.aside)
        self.table([(one_line(name, name_chars), *rest) for name, *rest in table.rows], "    ")

    def _rates(self, found: Explanation) -> None:
        rows = [("", "before", "", "after", "", "changed?")]
        for rate, before, after, moved, way in tables.rate_rows(found):
            change = f"{moved} {way.upper() if way == 'worse' else way}".strip()
            rows.append((rate, *before, *after, change))
        if rows[1:]:
            where = f" for {one_line('='.join(found.part), 40)}" if found.part else ""
            self.heading(f"Rates{where}", "with 95% intervals")
            self.table(rows, left=(0, 2, 4, 5))

    def _slices(self, found: Explanation) -> None:
        for table in tables.slice_tables(found):
            self._table(table, 20)
        if not found.slices and found.new_failures:
            self.line("\n  To see which slices carry it, add --by COLUMN.", "dim")
