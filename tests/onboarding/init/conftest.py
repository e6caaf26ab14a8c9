import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from auditor.cli import main
from auditor.settings.document import Document
from tests.support import Project, numbered


class Folder:
    """The working directory, with nothing in it but a hold-out."""

    def run(self, *arguments, typing=None):
        return CliRunner().invoke(main, arguments, input=typing, catch_exceptions=False)

    def init(self, url, *flags, holdout="holdout.csv", typing=None):
        return self.run("init", "--url", url, "--holdout", holdout, *flags, typing=typing)

    def made(self, url, *flags, **options):
        result = self.init(url, "--json", *flags, **options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def refused(self, url, *flags, code=1, **options):
        before = set(Path().iterdir())
        result = self.init(url, *flags, **options)
        assert (result.exit_code, result.stdout) == (code, ""), result.output
        assert set(Path().iterdir()) == before
        return result.stderr

    def audit(self, *flags):
        result = self.run("coverage", "--json", "--no-store", *flags)
        assert result.stdout, result.stderr
        return json.loads(result.stdout)["audits"][0]

    @property
    def saved(self):
        return Document(Path("auditor.yaml")).data["audits"]["bot"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AUDITOR_CONFIG", raising=False)
    Project(tmp_path).write_holdout(numbered(4))
    return Folder()
