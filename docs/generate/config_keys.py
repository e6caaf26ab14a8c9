"""Lays out the config's keys as tables, from the JSON Schema that the settings give."""

import json
from typing import Any, NamedTuple

from auditor.settings.schema import DEFAULT, config_schema
from auditor.settings.section import REFERENCE_PATTERN
from docs.generate.markdown import listed, table

Schema = dict[str, Any]

# A form of text is known by the example that it gives editors.
_FORMS = {
    "30s": "duration",
    "5/s": "rate",
    "8MiB": "size",
    "5%": "share",
    "1%": "number or share",
    "every 5m": "schedule",
    "bot:ask": "text",
    "127.0.0.1:19687": "`HOST:PORT`",
}
_SECTIONS = {"FlagSettings": "[flag](#flags)", "EventChoice": "[events](#streams)"}
_PLAIN = {"string": "text", "object": "mapping", "array": "list"}
_BOUNDS = {
    "minimum": "from",
    "exclusiveMinimum": "over",
    "maximum": "to",
    "exclusiveMaximum": "and under",
    "maxProperties": "of up to",
}


class Row(NamedTuple):
    key: str
    takes: str
    default: str
    meaning: str


class Keys:
    """Hands out each section's keys once, and knows which are left."""

    def __init__(self) -> None:
        schema = config_schema()
        sections = {"Settings": schema, **schema["definitions"]}
        self._all = {name: _rows(section) for name, section in sections.items()}
        self._left = {name: set(rows) for name, rows in self._all.items()}

    def take(self, *sections: str) -> list[Row]:
        """Take the keys that are alike in all these sections, but for those taken before."""
        rows = [
            row
            for row in self._all[sections[0]]
            if all(row in self._left[name] for name in sections)
        ]
        for name in sections:
            self._left[name] -= set(rows)
        return rows

    def table(self, *sections: str, under: str = "", **nested: str) -> str:
        """Lay out the keys that `take` gives. `nested` names the section that a key holds."""
        rows = []
        for row in self.take(*sections):
            rows.append(row._replace(key=f"`{under}{row.key}`"))
            for inner in self.take(nested[row.key]) if row.key in nested else ():
                rows.append(inner._replace(key=f"`{under}{row.key}.{inner.key}`"))
        return table(("Key", "Takes", "Default", "Meaning"), rows) if rows else ""

    def refer(self, section: str, other: str) -> str:
        """Take the keys that a section has in common with another, and show none of them."""
        self._left[section] -= set(self._all[other])
        return ""

    def left(self) -> list[str]:
        """Name the keys that no table has taken."""
        return sorted(f"{name}.{row.key}" for name, rows in self._left.items() for row in rows)


def _rows(section: Schema) -> list[Row]:
    rows = []
    for key, value in section["properties"].items():
        if key != "type":  # It is the heading.
            meaning, _, default = value["description"].partition(DEFAULT)
            default = "required" if key in section.get("required", ()) else default
            rows.append(Row(key, _takes(value), default.removesuffix("."), meaning))
    return sorted(rows, key=lambda row: row.default != "required")


def _takes(value: Schema) -> str:
    forms = [*dict.fromkeys(_forms(value))]
    links = [form for form in forms if form in _SECTIONS.values()]  # They give their short forms.
    return listed(links or forms, "or")


def _forms(value: Schema) -> list[str]:
    """List the forms that a value may take, with their bounds."""
    kind: str | list[str] = value.get("type", "any value")
    if kind == "null" or value.get("pattern") == REFERENCE_PATTERN:
        return []
    match value:
        case {"anyOf": choices}:
            return [form for each in choices for form in _forms(each)]
        case {"$ref": section}:
            return [_SECTIONS.get(section.rpartition("/")[2], "mapping")]
        case {"enum": choices}:
            words = [each if isinstance(each, str) else json.dumps(each) for each in choices]
            # A method may also be written in lower case.
            return [f"`{word}`" for word in words if not (word.islower() and word.upper() in words)]
        case {"examples": [example]}:
            return [("URL" if "://" in example else _FORMS[example]) + _bounds(value)]
        case {"format": "path"}:
            return ["file path"]
        case {"prefixItems": items}:
            return [f"{len(items)} numbers{_bounds(value['items'])}"]
        case {"minItems": least, "maxItems": most}:
            return [f"list of {least} to {most:,}"]
    kind = kind[0] if isinstance(kind, list) else kind  # The others only allow for quotes.
    return [_PLAIN.get(kind, kind) + _bounds(value)]


def _bounds(value: Schema) -> str:
    return "".join(f" {word} {value[key]:,.12g}" for key, word in _BOUNDS.items() if key in value)
