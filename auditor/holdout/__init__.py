"""Reads a hold-out file into queries, or refuses it whole."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.columns import ABSENT, USUAL_NAMES, Layout, Needs, list_columns, wanted_names
from auditor.holdout.delimited import read_delimited
from auditor.holdout.jsonl import read_jsonl
from auditor.holdout.queries import make_query
from auditor.holdout.rows import Row, RowError
from auditor.model import Expectation, Query
from auditor.settings.holdout import HoldoutSettings

__all__ = ["Holdout", "Needs", "load_holdout"]

MAX_FILE_MIB = 256
MAX_ROWS = 1_000_000

_READERS: dict[str, Callable[[str, Collection[str]], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,  # What spreadsheets call their tab-separated files.
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
}

_REPEATED = "rows that repeat an earlier one count once"
_TWIN = "queries that differ from an earlier one only by id count again, which overstates n"
_BLANK = "queries with no reference are asked, but left out of falsification_rate and correct_rate"
_LIST = (
    "references that look like lists are taken as one answer; "
    "write `a|b`, and set `holdout.separator`"
)


@dataclass(frozen=True)
class Holdout:
    queries: Sequence[Query]
    warnings: Sequence[str]


def load_holdout(settings: HoldoutSettings, needs: Needs) -> Holdout:
    path = settings.path
    read = _READERS.get(path.suffix.lower())
    if read is None:
        raise InputError(f"{path}: unknown kind of file. Save it as .csv, .tsv or .jsonl.")
    text = read_text(
        path,
        max_mib=MAX_FILE_MIB,
        encoding=settings.encoding,
        if_undecodable="Save it as UTF-8, or set `holdout.encoding` (cp1252, utf-16, cp949, ...).",
    )
    if "\0" in text[:2]:
        raise InputError(f"{path}:1: starts with a NUL. If it is UTF-16, set `holdout.encoding`.")
    wanted = wanted_names(settings.fields, needs)
    try:
        # Counting rows is much quicker than making queries of them.
        if text.count("\n") >= MAX_ROWS:
            for row in islice(read(text, wanted), MAX_ROWS, None):
                raise RowError(row.line, f"past the limit of {MAX_ROWS:,} rows. Use a sample.")
        return _collect(read(text, wanted), settings, needs)
    except RowError as error:
        raise InputError(f"{path}:{error.line}: {error}") from None


def _collect(rows: Iterator[Row], settings: HoldoutSettings, needs: Needs) -> Holdout:
    layouts: dict[tuple[str, ...], Layout] = {}
    queries: dict[int, Query] = {}
    first_with_text: dict[str, Query] = {}
    noted: dict[str, list[int]] = defaultdict(list)
    unseen_roles = {role for role, name in settings.fields if name}
    for row in rows:
        if (layout := layouts.get(row.columns)) is None:
            layout = layouts[row.columns] = Layout(row, settings.fields, needs)
        if unseen_roles:
            unseen_roles -= {r for r, get in layout.roles.items() if get(row.cells) is not ABSENT}
        query = make_query(row, layout, settings.separator)
        if queries.setdefault(query.key, query) is not query:
            noted[_REPEATED].append(row.line)
            continue
        twin = first_with_text.setdefault(query.text, query)
        if twin is not query and query._replace(key=twin.key, id=twin.id) == twin:
            noted[_TWIN].append(row.line)
        if query.expects is Expectation.UNKNOWN:
            noted[_BLANK].append(row.line)
        elif query.references and query.references[0].startswith(('["', "['")):
            noted[_LIST].append(row.line)

    path = settings.path
    if not queries:
        raise InputError(
            f"{path}: holds no queries. Write a header such as `query,expected` and a row for "
            "each query, or in JSON Lines an object for each."
        )
    found = list_columns(dict.fromkeys(column for columns in layouts for column in columns))
    unseen = [f"`holdout.fields.{role}`, `{dict(settings.fields)[role]}`" for role in unseen_roles]
    for column in needs.columns:
        if not any(column in query.values for query in queries.values()):
            unseen.append(f"the target's `{column}`")
    if unseen:
        raise InputError(f"{path}: nothing matches {min(unseen)}. Correct the name.{found}")
    # A file of nothing but unanswerable queries needs no references.
    if needs.references and _BLANK in noted and not any(q.references for q in queries.values()):
        raise InputError(
            f"{path}: the contracts need references, and no row has one. Call their "
            f"column one of {', '.join(USUAL_NAMES['expected'])}, or set `holdout.fields.expected`."
            + found
        )
    warnings = [
        f"{path}: {note} ({len(lines):,} in all, the first on line {lines[0]})."
        for note, lines in noted.items()
    ]
    return Holdout(list(queries.values()), warnings)
