"""The files that `init` reads and writes, and its prompts."""

import json
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from jsonschema import validate

from tests.support import Project, counts, needs_model, numbered, right


@needs_model
def test_in_an_empty_folder_prompts_then_coverage_hold(folder, serve):
    with closing(Project(Path.cwd())) as project:
        project.write_holdout(numbered(80))
        process = project.start("init", stdin=subprocess.PIPE)
        shown, _ = process.communicate(f"{serve(right).url}\n'holdout.csv'\n")
    assert "It is fact 0." in shown and "warning" not in shown
    assert shown.endswith("    auditor coverage\n")
    assert folder.saved["contracts"] == {
        "falsification_rate": {"max": 0.05},
        "i_dont_know_rate": {"max": 0.25},
    }
    assert folder.run("coverage").exit_code == 0
    text = Path("auditor.yaml").read_text()
    schema = Path(text.splitlines()[0].removeprefix("# yaml-language-server: $schema="))
    validate(yaml.safe_load(text), json.loads(schema.read_text()))


def test_with_no_input_the_flag_is_named(folder):
    assert "--holdout is missing" in folder.run("init", "--url", "http://127.0.0.1:1").stderr
    with closing(Project(Path.cwd())) as project:
        silent = project.start("init", stdin=subprocess.PIPE)
        assert silent.wait(60) == 2
        assert "--url is missing" in silent.stderr.read()


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir, lambda path: path.symlink_to("gone")])
def test_what_is_there_is_left_alone_and_nothing_is_sent(folder, serve, make):
    make(Path("auditor.yaml"))
    server = serve(right)
    assert "never overwritten" in folder.refused(server.url, code=2)
    assert not server.seen


def test_files_that_appear_meanwhile_are_left_alone(folder, serve):
    def reply(seen):
        for name in ("auditor.yaml", "auditor.schema.json"):
            Path(name).write_text("mine")
        return right(seen)

    server = serve(reply)
    assert "never overwritten" in folder.init(server.url).stderr
    folder.made(server.url, "-c", "other.yaml")
    assert Path("auditor.yaml").read_text() == Path("auditor.schema.json").read_text() == "mine"


@needs_model
def test_the_holdout_is_named_from_the_configs_folder(folder, serve):
    name = "${HOME} {{x}} #1: it's.csv"
    Path("holdout.csv").rename(name)
    Path("deep/er").mkdir(parents=True)
    Path("my link").symlink_to("deep/er")
    made = folder.made(serve(right).url, "-c", "my link/a.yaml", holdout=name)
    assert made["next"] == "auditor coverage -c 'my link/a.yaml'"
    assert counts(folder.audit("-c", "my link/a.yaml")) == (0, 4)
    assert "needs 71 queries" in made["warnings"][0]


def test_a_holdouts_remedies_name_flags_that_work(folder, serve):
    url, rows = serve(right).url, [{"question": "question 0", "gold": "x|fact 0"}]
    Path("h.json").write_text(json.dumps({"data": rows}))
    assert "--records 'data[*]'" in folder.refused(url, holdout="h.json", code=2)
    flags = ["--records", "data[*]", "--separator", "|"]
    assert "--column expected=NAME" in folder.refused(url, *flags, holdout="h.json", code=2)
    made = folder.made(url, *flags, "--column", "expected=gold", holdout="h.json")
    assert (made["expected"], made["verdict"]) == (["x", "fact 0"], "correct")


def test_without_references_only_declining_is_bounded(folder, serve):
    Path("holdout.csv").write_text("query\nquestion 0\n")
    url = serve(right).url
    assert "--no-references" in folder.refused(url, code=2)
    assert folder.made(url, "--no-references")["verdict"] == "unjudged"
    assert [each["rate"] for each in folder.audit()["contracts"]] == ["i_dont_know_rate"]


@pytest.mark.parametrize(("unanswerable", "bound"), [(40, {"max": 0.62}), (80, {"min": 0.75})])
@needs_model
def test_a_flawless_target_holds_with_many_unanswerable_queries(folder, serve, unanswerable, bound):
    rows = [row | {"answerable": n >= unanswerable} for n, row in enumerate(numbered(80))]
    Project(Path.cwd()).write_holdout(rows)
    server = serve(lambda seen: {"answer": None} if seen.number < unanswerable else right(seen))
    made = folder.made(server.url)
    assert made["contracts"]["i_dont_know_rate"] == bound
    assert "unanswerable" in made["warnings"][0]
    assert folder.audit()["state"] == "holding"


@pytest.mark.parametrize(
    ("text", "named", "flags"),
    [
        ("question,answer,thumbs\nquestion 0,x,up\n", "--column", ["expected=answer"]),
        ("question,answer\nquestion 0,3/4/2019\n", "--dates", ["day_first"]),
        ("question,answer\nWhen is question 0,43528\n", "--serial-dates", ["true"]),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_flag_to_pass(folder, serve, text, named, flags):
    Path("holdout.csv").write_text(text)
    url = serve(lambda _: {"answer": "I don't know."}).url
    assert named in folder.refused(url, code=2)
    folder.made(url, named, *flags)
