"""Lays fixes over a hold-out, with the result that the same edits of its file would have.

Laying them over that result changes nothing, so the exported file can take the original's place.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from auditor.errors import InputError
from auditor.holdout.additions import added_query
from auditor.holdout.collection import MAX_MUST_PASS, Holdout
from auditor.holdout.columns import Needs
from auditor.holdout.fix import Fix, FixedRow, FixKind, FixState, Overlay
from auditor.holdout.fixer import Fixer
from auditor.holdout.slices import MAX_SLICE_VALUES
from auditor.model import Query
from auditor.settings.holdout import HoldoutSettings


def lay_over(
    filed: Holdout,
    fixes: Sequence[Fix],
    settings: HoldoutSettings,
    needs: Needs,
    left_out: Collection[int] = (),
) -> Holdout:
    """Return a file's hold-out with its fixes. Raises InputError if that file would be refused."""
    if not fixes:
        return filed
    fixer, texts = Fixer(fixes, left_out), {each.query for each in fixes}
    rows = {query.key: fixer.fix(query) for query in filed if query.text in texts}
    queries, reserve, must_pass = (
        _fixed(each, rows) for each in (filed.queries, filed.reserve, filed.must_pass)
    )
    holdout = replace(filed, queries=queries, reserve=reserve, must_pass=must_pass, unfixed=filed)
    added = [*_added_rows(fixer, holdout, settings, needs)]
    must_pass += [row.now for row in added if row.now]
    fixer.settle_rows_gone(filed)
    _require_usable(holdout, needs)
    text_keys: dict[int, int] = {}
    if filed.text_keys:  # No fix changes a row's text, so none moves it across the reserve's line.
        was = {row.now.key: key for key, row in rows.items() if row.now}
        keys = (query.key for query in chain(queries, reserve))
        text_keys = {key: filed.text_keys[was.get(key, key)] for key in keys}
    overlay = Overlay(fixes, left_out, fixer.states, [*rows.values(), *added])
    return replace(holdout, text_keys=text_keys, fixed=fixer.fixed(), overlay=overlay)


def _fixed(queries: Sequence[Query], rows: Mapping[int, FixedRow]) -> list[Query]:
    found: dict[int, Query] = {}
    for query in queries:
        if now := rows[query.key].now if query.key in rows else query:
            found.setdefault(now.key, now)  # Twins that have become alike count once.
    return [*found.values()]


def _added_rows(
    fixer: Fixer, holdout: Holdout, settings: HoldoutSettings, needs: Needs
) -> Iterator[FixedRow]:
    """Yield the rows that fixes add, but for those whose id or text the hold-out has."""
    adding = [each for each in fixer.fixes if each.kind is FixKind.ADD and each.query]
    names = {name for each in adding for name in (each.row_id, each.query)}
    known = [q for q in chain(holdout, holdout.held_back) if q.id in names or q.text in names]
    for fix in adding:
        try:
            query = added_query(fix, holdout.as_filed, settings, needs)
        except InputError:
            if fixer.stands(fix):
                raise
            continue
        same = [each for each in known if each.id == query.id or each.text == query.text]
        if fixer.stands(fix) and same:
            if any(_has_all_of(query, each) for each in same):
                fixer.states[fix.id] = FixState.IN_THE_FILE
            continue
        yield (row := fixer.add(fix, query))
        known += [row.now] if row.now else []


def _has_all_of(added: Query, row: Query) -> bool:
    is_alike = (row.text, row.answerable) == (added.text, added.answerable)
    return is_alike and {*added.references} <= {*row.references}


def _require_usable(holdout: Holdout, needs: Needs) -> None:
    """Make those checks of a whole file that a fix can make it fail."""
    filed, remedy = holdout.as_filed, "Add rows to the file first."
    if (filed.queries and not holdout.queries) or not any(holdout):
        aside = " outside the reserve" * bool(holdout.reserve)
        raise InputError(f"no query would be left{aside}. {remedy}")
    lacks_references = needs.references and not any(each.references for each in holdout)
    if lacks_references and any(each.answerable for each in holdout):
        raise InputError(f"no row would have a reference, which the contracts need. {remedy}")
    if len(holdout.must_pass) > MAX_MUST_PASS:
        raise InputError(f"it would pass the limit of {MAX_MUST_PASS} must-pass rows. Flag some.")
    if needs.slices and holdout.must_pass != filed.must_pass:
        slices = Counter(each.column for each in {s for query in holdout for s in query.slices})
        if slices.most_common(1)[0][1] > MAX_SLICE_VALUES:
            raise InputError(
                f"`by: {slices.most_common(1)[0][0]}` would find more than the limit of "
                f"{MAX_SLICE_VALUES} values. Group some in the file."
            )
