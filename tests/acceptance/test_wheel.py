import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, needs_model

pytestmark = pytest.mark.slow


@needs_model
def test_a_wheel_carries_the_demo_the_migrations_the_templates_and_py_typed(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "auditor/py.typed" in wheel.namelist()
        wheel.extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert python("-c", "import auditor; print(auditor.__file__)").startswith(str(tmp_path))
    report = python(
        "-m",
        "auditor",
        "coverage",
        "--demo",
        "--json",
        "--database",
        "demo.db",
        "--html",
        "demo.html",
    )
    assert json.loads(report)["audits"][0]["run"] == 1
    assert "Wrong answers" in (tmp_path / "demo.html").read_text("utf-8")
