"""Gathers a file's rows into queries, with the checks that take the whole file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from auditor.holdout.canary import ID, MARK
from auditor.holdout.columns import ABSENT, Layout, Needs, list_columns
from auditor.holdout.dates import SET_THE_ORDER, has_two_way_date
from auditor.holdout.fix import Overlay
from auditor.holdout.foreign import translated
from auditor.holdout.names import OWN_NAMES
from auditor.holdout.queries import make_query
from auditor.holdout.rows import Row, RowError
from auditor.holdout.slices import Slicer
from auditor.model import Expectation, Fixed, Query
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.template import HISTORY

MAX_MUST_PASS = 500

_REPEATED = "rows that repeat an earlier one count once"
_REPEATED_ELSEWHERE = "rows that repeat an earlier one in another slice count only in the first"
_ONLY_ID_DIFFERS = (
    "queries that differ from an earlier one only by id count again, which overstates n"
)
_REFERENCE_DIFFERS = (
    "queries that repeat an earlier one with another reference are judged by each in turn; "
    "to accept either, write `a|b` in one row, and set `holdout.separator`"
)
_NO_REFERENCE = (
    "queries with no reference are asked, but left out of falsification_rate and correct_rate"
)
_NOT_IMPORTED = (
    "rows with an assertion that was not imported can fail, but are otherwise unsure and never "
    "pass; delete it (after an import, the row's `not_imported`), and if it matters, write a "
    "check in its place"
)
_HELD_BACK = "rows from `auditor promote` are not asked until they have a reference"
_LOOKS_LIKE_LIST = (
    "references that look like lists are taken as one answer; "
    "write `a|b`, and set `holdout.separator`"
)
_TWO_WAY_DATE = (
    f"references with a date whose day or month may be first match only that text. {SET_THE_ORDER}"
)
_OLD_ANSWER = (
    "it has only an `answer`, which in other rows is the bot's own and stands beside a reference. "
    "Name the column of references in `holdout.fields.expected`."
)


@dataclass(frozen=True)
class Holdout:
    queries: Sequence[Query]
    warnings: Sequence[str]
    reserve: Sequence[Query] = ()
    """Set aside, and not among `queries`. Only the database knows which have been sent since."""
    text_keys: Mapping[int, int] = field(default_factory=dict)
    """By query key, if a reserve is set."""
    canaries: Sequence[Query] = ()
    """Planted rows, and not among `queries`. Their references are secrets."""
    must_pass: Sequence[Query] = ()
    """Asked in every run, and not among `queries`: they were chosen, so are no fair sample."""
    held_back: Sequence[Query] = ()
    """Promoted from live traffic, and never asked, as nobody has yet said what is right."""
    fixed: Sequence[Fixed] = ()
    """One for each sampled row that a fix has changed, also once the file has that change."""
    first_row: Row = field(default_factory=lambda: Row(0), compare=False)
    """It shows what form a new row must have."""
    overlay: Overlay = field(default_factory=Overlay)
    unfixed: "Holdout | None" = None
    """The file's own, if fixes are laid over it."""

    @property
    def as_filed(self) -> "Holdout":
        return self.unfixed or self

    def __iter__(self) -> Iterator[Query]:
        """Yield every query that a run may ask."""
        return chain(self.queries, self.reserve, self.must_pass)


