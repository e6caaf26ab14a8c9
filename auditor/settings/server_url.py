"""The URL of a database or a broker, which may hold a password."""

import re
from urllib.parse import parse_qsl, unquote

from auditor.settings.secrets import HIDDEN

_USER = r"(?:[^@/?#%\s\0]|%[0-9A-Fa-f]{2})*"
_URL = re.compile(rf"([\w+]+://)(?:({_USER})@)?([^@?#\s\0]*)(?:\?([^@#\s\0]*))?")
_HOST = re.compile(r"(?:\[[^]]*]|[^:]*)(?::[0-9]{0,5})?")


class ServerUrl:
    """A URL that prints without its password and parameters. A bad one raises ValueError."""

    def __init__(self, url: str) -> None:
        # Read any other way, a part of the password would be taken for the host, and be printed.
        if not (parts := _URL.fullmatch(url)):
            raise ValueError(
                "the URL is ambiguous. In its user, password and parameters, write @ as %40, "
                "/ as %2F, % as %25, ? as %3F, # as %23 and a space as %20"
            )
        scheme, credentials, place, parameters = parts.groups()
        if not all(map(_HOST.fullmatch, place.partition("/")[0].split(","))):
            raise ValueError(f"the URL's port is no number. Write {scheme}USER:PASSWORD@HOST:PORT")
        user, _, password = (credentials or "").partition(":")
        self.whole = url
        self._shown = scheme + (f"{user}@" if user else "") + place
        others = [value for name, value in parse_qsl(parameters) if name.endswith("password")]
        self._passwords = [each for each in (password, unquote(password), *others) if each]

    def __repr__(self) -> str:
        return self._shown

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ServerUrl) and other.whole == self.whole

    def __hash__(self) -> int:
        return hash(self.whole)

    def redact(self, text: str) -> str:
        for password in self._passwords:
            text = text.replace(password, HIDDEN)
        return text
