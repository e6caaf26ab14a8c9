"""Queries whose verdict flipped, and differences: as text and as JSON."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from rich.cells import cell_len
from rich.text import Text

from auditor.contracts.rates import check_of
from auditor.model import Grade, Observation, Place, Query, Trial
from auditor.printable import one_line
from auditor.report.data import Json, evidence_data
from auditor.report.examples import EXAMPLE_CHARS, Fields, evidence_fields, said_in, turn_shown
from auditor.report.printer import Printer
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
        **evidence_data(trial),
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


def _own_evidence(trial: Trial, seen: Observation, others: Sequence[Observation]) -> Fields:
    """List the checks that a trial fails, and the passages and calls that the other side lacks."""
    shared = {each for other in others for each in other.reply.context}
    if any(other.reply.context[:1] != seen.reply.context[:1] for other in others):
        shared -= set(seen.reply.context[:1])  # The first counts most, so a new order matters.
    calls = {str(call) for other in others for call in other.reply.tool_calls}
    own = seen.reply._replace(
        context=tuple(each for each in seen.reply.context if each not in shared),
        tool_calls=tuple(call for call in seen.reply.tool_calls if str(call) not in calls),
    )
    failing = [
        (f.check, one_line(f.reason, EXAMPLE_CHARS))
        for f in trial.findings
        if f.grade is Grade.FAIL
    ]
    return failing + evidence_fields(seen._replace(reply=own), 2)


class FlipPrinter(Printer):
    def __init__(self, said: Answers, shown: int) -> None:
        super().__init__()
        self._said = said
        self._shown = shown

    def flips(self, found: Difference, names: tuple[str, str], rate: str) -> None:
        self.examples("Got worse", found.worse, names, rate)
        self.examples("Got better", found.better, names, rate)

    def examples(
        self,
        title: str,
        rows: Sequence[Pair] | Sequence[tuple[PastTrial]],
        names: Sequence[str],
        rate: str | None = None,
    ) -> None:
        if not (rows and self._shown):
            return
        more = f"{self._shown:,} of {len(rows):,}; --show N for more"
        self.heading(title, more if len(rows) > self._shown else f"{len(rows):,}")
        for row in rows[: self._shown]:
            self.line("")
            trials, check = [self._said[seen.place] for seen in row], check_of(rate)
            turn = next(filter(None, (turn_shown(each, check) for each in trials[::-1])), None)
            self.query(row[-1].query, turn)
            parts = [
                each.at_turn(turn if turn and each.observation.turns[turn - 1 :] else None)
                for each in trials
            ]
            for name, seen, trial, part in zip(names, row, trials, parts, strict=True):
                graded = seen.outcome.graded_by(check)
                state = graded.grade if graded else seen.outcome.verdict
                cached = ", cached" if seen.outcome.cache_hit else ""
                words = said_in(part) or one_line(trial.result.reason, EXAMPLE_CHARS)
                self.field(name, f"({state}{cached}) {words}")
                for kind, text in _own_evidence(trial, part, [p for p in parts if p is not part]):
                    self.field("", f"{kind}: {text}", "dim")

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
