"""Queries whose verdict flipped, and differences: as text and as JSON."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from rich.cells import cell_len
from rich.text import Text

from auditor.judges.verdict import without_reasoning
from auditor.model import Place, Query, Trial
from auditor.printable import one_line
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.report.words import EXAMPLE_CHARS
from auditor.stats.intervals import Interval
from auditor.stats.percent import percent
from auditor.store.spans import PastTrial
from auditor.studies.compare.pairing import Difference, Pair

Answers = Mapping[Place, Trial]


def points(difference: float) -> str:
    """Percentage points, with their sign."""
    sign = "" if not difference else "+" if difference > 0 else "-"
    return sign + percent(abs(difference)).removesuffix("%")


def point_range(interval: Interval) -> str:
    return " to ".join(map(points, interval))


def p_text(p_value: float) -> str:
    return "<0.0001" if p_value < 0.0001 else f"{p_value:.3g}"


def query_data(query: Query) -> Json:
    return {"id": query.id, "query": query.text, "expected": query.references}


def trial_data(seen: PastTrial, said: Answers) -> Json:
    trial = said[seen.place]
    return {
        "run": seen.place.run if seen.place.run > 0 else None,  # Negative if it is not stored.
        "verdict": seen.outcome.verdict.exported,
        "cause": trial.result.cause,
        "answer": trial.reply.answer,
        "reason": trial.result.reason,
        "version": trial.reply.version,
        "answer_stored": not trial.withheld,
    }


def flips_data(found: Difference, said: Answers, names: tuple[str, str]) -> list[Json]:
    return [
        query_data(pair[1].query)
        | {"direction": direction}
        | {name: trial_data(seen, said) for name, seen in zip(names, pair, strict=True)}
        for direction, pairs in (("worse", found.worse), ("better", found.better))
        for pair in pairs
    ]


def flipped_places(found: Difference) -> list[Place]:
    return [seen.place for pair in chain(found.worse, found.better) for seen in pair]


class FlipPrinter(Printer):
    def __init__(self, said: Answers, shown: int) -> None:
        super().__init__()
        self._said = said
        self._shown = shown

    def flips(self, found: Difference, names: tuple[str, str]) -> None:
        self.examples("Got worse", found.worse, names)
        self.examples("Got better", found.better, names)

    def examples(
        self, title: str, rows: Sequence[Pair] | Sequence[tuple[PastTrial]], names: Sequence[str]
    ) -> None:
        if not (rows and self._shown):
            return
        more = f"{self._shown:,} of {len(rows):,}; --show N for more"
        self.heading(title, more if len(rows) > self._shown else f"{len(rows):,}")
        for row in rows[: self._shown]:
            self.line("")
            self.query(row[-1].query)
            for name, seen in zip(names, row, strict=True):
                trial = self._said[seen.place]
                answer, reason = trial.reply.answer, trial.result.reason
                words = one_line(without_reasoning(answer or "") or reason, EXAMPLE_CHARS)
                cached = ", cached" if seen.outcome.cache_hit else ""
                self.field(name, f"({seen.outcome.verdict}{cached}) {words}")

    def heading(self, title: str, aside: str = "") -> None:
        self.line(Text.assemble((f"\n  {title}", "bold"), f" ({aside})" if aside else ""))

    def table(
        self, rows: Sequence[Sequence[str]], lead: str = "  ", left: Collection[int] = (0,)
    ) -> None:
        """The first row is the header. Columns are set to the right, but for those in `left`."""
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = []
            for column, cell in enumerate(row):
                gap = " " * (widths[column] - cell_len(cell))
                cells.append(cell + gap if column in left else gap + cell)
            self.line((lead + "  ".join(cells)).rstrip(), "dim" if row is rows[0] else "")
