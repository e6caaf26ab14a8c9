"""Turns a row into a query."""

import json
from collections.abc import Collection, Mapping, Sequence
from hashlib import blake2b
from types import MappingProxyType
from typing import Any

from auditor.holdout.also_accepted import read_accepted
from auditor.holdout.columns import ABSENT, Getter, Layout
from auditor.holdout.dates import settled
from auditor.holdout.demands import read_checks, read_expected_tools, structured
from auditor.holdout.names import ALSO_ACCEPTED, USUAL_NAMES
from auditor.holdout.promoted import unescaped
from auditor.holdout.rows import Row, RowError, fold
from auditor.holdout.values import cell_text, flag, is_answerable, messages_text, references_in
from auditor.model import MAX_TURNS, Query
from auditor.printable import one_line
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.template import HISTORY

_NONE: Mapping[str, Any] = MappingProxyType({})
_FURTHER_ROLES = ("turns", "expected_tools", "checks", "must_pass")
_TURN_ROLES = {
    name: role
    for role, names in USUAL_NAMES.items()
    for name in names
    if role not in ("id", "turns", "must_pass")
}
_TURNS = '[{"query": "Do you ship abroad?", "expected": "Yes"}, {"query": "To Peru?"}]'
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def make_query(row: Row, layout: Layout, settings: HoldoutSettings) -> Query:
    if layout.promoted_from and layout.promoted_from(row.cells):
        row = unescaped(row)
    cells = {role: get(row.cells) for role, get in layout.roles.items()}
    query_id, values = cell_text(cells.get("id")).strip() or None, _present(row, layout.values)
    for_judge = _present(row, layout.for_judge) if layout.for_judge else _NONE
    if cells.keys().isdisjoint(_FURTHER_ROLES):
        text, references, answerable = _question(cells, settings, row)
        key = _key([query_id, sorted(references), answerable, values])
        return Query(key, query_id, text, references, answerable, values, (), for_judge)
    must_pass = flag(cells, "must_pass", row) or False
    blank = Query(0, query_id, "", (), True, values, (), for_judge, must_pass=must_pass)
    if (turns := structured(cells.get("turns"), "turns", _TURNS, row)) not in (None, []):
        query = _with_turns(blank, cells, turns, settings, row, layout)
    else:
        query = _asking(blank, cells, settings, row, layout)
    return query._replace(key=_key(_identity(query)))


def with_references(query: Query, references: Sequence[tuple[str, ...]]) -> Query:
    """Return the query that its row would be with these references for each of its parts."""
    pairs = zip(query.parts, references, strict=True)
    parts = [part._replace(references=own) for part, own in pairs]
    query = _conversation(query, parts) if query.turns else parts[0]
    return query._replace(key=_key(_identity(query)))


def hash_of_demands(query: Query) -> int:
    """Hash all of a row but its references and the values sent. Stored fixes hold this."""
    bare = (_identity(part._replace(references=(), values={})) for part in query.parts)
    return _key([query.text, query.must_pass, *bare])


def hashes_of_values(query: Query) -> dict[str, int]:
    """Hash each value that is sent, by its turn and column. Stored fixes hold these."""
    parts = enumerate(query.parts, 1)
    return {f"{n} {name}": _key([each]) for n, part in parts for name, each in part.values.items()}


