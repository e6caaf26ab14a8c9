"""A quick pass over a sheet's XML, for what openpyxl's read-only mode doesn't tell."""

from typing import IO
from xml.parsers import expat

from openpyxl.utils.cell import coordinate_to_tuple

from auditor.holdout.rows import RowError, check_count

MAX_COLUMNS = 1000
MAX_CELLS = 5_000_000

Position = tuple[int, int]
"""A row and a column, each from 1."""


class Survey:
    def __init__(self, source: IO[bytes], *, zero_is_uncomputed: bool) -> None:
        self.height = self.width = 0
        """How far the filled cells reach. The size that a sheet states is often wrong."""
        self.merged: dict[Position, Position] = {}
        """Maps the first corner of each merged range to its last."""
        self.uncomputed: set[Position] = set()
        """Formulas that were saved without their results."""
        self._zero_is_uncomputed = zero_is_uncomputed
        self._row = self._column = 0
        self._in_formula = self._in_result = False
        self._type = ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._text
        parser.ParseFile(source)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._in_result = False
        if tag == "c":
            address = attributes.get("r")
            self._column = coordinate_to_tuple(address)[1] if address else self._column + 1
            self._type, self._in_formula = attributes.get("t", "n"), False
        elif tag == "row" and name != "xdr:row":
            self._row, self._column = int(float(attributes.get("r", self._row + 1))), 0
        elif tag == "f" and name != "xm:f":
            self._in_formula = True
            self.uncomputed.add((self._row, self._column))
            self._extend()
        elif tag in ("v", "is"):
            self._in_result = self._in_formula
            if self._type != "n":  # A formula's result may be the empty text.
                self.uncomputed.discard((self._row, self._column))
            self._extend()
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            self.merged[coordinate_to_tuple(first)] = coordinate_to_tuple(last or first)

    def _text(self, text: str) -> None:
        if self._in_result and text.strip() and not (self._zero_is_uncomputed and text == "0"):
            self.uncomputed.discard((self._row, self._column))

    def _extend(self) -> None:
        if self._row > self.height or self._column > self.width:
            self.height, self.width = max(self.height, self._row), max(self.width, self._column)
            check_count(self.height - 1)
            if self.width > MAX_COLUMNS or self.height * self.width > MAX_CELLS:
                raise RowError(
                    0,
                    f"past the limits of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells in a "
                    "sheet. Delete stray cells, or save it as .csv.",
                )
