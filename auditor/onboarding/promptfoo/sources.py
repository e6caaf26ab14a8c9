"""Reads a promptfoo config and the files that it names, keeping the place of each value."""

import csv
import glob
import json
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from auditor.errors import InputError
from auditor.files import read_text
from auditor.holdout.delimited import find_header
from auditor.holdout.formats import is_workbook, read_table
from auditor.holdout.rows import Row, RowError, fold, lines, place, place_in_text
from auditor.holdout.table import Record, under_header
from auditor.model import MAX_NESTING
from auditor.onboarding.promptfoo.environment import API_KEY, Environment
from auditor.onboarding.promptfoo.marks import map_texts
from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.settings.document import Document, Keys, dotted

FILE = "file://"
MAX_FILE_MIB = 32
MAX_VALUES = 5_000_000

DATA = (".yaml", ".yml", ".json")
_SCRIPT = re.compile(r"\.([cm]?[jt]s|py|rb|go|sh|bash|exe|bat|cmd|ps1|pl)(:[\w.]+)?\Z")
_REMOTE = re.compile(r"(?!file:)[a-z]{2,}://|package:")


def is_script(reference: str) -> bool:
    return bool(_SCRIPT.search(reference))


@dataclass(frozen=True)
class Node:
    """A value in a file. Its children come with their `$ref` followed."""

    value: Any
    sources: "Sources"
    path: Path
    keys: Keys = ()
    root: "Node | None" = None
    where: Document | str = ""
    """What knows the lines of its file, or else the place that its `keys` start from."""

    @property
    def place(self) -> str:
        if isinstance(self.where, Document):
            return self.where.place(self.keys)
        return (self.where or str(self.path)) + (f": {dotted(self.keys)}" if self.keys else "")

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {}, False)

    def __getitem__(self, key: str) -> "Node":
        return self._child(key, self.mapping().get(key))

    def holding(self, value: Any) -> "Node":
        """Give another value this one's place."""
        return Node(value, self.sources, self.path, self.keys, self.root, self.where)

    def mapping(self) -> dict[str, Any]:
        if not isinstance(self.value, dict | None):
            raise self.error("write keys and values here, as in {key: value}")
        return self.value or {}

    def items(self) -> list["Node"]:
        """List a list's items. Any other value counts as a list of one."""
        if not isinstance(self.value, list):
            return [self] if self.value is not None else []
        return [self._child(index, each) for index, each in enumerate(self.value)]

    def text(self) -> str:
        if isinstance(self.value, dict | list):
            raise self.error("write text here, in quotes if it holds `{{...}}`, `[` or `: `")
        return "" if self.value is None else str(self.plain())

    def plain(self, depth: int = 0) -> Any:
        """Give the whole value, with a mark in the place of each API key."""
        self.sources.count(self, depth)
        if isinstance(self.value, dict):
            return {key: self[key].plain(depth + 1) for key in self.value}
        if isinstance(self.value, list):
            return [each.plain(depth + 1) for each in self.items()]
        if isinstance(self.value, str) and API_KEY.search(self.value):
            return self.sources.environment.without_keys(self.value, self.place)
        return self.value

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}.")

    def _child(self, key: str | int, value: Any, hops: int = 0) -> "Node":
        root = self if self.root is None else self.root
        child = Node(value, self.sources, self.path, (*self.keys, key), root, self.where)
        return child.followed(hops)

    def followed(self, hops: int = 0) -> "Node":
        """Follow a `$ref`. One in a JSON Schema, to that schema's own parts, stays."""
        reference = self.value.get("$ref") if isinstance(self.value, dict) else None
        if not isinstance(reference, str) or not _SCHEMA_KEYS.isdisjoint(self.keys[:-1]):
            return self
        if hops > MAX_NESTING:
            raise self.error("this `$ref` leads back to itself. Point it at a value")
        file, _, pointer = reference.partition("#")
        if _REMOTE.match(file):
            raise self.error("an import fetches nothing. Save that file, and give `$ref` its path")
        node = self if self.root is None else self.root
        if file:
            node = self.sources.data(self.path.parent / unquote(file.removeprefix(FILE)), self)
        for step in unquote(pointer).split("/")[1:]:
            key, holder = step.replace("~1", "/").replace("~0", "~"), node.value
            if isinstance(holder, dict) and key in holder:
                node = node._child(key, holder[key], hops + 1)
            elif isinstance(holder, list) and key in map(str, range(len(holder))):
                node = node._child(int(key), holder[int(key)], hops + 1)
            elif not file and not _SCHEMA_KEYS.isdisjoint(self.keys):
                return self
            else:
                raise self.error("this `$ref` points at nothing. Correct it")
        node = node if pointer else node.followed(hops + 1)
        beside = {key: each for key, each in self.value.items() if key != "$ref"}
        return node.holding(node.mapping() | beside) if beside else node


_SCHEMA_KEYS = {"parameters", "input_schema", "schema", "properties", "items", "$defs"}


