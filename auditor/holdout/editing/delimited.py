"""Writes fixes into CSV or TSV. The lines of untouched rows stay as they are."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from auditor.holdout.cells import with_line_feeds
from auditor.holdout.delimited import find_header, is_plain
from auditor.holdout.editing.edits import TableEdits

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def edited_delimited(original: str, edits: TableEdits, wanted: Collection[str]) -> str:
    mark, body = "\ufeff" * original.startswith("\ufeff"), original.removeprefix("\ufeff")
    skipped, delimiter = find_header(with_line_feeds(body), wanted)
    was_plain, lines = is_plain(with_line_feeds(body), skipped, delimiter), _LINE.findall(body)
    line_end = lines[skipped][len(lines[skipped].rstrip("\r\n")) :]
    if edits.added and not lines[-1].endswith(("\r", "\n")):
        lines[-1] += line_end

    def written(*, plain: bool) -> str:
        pieces = [*lines[:skipped]]
        for line, source, cells in _records(lines, skipped, delimiter, plain=was_plain):
            new = edits.changed.get(edits.lines.get(line, 0), {})
            if _is_header(cells, edits):  # Files joined end to end repeat it.
                new = dict([*enumerate(edits.header)][edits.width :])
            if new or (new is not None and plain != was_plain):
                cells += [""] * (len(edits.header) - len(cells))
                row = [new.get(index, cell) for index, cell in enumerate(cells)]
                source = _line(row, delimiter, plain=plain) + source[len(source.rstrip("\r\n")) :]
            pieces += [] if new is None else [source]
        return "".join(
            [*pieces, *(_line(e, delimiter, plain=plain) + line_end for e in edits.added)]
        )

    new_cells = [c for row in edits.changed.values() if row for c in row.values()]
    new_cells += [cell for row in edits.added for cell in row]
    # Where quotes are text, they stay so only if no cell needs them and the file still shows it.
    if was_plain and not re.search("[\t\n]", "".join(new_cells)):
        text = written(plain=True)
        if is_plain(with_line_feeds(text), skipped, delimiter):
            return mark + text
    return mark + written(plain=False)


def _records(
    lines: Sequence[str], skipped: int, delimiter: str, *, plain: bool
) -> Iterator[tuple[int, str, list[str]]]:
    """Yield each row's first line, its text and its cells, from the header on."""
    quoting: Any = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    start = skipped
    reader = csv.reader(
        lines[skipped:], delimiter=delimiter, quoting=quoting, skipinitialspace=True
    )
    for cells in reader:
        end = skipped + reader.line_num
        yield start + 1, "".join(lines[start:end]), cells
        start = end


def _is_header(cells: Sequence[str], edits: TableEdits) -> bool:
    return [each.strip() for each in cells[: edits.width]] == edits.header[: edits.width]


def _line(cells: Sequence[str], delimiter: str, *, plain: bool) -> str:
    if plain:
        return delimiter.join(cells)
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerow(cells)
    return out.getvalue().removesuffix("\r\n")
