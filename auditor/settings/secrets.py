"""Reads `${NAME}` and `${file:PATH}`, and keeps what they hold out of everything we write."""

import html
import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from yarl import URL

from auditor.errors import InputError
from auditor.files import beside, read_text

HIDDEN = "[secret]"

_REFERENCE = re.compile(r"\$\$\{|\$\{(?:(\w+)\}|file:([^}]+)\})?")
_SECRET_NAME = re.compile(
    r"(?:^|[-_. ])(?:auth|authorization|cookie|credentials?|jwt|(?:api)?key|passw(?:or)?d|secret"
    r"|sig|signature|token)$"
)

# A password inside a longer text: a URL's, or a field of a connection string.
EMBEDDED_PASSWORD = re.compile(
    r"(?P<before>://[^\s/:@]{0,200}:(?=[^\s/@]{1,500}@)"
    r"|(?:^|[;&?\s])(?:passw(?:or)?d|pwd|\w{0,20}(?:account|access|api)_?key|\w{0,20}secret|sig)=)"
    r"(?P<password>(?<=:)[^\s/@{}]+(?=@)|(?<==)[^\s;&{}]+(?![^\s;&]))",
    re.IGNORECASE,
)
_ANY_KEY = re.compile(r"(?<!api)(?<!access)(?<!secret)(?<!private)(?<!subscription)[-_. ]key$")

# A shorter value would match ordinary words. One that is known to be a secret is hidden sooner.
_SHORTEST_HIDDEN = 8
_SHORTEST_HIDDEN_SECRET = 4
# What people write for a server that wants no key. Hiding these would rewrite ordinary answers.
_NO_KEY = ("none", "null", "empty", "ollama", "local", "dummy", "test", "anything", "unused")


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def is_secret(name: str, value: Any) -> bool:
    """Say whether a header, parameter or body key may hold a credential, going by its name."""
    return isinstance(value, str) and "{{" not in value and bool(_SECRET_NAME.search(_words(name)))


def is_surely_secret(name: str, value: Any) -> bool:
    """Say whether it must be a credential: a `bot_key` written out may only say who is asked."""
    return is_secret(name, value) and ("${" in value or not _ANY_KEY.search(_words(name)))


def _name_in(reference: re.Match[str]) -> str:
    return reference[1] or Path(reference[2] or "").stem


def without_secret_references(text: str) -> str:
    """Drop each `${...}` whose variable or file is named as a secret is."""
    return _REFERENCE.sub(lambda found: "" if is_secret(_name_in(found), "") else found[0], text)


def plain_references(tree: Any, key: str = "") -> list[str]:
    """List each `${...}` in parsed config, unless its variable or its key is named as a secret."""
    if isinstance(tree, dict):
        return [each for name in sorted(tree) for each in plain_references(tree[name], name)]
    if isinstance(tree, list | tuple):
        return [each for item in tree for each in plain_references(item, key)]
    if not isinstance(tree, str) or is_secret(key, ""):
        return []
    return [m[0] for m in _REFERENCE.finditer(without_secret_references(tree)) if m[1] or m[2]]


def _spellings(character: str) -> str:
    """Make a pattern for the character as it is, or escaped for JSON, a URL or HTML."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    escapes = (
        rf"\\{{0,3}}{re.escape(character)}",
        rf"\\{{1,2}}u{code:04x}",
        re.escape(json.dumps(character)[1:-1]),
        "".join(f"%{byte:02x}" for byte in character.encode(errors="replace")),
        rf"&#(?:0*{code}|x0*{code:x});",
        re.escape(html.escape(character).replace(" ", "+")),
    )
    return f"(?i:{'|'.join(sorted({*escapes} - {re.escape(character)}))})"


class Secrets:
    """Expands `${...}` for one run, and remembers the values so as to hide them."""

    def __init__(self, folder: Path) -> None:
        self.files: set[Path] = set()
        self._folder = folder
        self._hidden: list[tuple[re.Pattern[str], str]] = []

    def expand(self, text: str, escape: Callable[[str], str] = str) -> str:
        def read(match: re.Match[str]) -> str:
            if match[0] == "$${":
                return "${"
            value = self._read(*match.groups())
            is_key = is_surely_secret(_name_in(match), "") and value.lower() not in _NO_KEY
            if len(value) >= (_SHORTEST_HIDDEN_SECRET if is_key else _SHORTEST_HIDDEN):
                self._hide(value, match[0])
            return escape(value)

        return _REFERENCE.sub(read, text)

    def keep(self, value: str) -> None:
        """Hide a credential, also where it comes back without its `Bearer` or its cookie's name."""
        cookies = re.findall(r"=([^;=\s][^;\s]*)", value)
        for part in (value, value.partition(" ")[2], *cookies):
            if len(part) >= _SHORTEST_HIDDEN_SECRET and part.lower() not in _NO_KEY:
                self._hide(part, HIDDEN)

    def keep_codes(self, codes: Sequence[str]) -> None:
        """Hide these runs of letters and digits, in any letter case."""
        if codes:
            self._hidden.append((re.compile("|".join(codes), re.IGNORECASE), HIDDEN))

    def keep_from(self, url: URL) -> None:
        """Hide the credentials that a URL carries."""
        if url.user or url.password:
            self.keep(url.password or url.user or "")
            self.keep(b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode())
        for name, value in url.query.items():
            if is_secret(name, value):
                self.keep(value)

    def redact(self, text: str) -> str:
        for pattern, stand_in in self._hidden:
            if pattern.search(text):
                text = stand_in.join(pattern.split(text))
        return text

    def _hide(self, value: str, stand_in: str) -> None:
        pattern = re.compile("".join(map(_spellings, value)))
        if all(pattern != known for known, _ in self._hidden):
            self._hidden.append((pattern, stand_in))
            # Longest first, or a secret that holds another would be left half shown.
            self._hidden.sort(key=lambda pair: -len(pair[0].pattern))

    def _read(self, variable: str | None, file: str | None) -> str:
        if file:
            self.files.add(path := beside(self._folder, file.strip()))
            value = read_text(path, max_mib=1).strip()
            if not value:
                raise InputError(f"the file in ${{file:{file}}} is empty. Write the value to it.")
            return value
        if variable is None:
            raise InputError("write ${NAME} or ${file:PATH}, or $${ for the characters themselves.")
        if variable not in os.environ:
            raise InputError(f"the environment variable {variable} is not set. Export it.")
        return os.environ[variable].strip("\r\n")
