"""A check for memorization, as JSON and at a terminal."""

from rich.text import Text

from auditor.contracts.standing import measure
from auditor.report.data import Json, rate_data
from auditor.report.printer import Printer
from auditor.stats.percent import percent
from auditor.studies.memorization.check import Memorization
from auditor.studies.memorization.gap import Finding, Gap

_COLOURS = {Finding.GENERALIZING: "green", Finding.UNDECIDED: "yellow", Finding.MEMORIZING: "red"}


def gap_data(gap: Gap) -> Json:
    finding, reason = gap.decide()
    return {
        "finding": finding,
        "reason": reason,
        "exposed": rate_data(measure(gap.exposed, None)) | {"failed": gap.exposed.failed},
        "reserved": rate_data(measure(gap.reserved, None)) | {"failed": gap.reserved.failed},
        "others": rate_data(measure(gap.others, None)),
        "difference": gap.difference,
        "interval": gap.interval,
        "level": gap.level,
        "margin": gap.margin,
    }


def memorization_data(found: Memorization) -> Json:
    finding, reason = found.decide()
    return {
        "audit": found.name,
        **gap_data(found.gap),
        "finding": finding,
        "reason": reason,
        "blind": found.blind is not None,
        "spent": found.spent,
        "remaining": found.remaining,
        "run": found.check.run.id,
        "seed": found.check.seed,
    }


class MemorizationPrinter(Printer):
    def memorization(self, found: Memorization) -> None:
        finding, reason = found.decide()
        word, colour = ("blind", "magenta") if found.blind else (finding, _COLOURS[finding])
        self.line(Text.assemble((found.name, "bold"), ": ", (word.upper(), f"bold {colour}"), "\n"))
        sides = {"sent before": found.gap.exposed, "never sent": found.gap.reserved}
        counts = {name: f"{side.k:,} of {side.n:,}" for name, side in sides.items()}
        width = max(map(len, counts.values()))
        for name, (k, n, failed, *_) in sides.items():
            share = percent(k / n) if n else "-"
            more = f"  ({failed:,} more failed)" if failed else ""
            self.line(f"  {name:13}{counts[name]:>{width}} right  {share:>6}{more}")
        self.line("")
        self.wrapped(reason, "  ")
        self.line("")
        self.wrapped(
            f"{found.spent:,} reserved queries are spent, and now exposed; "
            f"{found.remaining:,} remain.",
            "  ",
        )