class Sources:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.environment = Environment(self.folder)
        self._read: dict[Path, Node] = {}
        self._values = 0

    def count(self, node: Node, depth: int) -> None:
        self._values += 1
        if depth > MAX_NESTING or self._values > MAX_VALUES:
            raise node.error(
                f"past the limits of {MAX_NESTING} levels of nesting and {MAX_VALUES:,} values, "
                "with each `$ref` written out. Simplify it"
            )

    def paths(self, reference: str, at: Node, folder: Path | None = None) -> list[Path]:
        """Find the files that a path or a glob names. Scripts and addresses aren't carried."""
        if _REMOTE.match(reference):
            raise UncarriedError(
                "it comes from elsewhere, and an import fetches nothing",
                "Save it as a file, name that in its place, and import again.",
            )
        if is_script(reference):
            raise UncarriedError(
                "it comes from a script, which an import never runs",
                "Save what the script gives as a file, name that in its place, and import again.",
            )
        name, folder = reference.removeprefix(FILE), folder or self.folder
        if "\0" in name:
            raise at.error("this path holds a NUL. Remove it")
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path's own raises for a long name)
            return [folder / name]
        found = (
            folder / each
            for pattern in _alternatives(name)
            for each in glob.iglob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        )
        if files := sorted({each for each in found if each.is_file()}):
            return files
        raise at.error(f"no such file as {str(folder / name)[:200]}. Check the path")

    def text(self, path: Path) -> str:
        return self.environment.without_keys(read_text(path, max_mib=MAX_FILE_MIB), str(path))

    def data(self, path: Path, at: Node | None = None) -> Node:
        """Read a file of YAML or JSON."""
        if at is not None and not path.is_file():
            raise at.error(f"no such file as {path}. Check the path")
        if path not in self._read:
            if path.suffix.lower() == ".json":
                value = _parsed(read_text(path, max_mib=MAX_FILE_MIB), path)
                self._read[path] = Node(value, self, path)
            else:
                document = Document(path)
                self._read[path] = Node(document.data, self, path, where=document)
        return self._read[path]

    def json_lines(self, path: Path) -> Iterator[Node]:
        for number, line in enumerate(lines(read_text(path, max_mib=MAX_FILE_MIB)), 1):
            if line.strip():
                yield Node(
                    _parsed(line.rstrip(), path, number), self, path, where=f"{path}:{number}"
                )

    def table(self, path: Path, names: Collection[str]) -> Iterator[Node]:
        """Read the rows under the header that has most of these names, each as a mapping."""
        wanted = {*map(fold, names)}
        try:
            for row in read_table(path, wanted) if is_workbook(path) else _csv_rows(path, wanted):
                if len({*filter(None, row.columns)}) < len([*filter(None, row.columns)]):
                    raise RowError(0, "two columns have one name. Rename one of them.")
                cells = dict(zip(row.columns, row.cells, strict=True))
                yield Node(cells, self, path, where=place_in_text(path, row))
        except RowError as error:
            # Without its quote: in a file with no header, the columns would be a row's values.
            raise InputError(error.summary).at(place(path, error.row)) from None

    def loaded(self, tree: Any, at: Node, depth: int = 0) -> Any:
        """Put each file's content in the place of its `file://`."""

        def content(text: str) -> Any:
            if not text.startswith(FILE):
                return text
            self.count(at, depth)
            found = [
                self.loaded(self.data(path).plain(), at, depth + 1)
                if path.suffix.lower() in DATA
                else self.text(path)
                for path in self.paths(text, at)
            ]
            if not glob.has_magic(text):
                return found[0]
            return [item for each in found for item in (each if type(each) is list else [each])]

        return map_texts(tree, content)


def _alternatives(pattern: str) -> list[str]:
    """Write out a glob's first `{a,b}`."""
    found = re.fullmatch(r"([^{]*)\{([^{}]*,[^{}]*)\}(.*)", pattern)
    return [found[1] + each + found[3] for each in found[2].split(",")] if found else [pattern]


def _parsed(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{path}:{line}: not valid JSON: {error.msg}. Correct it.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: nested too deeply, or a number is too long. Fix it.") from None


def _csv_rows(path: Path, wanted: set[str]) -> Iterator[Row]:
    """Read a CSV file. Its cells keep their spaces, as promptfoo sends those too."""
    text = read_text(path, max_mib=MAX_FILE_MIB)
    skipped, delimiter = find_header(text, wanted)
    body = [*lines(text)]
    if not any(name in fold(line) for line in body[skipped : skipped + 1] for name in wanted):
        skipped, delimiter = 0, ","
    is_spaced = any(f"{delimiter} " in header for header in body[skipped : skipped + 1])
    reader = csv.reader(
        body[skipped:], delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )

    def records() -> Iterator[Record]:
        line, header = skipped + 1, None
        try:
            for cells in reader:
                if any(stripped := [each.strip() for each in cells]):
                    header = header or stripped
                    yield line, [*stripped] if stripped == header else cells, 0, ""
                line = skipped + reader.line_num + 1
        except csv.Error:
            remedy = 'Put quotes around the whole cell, and write "" for a quote inside it.'
            raise RowError(
                line, f"a double quote isn't closed where its cell ends. {remedy}"
            ) from None

    return under_header(records(), f"Put double quotes around a cell that holds {delimiter!r}.")
