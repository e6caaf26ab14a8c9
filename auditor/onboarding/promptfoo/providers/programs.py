"""Makes targets of the providers that run a program or call a Python function."""

import ast
import os
import re
from pathlib import Path

from auditor.onboarding.promptfoo.notes import UncarriedError
from auditor.onboarding.promptfoo.prompts import PREFIX, SUFFIX, Prompt
from auditor.onboarding.promptfoo.providers.base import Provider
from auditor.onboarding.promptfoo.table import Table
from auditor.onboarding.promptfoo.templates import Variables, js_json
from auditor.onboarding.text import Tree

PYTHON = re.compile(r"(?:file://|python:)(.+\.py)(?::(\w+))?")

_WORD = re.compile(r"""[^\s"']+|"([^"]*)"|'([^']*)'""")
_ARGUMENTS = 3
"""promptfoo passes the prompt, the provider's options and the test's context."""


def command(provider: Provider, prompt: Prompt, table: Table) -> Tree:
    words = [it[1] or it[2] or it[0] for it in _WORD.finditer(provider.id.removeprefix("exec:"))]
    if not words:
        raise provider.node.error("name the program after `exec:`")
    folder, place = provider.suite.sources.folder, provider.node.place
    if folder.resolve() != provider.folder.resolve():
        provider.changed(
            "The program now runs in the new config's folder.",
            "If it opens files by relative paths, write the config beside promptfoo's.",
        )
        words = [
            os.path.join(".", provider.moved(each)) if os.path.isfile(folder / each) else each  # noqa: PTH113, PTH118
            for each in words
        ]
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        name, equals, value = word.partition("=") if "=" in word else ("", "", word)
        option = name or (before if before.startswith("-") and "=" not in before else "")
        if option and not value.startswith("-"):
            hidden = provider.suite.environment.hidden(value, option.lstrip("-"), place)
            words[index] = name + equals + hidden
    options = js_json(_options(provider))
    asking = table.template(prompt, lambda text, _: text)
    # As JSON text, the context is escaped anew for each test, so a column holds it whole.
    contexts = table.whole("context_json", [_context(case.variables) for case in table.cases])
    arguments = [asking, options, contexts]
    return {"type": "command", "command": [*words, *arguments], "stdin": ""}


def function(provider: Provider, prompt: Prompt, table: Table) -> Tree:
    found = PYTHON.fullmatch(provider.id)
    assert found
    path, name = provider.suite.sources.folder / found[1], found[2] or "call_api"
    if not path.is_file():
        raise provider.node.error(f"no such file as {path}. Check the path")
    steps = Path(provider.moved(found[1])).with_suffix("").parts
    if not all(re.fullmatch(r"\w+", each) for each in steps):
        raise UncarriedError(
            "its file can't be imported as a module from the new config's folder",
            "Write the config in the file's folder with --config, and give the file a name of "
            "letters, digits and `_`.",
        )
    if len(steps) > 1:
        provider.changed(
            "The function's own folder is no longer searched for the modules that it imports.",
            "If it imports a neighbour, add its folder to PYTHONPATH.",
        )
    names, options = _parameters(path, name), _options(provider)
    given = table.template(prompt, lambda text, it: {"request": text, "context": _context(it)})
    context = provider.suite.environment.hidden(given["context"], "", provider.node.place)
    values = (given["request"], options, context)
    interpreter = provider.take_text("pythonExecutable")
    return {
        "type": "python",
        "function": f"{'.'.join(steps)}:{name}",
        **({"interpreter": provider.moved(interpreter)} if "/" in interpreter else {}),
        "arguments": dict(zip(names, values, strict=True)),
        "answer": "output",
        "error": {"path": "error", "not": [False], "missing": False},
        "tokens": "tokenUsage.total",
        "concurrency": 1,  # promptfoo calls it in one worker, so it may not be thread-safe.
    }


def _options(provider: Provider) -> Tree:
    config = provider.take_all(*provider.config)
    provider.changed(
        "The provider's code is given its `config`, and of the context only `vars`.",
        "If it reads more, such as `context.test`, add that to the target.",
    )
    return {"config": provider.suite.environment.hidden(config, "", provider.node.place)}


def _context(variables: Variables) -> Tree:
    return {"vars": {k: v for k, v in variables.items() if k not in (PREFIX, SUFFIX)}}


def _parameters(path: Path, name: str) -> list[str]:
    """Read the names of a function's parameters from its source, without running it."""
    try:
        statements = ast.parse(path.read_bytes()).body
    except (SyntaxError, ValueError, RecursionError, OSError):
        statements = []
    for each in reversed(statements):
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) and each.name == name:
            if len(each.args.args) < _ARGUMENTS or each.args.posonlyargs:
                break
            return [argument.arg for argument in each.args.args[:_ARGUMENTS]]
    raise UncarriedError(
        f"its file has no plain `def {name}(prompt, options, context)`",
        "Define it so, at the top level of the file, and import again.",
    )
