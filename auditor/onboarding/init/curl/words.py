"""Splits a command into words as bash or Windows's cmd would, with variables left as `${NAME}`."""

import codecs
import os
import re
from typing import NamedTuple

from auditor.errors import InputError

MOST_CHARS = 200_000

_PREAMBLE = r"\A\ufeff?(?:[ \t]*+(?:(?:#|```).*+)?\n)*+[ \t]*+"
_CURL = re.compile(_PREAMBLE + r"(?:[$%>] +)?(?:\S*[/\\])?curl(?:\.exe)?(?=\s|\Z)", re.I)
_POWERSHELL = re.compile(
    r"\s*(?:Invoke-(?:WebRequest|RestMethod)\b|\$session\b|curl.*[ ]`[ \t]*$)", re.M
)
_BASH = re.compile(
    r"""(?P<gap>(?:[ \t\xa0]|\\[ \t]*\n|(?<=\s)\\[ ])+)
    |'(?P<single>[^']*)'
    |\$'(?P<escaped>(?:[^'\\]|\\.)*+)'
    |"(?P<double>(?:[^"\\]|\\.)*+)"
    |(?P<heredoc><<-?[ ]*(?P<quote>['"]?)(?P<last>\w+)(?P=quote))
    |(?P<end>\n|[|;]|&&|(?<=\s)(?:[#&]|\d?>))
    |(?P<open>\$?'|"|\\[ \t]*\Z)
    |(?P<bare>\\.|\$\{\w*\}?|\$[(\w]\w*|[\w:/.=-]+|.)""",
    re.VERBOSE | re.DOTALL,
)
_EXPANSION = re.compile(r'\\\n|\\([$`"\\])|\$([A-Za-z_]\w*)|\$\{\w+\}|(\$[({]|`)')
_C_ESCAPE = re.compile(
    rb"\\u([0-9a-fA-F]{1,4})|\\U([0-9a-fA-F]{8})|\\(?:x[0-9a-fA-F]{2}|[0-3]?[0-7]{1,2}|[abfnrtv\\'\"])"
)
_IS_CMD = re.compile(r'\s\^[ \t]*$|\s\^"', re.M)
_CMD_VARIABLE = re.compile(r"%([A-Za-z_]\w{2,})%")
_CMD = re.compile(r'(?P<slashes>\\*+)(?P<quotes>""?)|\\+|.', re.DOTALL)


class UnfinishedError(InputError):
    """The text ends inside a quotation or a here-document, or just after a line's `\\`."""

    def __init__(self) -> None:
        super().__init__("the curl command breaks off, or a quote isn't closed. Paste all of it.")


class Command(NamedTuple):
    words: list[str]
    """Those after `curl`."""
    stdin: str | None = None
    """Its here-document."""
    has_more: bool = False
    """Something follows it, such as a pipe or another command."""


def is_command(text: str) -> bool:
    """Say whether a text is meant as a command, and so is no URL."""
    return bool(
        _CURL.match(text) or _POWERSHELL.match(text) or re.match(r"\ufeff?\s*(?:#|```)", text)
    )


def is_unfinished(text: str) -> bool:
    """Say whether a command needs more lines than these."""
    if len(text) <= MOST_CHARS and re.fullmatch(_PREAMBLE, text + "\n"):
        return True
    try:
        split(text)
    except InputError as error:
        return isinstance(error, UnfinishedError)
    return False


def split(text: str) -> Command:
    """Split a curl command. No message quotes it, as it may hold credentials."""
    if len(text) > MOST_CHARS:
        raise InputError(
            f"the curl command passes the limit of {MOST_CHARS:,} characters. Shorten it."
        )
    if re.search(r"[\0\ud800-\udfff]", text):
        raise InputError("the curl command is not UTF-8 text. Save it as UTF-8, or paste it.")
    text = re.sub(r"\r\n?", "\n", text)
    if _POWERSHELL.match(text):
        raise InputError("that command is for PowerShell. Choose `Copy as cURL (bash)` instead.")
    if not (start := _CURL.match(text)):
        raise InputError("the command must start with `curl`. Export any variables beforehand.")
    rest = re.sub(r"\n```\s*\Z", "", text[start.end() :].rstrip())
    # A caret inside one of bash's quotations is only text.
    is_cmd = _IS_CMD.search(re.split(r"\s\$?'", rest, maxsplit=1)[0])
    return _cmd_words(rest) if is_cmd else _bash_words(rest)


