"""Turns the Python API's keywords into a checked audit. Every error names the keyword."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID

from pydantic import TypeAdapter, ValidationError

from auditor.errors import InputError
from auditor.holdout.rows import MAX_ROWS
from auditor.ingest.audit import LiveAudit, prepare_live
from auditor.model import MAX_NESTING
from auditor.replay.audit import Audit, prepare
from auditor.settings.config import Config, Settings, check_config, load_config, reword
from auditor.settings.document import Document, Keys, dotted

T = TypeVar("T")
PathLike = str | os.PathLike[str]

_DEFAULT_AUDIT = "audit"
_ARGUMENTS = {
    "target": ["query"],
    "judge": ["query", "answer", "references"],
    "checks": ["observation"],
}
NO_FILE = Path("<keywords>")


class _Keywords(Document):
    """One audit's keywords, laid over its settings in a config file, if there is one."""

    def __init__(self, file: Document | None, audit: str, given: dict[str, Any]) -> None:
        self._file, self._given = file, given
        self.path = file.path if file else NO_FILE
        data: Any = file.data if file else {"audits": {audit: {}}}
        self.data = data | {"audits": data["audits"] | {audit: data["audits"][audit] | given}}

    def place(self, keys: Keys) -> str:
        if self._file and not (keys[2:] and keys[2] in self._given):
            return self._file.place(keys)
        return dotted(keys[2:]) or "audit"


def checked(keyword: str, value: T, kind: Any) -> T:
    """Return a keyword's value as this pydantic type reads it."""
    try:
        return TypeAdapter(kind).validate_python(value)  # type: ignore[no-any-return]
    except ValidationError as error:
        raise InputError(f"{keyword}: {reword(error.errors()[0])}.") from None


def read_config(path: PathLike | None) -> Config:
    """Load a config file. With none, give a config that has no audit."""
    if path is None:
        return Config(Settings.model_construct(audits={}), _Keywords(None, "", {}), set())
    file = Path(checked("config", path, Path))
    try:
        return load_config(file)
    except InputError as error:
        raise error.at("config") from None


def read_audit(path: PathLike | None, name: str | None, keywords: Mapping[str, Any]) -> Audit:
    """Check the audit that the keywords describe, or the config's with those keys replaced."""
    config, name = read_config(path), checked("audit", name, str | None)
    if path is not None:
        if name is None and len(config.settings.audits) > 1:
            raise InputError(f"audit: name one of {', '.join(config.settings.audits)}.")
        if (name := name or next(iter(config.settings.audits))) not in config.settings.audits:
            raise InputError(f"audit: {config.lacks(name)}")
    given = {key: value for key, value in keywords.items() if value is not None}
    if isinstance(checks := given.get("checks"), Mapping):
        given["checks"] = {
            n: _as_python("checks", c) if callable(c) else c for n, c in checks.items()
        }
    for key in ("target", "judge"):
        if callable(given.get(key)):
            given[key] = _as_python(key, given[key])
    given["holdout"], rows_json = _split_holdout(given.get("holdout"))
    plain = {key: _plain(value, (key,)) for key, value in given.items() if value is not None}
    name = name or _DEFAULT_AUDIT
    document = _Keywords(None if path is None else config.document, name, plain)
    return prepare(check_config(document), name, rows_json=rows_json)


def read_live_audit(path: PathLike, name: str | None) -> LiveAudit | None:
    """Check the config's audit of this name, or its only one, if that is live."""
    config, name = read_config(path), checked("audit", name, str | None)
    names = [*config.settings.audits] if name is None else [name]
    is_live = len(names) == 1 and names[0] in config.settings.live
    return prepare_live(config, names[0]) if is_live else None


def _as_python(keyword: str, function: Callable[..., Any]) -> dict[str, Any]:
    """Return the settings that call a function, once it is known to take its arguments."""
    try:
        with suppress(ValueError):  # Some built-in functions have no signature.
            signature(function).bind(*_ARGUMENTS[keyword])
    except TypeError:
        wanted = ", ".join(_ARGUMENTS[keyword])
        raise InputError(f"{keyword}: give a function of ({wanted}).") from None
    return {"type": "python", "function": function}


def _split_holdout(holdout: Any) -> tuple[Any, str | None]:
    """Return the hold-out's settings, and its rows as JSON if they are given in place of a file."""
    if isinstance(holdout, str | os.PathLike):
        holdout = {"path": holdout}
    elif isinstance(holdout, Iterable) and not isinstance(holdout, Mapping):
        holdout = {"rows": holdout}
    if not isinstance(holdout, Mapping):
        return holdout, None
    settings = dict(holdout)
    if "rows" not in settings:
        if isinstance(path := settings.get("path"), str | os.PathLike):
            # A path in a keyword is relative to the working folder, even beside a config.
            settings["path"] = Path(path).expanduser().absolute()
        return settings, None
    rows = settings.pop("rows")
    if "path" in settings:
        raise InputError("holdout: give either `rows` or `path`.")
    try:
        rows = rows.to_dict("records") if hasattr(rows, "iterrows") else rows  # A DataFrame.
        as_json = json.dumps(list(islice(rows, MAX_ROWS + 1)), default=_cell)
    except (TypeError, ValueError, RecursionError) as error:
        remedy = "Give a list of dicts that hold text, numbers, booleans, lists and dicts"
        raise InputError(f"holdout: {error}. {remedy}.") from None
    return settings | {"path": "<rows>"}, as_json


def _cell(value: Any) -> Any:
    """Give JSON's form of a value that NumPy, pandas or a database put in a row."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, date | Decimal | UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a row holds a value of type {type(value).__name__}")


def _plain(value: Any, keys: Keys) -> Any:
    """Copy a keyword's value into what a config file could have held."""
    if len(keys) > MAX_NESTING:
        raise InputError(f"{keys[0]}: nests deeper than {MAX_NESTING} levels. Simplify it.")
    if isinstance(value, Mapping):
        return {str(key): _plain(each, (*keys, str(key))) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, (*keys, index)) for index, each in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str | int | float | None) or (keys[-1] == "function" and callable(value)):
        return value
    raise InputError(
        f"{dotted(keys)}: a value of type {type(value).__name__} can't be used. Give what a "
        "config would hold: text, a number, a boolean, a list or a dict."
    )
