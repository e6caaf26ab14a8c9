"""Names a judge by all that its verdicts depend on: its settings, and its code or ours."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from typing import Any
from uuid import uuid4

from auditor.settings.function import Function
from auditor.settings.judges import AutoSettings, JudgeSettings, LlmSettings, PythonJudgeSettings


def is_paid(settings: JudgeSettings) -> bool:
    """Say whether judging may cost money, so that an upgrade alone must not repeat it."""
    return isinstance(settings, LlmSettings | PythonJudgeSettings)


def code_of(settings: JudgeSettings, folder: Path) -> tuple[str, set[Path]]:
    """Return a hash of the code that gives the verdicts, and its files if they are a user's."""
    if isinstance(settings, PythonJudgeSettings):
        return code_of_function(settings.function, folder)
    if isinstance(settings, AutoSettings):
        folders = settings.model, settings.multilingual_model
        return " ".join([own_code(), *(each.name for each in folders if each)]), set()
    return "" if is_paid(settings) else own_code(), set()


def code_of_function(function: Function, folder: Path) -> tuple[str, set[Path]]:
    """Return a hash of a user's function, and the files that it is made of."""
    if not isinstance(function, str):
        return uuid4().hex, set()  # A function's source doesn't show what it has closed over.
    files = _user_sources(function.partition(":")[0], folder)
    return _hash(files), files


def as_released(settings: JudgeSettings, setup: dict[str, Any]) -> list[dict[str, Any]]:
    """List how setups of format 0005 or older may describe this judge, likeliest first."""
    if isinstance(settings, LlmSettings):
        plain = {key: value for key, value in setup.items() if key != "ask"}
        asks_all = settings.ask == "all" and "ask" in settings.model_fields_set
        return [plain | {"ask": "all"}, plain][:: 1 if asks_all else -1]
    return [{key: value for key, value in setup.items() if (key, value) != ("type", "match")}]


@cache
def own_code(*more: Path) -> str:
    """Hash the rules, the local model's pinned revision and runtime, and any more folders."""
    judges = Path(__file__).parent
    folders = judges, judges.parent / "clients" / "entailment", *more
    return _hash(file for folder in folders for file in folder.rglob("*.py"))


def _hash(files: Iterable[Path]) -> str:
    return sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()


def _user_sources(module: str, folder: Path) -> set[Path]:
    """Follow a module's imports, among the files beside the config and within its own package."""
    package, found, left = module.partition(".")[0], set(), [module]
    while left:
        name = left.pop()
        roots = [folder, *map(Path, sys.path)] if name.partition(".")[0] == package else [folder]
        stems = (root.joinpath(*name.split(".")) for root in roots)
        files = (each for stem in stems for each in (stem / "__init__.py", Path(f"{stem}.py")))
        if "." in name:
            left.append(name.rpartition(".")[0])
        if (file := next(filter(Path.is_file, files), None)) and file not in found:
            found.add(file)
            left += _imports(file, name if file.stem == "__init__" else name.rpartition(".")[0])
    return found


def _imports(file: Path, package: str) -> Iterator[str]:
    with suppress(
        SyntaxError, ValueError, ImportError
    ):  # Loading the judge will say what is wrong.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{each.name}" for each in node.names)