def _bash_words(text: str) -> Command:
    words: list[str] = []
    is_new, heredoc, rest = True, None, ""
    for found in _BASH.finditer(text):
        kind = found.lastgroup
        if kind == "open":
            raise UnfinishedError
        if kind == "end":
            rest = text[found.start() :]
            break
        if kind == "heredoc":
            heredoc = found
        elif kind == "gap":
            is_new = is_new or bool(found[0].replace("\\\n", ""))
        else:
            if is_new and found[0] in "‘’“”":
                raise InputError("the curl command has curly quotes. Make them straight ones.")
            words += [""] * is_new
            words[-1] += _piece(found)
            is_new = False
    if not heredoc:
        return Command(words, has_more=bool(rest.strip("; \n")) and rest.strip()[0] != "#")
    if not (lines := re.search(rf"\n(.*?)^\s*{heredoc['last']}$", rest, re.DOTALL | re.M)):
        raise UnfinishedError
    # A here-document keeps the backslash before a double quote.
    return Command(words, lines[1] if heredoc["quote"] else _expanded(lines[1], keep='"'))


def _piece(found: re.Match[str]) -> str:
    if found["single"] is not None:
        return found["single"]
    if found["escaped"] is not None:
        return _C_ESCAPE.sub(_unescaped, found["escaped"].encode(errors="replace")).decode(
            errors="replace"
        )
    if found["double"] is not None:
        return _expanded(found["double"])
    return found[0][1] if found[0][0] == "\\" else _expanded(found[0])


def _unescaped(found: re.Match[bytes]) -> bytes:
    if code := found[1] or found[2]:
        return chr(min(int(code, 16), 0x10FFFF)).encode(errors="replace")
    return codecs.decode(found[0], "unicode_escape").encode("latin-1")


def _expanded(text: str, keep: str = "") -> str:
    def expand(found: re.Match[str]) -> str:
        escaped, variable, computed = found.groups()
        if computed:
            raise InputError(
                "the curl command has $(...), backticks or the like, and nothing in it is run. "
                "Export that value as a variable, and write $NAME in its place."
            )
        if variable:
            return "${" + variable + "}"
        return escaped if escaped and escaped != keep else found[0].replace("\\\n", "")

    return _EXPANSION.sub(expand, text)


def _cmd_words(text: str) -> Command:
    """Undo cmd's carets, and then the quoting by which a Windows program reads its arguments."""
    if text.endswith("^"):
        raise UnfinishedError
    text = _CMD_VARIABLE.sub(
        lambda m: "${" + m[1] + "}" if "_" in m[1] or m[1] in os.environ else m[0], text
    )
    # Browsers put a caret before each odd character. People put one only at a line's end.
    text = re.sub(r"\^[ \t]*\n|\^(.)" if '^"' in text else r"\^[ \t]*\n()", r"\1", text)
    words, is_new, is_quoted = list[str](), True, False
    for found in _CMD.finditer(text):
        piece, slashes, quotes = found[0], len(found["slashes"] or ""), found["quotes"] or ""
        if not is_quoted and (piece in "\n|" or (is_new and piece in "&>")):
            return Command(words, has_more=bool(text[found.start() :].strip("& \n")))
        if not is_quoted and piece.isspace():
            is_new = True
            continue
        if quotes:
            piece, free = "\\" * (slashes // 2) + '"' * (slashes % 2), len(quotes) - slashes % 2
            piece += '"' * (free == 2 and is_quoted)
            is_quoted ^= free == 1
        words += [""] * is_new
        words[-1] += piece
        is_new = False
    if is_quoted:
        raise UnfinishedError
    return Command(words)
