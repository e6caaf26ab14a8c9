"""The manual's links lead somewhere, its commands exist, and its quick start works as written."""

import re
import shlex

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from auditor.cli import main
from tests.daemons import Daemon
from tests.support import ROOT, needs_model, wait_until

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/reference/*.md"))]


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    headings = [found[i + 1].content for i, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def fenced(page, language):
    return [each.content for each in tokens(page) if (each.type, each.info) == ("fence", language)]


def commands(page):
    return [line for block in fenced(page, "sh") for line in re.findall("^auditor .*", block, re.M)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = {each.attrs.get("href") or each.attrs.get("src") for each in tokens(page)}
    broken = []
    for link in links - {None}:
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(link)
    assert not broken


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_shown_exists(page):
    inline = [each.content for each in tokens(page) if each.type == "code_inline"]
    for line in commands(page) + [code for code in inline if code.startswith("auditor ")]:
        command, words = main, line.partition(" #")[0].split()[1:]
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {"--help"}.union(
            *(option.opts + option.secondary_opts for option in command.params)
        )
        assert {word for word in words if word.startswith("--")} <= known, line


@needs_model
def test_the_quick_start_works_from_an_empty_folder(project, serve, monkeypatch):
    page = ROOT / "docs" / "start.md"
    [questions] = fenced(page, "csv")
    answers = ["You can return it within 30 days.", "It costs 9 euros."]
    bot = serve(lambda seen: {"data": {"text": answers["delivery" in seen.body["question"]]}})
    project.database.unlink()
    (project.folder / "questions.csv").write_text(questions)
    monkeypatch.delenv("AUDITOR_CONFIG", raising=False)
    monkeypatch.chdir(project.folder)

    *lines, last = commands(page)
    results = []
    for line in lines:
        arguments = shlex.split(line.replace("http://127.0.0.1:8080/ask", bot.url), comments=True)
        results.append(CliRunner().invoke(main, arguments[1:], catch_exceptions=False))
    # Two questions prove nothing, as the page says.
    assert [each.exit_code for each in results] == [0, 0, 4, 0, 4, 0, 0], results[-1].output
    demo, _, first_report, *_ = results
    assert "demo: HOLDING" in demo.stdout
    assert re.search(r"falsification_rate +1 of 2", first_report.stdout)
    assert answers[1] in (project.folder / "report.html").read_text()

    assert shlex.split(last, comments=True) == ["auditor", "serve"]
    daemon = Daemon(project)
    wait_until(lambda: daemon.events("run_ended"))
    assert daemon.standing()["rates"]["falsification_rate"]["k"] == 1
    daemon.stop()
