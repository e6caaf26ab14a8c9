"""Loads the config file, or says what is wrong with it and where."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    PlainValidator,
    Tag,
    ValidationError,
    field_validator,
)
from pydantic_core import ErrorDetails

from auditor.errors import InputError
from auditor.printable import printable
from auditor.settings.address import ADDRESS_PATTERN, DEFAULT_ADDRESS, Address, parse_address
from auditor.settings.audits import AuditSettings, Retention
from auditor.settings.document import Document, Keys
from auditor.settings.live import LiveAuditSettings
from auditor.settings.notifiers import NotifierSettings, with_names
from auditor.settings.secrets import Secrets
from auditor.settings.section import Link, Name, Section, written_as
from auditor.settings.server_url import ServerUrl

# Their `${...}` are read when a request is about to be sent, so that `status` needs no token.
READ_LATE = (
    "url",
    "headers",
    "body",
    "arguments",
    "proxy",
    "routing_key",
    "api_key",
    "oauth",
    "command",
    "env",
    "stdin",
)
_MOST_PROBLEMS_SHOWN = 10
_MAPPING = "write keys and values here, as in {key: value}"
_MESSAGES = {
    "missing": "this is required. Add it",
    "model_type": _MAPPING,
    "dict_type": _MAPPING,
    "model_attributes_type": _MAPPING,
    "list_type": "write a list here, as in [a, b]",
    "path_type": "write a file's path here",
    "string_type": "write text here, in quotes",
    "string_pattern_mismatch": "this is no name for a header. Write `Name: value`, with that space",
    "union_tag_not_found": "`type` is required. Add it",
    "union_tag_invalid": "`type: {tag}` is unknown. Use one of {expected_tags}",
}


class PagesSettings(Section):
    enabled: bool = True
    token: Name | None = Field(default=None, repr=False)
    write_token: Name | None = Field(default=None, repr=False)


def _switch(value: Any) -> Any:
    """Lets `pages: false` stand for the whole section."""
    if not isinstance(value, dict | bool):
        raise ValueError('write false to turn the pages off, or {token: "${NAME}"}')
    return value if isinstance(value, dict) else {"enabled": value}


def _redis(value: Any) -> ServerUrl | None:
    if value is None:
        return None
    if not (isinstance(value, str) and re.fullmatch(r"rediss?://.*[^/].*", value)):
        raise ValueError("write Redis's URL, as in redis://HOST:6379/0")
    if re.match(r"rediss?://[^:]*@", value):  # It would be shown, as a user's name.
        raise ValueError("put a colon before the password, as in redis://:PASSWORD@HOST:6379/0")
    return ServerUrl(value)


_ListenAddress = Annotated[
    Address, PlainValidator(parse_address), written_as(ADDRESS_PATTERN, str(DEFAULT_ADDRESS))
]


class IngestSettings(Section):
    token: Name | None = Field(default=None, repr=False)


def _kind_of_audit(audit: Any) -> str:
    is_live = "live" in audit if isinstance(audit, dict) else isinstance(audit, LiveAuditSettings)
    return "live" if is_live else "replayed"


_AnyAudit = Annotated[
    Annotated[AuditSettings, Tag("replayed")] | Annotated[LiveAuditSettings, Tag("live")],
    Discriminator(_kind_of_audit),
]


class Settings(Section):
    audits: dict[str, _AnyAudit] = Field(min_length=1)
    database: str = Field(default="sqlite:///auditor.db", repr=False)
    broker: Annotated[
        ServerUrl | None,
        PlainValidator(_redis),
        written_as(r"rediss?://\S+", "redis://127.0.0.1:6379/0", also="null"),
    ] = None
    listen: _ListenAddress = DEFAULT_ADDRESS
    external_url: Link | None = None
    pages: Annotated[
        PagesSettings, BeforeValidator(_switch, json_schema_input_type=PagesSettings | bool)
    ] = PagesSettings()
    ingest: IngestSettings = IngestSettings()
    notify: list[NotifierSettings] = Field(default=[])
    retention: Retention = None

    @property
    def replayed(self) -> dict[str, AuditSettings]:
        return {name: a for name, a in self.audits.items() if isinstance(a, AuditSettings)}

    @property
    def live(self) -> dict[str, LiveAuditSettings]:
        return {name: a for name, a in self.audits.items() if isinstance(a, LiveAuditSettings)}

    def retention_s(self, name: str) -> float | None:
        """An audit's own `retention`, even if that is `off`, comes before the default."""
        audit = self.audits[name]
        return audit.retention if "retention" in audit.model_fields_set else self.retention

    @field_validator("notify")
    @classmethod
    def _have_distinct_names(cls, notifiers: list[NotifierSettings]) -> list[NotifierSettings]:
        return with_names(notifiers)

    @field_validator("audits")
    @classmethod
    def _have_plain_names(cls, audits: dict[str, Any]) -> dict[str, Any]:
        for name in audits:
            if not re.fullmatch(r"\w[\w. -]{0,99}", name):
                raise ValueError(
                    f"rename `{name}`: use up to 100 letters, digits, spaces, `.`, `_` and `-`"
                )
        return audits


