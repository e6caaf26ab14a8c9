"""Asks a program, which is run once for each query, with no shell between."""

import os
import re
import shlex
import shutil
from itertools import dropwhile, pairwise
from pathlib import Path

from auditor.clients.context import ClientContext
from auditor.clients.process import Finished, run
from auditor.clients.reading import ReplyReader, parse_json
from auditor.errors import AskError, Cause, InputError
from auditor.files import beside
from auditor.model import Reply
from auditor.settings.command import CommandSettings
from auditor.settings.secrets import is_secret
from auditor.settings.template import (
    UUID,
    Values,
    as_text,
    compile_tree,
    placeholders,
    with_session,
)

_QUOTED_STDERR_CHARS = 300
_SHELLS = ("sh", "ash", "bash", "dash", "ksh", "zsh")


class CommandTarget:
    def __init__(self, settings: CommandSettings, context: ClientContext) -> None:
        secrets = self._secrets = context.secrets
        self._settings = settings
        self._folder = context.folder.absolute()
        self._trace = context.trace
        self._uses_session = settings.uses_session()
        _refuse_queries_as_code(settings.command)
        for name, value in settings.options():
            if is_secret(name, value):
                secrets.keep(secrets.expand(value))
        self._arguments = compile_tree(settings.command[1:], secrets)
        self._variables = compile_tree(settings.env, secrets)
        self._input = compile_tree(settings.input, secrets)
        self._reader = ReplyReader(settings) if settings.prints_json else None
        path = self._variables(dict.fromkeys(placeholders(settings.env), "")).get("PATH")
        self._program = _find(secrets.expand(settings.command[0]), self._folder, path)
        if not self._program:
            raise InputError(
                f"can't find a program `{settings.command[0]}` that may be run. For one beside the "
                "config, write `./NAME` and make it executable, or put its interpreter first."
            )

    async def ask(self, values: Values) -> Reply:
        if self._uses_session:
            values = with_session(values)
        words = [self._program, *map(as_text, self._arguments(values))]
        variables = {
            _word(name): _word(as_text(value)) for name, value in self._variables(values).items()
        }
        stdin = as_text(self._input(values))
        if self._trace:
            # Secrets go first, since quoting may change how they are spelt.
            self._trace(
                "sent", f"{shlex.join(map(self._secrets.redact, words))}\n\n{stdin}".strip()
            )
        finished = await run(
            list(map(_word, words)),
            stdin=_encode(stdin),
            environment={**os.environb, **variables},
            folder=self._folder,
            timeout_s=self._settings.timeout,
            max_bytes=self._settings.max_reply_size,
        )
        if self._trace:
            shown = finished.stdout.decode(errors="replace").rstrip()
            said = finished.stderr_tail and f"\n\nOn standard error:\n{finished.stderr_tail}"
            self._trace("received", f"Exit status {finished.status}\n\n{shown}{said}".rstrip())
        return self._read(finished)

    def _read(self, finished: Finished) -> Reply:
        if status := finished.status:
            how = f"ended with status {status}" if status > 0 else f"was killed by signal {-status}"
            said = finished.stderr_tail.strip() or finished.stdout.decode(errors="replace").strip()
            # In this order, or the cut could leave the end of a secret that no longer matches.
            tail = self._secrets.redact(said)[-_QUOTED_STDERR_CHARS:]
            raise AskError(Cause.CRASHED, f"the command {how}", tail)
        try:
            text = finished.stdout.decode("utf-8-sig")
        except UnicodeDecodeError:
            shown = finished.stdout.decode(errors="replace")
            raise AskError(Cause.UNREADABLE, "the command's output is not UTF-8", shown) from None
        if self._reader:
            return self._reader.read(parse_json(text, "the command's output"), {})
        return Reply(text.strip())


def _refuse_queries_as_code(command: list[str]) -> None:
    """Raise InputError if a column would be filled into the script that follows a shell's `-c`."""
    after_shell = dropwhile(lambda word: word.rpartition("/")[2] not in _SHELLS, command)
    for option, script in pairwise(after_shell):
        if re.fullmatch("-[a-z]*c[a-z]*", option) and placeholders(script) - {UUID}:
            raise InputError(
                "the shell would run the query as code. Pass it as an argument, as in "
                """[sh, -c, './ask "$1"', sh, "{{query}}"]."""
            )
        if not (script.startswith("-") or re.fullmatch("-[a-z]*o", option)):
            return  # The shell's own options have ended.


def _find(name: str, folder: Path, path: str | None) -> str:
    """Return a program's full path, or "". A relative name or `path` entry starts at `folder`."""
    if "/" in name:
        return shutil.which(str(beside(folder, name))) or ""
    entries = os.get_exec_path({"PATH": path} if path else None)
    return shutil.which(name, path=os.pathsep.join(str(folder / each) for each in entries)) or ""


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise AskError(Cause.REQUEST, "half a surrogate pair can't be sent as UTF-8") from None


def _word(text: str) -> bytes:
    if "\0" in text:
        raise AskError(
            Cause.REQUEST, "an argument or a variable can't hold a NUL. Send it on `stdin`"
        )
    return _encode(text)
