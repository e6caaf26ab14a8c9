"""The settings that several kinds of target share."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from auditor.files import MIB
from auditor.settings.paths import compile_path
from auditor.settings.secrets import Secrets, is_surely_secret
from auditor.settings.section import (
    Bytes,
    FilePath,
    Name,
    PerSecond,
    Seconds,
    Section,
    ShortForm,
    Storable,
    Whole,
    keys_given,
    short_for,
)
from auditor.settings.template import (
    HISTORY,
    UUID,
    placeholders,
    url_without_secrets,
    without_secrets,
)

MAX_KEPT_FIELDS = 20

Scalar = bool | int | float | str | None
_HeaderName = Annotated[str, Field(pattern=r"^[-A-Za-z0-9!#$%&'*+.^_`|~]+$")]
Headers = Annotated[
    dict[_HeaderName, str], Field(json_schema_extra={"additionalProperties": False})
]


class FlagSettings(Section):
    """Where a reply says yes or no, and which values mean which."""

    model_config = ConfigDict(json_schema_extra={"oneOf": keys_given("header", "path")})

    header: Name | None = None
    path: Name | None = None
    among: list[Scalar] | None = Field(None, alias="in")
    not_among: list[Scalar] | None = Field(None, alias="not")
    missing: bool | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        self._require_source()
        return self

    def _require_source(self) -> None:
        if (self.header is None) == (self.path is None):
            raise ValueError("give a flag either `header` or `path`")


Flag = Annotated[FlagSettings, short_for("path", ShortForm | FlagSettings)]


class KeptSettings(Section):
    """Where a reply has a field that is stored beside its answer."""

    model_config = ConfigDict(json_schema_extra={"oneOf": keys_given("header", "path")})

    header: Name | None = None
    path: Name | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.header is None) == (self.path is None):
            raise ValueError("give a kept field either `header` or `path`")
        return self

    def names(self) -> list[str]:
        """List the header, or the keys on the path. Those in a filter aren't kept."""
        return re.findall(r"[\w-]+", self.header or re.sub(r"\[\?.*?\]", "", self.path or ""))


Kept = Annotated[KeptSettings, short_for("path", ShortForm | KeptSettings)]


