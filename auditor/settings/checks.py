"""The settings of each kind of check."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from auditor.errors import InputError
from auditor.files import beside, read_text
from auditor.model import Query
from auditor.settings.chat import ChatSettings
from auditor.settings.function import FunctionSettings
from auditor.settings.judges import Criteria, GraderEndpoint, LocalModels, Text
from auditor.settings.patterns import compile_pattern
from auditor.settings.secrets import Secrets
from auditor.settings.section import Name, Positive, Seconds, Section, one_or_more, short_for
from auditor.settings.target_base import BaseTarget, LiveTarget

MAX_CHECKS = 32
NAME_PATTERN = "[A-Za-z][A-Za-z0-9_-]{0,39}"


def check_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            "rename it: use up to 40 ASCII letters, digits, `_` and `-`, with a letter first"
        )
    return name


class BaseCheck(Section):
    terms: ClassVar[tuple[str, ...]] = ()
    """The keys that say what passes. A row may set these, and no others."""
    limits: ClassVar[tuple[str, ...]] = ()
    """The keys that change no grade."""
    reads: ClassVar[tuple[str, ...]] = ()
    """The target's keys that say where its evidence is."""
    is_measurement: ClassVar[bool] = False
    """It compares a number, so it quotes no answer and a person has nothing to mark."""
    asks_a_model: ClassVar[bool] = False

    type: str

    def applies_to(self, query: Query) -> bool:
        return self._has_terms

    @cached_property
    def _has_terms(self) -> bool:
        return not self.terms or any(getattr(self, key) not in (None, []) for key in self.terms)

    def if_no_row(self) -> str:
        """Say what to do if it applies to no row."""
        keys = " or ".join(f"`{key}`" for key in self.terms)
        return f"Give it {keys}, here or in a row's `checks`" if keys else "Remove it"

    def lacking(self, target: BaseTarget, queries: Sequence[Query]) -> str | None:
        """Say what it needs of this target and doesn't get, with the remedy."""
        return None

    def columns(self) -> set[str]:
        """Name the hold-out's columns that it reads."""
        return set()

    def paid_endpoint(self) -> LiveTarget | None:
        return getattr(self, "endpoint", None)

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        """Describe how it grades, leaving out defaults, limits and secrets."""
        own = self.model_dump(exclude={"endpoint", *self.limits}, exclude_defaults=True)
        endpoint = self.paid_endpoint()
        return own | {"endpoint": endpoint.setup(secrets)} if endpoint else own

    def with_terms(self, terms: dict[str, Any]) -> Self:
        """Return it with a row's terms, which alone count as set. Raises ValidationError."""
        fields = type(self).model_fields
        required = {name: getattr(self, name) for name in fields if fields[name].is_required()}
        read = self.model_validate(required | terms)
        own = read.model_fields_set - required.keys() | {"type"}
        merged = {name: getattr(read if name in own else self, name) for name in fields}
        return self.model_construct(own, **merged)


class GroundedSettings(BaseCheck, LocalModels):
    limits = ("model", "multilingual_model")
    reads = ("context",)
    asks_a_model = True

    type: Literal["grounded"]
    column: Name | None = None
    endpoint: GraderEndpoint | None = None
    decline_phrases: list[Text] = Field(default=[])

    def lacking(self, target: BaseTarget, queries: Sequence[Query]) -> str | None:
        calls = (c for query in queries for part in query.parts for c in part.expected_tools or ())
        is_scripted = isinstance(target, ChatSettings) and any(call.result for call in calls)
        if target.context or self.column or is_scripted:
            return None
        return "nothing says where the passages are. Set the target's `context`, or `column` here"

    def columns(self) -> set[str]:
        return {self.column} if self.column else set()


class ToolsSettings(BaseCheck):
    reads = ("tool_calls",)

    type: Literal["tools"]

    def applies_to(self, query: Query) -> bool:
        return query.expected_tools is not None

    def if_no_row(self) -> str:
        return "Give rows `expected_tools`, as in [{name: find_order, arguments: {id: 7}}]"

    def lacking(self, target: BaseTarget, queries: Sequence[Query]) -> str | None:
        remedy = "nothing says where a reply's calls are. Set the target's `tool_calls`"
        return None if target.reports_tool_calls else remedy


