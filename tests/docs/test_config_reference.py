"""The parts of docs/reference/config.md that are written out agree with the code."""

import re
from typing import get_args

import pytest

from auditor.settings.schema import config_schema
from auditor.settings.section import Section
from auditor.settings.target_base import BaseTarget
from docs.generate import ROOT, config

PAGE = (ROOT / "docs/reference/config.md").read_text(encoding="utf-8")


def names_under(heading):
    return set(re.findall(r"`(\w+)`", PAGE.partition(f"# {heading}\n")[2].partition("\n#")[0]))


def family(section):
    return {section}.union(*map(family, section.__subclasses__()))


def test_every_type_has_a_heading():
    kinds = (each.model_fields.get("type") for each in family(Section))
    types = {name for kind in kinds if kind for name in get_args(kind.annotation)}
    assert {"http", "llm", "grounded", "slack"} <= types <= set(re.findall(r"### (\w+)", PAGE))


def test_every_key_that_starts_a_window_is_named():
    keys = {key for each in family(BaseTarget) for key in each.setup_keys}
    keys |= {"url", "command"}  # These are added once their secrets are out.
    assert names_under("What starts a new window") - {"http"} == keys


def test_no_row_lacks_its_meaning():
    assert not re.findall(r"^\|.*\|  \|$", PAGE, re.MULTILINE)


def test_a_section_with_no_table_stops_the_generator(monkeypatch):
    schema = config_schema()
    schema["definitions"]["New"] = {"properties": {"knob": {"description": "It turns."}}}
    monkeypatch.setattr("docs.generate.config_keys.config_schema", lambda: schema)
    with pytest.raises(ValueError, match=r"no table for New\.knob"):
        config.page()