@dataclass(frozen=True)
class Config:
    settings: Settings
    document: Document
    files: set[Path]
    """The other files that it has read so far, such as those of `${file:...}`."""

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    @property
    def owner(self) -> str:
        """Tells this config's audits from those of others that share its database."""
        return printable(os.path.normpath(self.document.path.absolute()))

    def select(self, names: Sequence[str]) -> list[str]:
        """The audits named, or all if none is."""
        for name in names:
            if name not in self.settings.audits:
                raise InputError(self.lacks(name))
        return list(dict.fromkeys(names or self.settings.audits))

    def only_audit(self) -> str:
        """Name the only audit. Raises InputError if there are several."""
        if len(self.settings.audits) != 1:
            raise InputError(f"Name an audit: {', '.join(self.settings.audits)}.")
        return next(iter(self.settings.audits))

    def replayed(self, name: str) -> AuditSettings:
        """Return the settings of an audit that has a hold-out and a target. Raises InputError."""
        if isinstance(settings := self.settings.audits[name], LiveAuditSettings):
            raise InputError(
                f"`{name}` takes live traffic, and this needs a hold-out and a target. See how it "
                f"stands with `auditor status {shlex.quote(name)}`."
            )
        return settings

    def lacks(self, name: str) -> str:
        """Say that it has no audit of this name."""
        if known := ", ".join(self.settings.audits):
            return f"{self.document.path} has no audit `{name}`. It has: {known}."
        return f"with no `config`, `{name}` must name stored runs."


def load_config(path: Path) -> Config:
    return check_config(Document(path))


def check_config(document: Document) -> Config:
    """Expand a document's `${...}` and check its settings. Raises InputError."""
    path = document.path
    if not isinstance(document.data, dict):
        raise InputError(f"{path}: holds no settings. Start it with `audits:`.")
    secrets = Secrets(path.parent)
    data = _expand(document.data, (), document, secrets)
    try:
        context = {"folder": path.parent, "files": secrets.files}
        settings = Settings.model_validate(data, context=context)
    except ValidationError as error:
        problems = (_explain(each, document) for each in error.errors()[:_MOST_PROBLEMS_SHOWN])
        raise InputError(secrets.redact("\n".join(dict.fromkeys(problems)))) from None
    return Config(settings, document, secrets.files)


def _expand(tree: Any, keys: Keys, document: Document, secrets: Secrets) -> Any:
    match tree, keys:
        case _, ("audits", _, "target", key) | ("notify", _, key) if key in READ_LATE:
            return tree
        case _, ("audits", _, "judge", "endpoint", key) if key in READ_LATE:
            return tree
        case _, ("audits", _, "checks", _, "endpoint", key) if key in READ_LATE:
            return tree
        case _, ("pages" | "ingest", "token" | "write_token"):
            return tree
        case dict(), _:
            return {k: _expand(v, (*keys, k), document, secrets) for k, v in tree.items()}
        case list(), _:
            return [_expand(v, (*keys, i), document, secrets) for i, v in enumerate(tree)]
        case str(), _:
            with document.blame(*keys):
                return secrets.expand(tree)
    return tree


def _explain(problem: ErrorDetails, document: Document) -> str:
    keys = tuple(key for key in problem["loc"] if key != "[key]")
    if keys[:1] == ("audits",):
        keys = keys[:2] + keys[3:]  # Pydantic adds the audit's kind as if it were a key.
    keys = _as_written(keys, document.data)
    if problem["type"] == "unknown_key":
        keys += (problem["ctx"]["key"],)
    return f"{document.place(keys)}: {reword(problem)}."


def reword(problem: ErrorDetails) -> str:
    """Turn pydantic's message into one that gives the remedy."""
    kind, context = problem["type"], problem.get("ctx", {})
    if kind in _MESSAGES:
        return _MESSAGES[kind].format(**context) if "tag" in context else _MESSAGES[kind]
    return problem["msg"].removeprefix("Value error, ").replace("Input should", "this must")


def _as_written(keys: Keys, data: Any) -> Keys:
    """Pydantic adds each `type` as if it were a key, and an index for a contract not in a list."""
    match keys:
        case ("audits", audit, "judge", _, "endpoint", _, *rest):
            return ("audits", audit, "judge", "endpoint", *rest)
        case ("audits", audit, "target" | "judge" as key, _, *rest):
            return ("audits", audit, key, *rest)
        case ("audits", audit, "checks", name, _, "endpoint", _, *rest):
            return ("audits", audit, "checks", name, "endpoint", *rest)
        case ("audits", audit, "checks", name, _, *rest):
            return ("audits", audit, "checks", name, *rest)
        case ("notify", index, _, *rest):
            return ("notify", index, *rest)
        case ("audits", audit, "contracts", rate, int(), *rest):
            if not isinstance(data["audits"][audit]["contracts"][rate], list):
                return ("audits", audit, "contracts", rate, *rest)
    return keys
