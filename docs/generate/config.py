"""Gives docs/reference/config.md: the outline in config.jinja, filled in from the code."""

import ast
import inspect
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name

import jinja2

from auditor.errors import Cause
from auditor.holdout.names import OWN_NAMES, USUAL_NAMES
from auditor.settings.descriptions import PLACEHOLDERS, describe
from docs.generate.config_keys import Keys
from docs.generate.markdown import codes, document, listed, table

_OUTLINE = Path(__file__).with_name("config.jinja")


def page() -> str:
    keys = Keys()
    # The page itself is full of `{{placeholders}}`.
    outline = jinja2.Template(
        _OUTLINE.read_text(encoding="utf-8"),
        variable_start_string="[[",
        variable_end_string="]]",
        undefined=jinja2.StrictUndefined,
    )
    text = outline.render(
        keys=keys.table,
        same=keys.refer,
        code=_constant,
        columns=_columns(keys),
        rates=_rates(keys),
        placeholders=_placeholders(),
        causes=_causes(),
    )
    if left := keys.left():
        raise ValueError(f"{_OUTLINE} has no table for {', '.join(left)}. Add one.")
    source = "the settings in `auditor/settings/` and the outline `docs/generate/config.jinja`"
    return document("Config", source, filter(None, map(str.strip, text.split("\n\n"))))


def _constant(name: str, last: str = "or") -> str:
    """Write out a number or a list of words that the code holds as `module:NAME`."""
    value = resolve_name(f"auditor.{name}")
    return f"{value:,}" if isinstance(value, int) else listed([f"`{v}`" for v in value], last)


def _columns(keys: Keys) -> str:
    keys.take("FieldSettings")
    rows = []
    for role, own in OWN_NAMES.items():
        others = [name for name in USUAL_NAMES[role] if name not in own]
        rows.append((f"`{role}`", codes(own), codes(others), describe("FieldSettings", role)))
    return table(("Role", "Usual names", "Other tools' names", "Meaning"), rows)


def _rates(keys: Keys) -> str:
    rows = [(f"`{row.key}`", row.meaning) for row in keys.take("ContractsByRate")]
    return table(("Rate", "Meaning"), rows)


def _placeholders() -> str:
    rows = [("`{{" + name + "}}`", meaning) for name, meaning in PLACEHOLDERS.items()]
    return table(("Placeholder", "Meaning"), rows)


def _causes() -> str:
    """Lay out each cause with the docstring under it, which Python itself doesn't keep."""
    meanings = {}
    for pair in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(Cause)).body[0])):
        match pair:
            case ast.Assign(value=ast.Constant(str(cause))), ast.Expr(ast.Constant(str(meaning))):
                meanings[cause] = meaning
    return table(("Cause", "Meaning"), [(f"`{cause}`", meanings[cause]) for cause in Cause])
