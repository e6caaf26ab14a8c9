"""`compare` on exported runs gives what it gives on the same runs in their database."""

import asyncio
import json
import re
from pathlib import Path
from signal import SIGKILL, SIGTERM

import pytest
from aiohttp import web

import auditor
from tests.checking import configure, lookup
from tests.review.test_marks import mark
from tests.support import numbered, on_both_databases, on_sqlite, right, wait_until, wrong_below

ROWS = numbered(40)


@pytest.fixture(autouse=True)
def in_folder(project, monkeypatch):
    monkeypatch.chdir(project.folder)


@pytest.fixture
def server(project, serve):
    project.configure({"url": (server := serve(right)).url, "retries": 0}, ROWS)
    return server


def cover(project, server, reply, file, *flags):
    server.reply = reply
    return project.run("coverage", "--seed", "0", "--export", file, *flags)


def compare(project, *arguments):
    result = project.run("compare", "--json", *arguments)
    assert result.stdout, result.stderr
    return json.loads(result.stdout) | {"exit": result.exit_code}


def as_stored(project, files=("a.jsonl", "b.jsonl"), *, needs_config=False):
    """Compare the files, and check the result against that of the stored runs 1, 2, ..."""
    ids = [str(number) for number, _ in enumerate(files, 1)]
    found, text = compare(project, *ids), project.run("compare", *ids).stdout
    assert compare(project, *files) == found
    if not needs_config:
        project.config.rename("away.yaml")
    assert project.run("compare", *files).stdout == text
    return found


def refusal(project, *arguments):
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    return result.stderr


def everything(project, serve, **audit):
    """Set up checks, slices, tools, conversations and must-pass rows. Give two builds."""
    rows = [
        row | {"topic": "ab"[n % 2], "expected_tools": [lookup(n)]} for n, row in enumerate(ROWS)
    ]
    for n in range(4):
        turns = [{"query": f"question {m}", "expected": f"fact {m}"} for m in (30 + n, n, 20)]
        rows.append({"id": f"talk{n}", "topic": "a", "turns": turns})
    rows.append({"query": "question 5", "expected": "fact 5", "must_pass": True, "topic": "a"})
    rows.append({"query": "odd \ud83d\0 question 6", "answerable": False, "topic": "b"})

    def build(wrong):
        def reply(seen):
            if wrong and seen.number == 1:
                return web.Response(status=400, text="No such thing.")
            return wrong_below(wrong)(seen) | {
                "sources": [{"text": f"Page {seen.number + wrong}"}, {"text": "Index"}],
                "calls": [lookup(seen.number + (seen.number < wrong))],
                "trace_id": f"trace {wrong}",
            }

        return reply

    contracts = {"short_failure_rate": {"max": 0.5, "by": "topic", "min_queries": 10}}
    checks = {"short": {"type": "text", "not_contains": "else"}}
    target = {"body": {"question": "{{query}}", "session": "{{uuid}}"}}
    configure(
        project, server := serve(right), rows, target, checks=checks, contracts=contracts, **audit
    )
    return server, build(0), build(12)


@on_both_databases
def test_files_give_what_their_stored_runs_give(project, serve):
    server, good, bad = everything(project, serve)
    for reply, file in ((good, "a.jsonl"), (bad, "b.jsonl")):
        cover(project, server, reply, file)
    assert project.run("export", "bot", "--run", "previous").stdout == Path("a.jsonl").read_text()
    found = as_stored(project)
    assert (found["exit"], len(found["must_pass_failures"])) == (3, 1)
    assert {"short_failure_rate", "tools_failure_rate"} < found["rates"].keys()
    assert any(each["b"]["turns"] for each in found["flipped"])


@on_sqlite
@pytest.mark.parametrize("store_answers", [True, False])
def test_a_run_with_no_database_exports_what_a_stored_one_does(project, serve, store_answers):
    def lasting(file):
        text = json.dumps(compare(project, "a.jsonl", file)["flipped"])
        return re.sub(r'"(run|latency_s)": [^,]+', "", text)

    server, good, bad = everything(project, serve, store_answers=store_answers)
    cover(project, server, good, "a.jsonl")
    cover(project, server, bad, "stored.jsonl")
    project.database.unlink()
    cover(project, server, bad, "b.jsonl", "--no-store")
    assert lasting("b.jsonl") == lasting("stored.jsonl") != "[]"
    assert ("Something else" in Path("b.jsonl").read_text()) == store_answers
    assert not [*project.folder.glob("*.db*")]


def test_several_candidates_give_the_same_pick(project, server):
    files = "a.jsonl", "b.jsonl", "c.jsonl"
    for wrong, file in zip((20, 19, 2), files, strict=True):
        cover(project, server, wrong_below(wrong), file)
    assert as_stored(project, files)["pick"] == "B2"


