"""Finds which of a row's columns plays which role."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from auditor.holdout.names import (
    ALSO_ACCEPTED,
    ANSWERS,
    OWN_NAMES,
    USUAL_NAMES,
    like_a_reference,
    likeliest,
    sign_of_a_log,
)
from auditor.holdout.promoted import PROMOTED_FROM
from auditor.holdout.rows import Row, RowError, fold
from auditor.settings.checks import BaseCheck
from auditor.settings.holdout import FieldSettings
from auditor.settings.paths import compile_path
from auditor.settings.template import HISTORY

_WRAPPERS = ("inputs", "conversationturns", "conversation", "messages", "vars")
"""Other tools keep their queries inside these."""
_REFERENCE_ROLES = [role for role in USUAL_NAMES if role not in ("query", "id", "must_pass")]
_PRIVATE_ROLES = {
    "query": "query",
    "turns": "query",
    "expected": "reference",
    ALSO_ACCEPTED: "reference",
}

ABSENT: Any = object()
Getter = Callable[[Any], Any]
"""Takes a row's cells, and gives a value or ABSENT."""


@dataclass(frozen=True)
class Needs:
    """What an audit takes from its hold-out."""

    columns: Collection[str] = ("query",)
    """The columns that the target takes, as the config spells them."""
    recorded: bool = False
    """Whether those hold recorded replies: none is then the reference, and any may be absent."""
    references: bool = False
    """Whether a contract needs references."""
    slices: Collection[str] = ()
    """The columns that contracts are `by`."""
    for_judge: Collection[str] = ()
    """The columns that the judge and the checks read."""
    checks: Mapping[str, BaseCheck] = field(default_factory=dict)
    """The config's checks, whose terms a row may set."""


def wanted_names(fields: FieldSettings, needs: Needs) -> set[str]:
    names = [name for usual in USUAL_NAMES.values() for name in usual]
    names += [*_WRAPPERS, "outputs", "inputs.question", "inputs.query", "__expected", "__expected1"]
    names += [*needs.columns, *needs.slices, *needs.for_judge]
    return set(map(fold, [*names, *filter(None, dict(fields).values())]))


def query_names(fields: FieldSettings) -> set[str]:
    """Give the folded names that the query's column may have."""
    named = (
        {fold(fields.query), *_steps(fields.query)[:1]}
        if fields.query
        else (*USUAL_NAMES["query"], *_WRAPPERS)
    )
    return {*named, fold(fields.turns or "turns")}


