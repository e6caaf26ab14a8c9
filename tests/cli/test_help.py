import re

import click
import pytest
from click.testing import CliRunner

from auditor.cli import main


def paths(command=main, path=()):
    yield path
    if isinstance(command, click.Group):
        for name, each in command.commands.items():
            yield from paths(each, (*path, name))


def help_of(*path):
    result = CliRunner().invoke(main, [*path, "--help"], prog_name="auditor", terminal_width=78)
    assert result.exit_code == 0
    return result.output


def listed(text):
    return re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE)


def test_help_leads_with_the_everyday_job_and_ends_with_the_studies():
    text = help_of()
    assert "auditor coverage --demo" in "".join(text.splitlines()[:8])
    assert listed(text)[:3] == ["init", "coverage", "serve"]
    assert sorted(listed(text)) == sorted(main.commands)
    studies = listed(text.partition("\nStudies")[2])
    assert studies == ["bits", "bounds", "canary", "threshold", "memorization"]


@pytest.mark.parametrize("path", [*paths()], ids=" ".join)
def test_no_summary_is_cut_off(path):
    assert not re.search(r"[a-z,]\.\.\.$", help_of(*path), re.MULTILINE)