class TlsSettings(Section):
    ca_file: FilePath | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None

    @model_validator(mode="after")
    def _key_has_certificate(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("`key_file` needs `cert_file` beside it")
        return self


class OAuthSettings(Section):
    """How to get an access token, by the client credentials grant."""

    token_url: Name
    client_id: Name
    client_secret: Name = Field(repr=False)
    scope: Name | None = None
    params: dict[str, str] = Field(default={})
    client_auth: Literal["basic", "post"] = "basic"
    tls: TlsSettings | None = None

    @model_validator(mode="after")
    def _is_fixed(self) -> Self:
        if placeholders(self.model_dump()):
            raise ValueError("this takes no {{placeholder}}. For a variable, write ${NAME}")
        return self


class BaseTarget(Section):
    """The settings of every target, which say where in a reply each fact is found."""

    # Only the config's own validator is used, so one for each kind would waste memory.
    model_config = ConfigDict(defer_build=True)

    setup_keys: ClassVar[set[str]] = {"type", "answer", "abstained", "cache_hit", "error"}
    has_headers: ClassVar[bool] = False

    type: str
    answer: Name = "answer"
    abstained: Flag | None = None
    cache_hit: Flag | None = None
    error: Flag | None = None
    version: Name | None = None
    confidence: Name | None = None
    tokens: Name | None = None
    context: Name | None = None
    tool_calls: Name | None = None
    keep: dict[Annotated[Name, Storable], Kept] = Field(default={})
    concurrency: Whole = Field(8, ge=1, le=1000)

    @field_validator("abstained", "cache_hit", "error")
    @classmethod
    def _header_exists(cls, flag: FlagSettings | None) -> FlagSettings | None:
        if flag and flag.header and not cls.has_headers:
            raise ValueError("this kind of target has no headers. Use `path`")
        return flag

    @field_validator("keep")
    @classmethod
    def _may_be_kept(cls, keep: dict[str, KeptSettings]) -> dict[str, KeptSettings]:
        if len(keep) > MAX_KEPT_FIELDS:
            raise ValueError(f"{len(keep)} fields pass the limit of {MAX_KEPT_FIELDS}. Keep fewer")
        for name, place in keep.items():
            if place.header and not cls.has_headers:
                raise ValueError(f"this kind of target has no headers. Give `{name}` a `path`")
            for word in (name, *place.names()):
                if is_surely_secret(word, ""):
                    raise ValueError(
                        f"`{word}` names a secret, and kept fields are stored and shown. Remove it"
                    )
        return keep

    @property
    def reports_tokens(self) -> bool:
        return bool(self.tokens)

    @property
    def reports_tool_calls(self) -> bool:
        return bool(self.tool_calls)

    @property
    def reads_evidence(self) -> bool:
        return bool(self.context or self.tool_calls or self.keep)

    @property
    def can_converse(self) -> bool:
        """Whether the target can tell that a query follows earlier ones."""
        return False

    def paths(self) -> set[str]:
        return {self.answer, *self.fact_paths(), *self.evidence_paths()}

    def evidence_paths(self) -> set[str]:
        kept = (place.path for place in self.keep.values())
        return {path for path in (self.context, self.tool_calls, *kept) if path}

    def fact_paths(self) -> set[str]:
        flags = (flag.path for flag in (self.abstained, self.cache_hit, self.error) if flag)
        return {path for path in (self.version, self.confidence, self.tokens, *flags) if path}

    def columns(self) -> set[str]:
        """Name the hold-out's columns that this target takes."""
        raise NotImplementedError

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        """Describe what is asked, of whom, and how the reply is read.

        Defaults are left out, so that a release which adds a setting restarts no window.
        """
        chosen = self.model_dump(include=self.setup_keys, by_alias=True, exclude_defaults=True)
        fields = type(self).model_fields
        return {k: v for k, v in without_secrets(chosen).items() if v != fields[k].default}


class LiveTarget(BaseTarget):
    timeout: Seconds = 30
    max_reply_size: Bytes = 8 * MIB
    rate_limit: PerSecond | None = None

    def templates(self) -> list[Any]:
        raise NotImplementedError

    def columns(self) -> set[str]:
        return placeholders(self.templates()) - {UUID}

    def uses_session(self) -> bool:
        return not placeholders(self.templates()).isdisjoint((UUID, HISTORY))

    @property
    def can_converse(self) -> bool:
        return self.uses_session()

    @model_validator(mode="after")
    def _can_ask_and_read(self) -> Self:
        for path in self.paths():
            compile_path(path)
        if not self.columns():
            raise ValueError('nothing from the hold-out is sent. Put "{{query}}" in the request')
        return self


class WebTarget(LiveTarget):
    """The settings of a target that is asked over HTTP."""

    setup_keys = BaseTarget.setup_keys | {"headers", "body"}
    has_headers = True

    url: Name
    headers: Headers = Field(default={})
    retries: Whole = Field(2, ge=0, le=10)
    proxy: Name | None = None
    tls: TlsSettings = TlsSettings()
    oauth: OAuthSettings | None = None

    @model_validator(mode="after")
    def _has_one_authorization(self) -> Self:
        if self.oauth and self.sends_authorization:
            raise ValueError("`oauth` sets the Authorization header. Remove yours, or `api_key`")
        return self

    @property
    def sends_authorization(self) -> bool:
        return "authorization" in map(str.lower, self.headers)

    @property
    def sent_body(self) -> Any:
        """The configured body, or None if the request has none."""
        raise NotImplementedError

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        return super().setup(secrets) | {"url": url_without_secrets(self.url, secrets)}
