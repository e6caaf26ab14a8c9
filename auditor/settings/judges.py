"""The settings of each kind of judge."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    PrivateAttr,
    StringConstraints,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from auditor.model import Query
from auditor.settings.chat import AnthropicSettings, ChatSettings, OpenAISettings
from auditor.settings.function import FunctionSettings
from auditor.settings.patterns import compile_pattern
from auditor.settings.secrets import Secrets
from auditor.settings.section import (
    DECIMAL_PATTERN,
    FilePath,
    Name,
    Seconds,
    Section,
    ShortForm,
    Whole,
    short_for,
    text_schema,
)
from auditor.settings.target_base import LiveTarget
from auditor.settings.template import placeholders

MOST_CHOICES = 1000

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_ONE_OR_MORE = BeforeValidator(
    lambda value: [value] if isinstance(value, str) else value,
    json_schema_input_type=ShortForm | list[Name],
)
_CHOICE_COUNT = Field(min_length=2, max_length=MOST_CHOICES)


class BaseJudge(Section):
    limits: ClassVar[set[str]] = set()
    """The keys that are no part of the setup, or not as they stand."""

    decline_phrases: list[Text] = Field(default=[])
    _queries: Sequence[Query] = PrivateAttr(default=())

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        """Describe how answers are judged, leaving out defaults, limits and secrets."""
        return self.model_dump(exclude=self.limits, exclude_defaults=True)

    def columns(self) -> set[str]:
        """Name the columns that this judge reads, beside the query and the reference."""
        return set()

    def paid_endpoint(self) -> LiveTarget | None:
        """Give the model that this judge asks, whose requests count toward the daily cap."""
        return None

    @property
    def queries(self) -> Sequence[Query]:
        """The hold-out's queries, once `knowing` has been given them."""
        return self._queries

    def knowing(self, queries: Sequence[Query]) -> Self:
        """Return a copy that knows the hold-out, which is no part of the setup."""
        copy = self.model_copy()
        copy._queries = queries
        return copy


class LocalModels(Section):
    """Folders that hold the entailment models. Without one, a model comes from the hub."""

    model: FilePath | None = None
    multilingual_model: FilePath | None = None


class AutoSettings(BaseJudge, LocalModels):
    limits: ClassVar[set[str]] = {"model", "multilingual_model"}

    type: Literal["auto"] = "auto"


class MatchSettings(BaseJudge):
    type: Literal["match"]


class ExactSettings(BaseJudge):
    type: Literal["exact"]


class Tolerance(NamedTuple):
    absolute: Fraction = Fraction(0)
    relative: Fraction = Fraction(0)


def _tolerance(value: Any) -> Tolerance:
    found = re.fullmatch(r"(\d{0,20}\.?\d{1,20}(?:[eE][-+]?\d\d?)?) ?(%?)", str(value).strip())
    if not found:
        raise ValueError(
            f"`{value}` is no tolerance. Write a distance like 0.01, or a share like 1%"
        )
    amount = Fraction(found[1])
    return Tolerance(relative=amount / 100) if found[2] else Tolerance(absolute=amount)


_TOLERANCE_SCHEMA = text_schema(f"{DECIMAL_PATTERN} ?%?", "1%", also="number") | {"minimum": 0}
_Tolerance = Annotated[Tolerance, PlainValidator(_tolerance), WithJsonSchema(_TOLERANCE_SCHEMA)]


class NumberSettings(BaseJudge):
    type: Literal["number"]
    tolerance: _Tolerance = Field(Tolerance(), exclude=True)

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        allowed = {name: str(part) for name, part in self.tolerance._asdict().items() if part}
        return super().setup(secrets) | allowed


class ChoiceSettings(BaseJudge):
    type: Literal["choice"]
    choices: Annotated[list[Text], _CHOICE_COUNT] = Field(default=[])
    column: Annotated[list[Name], _ONE_OR_MORE] = Field(default=[])
    separator: Name = "|"
    numbered_from: Literal[0, 1] | None = None

    @field_validator(
        "choices", mode="before", json_schema_input_type=Annotated[list[Text | bool], _CHOICE_COUNT]
    )
    @classmethod
    def _are_words(cls, choices: Any) -> Any:
        if not isinstance(choices, list):
            return choices
        return [str(each).lower() if isinstance(each, bool) else each for each in choices]

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.choices and self.column:
            raise ValueError("give either `choices` or `column`")
        if len({choice.casefold() for choice in self.choices}) < len(self.choices):
            raise ValueError("two of the `choices` are the same. Remove one")
        return self

    @cached_property
    def references(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for query in self.queries for each in query.references))

    def columns(self) -> set[str]:
        return set(self.column)


class RegexSettings(BaseJudge):
    limits: ClassVar[set[str]] = {"timeout"}

    type: Literal["regex"]
    pattern: Name | None = None
    ignore_case: bool = False
    timeout: Seconds = 1

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        compile_pattern(pattern or "")
        return pattern


class PythonJudgeSettings(BaseJudge, FunctionSettings):
    limits: ClassVar[set[str]] = {"interpreter", "timeout", "start_timeout", "concurrency"}

    type: Literal["python"]


def _leaves_the_prompt_to_us(endpoint: ChatSettings) -> ChatSettings:
    if endpoint.model_fields_set & {"system", "prompt"}:
        raise ValueError("the judge writes `system` and `prompt`. Put your rules in `criteria`")
    if endpoint.columns() != {"query"}:
        raise ValueError("a judge's endpoint takes no column. Remove the {{placeholder}}")
    return endpoint


def _is_fixed(criteria: str) -> str:
    if placeholders(criteria):
        raise ValueError("remove the {{placeholder}}: query, reference and answer are all sent")
    return criteria


GraderEndpoint = Annotated[
    OpenAISettings | AnthropicSettings,
    Field(discriminator="type"),
    AfterValidator(_leaves_the_prompt_to_us),
]
Criteria = Annotated[Text, AfterValidator(_is_fixed)]


class LlmSettings(BaseJudge, LocalModels):
    limits: ClassVar[set[str]] = {"endpoint", "max_answer_chars", *AutoSettings.limits}

    type: Literal["llm"]
    endpoint: GraderEndpoint
    ask: Literal["all", "unsure", "unmatched"] = "all"
    criteria: Criteria | None = None
    max_answer_chars: Whole = Field(20_000, ge=1, le=1_000_000)

    def setup(self, secrets: Secrets) -> dict[str, Any]:
        return super().setup(secrets) | {"endpoint": self.endpoint.setup(secrets)}

    def paid_endpoint(self) -> LiveTarget:
        return self.endpoint


def _auto_by_default(judge: Any) -> Any:
    return {"type": "auto", **judge} if isinstance(judge, dict) else judge


JudgeSettings = Annotated[
    AutoSettings
    | MatchSettings
    | ExactSettings
    | NumberSettings
    | ChoiceSettings
    | RegexSettings
    | PythonJudgeSettings
    | LlmSettings,
    Field(discriminator="type"),
    BeforeValidator(_auto_by_default),
]
_NeedsNoSettings = Literal["auto", "match", "exact", "number", "choice", "regex"]
JudgeOrType = Annotated[JudgeSettings, short_for("type", _NeedsNoSettings | JudgeSettings)]

DEFAULT_JUDGE = AutoSettings()
