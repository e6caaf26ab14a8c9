"""What holds for every recipe."""

import re

import pytest

from tests.recipes.systems import RECIPES, variables

pytestmark = pytest.mark.parametrize("path", sorted(RECIPES.iterdir()), ids=lambda path: path.name)


def test_every_address_comes_from_a_variable(path):
    urls = re.findall(r"\burl: (.*)", path.read_text())
    assert urls
    assert all(re.match(r"\$\{\w+_URL\}", url) for url in urls)


def test_its_variables_are_listed_at_its_top(path):
    assert set(re.findall(r"^#   ([A-Z_]+)\b", path.read_text(), re.M)) == variables(path)
