import os
import subprocess
import sys

import pytest

from tests.skips import NO_DATA
from tests.support import ROOT

NEEDS_PROGRAM = "def test(): pytest.skip('no program')"
NEEDS_DATA = f"def test(): pytest.skip({NO_DATA!r})"
WITHOUT_DATA = {"CI": "true", "AUDITOR_TEST_WITHOUT_DATA": "1"}


@pytest.mark.parametrize(
    ("source", "variables", "outcome"),
    [
        (NEEDS_PROGRAM, {}, "1 skipped"),
        (NEEDS_PROGRAM, WITHOUT_DATA, "1 failed"),
        (NEEDS_DATA, {"CI": "true"}, "1 failed"),
        (NEEDS_DATA, WITHOUT_DATA, "1 skipped"),
        ("pytest.importorskip('not_installed')", {"CI": "true"}, "1 error"),
    ],
)
def test_a_skip_fails_in_ci(tmp_path, source, variables, outcome):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{source}\n")
    environment = os.environ | dict.fromkeys(WITHOUT_DATA, "") | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "-ptests.skips"]
    result = subprocess.run(
        command, cwd=tmp_path, env=environment | variables, capture_output=True, text=True
    )
    assert result.stdout.splitlines()[-1].startswith(outcome), result.stdout
