"""The config's JSON Schema, generated from the settings.

Pydantic describes a value as it is once read. An editor needs it as it may be written: in a short
form, with a unit, or as `${...}`. So each validator that widens a value is matched here, unless
it declares its `json_schema_input_type`.
"""

import json
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from auditor.contracts.rates import RATES
from auditor.settings.config import Settings
from auditor.settings.descriptions import describe
from auditor.settings.units import DURATION_PATTERN, RATE_PATTERN, SIZE_PATTERN

Schema = dict[str, Any]

_REFERENCE = r"\$\{(\w+|file:[^}]+)\}"
_DECIMAL = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_BOOLEAN = "[Tt]rue|[Ff]alse|[Yy]es|[Nn]o|[Oo]n|[Oo]ff"
_FROM_OUTSIDE = {"type": "string", "pattern": _REFERENCE}
_NOT_NULL = {"not": {"type": "null"}}


def _text(pattern: str, example: str | None = None, *, also: str | None = None) -> Schema:
    """Text of this form, or with a `${...}` in it."""
    schema = {
        "type": [also, "string"] if also else "string",
        "pattern": f"^({pattern})$|{_REFERENCE}",
    }
    told = {"examples": [example], "patternErrorMessage": f"Write it like {example}."}
    return schema | (told if example else {})


def _one_of(*keys: str) -> list[Schema]:
    return [{"required": [key], "properties": {key: _NOT_NULL}} for key in keys]


# By the name of the function that reads the value.
_WRITTEN: dict[str, Schema] = {
    "parse_duration": _text(DURATION_PATTERN, "30s"),
    "parse_rate": _text(RATE_PATTERN, "5/s"),
    "parse_size": _text(SIZE_PATTERN, "8MiB"),
    "parse_address": _text(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+):\d{1,5}", "127.0.0.1:19687"),
    "_redis": _text(r"rediss?://\S+", "redis://127.0.0.1:6379/0", also="null"),
    "_share": _text(rf"0*\.\d+|0|{_DECIMAL}[eE]-\d+|(\d\d?(\.\d*)?|\.\d+) *%", "5%", also="number"),
    "_tolerance": _text(f"{_DECIMAL} ?%?", "1%", also="number") | {"minimum": 0},
    "_link": _text(r"https?://[^\s<>|/][^\s<>|]*", "https://wiki.example/bot"),
    "_is_schedule": _text(
        rf" *[Ee][Vv][Ee][Rr][Yy] {DURATION_PATTERN}| *(\S+ +){{4}}\S+ *"
        "|@(hourly|daily|weekly|monthly|yearly)",
        "every 5m",
    ),
    "_names_module_and_function": _text(r"[^\s:/]+:[^\s:/]+", "bot:ask"),
}
# What a validator that runs afterwards demands, by its name.
_DEMANDS: dict[str, Schema] = {
    "_between_0_and_1": {"exclusiveMinimum": 0, "exclusiveMaximum": 1},
    "_one_of_each": {"minItems": 1, "maxItems": 2},
    "_has_one_bound": {"oneOf": _one_of("max", "min")},
    "_caps_something": {"anyOf": _one_of("requests", "tokens")},
}


