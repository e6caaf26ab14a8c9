"""Gives a row of another tool's file the columns that ours have. Plain names are in `names`."""

import re
from collections.abc import Callable
from functools import lru_cache

from auditor.holdout.columns import Needs
from auditor.holdout.foreign import (
    bedrock,
    conversations,
    deepeval,
    flattened,
    langsmith,
    passages,
    promptfoo,
    ragas,
)
from auditor.holdout.foreign.translation import Translation
from auditor.holdout.names import likeliest
from auditor.holdout.rows import Row, fold
from auditor.settings.holdout import FieldSettings

_Reader = Callable[[Translation], None]
_READERS: tuple[tuple[str, _Reader], ...] = (
    (ragas.COLUMNS, ragas.read),
    (bedrock.COLUMNS, bedrock.read),
    (flattened.COLUMNS, flattened.read),
    (f"{langsmith.COLUMNS}|{flattened.COLUMNS}", langsmith.read),
    (conversations.COLUMNS, conversations.read),
    (promptfoo.COLUMNS, promptfoo.read),
    (deepeval.COLUMNS, deepeval.read),
    (passages.COLUMNS, passages.read),
)
"""Each with a pattern for the folded names that call for it."""


def translated(row: Row, fields: FieldSettings, needs: Needs) -> Row:
    """Return the row in our terms, with the file's own as its `filed` if they differ."""
    if not (readers := _readers(row.columns)):
        return row
    translation = Translation(row, fields, needs)
    for read in readers:
        read(translation)
    return translation.result()


def is_wrapped(row: Row, fields: FieldSettings) -> bool:
    """Say whether a translated row's query lay inside another tool's structure."""
    return bool(row.filed) and not (fields.query or likeliest("query", row.own_columns))


@lru_cache(maxsize=256)
def _readers(columns: tuple[str, ...]) -> list[_Reader]:
    names = [*map(fold, columns)]
    return [read for wanted, read in _READERS if any(re.fullmatch(wanted, n) for n in names)]
