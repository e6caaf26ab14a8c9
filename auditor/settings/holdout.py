"""Where a hold-out is, and how to read it."""

from typing import Literal

from pydantic import Field, field_validator

from auditor.settings.paths import compile_path
from auditor.settings.section import FilePath, Name, Section, Share


class FieldSettings(Section):
    """For each role, a column's name or a JSONPath into the row."""

    query: Name | None = None
    expected: Name | None = None
    id: Name | None = None
    answerable: Name | None = None
    is_impossible: Name | None = None
    turns: Name | None = None
    expected_tools: Name | None = None
    checks: Name | None = None
    must_pass: Name | None = None


class HoldoutSettings(Section):
    path: FilePath
    encoding: str = "utf-8"
    sheet: Name | None = None
    records: Name | None = None
    separator: Name | None = None
    dates: Literal["day_first", "month_first", "as_written"] | None = None
    serial_dates: bool | None = None
    fields: FieldSettings = FieldSettings()
    reserve: Share = Field(0, ge=0, lt=1)

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(
                f"`{encoding}` is not an encoding. Try utf-8, utf-16, cp1252 or cp949"
            ) from None
        return encoding

    @field_validator("records")
    @classmethod
    def _is_a_path(cls, records: str | None) -> str | None:
        if records:
            compile_path(records)
        return records
