"""The generated reference says what the code does today."""

import pytest

from docs.generate import ROOT, generated_files

FILES = generated_files()
PAGES = [name for name in FILES if name.endswith(".md")]


@pytest.mark.parametrize("name", FILES)
def test_no_generated_file_is_stale(name):
    is_current = (ROOT / name).read_text(encoding="utf-8") == FILES[name]()
    assert is_current, f"{name} is stale: run `make docs`"


def test_each_page_of_the_reference_is_generated_and_says_so():
    pages = list(ROOT.glob("docs/reference/*"))
    assert {str(path.relative_to(ROOT)) for path in pages} == set(PAGES)
    for path in pages:
        assert "generated from" in path.read_text(encoding="utf-8")[:300].lower(), path
