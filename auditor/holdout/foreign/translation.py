"""A row while it is being put into our terms."""

import re
from typing import Any

from auditor.holdout.columns import Needs
from auditor.holdout.demands import structured
from auditor.holdout.names import likeliest
from auditor.holdout.rows import Row, RowError, fold
from auditor.settings.holdout import FieldSettings


class Translation:
    def __init__(self, row: Row, fields: FieldSettings, needs: Needs) -> None:
        self.row, self.fields, self.needs = row, fields, needs
        self._columns, self._cells = [*row.columns], [*row.cells]
        self._positions = {fold(name): at for at, name in enumerate(row.columns)}
        self._notes: list[str] = []
        self._is_changed = False

    def get(self, column: str) -> Any:
        at = self._positions.get(fold(column))
        return None if at is None else self._cells[at]

    def has(self, column: str) -> bool:
        return fold(column) in self._positions

    def put(self, column: str, value: Any) -> None:
        if (at := self._positions.setdefault(fold(column), len(self._cells))) == len(self._cells):
            self._columns.append(column)
            self._cells.append(None)
        self._cells[at], self._is_changed = value, True

    def column_of(self, role: str) -> str:
        """Name the column that has a role, or that would be added for it."""
        named: str | None = getattr(self.fields, role)
        return named or next(iter(likeliest(role, self._columns)), role)

    def lacks(self, role: str) -> bool:
        """Say whether neither the settings nor the row's own columns fill a role."""
        return not getattr(self.fields, role) and self.get(self.column_of(role)) in (None, "")

    def wants(self, column: str) -> bool:
        """Say whether the target, the judge or a check takes a column."""
        return column in self.needs.columns or column in self.needs.for_judge

    def supply(self, role: str, value: Any) -> None:
        if self.lacks(role):
            self.put(self.column_of(role), value)

    def add_checks(self, checks: dict[str, Any]) -> None:
        """Give the row more checks, beside any of its own."""
        column = self.column_of("checks")
        own = structured(self.get(column), "checks", "{}", self.row) or {}
        if not isinstance(own, dict):
            raise RowError(self.row, "`checks` must name each check here. Write it as an object.")
        self.put(column, checks | own)

    @property
    def rubric(self) -> str | None:
        """The name of the config's `rubric` check that takes its criteria from the rows."""
        checks = self.needs.checks.items()
        return next((n for n, c in checks if getattr(c, "criteria", "") is None), None)

    def keep_private(self, column: str) -> None:
        """Refuse a config that would send or show a column that holds references."""
        sent = () if self.needs.recorded else self.needs.columns
        for name in (*sent, *self.needs.slices):
            if fold(column) in (fold(name), fold(re.split(r"[.\[]", name.removeprefix("$."))[0])):
                raise RowError(
                    self.row,
                    f"`{name}` holds the reference, which is neither sent to a target nor shown as "
                    "a slice. Use another column.",
                )

    def note(self, warning: str) -> None:
        self._notes.append(warning)

    def result(self) -> Row:
        row, added = self.row, len(self._columns) - len(self.row.columns)
        if not (self._is_changed or self._notes):
            return row
        return row._replace(
            columns=tuple(self._columns),
            cells=self._cells,
            levels=row.levels and row.levels + (0,) * added,
            filed=row,
            notes=tuple(dict.fromkeys(self._notes)),
        )