class _RowWarnings:
    """Counts the rows that each warning is about, and keeps the first of them."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._first: dict[str, Row] = {}

    def add(self, note: str, row: Row) -> None:
        self.counts[note] += 1
        self._first.setdefault(note, row)

    def warnings(self) -> Iterable[str]:
        for note, row in self._first.items():
            where = f"on line {row.line}" if row.line else f"at {row.within}"
            yield f"{note} ({self.counts[note]:,} in all, the first {where})."


def collect(rows: Iterable[Row], settings: HoldoutSettings, needs: Needs) -> Holdout:
    layouts: dict[tuple[tuple[str, ...], tuple[int, ...]], Layout] = {}
    queries: dict[int, Query] = {}
    canaries: list[Query] = []
    must_pass: list[Query] = []
    held_back: list[Query] = []
    first_with_text: dict[str, Query] = {}
    notes, slicer = _RowWarnings(), Slicer()
    unseen_roles = {role for role, name in settings.fields if name}
    first_row = Row(0)
    answers_taken, answers_passed_over = None, False
    for filed in rows:
        row = translated(filed, settings.fields, needs)
        if (layout := layouts.get(shape := (row.columns, row.levels))) is None:
            first_row = first_row if layouts else _as_form(row)
            layout = layouts[shape] = Layout(row, settings.fields, needs)
            answers_taken = answers_taken or (row if layout.takes_answers else None)
            answers_passed_over |= layout.passes_over_answers
            if answers_taken and answers_passed_over:
                raise RowError(answers_taken, _OLD_ANSWER)
        for note in row.notes:
            notes.add(note, row)
        if unseen_roles:
            unseen_roles -= {r for r, get in layout.roles.items() if get(row.cells) is not ABSENT}
        is_promoted = layout.promoted_from and layout.promoted_from(row.cells)
        query = make_query(row, layout, settings)
        if is_promoted and query.expects is Expectation.UNKNOWN and not _brings_checks(query):
            held_back.append(query)
            notes.add(_HELD_BACK, row)
            continue
        if MARK in query.text and ID.search(query.text) and not is_promoted:
            canaries.append(query)
            continue
        if layout.slices:
            query = query._replace(slices=slicer.slices(row, layout.slices))
        if (first := queries.setdefault(query.key, query)) is not query:
            notes.add(_REPEATED if first.slices == query.slices else _REPEATED_ELSEWHERE, row)
            continue
        if query.must_pass:
            must_pass.append(query)
            if len(must_pass) > MAX_MUST_PASS:
                remedy = "Hold the rest to a contract, as each is asked in every run."
                raise RowError(row, f"past the limit of {MAX_MUST_PASS} must-pass rows. {remedy}")
        twin = first_with_text.setdefault(query.text, query)
        if twin is not query and query.values == twin.values:
            same = query.references == twin.references
            notes.add(_ONLY_ID_DIFFERS if same else _REFERENCE_DIFFERS, row)
        if query.expects is Expectation.UNKNOWN:
            if needs.references or not (needs.checks or _brings_checks(query)):
                notes.add(_NO_REFERENCE, row)
        elif query.references and query.references[0].startswith(('["', "['")):
            notes.add(_LOOKS_LIKE_LIST, row)
        if any(getattr(each, "not_imported", None) for each in query.checks.values()):
            notes.add(_NOT_IMPORTED, row)
        if not settings.dates and any(map(has_two_way_date, query.references)):
            notes.add(_TWO_WAY_DATE, row)

    if canaries and not queries:
        raise RowError(
            0,
            "holds only canaries. Add them to a hold-out of ordinary queries, or name this file "
            "in `auditor canary ask AUDIT --file`.",
        )
    if not queries:
        raise RowError(
            0,
            "holds no queries. Write a header such as `query,expected` and a row for each query, "
            "or in JSON an object for each.",
        )
    kept = list(queries.values())
    found = list_columns(dict.fromkeys(column for columns, _ in layouts for column in columns))
    unseen = [f"`holdout.fields.{role}`, `{dict(settings.fields)[role]}`" for role in unseen_roles]
    checked = {column for check in needs.checks.values() for column in check.columns()}
    unseen += [
        f"the target's `{c}`"
        for c in needs.columns
        if c != HISTORY and all(c not in part.values for q in kept for part in q.parts)
    ]
    unseen += [
        f"the {'check' if c in checked else 'judge'}'s `{c}`"
        for c in needs.for_judge
        if all(c not in part.for_judge for q in kept for part in q.parts)
    ]
    unseen += [f"`by: {column}`" for column in needs.slices if column not in slicer.found]
    if unseen:
        raise RowError(0, f"nothing matches {min(unseen)}. Correct the name.", found)
    # Unanswerable queries need no references, unless the others' column may have been missed.
    has_column = any("expected" in layout.roles for layout in layouts.values())
    is_judged = any(q.references or (has_column and not q.answerable) for q in kept)
    if needs.references and notes.counts[_NO_REFERENCE] and not is_judged:
        brought = sorted({name for q in kept for part in q.parts for name in part.checks})
        checked_by = "".join(f" Its own checks give `{n}_failure_rate`." for n in brought[:1])
        raise RowError(
            0,
            "the contracts need references, and no row has one. Call their column one of "
            f"{', '.join(OWN_NAMES['expected'])}, or set `holdout.fields.expected`.{checked_by}",
            found,
        )
    warnings = [f"{settings.path}: {each}" for each in (*notes.warnings(), *slicer.warnings())]
    sampled = [query for query in kept if not query.must_pass] if must_pass else kept
    return Holdout(
        sampled,
        warnings,
        canaries=canaries,
        must_pass=must_pass,
        held_back=held_back,
        first_row=first_row,
    )


def _as_form(row: Row) -> Row:
    return row._replace(cells=(), source=None, filed=row.filed and _as_form(row.filed))


def _brings_checks(query: Query) -> bool:
    return any(part.checks or part.expected_tools is not None for part in query.parts)