def _key(identity: list[Any]) -> int:
    """Stored trials are found by this key, so the way it is computed must never change."""
    digest = blake2b(_canonical(identity).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _identity(query: Query) -> list[Any]:
    checks = {name: c and c.model_dump(exclude_unset=True) for name, c in query.checks.items()}
    tools = None if query.expected_tools is None else [each[:3] for each in query.expected_tools]
    further = [tools, checks, [*map(_identity, query.turns)], query.must_pass]
    plain = [query.id, sorted(query.references), query.answerable, query.values]
    return plain + further if tools is not None or any(further) else plain


def _question(
    cells: dict[str, Any], settings: HoldoutSettings, row: Row, within: str = ""
) -> tuple[str, tuple[str, ...], bool]:
    asked = cells.get("query")
    text = asked if type(asked) is str else messages_text(asked) or cell_text(asked)
    if not text or text.isspace() or asked == []:
        if within:
            raise RowError(row, f"`{within}query` is blank. Write it, or delete the turn.")
        raise RowError(row, "the query is blank. Write it, or delete the row.")
    if not is_answerable(cells, row):
        return text, (), False
    references = references_in(cells.get("expected"), settings.separator, row)
    references = settled(references, text, settings, row)
    if ALSO_ACCEPTED in cells:
        more = read_accepted(cells[ALSO_ACCEPTED], row, within)
        references = tuple(dict.fromkeys(references + more))
    return text, references, True


def _asking(
    base: Query,
    cells: dict[str, Any],
    settings: HoldoutSettings,
    row: Row,
    layout: Layout,
    within: str = "",
) -> Query:
    """Make the query of a row, or of one turn, from what it asks and demands."""
    text, references, answerable = _question(cells, settings, row, within)
    needs = layout.needs
    if not needs.recorded and (lacking := set(needs.columns) - {HISTORY, *base.values}):
        problem = f"no column for the placeholder {{{{{min(lacking)}}}}}"
        raise RowError(row, f"{problem}. Correct it, or add one.")
    own = read_checks(cells.get("checks"), needs.checks, row, within)
    return base._replace(
        text=text,
        references=references,
        answerable=answerable,
        expected_tools=read_expected_tools(cells.get("expected_tools"), row, within),
        checks={**base.checks, **own} if own else base.checks,
    )


def _with_turns(
    base: Query,
    cells: dict[str, Any],
    turns: Any,
    settings: HoldoutSettings,
    row: Row,
    layout: Layout,
) -> Query:
    if not isinstance(turns, list):
        raise RowError(row, f"`turns` is no list. Write it like {_TURNS}.")
    if len(turns) > MAX_TURNS:
        raise RowError(row, f"`turns` is past the limit of {MAX_TURNS} turns. Split the row.")
    for role in ("query", "expected", ALSO_ACCEPTED, "expected_tools"):
        if cell_text(cells.get(role)).strip() or not is_answerable(cells, row):
            what = role if is_answerable(cells, row) else "answerable"
            raise RowError(row, f"it has both `turns` and `{what}`. Move that into its turn.")
    columns, read = layout.needs.columns, layout.needs.for_judge
    values = {name: each for name, each in base.values.items() if name != "query"}
    shared = base._replace(
        checks=read_checks(cells.get("checks"), layout.needs.checks, row), must_pass=False
    )
    asked = []
    for index, turn in enumerate(turns):
        given = _turn_cells(turn, f"turns[{index}]", [*columns, *read], row)
        sent = values | {name: given[name] for name in columns if name in given}
        own = shared._replace(
            values=sent, for_judge={**base.for_judge, **{n: given[n] for n in read if n in given}}
        )
        asked.append(_asking(own, given, settings, row, layout, f"turns[{index}]."))
    return _conversation(base._replace(values=values), asked)


def _conversation(base: Query, asked: Sequence[Query]) -> Query:
    references = tuple(
        f"turn {number}: {' or '.join(turn.references)}"
        for number, turn in enumerate(asked, 1)
        if turn.references
    )
    return base._replace(
        text="\n".join(turn.text for turn in asked),
        references=references,
        answerable=bool(references) or all(turn.answerable for turn in asked),
        turns=tuple(asked),
    )


def _turn_cells(turn: Any, within: str, columns: Collection[str], row: Row) -> dict[str, Any]:
    """Give a turn's values by role or column. A misspelt key would leave the turn unjudged."""
    turn = {"query": turn} if isinstance(turn, str) else turn
    if not isinstance(turn, dict):
        raise RowError(row, f"`{within}` is no object. Write `turns` like {_TURNS}.")
    known, found = {fold(name): name for name in columns} | _TURN_ROLES, {}
    for key, value in turn.items():
        if (role := known.get(fold(key))) is None or role in found:
            problem = "is unknown" if role is None else f"gives the `{role}` a second time"
            keys = ", ".join(dict.fromkeys(known.values()))
            raise RowError(row, f"`{within}.{one_line(key, 40)}` {problem}. A turn has: {keys}.")
        found[role] = value
    return found


def _present(row: Row, getters: dict[str, Getter]) -> dict[str, Any]:
    return {name: value for name, get in getters.items() if (value := get(row.cells)) is not ABSENT}
