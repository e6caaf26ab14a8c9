"""Describes the names in `auditor.__all__`, from their signatures and docstrings."""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import auditor
from docs.generate.api.docstrings import attribute_docs
from docs.generate.markdown import table

_ABOUT = """\
`import auditor` gives these names, with type hints, and `auditor.__version__`. Warnings go to the
logger `auditor`. The message of an `InputError` starts with the keyword at fault, or with the
config's file and line."""

_KEYWORDS = {
    "holdout": "A path, a dict of the config's settings, or the rows themselves as a list of dicts "
    'or a DataFrame. Beside other settings, rows are `{"rows": rows, "fields": ...}`.',
    "target": "A dict of settings, or a function of the query. It returns the answer, None to "
    "decline, or a dict with `answer`.",
    "judge": "A type, a dict of settings, or a function of the query, the answer and the list of "
    "references. A function's verdicts are never kept for another call.",
    "checks": "By name, a dict of settings, or a function of the observation.",
    "audit": "Which of the config's audits. With no config, it is the name to store it under, "
    "which is `audit` by default.",
    "database": "A SQLite file or a URL. `False` stores nothing, even if the config names one.",
}

_FUNCTIONS = """\
A function runs in your process, up to 8 calls at a time: in threads if it is plain. To change that,
give it in a `python` target's settings, as in `{"type": "python", "function": bot, "concurrency":
1}`. An exception or a timeout is an `error` trial, and a plain function that times out runs on in
the background. A function is known by its module and name, so two lambdas in one place share a
window. Ctrl-C or a cancellation stops the run, stores the trials so far, and is then raised."""


def blocks() -> Iterator[str]:
    yield from ("## Python", _ABOUT)
    public = [getattr(auditor, name) for name in auditor.__all__]
    for function in sorted(filter(inspect.isfunction, public), key=_line_of):
        yield from _function(function)
        if function is auditor.coverage:
            yield table(["Keyword", "Takes"], [(f"`{k}`", said) for k, said in _KEYWORDS.items()])
            yield _FUNCTIONS
    classes = [each for each in public if inspect.isclass(each)]
    errors = [each for each in classes if issubclass(each, Exception)]
    for kind in (each for each in classes if each not in errors):
        yield from (f"### auditor.{kind.__name__}", *_paragraphs(kind))
        yield table(["Member", "Is or does"], _members(kind))
    yield "### Errors"
    rows = [(f"`{e.__name__}`", f"`{e.__bases__[0].__name__}`", e.__doc__ or "") for e in errors]
    yield table(["Error", "Is a kind of", "Raised when"], rows)


def _line_of(function: Callable[..., Any]) -> int:
    return function.__code__.co_firstlineno


def _function(function: Callable[..., Any]) -> Iterator[str]:
    name, parameters, result = _signature(function)
    keyword = "async def" if inspect.iscoroutinefunction(function) else "def"
    listed = "".join(f"    {each},\n" for each in parameters)
    yield f"### auditor.{name}"
    yield f"```python\n{keyword} {name}(\n{listed}) -> {result}: ...\n```"
    yield from _paragraphs(function)


def _signature(function: Callable[..., Any]) -> tuple[str, list[str], str]:
    """Read a signature as its source has it, since at run time its aliases are spelled out."""
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef)
    assert definition.returns
    written = {n.arg: ast.unparse(n) for n in ast.walk(definition.args) if isinstance(n, ast.arg)}
    parameters: list[str] = []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.KEYWORD_ONLY and not any(p.startswith("*") for p in parameters):
            parameters.append("*")
        stars = "**" if each.kind is each.VAR_KEYWORD else "*" * (each.kind is each.VAR_POSITIONAL)
        default = "" if each.default is each.empty else f" = {each.default!r}"
        if not written[name].endswith(": Never"):  # It is there only to refuse them in words.
            parameters.append(f"{stars}{written[name]}{default}")
    return definition.name, parameters, ast.unparse(definition.returns)


def _members(kind: type) -> Iterator[tuple[str, str]]:
    yield from ((f"`{name}`", doc) for name, doc in attribute_docs(kind).items())
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            yield f"`{name}`", member.__doc__ or ""
        elif inspect.isfunction(member):
            _, *parameters = inspect.signature(member).parameters.values()
            listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
            yield f"`{name}({listed})`", member.__doc__ or ""


def _paragraphs(documented: object) -> Iterator[str]:
    for paragraph in (inspect.getdoc(documented) or "").split("\n\n"):
        yield f"```pycon\n{paragraph}\n```" if paragraph.startswith(">>>") else paragraph
