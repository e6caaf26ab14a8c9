"""What the config's sections share: strict keys, and the types of their values."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from auditor.files import beside
from auditor.settings import units

REFERENCE_PATTERN = r"\$\{(\w+|file:[^}]+)\}"
DECIMAL_PATTERN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_SHARE_PATTERN = rf"0*\.\d+|0|{DECIMAL_PATTERN}[eE]-\d+|(\d\d?(\.\d*)?|\.\d+) *%"
_LINK_PATTERN = r"https?://[^\s<>|/][^\s<>|]*"


class Section(BaseModel):
    """A frozen part of the config, which refuses keys that it doesn't know."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            refuse_unknown(data, [field.alias or name for name, field in cls.model_fields.items()])
        return data


def refuse_unknown(data: dict[str, Any], known: list[str]) -> None:
    for key in data:
        if key not in known:
            context = {"key": key, "remedy": unknown_key(key, known)}
            raise PydanticCustomError("unknown_key", "unknown key. {remedy}", context)


def unknown_key(key: str, known: list[str]) -> str:
    """Give the remedy for a key that is none of these."""
    close = get_close_matches(key.lower(), known, n=1, cutoff=0.7)
    hint = f"Did you mean `{close[0]}`? " if close else ""
    return f"{hint}The keys here are: {', '.join(known)}"


def short_for(key: str, written: Any) -> BeforeValidator:
    """Let a section be written as the text of its main key. `written` is the type of both forms."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value,
        json_schema_input_type=written,
    )


def one_or_more(item: Any, most: int | None = None) -> BeforeValidator:
    """Let a list be written as its only item."""
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value],
        json_schema_input_type=item | Annotated[list[item], Field(min_length=1, max_length=most)],
    )


def text_schema(pattern: str, example: str = "", *, also: str = "") -> dict[str, Any]:
    """Give the JSON Schema of text that has this form or holds a `${...}`, or of type `also`."""
    kind = [also, "string"] if also else "string"
    schema = {"type": kind, "pattern": f"^({pattern})$|{REFERENCE_PATTERN}"}
    hints = {"examples": [example], "patternErrorMessage": f"Write it like {example}."}
    return schema | hints if example else schema


def written_as(pattern: str, example: str, *, also: str = "") -> WithJsonSchema:
    """Tell editors the form of the text that a validator reads."""
    return WithJsonSchema(text_schema(pattern, example, also=also))


def keys_given(*keys: str) -> list[Any]:
    """Give a JSON Schema for each key, which holds if that key is set. For `oneOf` or `anyOf`."""
    return [{"required": [key], "properties": {key: {"not": {"type": "null"}}}} for key in keys]


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return beside((info.context or {}).get("folder", Path()), path)


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("write a number here, not true or false")
    return value


def _share(value: Any) -> Any:
    """Read `5%` as 0.05."""
    if isinstance(value, str) and value.endswith("%"):
        return value[:-1].strip() + "e-2"
    return _no_boolean(value)


def _between_0_and_1(share: float) -> float:
    if not 0 < share < 1:
        raise ValueError(
            f"{share:g} must lie strictly between 0 and 1, as no sample proves a rate of exactly "
            "0 or 1. For five percent, write 0.05 or 5%"
        )
    return share


def _link(text: str) -> str:
    if not re.fullmatch(_LINK_PATTERN, text):
        raise ValueError("write a URL that starts with http:// or https://, with no spaces")
    return text


def _no_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("remove the NUL character, which PostgreSQL can't store")
    return text


Link = Annotated[str, AfterValidator(_link), written_as(_LINK_PATTERN, "https://wiki.example/bot")]
Seconds = Annotated[float, BeforeValidator(units.parse_duration), written_as(units.DURATION, "30s")]
PerSecond = Annotated[float, BeforeValidator(units.parse_rate), written_as(units.RATE, "5/s")]
Bytes = Annotated[int, BeforeValidator(units.parse_size), written_as(units.SIZE, "8MiB")]
FilePath = Annotated[Path, AfterValidator(_beside_config)]
Storable = AfterValidator(_no_nul)
Name = Annotated[str, Field(min_length=1)]
ShortForm = Annotated[str, WithJsonSchema({"type": "string", "minLength": 1})]  # Never a number.
NotBoolean = BeforeValidator(_no_boolean)
Whole = Annotated[int, NotBoolean]
Positive = Annotated[int, Field(ge=1), NotBoolean]
_AS_SHARE = Field(json_schema_extra=text_schema(_SHARE_PATTERN, "5%", also="number"))
_OPEN_BOUNDS = Field(json_schema_extra={"exclusiveMinimum": 0, "exclusiveMaximum": 1})
Share = Annotated[float, BeforeValidator(_share), _AS_SHARE]
OpenShare = Annotated[Share, AfterValidator(_between_0_and_1), _OPEN_BOUNDS]
