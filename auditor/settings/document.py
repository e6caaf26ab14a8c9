"""A YAML file as plain data, with the line of each key."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from auditor.errors import InputError
from auditor.files import read_text
from auditor.model import MAX_NESTING

Keys = tuple[str | int, ...]

MAX_CONFIG_MIB = 4
MAX_VALUES = 200_000

# Only what JSON would call a number or a boolean is one. YAML 1.1 would also turn `no`, `007`,
# `12:30` and dates into something other than the text that a request's body is meant to carry.
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"-?(0|[1-9]\d{0,30})")
_DECIMAL = re.compile(r"-?((0|[1-9]\d{0,30})(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?")
_QUOTE_IT = 'Put quotes around text that holds "{{...}}", "${...}", "*", "[" or ": ".'


def dotted(keys: Keys) -> str:
    """Join keys. With no space after its colon, a key runs on into its value: a secret, maybe."""
    return ".".join(re.sub(r"[:\s].*", " ...", str(key)) for key in keys)


class _Loader(yaml.BaseLoader):
    """Refuses deep nesting before its recursion does.

    libyaml's is quicker, but refuses files that this reads, such as JSON with an escaped emoji.
    """

    def __init__(self, text: str, too_deep: Callable[[Any], InputError]) -> None:
        super().__init__(text)
        self._too_deep = too_deep
        self._depth = 0

    def get_event(self) -> Any:
        event = super().get_event()  # type: ignore[no-untyped-call]
        self._depth += isinstance(event, yaml.CollectionStartEvent)
        self._depth -= isinstance(event, yaml.CollectionEndEvent)
        if self._depth > MAX_NESTING:
            raise self._too_deep(event)
        return event


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Keys, int] = {}
        self._values = 0
        text = read_text(path, max_mib=MAX_CONFIG_MIB)
        try:
            root = _Loader(text, self._too_large).get_single_node()
        except yaml.MarkedYAMLError as error:
            # The library's own message quotes the line, and a line may hold a secret.
            mark = error.problem_mark
            if mark and error.context_mark and mark.index >= len(text):
                mark = error.context_mark
            raise InputError(
                f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {error.problem}. "
                f"Indent with spaces, and close each quote and bracket. {_QUOTE_IT}"
            ) from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(
                f"{path}:{line}: holds a control character. Remove it, and save as UTF-8."
            ) from None
        self.data = None if root is None else self._build(root, ())

    def place(self, keys: Keys) -> str:
        """`file:line: a.b.c`, at the line of the innermost of these keys that the file has."""
        known = (keys[:size] for size in range(len(keys), 0, -1))
        line = next((self._lines[prefix] for prefix in known if prefix in self._lines), 1)
        shown = [*map(str, keys[:2]), dotted(keys[2:])] if keys[2:] else map(str, keys)
        return f"{self.path}:{line}" + (f": {'.'.join(shown)}" if keys else "")

    @contextmanager
    def blame(self, *keys: str | int) -> Iterator[None]:
        """Name this place in any error about input."""
        try:
            yield
        except InputError as error:
            raise error.at(self.place(keys)) from None

    def _too_large(self, at: Any) -> InputError:
        return InputError(
            f"{self.path}:{at.start_mark.line + 1}: past the limits of {MAX_NESTING} levels of "
            f"nesting and {MAX_VALUES:,} values, with aliases written out. Simplify it."
        )

    def _build(self, node: yaml.Node, keys: Keys, merges: int = 0) -> Any:
        self._values += 1
        if len(keys) + merges > MAX_NESTING or self._values > MAX_VALUES:
            raise self._too_large(node)
        if isinstance(node, yaml.MappingNode):
            return self._build_mapping(node, keys, merges)
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[(*keys, index)] = item.start_mark.line + 1
            return [self._build(item, (*keys, i), merges) for i, item in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        if node.style:
            return node.value
        if _INTEGER.fullmatch(node.value):
            return int(node.value)
        if _DECIMAL.fullmatch(node.value):
            return float(node.value)
        return _WORDS.get(node.value.lower(), node.value)

    def _build_mapping(self, node: yaml.MappingNode, keys: Keys, merges: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{self.path}:{line}: a key must be text. {_QUOTE_IT}")
            if key.value == "<<":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise InputError(f"{self.path}:{line}: `<<` takes an alias of a mapping.")
                    merged = self._build(source, keys, merges + 1) | merged
                continue
            inner = (*keys, key.value)
            if key.value in own:
                raise InputError(
                    f"{self.path}:{line}: the key `{key.value}` is already on line "
                    f"{self._lines[inner]}. Keep one of them."
                )
            self._lines[inner] = line
            own[key.value] = self._build(value, inner, merges)
        return merged | own
