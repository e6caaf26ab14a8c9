"""Swaps the credentials that a user typed for `${NAME}`, so that no config holds one."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from typing import Any
from urllib.parse import unquote, unquote_plus

from auditor.settings.secrets import EMBEDDED_PASSWORD, is_secret

_FILLED_IN = re.compile(r"\$\{(\w+|file:[^}]+)\}|\{\{\s*\w[\w -]*\}\}")
_SCHEME = re.compile(r"(?:Bearer|Basic|Token|Api-?Key|Key) +(?=\S)", re.I)
_KEY_FORMAT = re.compile(r"(?:Bearer |sk-|eyJ)\S{8,}")
# Wider than what a run redacts: a needless `export` costs less than a key in a repository.
_TELLING_NAME = re.compile(
    r"auth(?!or$)|token(?!s)|secret|[cx]srf|pass|pwd|api.?key|access|^code$", re.I
)
# A body also holds passages, models' names and ids, so there only a name can tell.
_TELLING_KEY = re.compile(
    r"secret|pwd|[cx]srf|(?:^|[-_. ])(?:pass|pin)$|pass.?(?:phrase|code)"
    r"|(?:app|access).?(?:key|code)",
    re.I,
)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~-]{20,}")
_USER = re.compile(r"([^/?]*//)([^/?:]*)(?::([^/?]*))?@")
_SHORTEST_TELLING_VALUE = 8


class Credentials:
    def __init__(self, audit: str) -> None:
        self.to_export: dict[str, str] = {}
        """For each variable that the user has yet to set, where its value was typed."""
        self.values: dict[str, str] = {}
        """Of the same variables."""
        self._prefix = audit if re.match(r"[A-Za-z]", audit) else "bot"

    def out_of_url(self, url: str) -> str:
        address, separator, parameters = url.partition("?")
        if found := _USER.match(address):
            scheme, user, password = found.groups()
            if password:
                password = self._swap(password, unquote(password), "password", "the URL's password")
            else:
                user = self._swap(user, unquote(user), "token", "the URL's user")
            login = user if password is None else f"{user}:{password}"
            address = f"{scheme}{login}@{address[found.end() :]}"
        return address + separator + "&".join(map(self._out_of_parameter, parameters.split("&")))

    def out_of_header(self, name: str, value: str) -> str:
        if name.lower() == "cookie" and ";" in value and _FILLED_IN.search(value):
            # One cookie's variable must not let the others through.
            return "; ".join(self.out_of_header(name, each.strip()) for each in value.split(";"))
        scheme = found[0] if (found := _SCHEME.match(value)) else ""
        if not (scheme or _may_be_credential(name, value)):
            return self._out_of_text(value, name, f"the {name} header")
        token = value.removeprefix(scheme)
        word = "token" if name.lower() == "authorization" else re.sub("(?i)^x-", "", name)
        return scheme + self._swap(token, token, word, f"the credential in the {name} header")

    def out_of_body(self, tree: Any, name: str = "", *, inside: bool = False) -> Any:
        """Swap the credentials in a body. All that is `inside` a key such as `auth` is one."""
        inside = inside or is_secret(name, "") or bool(_TELLING_KEY.search(name))
        if isinstance(tree, dict):
            return {key: self.out_of_body(value, key, inside=inside) for key, value in tree.items()}
        if isinstance(tree, list):
            return [self.out_of_body(item, name, inside=inside) for item in tree]
        if type(tree) in (str, int) and (inside or _KEY_FORMAT.fullmatch(str(tree))):
            return self._swap(str(tree), str(tree), name, f"the body's {name}")
        if isinstance(tree, str):
            return self._out_of_text(tree, name, f"the body's {name or 'text'}")
        return tree

    def exported(self) -> AbstractContextManager[None]:
        """Set the new variables for a while, so the config is tried just as it will be saved."""
        return with_variables(dict(self.values))

    def _out_of_text(self, text: str, name: str, where: str) -> str:
        """Swap the passwords inside a text, such as a connection string."""

        def swap(found: re.Match[str]) -> str:
            password, word = found["password"], f"{name}_password"
            return found["before"] + self._swap(
                password, password, word, f"the password in {where}"
            )

        return EMBEDDED_PASSWORD.sub(swap, text)

    def _out_of_parameter(self, pair: str) -> str:
        name, equals, written = pair.partition("=")
        if not equals:
            name, written = "", pair
        value = unquote_plus(written)
        if not (_may_be_credential(unquote_plus(name), value) or EMBEDDED_PASSWORD.search(value)):
            return pair
        return name + equals + self._swap(written, value, name, f"the URL's {name or 'token'}")

    def _swap(self, written: str, value: str, word: str, where: str) -> str:
        if not value or _FILLED_IN.search(written):
            return written
        known = {**os.environ, **self.values}
        holders = [
            name
            for name, held in known.items()
            if held == value
            and re.fullmatch(r"[A-Za-z]\w*", name)
            and (is_secret(name, "") or len(value) >= _SHORTEST_TELLING_VALUE)
        ]
        if holders:
            return "${" + min(holders, key=lambda name: (not is_secret(name, ""), name)) + "}"
        # Only a variable that is named as a secret can be rotated without starting a new window.
        word += "_secret" * (not is_secret(re.sub(r"\W", "_", word.upper()), ""))
        names = (
            re.sub(r"[^A-Z0-9]+", "_", f"{self._prefix}{n if n > 1 else ''}_{word}".upper())
            for n in count(1)
        )
        name = next(name for name in names if name not in known)
        self.values[name], self.to_export[name] = value, where
        return "${" + name + "}"


def _may_be_credential(name: str, value: str) -> bool:
    telling = _TELLING_NAME.search(name) or _RANDOM.fullmatch(value) or _KEY_FORMAT.fullmatch(value)
    return is_secret(name, "") or bool(telling)


@contextmanager
def with_variables(values: dict[str, str]) -> Iterator[None]:
    """Set variables that the environment lacks, and remove them afterwards."""
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