class _AsWritten(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> Schema:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def int_schema(self, schema: Any) -> Schema:
        return super().int_schema(schema) | _text(r"\d+", also="integer")

    def float_schema(self, schema: Any) -> Schema:
        return super().float_schema(schema) | _text(_DECIMAL, also="number")

    def bool_schema(self, schema: Any) -> Schema:
        return _text(_BOOLEAN, also="boolean")

    def literal_schema(self, schema: Any) -> Schema:
        return {"anyOf": [{"enum": schema["expected"]}, _FROM_OUTSIDE]}

    def nullable_schema(self, schema: Any) -> Schema:
        found = super().nullable_schema(schema)
        for each in found.get("anyOf", ()):
            if "ge" in each:  # Pydantic leaves its own word on a bound around a validator.
                each["minimum"] = each.pop("ge")
        return found

    def tuple_schema(self, schema: Any) -> Schema:
        found = super().tuple_schema(schema)
        found["items"] = found.pop("prefixItems")
        return found

    def dict_schema(self, schema: Any) -> Schema:
        found = super().dict_schema(schema)
        if "Rate" in found.pop("propertyNames", {}).get("$ref", ""):
            terms = found["additionalProperties"]
            rates = {rate: terms | {"description": describe("", rate)} for rate in RATES}
            return {"type": ["object", "null"], "properties": rates, "additionalProperties": False}
        return found | ({"additionalProperties": False} if "patternProperties" in found else {})

    def default_schema(self, schema: Any) -> Schema:
        """A default is held as it is once read, which for most is not how it would be written."""
        found, default = self.generate_inner(schema["schema"]), schema.get("default")
        in_units = found.get("examples") and "number" not in found["type"]
        plain = isinstance(default, str) or (isinstance(default, int | float) and not in_units)
        return found | ({"default": default} if plain and default != "" else {})

    def model_schema(self, schema: Any) -> Schema:
        found = super().model_schema(schema)
        section, properties = schema["cls"].__name__, found["properties"]
        found.pop("title", None)
        found.pop("description", None)
        if "prompt" in properties:
            del properties["answer"]  # A language model's protocol says where it is.
        for key, value in properties.items():
            properties[key] = value | {"description": describe(section, key)}
        if section == "FlagSettings":
            found["oneOf"] = _one_of("header", "path")
        return found | {"additionalProperties": False}

    def tagged_union_schema(self, schema: Any) -> Schema:
        """With `if`, an editor blames the wrong key, and not every kind that this isn't."""
        kinds = {tag: self.generate_inner(kind) for tag, kind in schema["choices"].items()}
        tag = self.literal_schema({"expected": list(kinds)})
        return {
            "type": "object",
            "required": ["type"],
            "properties": {"type": tag | {"description": describe("", "type")}},
            "allOf": [
                {"if": {"required": ["type"], "properties": {"type": {"const": tag}}}, "then": kind}
                for tag, kind in kinds.items()
            ],
        }

    def function_plain_schema(self, schema: Any) -> Schema:
        return dict(_WRITTEN[_name(schema)])

    def function_after_schema(self, schema: Any) -> Schema:
        name = _name(schema)
        return dict(_WRITTEN.get(name) or self._within(schema, _DEMANDS.get(name, {})))

    def function_before_schema(self, schema: Any) -> Schema:
        if declared := schema.get("json_schema_input_schema"):
            return self.generate_inner(declared)
        found = self.generate_inner(schema["schema"])
        if (name := _name(schema)) in _WRITTEN:
            bounds = {key: found[key] for key in found if key.lower().endswith("imum")}
            return _WRITTEN[name] | bounds
        if name == "_are_words":
            return found | {"items": {"type": ["string", "number", "boolean"], "minLength": 1}}
        if name == "_match_by_default":
            del found["required"], found["allOf"][0]["if"]["required"]
        # The validator itself says what it makes of a bare word.
        match schema["function"]["function"]("word"):
            case [_]:
                return {"anyOf": [found["items"], found]}
            case {"in": _}:
                return {"anyOf": [{"type": "string"}, {"type": "array"}, found]}
            case {"type": _}:
                return {"anyOf": [self._kinds_that_need_no_key(found), found]}
            case {"format": _}:
                kinds = self.resolve_ref_schema(found)["properties"]["format"]
                return {"anyOf": [kinds, found]}
            case dict():
                return {"anyOf": [{"type": "string", "minLength": 1}, found]}
            case "WORD":
                words = found["anyOf"][0]["enum"]
                return self.literal_schema({"expected": [*words, *map(str.lower, words)]})
        return found

    def _kinds_that_need_no_key(self, union: Schema) -> Schema:
        bare = [
            kind["if"]["properties"]["type"]["const"]
            for kind in union["allOf"]
            if self.resolve_ref_schema(kind["then"]).get("required", ["type"]) == ["type"]
        ]
        return self.literal_schema({"expected": bare})

    def _within(self, schema: Any, demands: Schema) -> Schema:
        found = self.generate_inner(schema["schema"])
        return {"allOf": [found], **demands} if demands and "$ref" in found else found | demands


def _name(schema: Any) -> str:
    """Of a validator's function. Pydantic's own have none."""
    return getattr(schema["function"]["function"], "__name__", "")


def config_schema() -> Schema:
    """In draft 7, the latest that every editor reads."""
    found = Settings.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_AsWritten
    )
    found["definitions"] = found.pop("$defs")
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "auditor's config",
        **found,
    }


@cache
def schema_text() -> str:
    return json.dumps(config_schema(), indent=2) + "\n"