@pytest.mark.parametrize(("accept_cached", "state"), [(False, "blind"), (True, "not_worse")])
def test_a_cached_replay_is_no_evidence(project, server, accept_cached, state):
    project.configure({"url": server.url, "cache_hit": "hit"}, accept_cached=accept_cached)
    cover(project, server, lambda seen: right(seen) | {"hit": False}, "a.jsonl")
    cover(project, server, lambda seen: right(seen) | {"hit": True}, "b.jsonl")
    assert as_stored(project)["state"] == state


def test_a_run_that_gave_up_is_blind(project, server):
    cover(project, server, right, "a.jsonl")
    cover(project, server, lambda seen: web.Response(status=400), "b.jsonl")
    assert as_stored(project)["exit"] == 5


def test_reworded_rows_that_go_wrong_are_no_pass(project, server):
    project.write_holdout(numbered(60))
    cover(project, server, right, "a.jsonl")
    project.write_holdout([r | {"query": "a " + r["query"]} for r in ROWS[:15]] + numbered(60)[15:])
    cover(project, server, wrong_below(15), "b.jsonl")
    found = as_stored(project)
    assert (found["exit"], found["unpaired"]) == (4, {"a": 15, "b": 15})


def test_the_newest_contracts_decide_and_a_config_has_the_newest(project, server):
    checks = {"plain": {"type": "text", "not_contains": "!"}}
    contracts = {"plain_failure_rate": {"max": 0.1}}
    project.configure({"url": server.url}, checks=checks, contracts=contracts)
    cover(project, server, right, "a.jsonl")
    project.configure({"url": server.url}, checks=checks)
    cover(project, server, lambda seen: {"answer": f"fact {seen.number}!"}, "b.jsonl")
    assert as_stored(project)["exit"] == 0
    project.configure({"url": server.url}, checks=checks, contracts=contracts)
    assert as_stored(project, needs_config=True)["decided_by"] == "plain_failure_rate"


def test_a_new_judge_is_given_the_baselines_answers(project, serve):
    server, good, bad = everything(project, serve, judge="exact")
    cover(project, server, good, "a.jsonl")
    project.config.write_text(project.config.read_text().replace('"exact"', '"match"'))
    cover(project, server, bad, "b.jsonl")
    found = as_stored(project, needs_config=True)
    assert (found["exit"], found["better"]) == (3, 0)
    project.config.unlink()
    assert "different judges" in refusal(project, "compare", "a.jsonl", "b.jsonl")


def test_answers_that_a_new_judge_cannot_see_are_no_pass(project, server):
    for judge, file in (("exact", "a.jsonl"), ("match", "b.jsonl")):
        project.configure({"url": server.url}, judge=judge, store_answers=False)
        cover(project, server, right, file)
    found = as_stored(project, needs_config=True)
    assert (found["exit"], "earlier judge" in found["reason"]) == (4, True)


@pytest.mark.parametrize(
    ("flags", "word", "rate"),
    [((), "right", "falsification_rate"), (("--check", "plain"), "pass", "plain_failure_rate")],
)
def test_a_mark_in_one_file_holds_in_both(project, server, flags, word, rate):
    checks = {"plain": {"type": "text", "not_contains": "else"}}
    project.configure({"url": server.url}, checks=checks)
    cover(project, server, wrong_below(10), "a.jsonl")
    mark(project, *flags, verdict=lambda row: word)
    cover(project, server, wrong_below(17), "b.jsonl")
    found = compare(project, "a.jsonl", "b.jsonl")["rates"][rate]
    Path("a.jsonl").write_text(project.run("export", "bot", "--run", "1").stdout)
    assert as_stored(project)["rates"][rate] == found
    assert (found["rate_a"], found["worse"]) == (0, 7)


def edited(change):
    return lambda text: "".join(
        json.dumps(change(json.loads(line))) + "\n" for line in text.splitlines()
    )


