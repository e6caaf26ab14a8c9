"""The config's JSON Schema, for editors.

Each type declares its own short forms and units, where it is defined. This module adds what holds
for every value: it may be quoted, or be `${...}`.
"""

import json
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from auditor.settings import units
from auditor.settings.address import Address
from auditor.settings.config import Settings
from auditor.settings.descriptions import describe
from auditor.settings.section import DECIMAL_PATTERN, REFERENCE_PATTERN, text_schema
from auditor.stats.intervals import Beta

DEFAULT = " Default: "
"""In a key's description, this comes between its meaning and its default."""


def _as_written(default: Any, schema: JsonSchemaValue) -> Any:
    """Give a default as a config would write it, as `30s` for 30 seconds, or else None."""
    pattern = schema.get("pattern", "")
    match default:
        case int() | float() if units.DURATION in pattern:
            return units.write_duration(default)
        case int() if units.SIZE in pattern:
            return units.write_size(default)
        case Address():
            return str(default)
        case Beta():
            return list(default)
        case str() | int() | float() | list() | dict():
            return default
    return None


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def int_schema(self, schema: Any) -> JsonSchemaValue:
        return super().int_schema(schema) | text_schema(r"\d+", also="integer")

    def float_schema(self, schema: Any) -> JsonSchemaValue:
        return super().float_schema(schema) | text_schema(DECIMAL_PATTERN, also="number")

    def bool_schema(self, schema: Any) -> JsonSchemaValue:
        return text_schema("[Tt]rue|[Ff]alse|[Yy]es|[Nn]o|[Oo]n|[Oo]ff", also="boolean")

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        reference = {"type": "string", "pattern": REFERENCE_PATTERN}
        return {"anyOf": [{"enum": schema["expected"]}, reference]}

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        found = self.generate_inner(schema["schema"])
        default = _as_written(schema.get("default"), found)
        return found if default in (None, "", [], {}) else found | {"default": default}

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        found = super().model_schema(schema)
        section = found.pop("title")
        found.pop("description", None)  # The class's docstring is for developers.
        for key, value in found["properties"].items():
            value["description"] = describe(section, key)
            if DEFAULT in value["description"]:
                value.pop("default", None)
            elif "default" in value:  # Editors show only the description.
                default = value["default"]
                shown = default if isinstance(default, str) else json.dumps(default)
                value["description"] += f"{DEFAULT}`{shown}`."
        return found | {"additionalProperties": False}

    def definitions_schema(self, schema: Any) -> JsonSchemaValue:
        self._shared = {each["ref"]: each for each in schema["definitions"]}
        return super().definitions_schema(schema)

    def _model_of(self, schema: Any) -> Any:
        while "cls" not in schema:
            schema = schema.get("schema") or self._shared[schema["schema_ref"]]
        return schema["cls"]

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        """Choose the kind with `if`. With `oneOf`, an editor blames every kind that this isn't."""
        if "live" in schema["choices"]:
            replayed, live = map(self.generate_inner, schema["choices"].values())
            return {"type": "object", "if": {"required": ["live"]}, "then": live, "else": replayed}
        tags = self.literal_schema({"expected": list(schema["choices"])})
        cases = []
        for tag, choice in schema["choices"].items():
            kind = self.generate_inner(choice)
            required = ["type"] if self._model_of(choice).model_fields["type"].is_required() else []
            test = {"required": required, "properties": {"type": {"const": tag}}}
            cases.append({"if": test, "then": kind})
        return {
            "type": "object",
            "required": ["type"] if all(case["if"]["required"] for case in cases) else [],
            "properties": {"type": tags | {"description": describe("", "type")}},
            "allOf": cases,
        }


def config_schema() -> JsonSchemaValue:
    """Build the schema in draft 7, the latest that every editor reads."""
    found = Settings.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_ForEditors
    )
    found["definitions"] = found.pop("$defs")
    draft = "http://json-schema.org/draft-07/schema#"
    return {"$schema": draft, "title": "auditor's config", **found}


@cache
def schema_text() -> str:
    return json.dumps(config_schema(), indent=2) + "\n"
