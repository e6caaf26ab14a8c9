"""Reads a labelled file into what a learner takes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from auditor.errors import InputError
from auditor.holdout.columns import list_columns
from auditor.holdout.formats import read_rows
from auditor.holdout.rows import Row, RowError, fold, place
from auditor.printable import one_line
from auditor.settings.holdout import HoldoutSettings
from auditor.settings.template import as_text
from auditor.stats.code_length import FIRST_BLOCK

_LABEL_NAMES = ("label", "labels", "class", "target", "category", "y")
_TEXT_NAMES = ("text", "query", "question", "prompt")
# In a file sorted by label, a row's number gives the label away.
_ROW_NAMES = ("", "id", "index", "unnamed:_0")
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "?")
_PLAIN_SIGNS = str.maketrans("−－．，", "--.,")
_FLAGS = {"true": 1.0, "false": 0.0}
_NUMBER_LIKE = re.compile(r"[-+−$€£(\s]*[\d.,][-+\d.,'\se]*[%$€£)]?|true|false", re.I)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FEW_CLASSES = 20


class LabelledFile(NamedTuple):
    """A file of examples, and how the user says that it is to be read."""

    path: Path
    label: str | None = None
    features: Sequence[str] = ()
    text: str | None = None
    decimal_comma: bool = False
    encoding: str = "utf-8"
    sheet: str | None = None
    records: str | None = None


class Examples(NamedTuple):
    """The labelled rows of a file, and the warnings that reading it gave."""

    features: NDArray[Any]
    """A matrix of floats, or one string a row."""
    labels: NDArray[Any]
    """Integers if the file writes them all so, else strings."""
    label_column: str
    feature_columns: list[str]
    notes: list[str]

    @property
    def is_text(self) -> bool:
        return self.features.ndim == 1


def read_examples(file: LabelledFile) -> Examples:
    """Read a file's features and labels. Raises InputError, which names the row or the flag."""
    named = [file.label] if file.label else [*_LABEL_NAMES]
    wanted = {fold(name) for name in (*named, *file.features, file.text) if name}
    reading = {"encoding": file.encoding, "sheet": file.sheet, "records": file.records}
    try:
        source = HoldoutSettings.model_validate({"path": str(file.path), **reading})
    except ValidationError as error:
        fault = error.errors()[0]
        said = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"--{fault['loc'][0]}: {said}.") from None
    try:
        return _examples(list(read_rows(source, wanted)), file)
    except RowError as error:
        said = f"{place(source.path, error.row)}: {error}"
    except InputError as error:
        said = str(error)
    # The readers name a config's keys, and this command has flags for them.
    said = re.sub(r"`holdout\.(encoding|sheet|records)`", r"--\1", said)
    raise InputError(re.sub(r'`records: (".*?")`', r"--records \1", said))


def _examples(everything: list[Row], file: LabelledFile) -> Examples:
    if not everything:
        raise RowError(0, "has no rows. It needs a header, and a row for each example.")
    label, names = _choose(everything, file)
    rows = [row for row in everything if _cell(row, label)]
    labels = [normalize("NFC", _cell(row, label)) for row in rows]
    notes = _check_labels(labels, label)
    if unlabelled := len(everything) - len(rows):
        notes.append(f"Rows left out for having no label: {unlabelled:,}.")

    features: NDArray[Any]
    if file.text or (len(names) == 1 and _is_text([_cell(row, names[0]) for row in rows])):
        features = np.array([_cell(row, names[0]) for row in rows], dtype=object)
        distinct = len(set(features))
    else:
        features = np.array([[_number(row, name, file) for name in names] for row in rows])
        distinct = len({row.tobytes() for row in features})
        if missing := np.isnan(features).sum():
            notes.append(f"Missing numbers, which the learner gets as NaN: {missing:,}.")
    if repeats := len(rows) - distinct:
        notes.append(
            f"Rows that repeat another's features: {repeats:,}. Memory alone can save bits on them."
        )
    are_integers = all(map(_INTEGER.fullmatch, set(labels)))
    values = np.array(list(map(int, labels))) if are_integers else np.array(labels, dtype=object)
    return Examples(features, values, label, names, notes)