class Layout:
    """How to read the rows that have one set of columns."""

    def __init__(self, row: Row, fields: FieldSettings, needs: Needs) -> None:
        self._row, self.needs = row, needs
        chosen = {role: name for role, name in fields if name}
        replies = set(needs.columns) - {"query"} if needs.recorded else set()
        taken = set(map(fold, [*chosen.values(), *replies]))
        # These two are everyday words, which a config may use for something else.
        used = [*chosen.values(), *needs.columns, *needs.slices, *needs.for_judge]
        taken |= {"turns", "checks"} & {step for name in used for step in _steps(name)[:1]}
        names = {role: chosen.get(role) or self._usual(role, taken) for role in USUAL_NAMES}
        self.names, self.promoted_from = names, self._getter(PROMOTED_FROM)
        self.roles = {role: get for role, name in names.items() if (get := self._getter(name))}
        if not self.roles.keys() & {"query", "turns"}:
            looked_for = chosen.get("query") or ", ".join(OWN_NAMES["query"])
            raise self._error(f"no query column ({looked_for})", "Set `holdout.fields.query`.")
        if "answerable" in self.roles and "is_impossible" in self.roles:
            raise self._error("both `answerable` and `is_impossible`", "Keep one of them.")
        self.takes_answers = "expected" not in chosen and fold(names["expected"] or "") in ANSWERS
        """Whether only a name such as `answer` says that its column holds references."""
        self.passes_over_answers = not self.takes_answers and any(
            fold(each) in ANSWERS for each in row.columns
        )
        if self.takes_answers:
            self._refuse_old_answers(taken)

        references = [name for role in _REFERENCE_ROLES if (name := names[role])]
        self.values: dict[str, Getter] = {}
        for column in sorted(needs.columns):
            name = column if column in replies else names.get(column) or column
            if any(_reveals(name, reference, needs.recorded) for reference in references):
                raise RowError(
                    row,
                    f"`{column}` is the reference, which a target never sees. Give the target "
                    "another column, or name the reference in `holdout.fields.expected`.",
                )
            is_role = column in self.roles or needs.recorded
            if get := self._getter(name, paths=is_role):
                self.values[column] = get
            # Each turn of a conversation may give the column itself.
            elif not (needs.recorded or column == HISTORY or "turns" in self.roles):
                raise self._error(
                    f"no column for the placeholder {{{{{column}}}}}", "Correct it, or add one."
                )

        self.for_judge = {
            column: get
            for column in needs.for_judge
            if (get := self._getter(names.get(column) or column))
        }
        self.slices = {
            column: self._slice_getter(column, names) for column in sorted(set(needs.slices))
        }

    def _refuse_old_answers(self, taken: set[str]) -> None:
        row, answer = self._row, self.names["expected"]
        levels = row.levels or [0] * len(row.columns)
        own = [c for c, level in zip(row.columns, levels, strict=True) if not level]
        if rival := like_a_reference(each for each in own if fold(each) not in taken):
            raise self._error(
                f"`{answer}` and `{rival}` could each be the `expected` column",
                "Choose one with `holdout.fields.expected`.",
            )
        if not self.needs.recorded and (sign := sign_of_a_log(own)):
            raise self._error(
                f"`{answer}` stands beside `{sign}`, so this seems to be a log of the bot's own "
                "answers, which are no references",
                "Add a column `expected` for the right answers, which may be blank. If these are "
                f"all right, name `{answer}` in `holdout.fields.expected`.",
            )

    def _slice_getter(self, column: str, names: dict[str, str | None]) -> Getter:
        name = names.get(column) or column
        for role, what in _PRIVATE_ROLES.items():
            if (private := names[role]) and _overlap(name, private):
                raise RowError(
                    self._row,
                    f"`by: {column}` would put the {what} into metric labels and pages. "
                    "Slice by another column, such as a category.",
                )
        return self._getter(name) or (lambda _: ABSENT)

    def _usual(self, role: str, taken: set[str]) -> str | None:
        free = set(USUAL_NAMES[role]) - taken
        levels = self._row.levels or [0] * len(self._row.columns)
        # An ancestor's id names the ancestor, not the query.
        candidates = [
            (level, column)
            for level, column in zip(levels, self._row.columns, strict=True)
            if fold(column) in free and not (level and role == "id")
        ]
        found = likeliest(role, [c for level, c in candidates if level == min(candidates)[0]])
        if len(found) > 1:
            raise self._error(
                f"`{found[0]}` and `{found[1]}` could each be the `{role}` column",
                f"Choose one with `holdout.fields.{role}`.",
            )
        return found[0] if found else None

    def _getter(self, name: str | None, *, paths: bool = True) -> Getter | None:
        if name is None:
            return None
        columns = self._row.columns
        found = [i for i, column in enumerate(columns) if column == name] or [
            i for i, column in enumerate(columns) if fold(column) == fold(name)
        ]
        if len(found) > 1:
            raise self._error(f"two columns are called `{name}`", "Rename one of them.")
        if found:
            return itemgetter(found[0])
        if not (paths and re.search(r"[$.\[]", name)):
            return None
        try:
            find = compile_path(name)
        except ValueError as error:
            raise self._error(f"no column `{name}`", f"{error}.") from None

        def get(cells: Any) -> Any:
            matches = find(dict(zip(columns, cells, strict=True)))
            return matches[0] if len(matches) == 1 else matches or ABSENT

        return get

    def _error(self, problem: str, remedy: str) -> RowError:
        return RowError(self._row, f"{problem}. {remedy}", list_columns(self._row.own_columns))


def list_columns(columns: Collection[str]) -> str:
    """List the columns for an error's quote: with no header, they are a query and its answer."""
    listed = ", ".join(filter(None, columns))
    return f"The columns found are: {listed[:500]}."


def _reveals(name: str, reference: str, recorded: bool) -> bool:
    """Say whether taking `name` gives away the reference, which may lie inside that column."""
    if fold(name) == fold(reference):
        return True
    return not recorded and _steps(reference)[:1] == [fold(name)]


def _overlap(name: str, other: str) -> bool:
    """Say whether one column or path lies inside the other, whichever items of a list they take."""
    ours, theirs = (
        [step for step in _steps(path) if not re.fullmatch(r"[*\d:_]+", step)] or [fold(path)]
        for path in (name, other)
    )
    return all(a == b for a, b in zip(ours, theirs, strict=False))


def _steps(path: str) -> list[str]:
    return [fold(step) for step in re.findall(r"[^$.\['\"\]]+", path)]