class LatencySettings(BaseCheck):
    terms = ("max",)
    is_measurement = True

    type: Literal["latency"]
    max: Seconds | None = None

    def lacking(self, target: BaseTarget, queries: Sequence[Query]) -> str | None:
        return (
            None if isinstance(target, LiveTarget) else "a recorded answer takes no time. Remove it"
        )


class TokensSettings(BaseCheck):
    terms = ("max",)
    reads = ("tokens",)
    is_measurement = True

    type: Literal["tokens"]
    max: Positive | None = None

    def lacking(self, target: BaseTarget, queries: Sequence[Query]) -> str | None:
        remedy = "nothing says how many tokens a reply used. Set the target's `tokens`"
        return None if target.reports_tokens else remedy


def _compiles(pattern: str) -> str:
    compile_pattern(pattern)
    return pattern


_Phrases = Annotated[list[Text], one_or_more(Text)]
_Patterns = Annotated[list[Annotated[Name, AfterValidator(_compiles)]], one_or_more(Name)]


class TextSettings(BaseCheck):
    terms = ("contains", "not_contains", "regex", "not_regex", "not_imported")

    type: Literal["text"]
    contains: _Phrases = Field(default=[])
    not_contains: _Phrases = Field(default=[])
    regex: _Patterns = Field(default=[])
    not_regex: _Patterns = Field(default=[])
    not_imported: _Phrases = Field(default=[])
    match_case: bool = False

    def if_no_row(self) -> str:
        keys = " or ".join(f"`{key}`" for key in self.terms if key != "not_imported")
        return f"Give it {keys}, here or in a row's `checks`"


def _no_fetching(address: str) -> Any:
    raise ValueError("nothing is fetched. Copy that schema into `$defs`")


def _validator(schema: Any) -> Any:
    import jsonschema_rs

    try:
        return jsonschema_rs.validator_for(schema, retriever=_no_fetching, validate_formats=True)
    except ValueError as error:
        raise ValueError(f"it is no JSON Schema: {str(error).splitlines()[0][:200]}") from None


class JsonSettings(BaseCheck):
    terms = ("schema",)

    type: Literal["json"]
    shape: dict[str, Any] = Field(default={}, alias="schema")

    @field_validator("shape", mode="before", json_schema_input_type=dict[str, Any] | Name)
    @classmethod
    def _is_schema(cls, schema: Any, info: ValidationInfo) -> Any:
        # Only a config has a folder: a row may name no file.
        if isinstance(schema, str) and info.context:
            try:
                info.context["files"].add(path := beside(info.context["folder"], schema))
                schema = json.loads(read_text(path, max_mib=1))
            except InputError as error:
                raise ValueError(error.summary.rstrip(".")) from None
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{schema} is not JSON ({error}). Correct it") from None
        if isinstance(schema, dict):
            _validator(schema)
        return schema

    @cached_property
    def validator(self) -> Any:
        return _validator(self.shape)

    def applies_to(self, query: Query) -> bool:
        return True


class RubricSettings(BaseCheck):
    terms = ("criteria",)
    reads = ("context", "tool_calls")
    asks_a_model = True

    type: Literal["rubric"]
    endpoint: GraderEndpoint
    criteria: Criteria | None = None


class PythonCheckSettings(BaseCheck, FunctionSettings):
    limits = ("interpreter", "timeout", "start_timeout", "concurrency")

    type: Literal["python"]


_Kinds = Annotated[
    GroundedSettings
    | ToolsSettings
    | LatencySettings
    | TokensSettings
    | TextSettings
    | JsonSettings
    | RubricSettings
    | PythonCheckSettings,
    Field(discriminator="type"),
]
CheckSettings = Annotated[_Kinds, short_for("type", Literal["grounded", "tools", "json"] | _Kinds)]
Checks = Annotated[
    dict[Annotated[str, AfterValidator(check_name)], CheckSettings],
    Field(max_length=MAX_CHECKS),
    BeforeValidator(lambda checks: {} if checks is None else checks),
]