def _choose(rows: list[Row], file: LabelledFile) -> tuple[str, list[str]]:
    """Find the label's column and the features', as the file spells them."""
    headers = dict.fromkeys(row.columns for row in rows)
    columns = list(dict.fromkeys(name for header in headers for name in header))

    def find(names: Sequence[str], flag: str) -> str:
        for name in names:
            found = [column for column in columns if fold(column) == fold(name)]
            if found:
                return name if name in found else found[0]
        problem = f"no column `{'` or `'.join(names)}`. Name one with {flag}."
        raise RowError(0, problem, list_columns(tuple(columns)))

    label = find([file.label] if file.label else _LABEL_NAMES, "--label")
    if file.text:
        features = [find([file.text], "--text")]
    elif file.features:
        features = [find([name], "--feature") for name in file.features]
    else:
        others = [name for name in columns if fold(name) not in (*_ROW_NAMES, fold(label))]
        features = [name for name in others if fold(name) in _TEXT_NAMES] or others
    if label in features:
        raise RowError(0, f"`{label}` is the label, so it can't be a feature too. Name another.")
    if not features:
        raise RowError(0, f"has no column to predict `{label}` from. Add numbers or a text.")
    for name in (label, *features):
        if any(header.count(name) > 1 for header in headers):
            raise RowError(0, f"two columns are named `{name}`. Rename one.")
    return label, features


def _cell(row: Row, column: str) -> str:
    value = row.cells[row.columns.index(column)] if column in row.columns else None
    if isinstance(value, list | dict):
        raise RowError(
            row,
            f"`{column}` holds several values. Give each a column of its own, or choose other "
            "columns with --label, --feature or --text.",
        )
    return "" if value is None else as_text(value).strip()


def _check_labels(labels: list[str], column: str) -> list[str]:
    """Refuse labels that can't be classes, and return warnings of likely typos."""
    classes = Counter(labels)
    if len(labels) <= FIRST_BLOCK:
        raise RowError(
            0,
            f"too few rows have a `{column}` ({len(labels)}). The first {FIRST_BLOCK} only train "
            f"the learner, so it needs at least {FIRST_BLOCK + 1}, and dozens to show anything.",
        )
    if len(classes) == 1:
        raise RowError(0, f"`{column}` has one class only. It needs rows of at least two.")
    if len(classes) > max(_FEW_CLASSES, len(labels) / 2):
        raise RowError(
            0,
            f"`{column}` has {len(classes):,} values in {len(labels):,} rows, so they are hardly "
            "classes. Name a column of classes with --label.",
        )
    alike = defaultdict(list)
    for name in classes:
        alike[re.sub(r"\.0*$", "", fold(normalize("NFKC", name)))].append(name)
    suspects = {
        "Labels that look alike count as separate classes.": [
            name for names in alike.values() if len(names) > 1 for name in names
        ],
        "A class of one row may be a typo.": [name for name in classes if classes[name] == 1],
    }
    return [
        f"{said} | {one_line(', '.join(names), 120)}" for said, names in suspects.items() if names
    ]


def _is_text(cells: list[str]) -> bool:
    """Tell text from numbers by most cells, so that a typo among numbers is still refused."""
    filled = [cell for cell in cells if cell.casefold() not in _MISSING]
    return sum(bool(_NUMBER_LIKE.fullmatch(cell)) for cell in filled) < len(filled) / 2


def _number(row: Row, column: str, file: LabelledFile) -> float:
    cell = _cell(row, column)
    if (word := cell.casefold().translate(_PLAIN_SIGNS)) in _MISSING:
        return math.nan
    if word in _FLAGS:
        return _FLAGS[word]
    if file.decimal_comma:
        word = word.translate({ord(","): ".", ord("."): ","})
    with suppress(ValueError):
        if math.isfinite(number := float(word)):
            return number
    if _NUMBER_LIKE.fullmatch(cell):
        remedy = "Write it like 1234.5, or like 1234,5 with --decimal-comma, and with no unit."
    else:
        remedy = "Name each column of numbers with --feature, or one column of text with --text."
    raise RowError(row, f"`{column}` is not a number. {remedy}", one_line(cell, 40))