def test_a_file_that_is_not_one_whole_run_is_refused(project, server):
    cover(project, server, right, "a.jsonl")
    report = cover(project, server, right, "b.jsonl", "--json").stdout
    a, b = Path("a.jsonl").read_text(), Path("b.jsonl").read_text()
    rest = json.loads(b.splitlines()[0])["for_compare"]
    for text, said in [
        ("", "it is empty"),
        ("".join(b.splitlines(keepends=True)[:-1]), "39 of the run's 40 trials"),
        (b[:-20], ":40: this line is no trial"),
        (b[:50], ":1: this line is no trial"),
        (a, "the same run"),
        (b + b, ":41: this trial is in the file twice"),
        (project.run("export", "bot").stdout, "export AUDIT --run"),
        (report, "not an exported run"),
        (Path("holdout.csv").read_text(), "not an exported run"),
        ("[" * 100_000, "not an exported run"),
        (edited(lambda row: row | {"run_dropped": 3})(b), "`retention`"),
        (edited(lambda row: row | {"run_kind": "live"})(b), "live answers"),
        (edited(lambda row: row | {"verdict": "fine"})(b), "`verdict` is not as"),
        (edited(lambda row: row | {"for_compare": rest | {"details": "[]"}})(b), "`for_compare`"),
        (b.replace("for_compare", "other"), "an older export"),
    ]:
        Path("bad.jsonl").write_text(text)
        assert said in refusal(project, "compare", "a.jsonl", "bad.jsonl")
    Path("bad.jsonl").write_text(b, "utf-16")
    assert "PowerShell" in refusal(project, "compare", "a.jsonl", "bad.jsonl")
    assert "no such file" in refusal(project, "compare", "gone.jsonl", "b.jsonl")
    assert "only with files" in refusal(project, "compare", "a.jsonl", "bot@last")
    assert "two files" in refusal(project, "compare", "a.jsonl")
    assert "newest is 2" in refusal(project, "export", "bot", "--run", "9")


def test_a_file_as_windows_saves_it_gives_the_same(project, server):
    cover(project, server, right, "a.jsonl")
    cover(project, server, wrong_below(8), "b.jsonl")
    Path("saved.txt").write_text(Path("b.jsonl").read_text() + "\n", "utf-8-sig", newline="\r\n")
    Path("bot").touch()  # An audit's name comes before a file's.
    assert compare(project, "a.jsonl", "saved.txt") == compare(project, "bot")


@pytest.mark.parametrize(("signal", "code"), [(SIGTERM, 4), (SIGKILL, 2)])
def test_a_run_that_is_cut_off_never_passes(project, server, signal, code):
    async def stall(seen):
        await asyncio.sleep(60 * (seen.number == 0))
        return right(seen)

    for file in ("a.jsonl", "b.jsonl"):
        cover(project, server, right, file, "--no-store")
    server.reply = stall
    process = project.fork("coverage", "--no-store", "--export", "b.jsonl")
    wait_until(lambda: len(server.seen) == 120)
    process.send_signal(signal)
    process.wait()
    assert project.run("compare", "a.jsonl", "b.jsonl").exit_code == code


def test_no_secret_reaches_the_file(project, server, monkeypatch):
    def leak(seen):
        said = seen.request.headers["Authorization"]
        return web.Response(status=400, text=said) if seen.number < 3 else {"answer": said}

    monkeypatch.setenv("BOT_TOKEN", "sesame-0123456789")
    project.configure({"url": server.url, "headers": {"Authorization": "Bearer ${BOT_TOKEN}"}})
    cover(project, server, leak, "a.jsonl", "--no-store")
    assert Path("a.jsonl").read_text().count("[secret]") >= 40
    assert "sesame" not in Path("a.jsonl").read_text()


def test_an_export_overwrites_no_input(project, server):
    assert "this run uses that file" in refusal(project, "coverage", "--export", "holdout.csv")
    assert (len(Path("holdout.csv").read_text().splitlines()), server.seen) == (41, [])


def test_python_exports_and_compares_files():
    def run(file, target):
        return auditor.coverage(holdout=ROWS, judge="match", target=target, export=file)

    a = run("a.jsonl", lambda query: query.replace("question", "fact"))
    b = run(Path("out/b"), lambda query: "Something else.")
    found = auditor.compare("a.jsonl", Path("out/b"))
    assert (found.state, found.to_dict()) == ("worse", auditor.compare(a, b).to_dict())
    with pytest.raises(auditor.InputError, match=r"^sides: .*no such file"):
        auditor.compare("a.jsonl", "c.jsonl")


def test_a_daemons_runs_can_be_exported_and_compared(bot):
    bot.configure(40)
    for reply, file in ((right, "a.jsonl"), (wrong_below(1000), "b.jsonl")):
        bot.server.reply = reply
        bot.run()
        Path(file).write_text(bot.project.run("export", "bot", "--run", "last").stdout)
    assert as_stored(bot.project)["b"]["kind"] == "scheduled"


def test_a_check_or_a_must_pass_row_that_was_removed_is_named(project, server):
    rows = [{"id": "m", "query": "question 99", "expected": "fact 99", "must_pass": True}]
    rows += [row | {"must_pass": False} for row in ROWS]
    checks = {"short": {"type": "text", "not_contains": "else"}}
    project.configure({"url": server.url}, rows, checks=checks)
    cover(project, server, right, "a.jsonl")
    project.configure({"url": server.url}, rows[1:])
    cover(project, server, right, "b.jsonl")
    assert "the check `short` or 1 of A's must-pass rows" in as_stored(project)["notes"][0]
    assert "held to" not in project.run("compare", "b.jsonl", "a.jsonl").stdout
