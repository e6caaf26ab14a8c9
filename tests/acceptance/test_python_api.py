"""The examples of docs/ci.md, in a real notebook kernel and under pytest."""

import re
import subprocess
import sys

import nbclient
import nbformat
import pytest

from tests.support import ROOT, needs_model

pytestmark = pytest.mark.slow

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.S)
(UNDER_PYTEST,) = (example for example in EXAMPLES if "def test_" in example)


def python(folder, *arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@needs_model
def test_the_manuals_examples_run_in_a_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PLATFORM_DIRS", "1")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (folder := tmp_path / "notebook").mkdir()
    cells = [nbformat.v4.new_code_cell(each) for each in EXAMPLES if each != UNDER_PYTEST]
    notebook = nbformat.v4.new_notebook(cells=cells)
    nbclient.execute(notebook, cwd=str(folder), timeout=120)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.outputs]
    pages = [each["text/html"] for each in shown if "text/html" in each]
    assert "BREACHED" in pages[0]
    assert "10 of 50" in pages[0]
    assert any("<table" in page and "wrong" in page for page in pages)
    assert any("BETTER" in page for page in pages)
    assert [path.name for path in folder.iterdir()] == ["audits.db"]


@needs_model
def test_a_failed_assertion_shows_the_report_under_pytest(tmp_path):
    (tmp_path / "test_bot.py").write_text(EXAMPLES[0] + UNDER_PYTEST)
    done = python(tmp_path, "pytest", "-p", "no:cacheprovider")
    assert done.returncode == 1, done.stdout
    assert re.search(r"^E +BREACHED  falsification_rate at most 10%", done.stdout, re.M)
    assert re.search(r"^E +answer +", done.stdout, re.M)
    assert "results.py" not in done.stdout
