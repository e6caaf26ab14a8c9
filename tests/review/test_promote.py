"""`auditor promote`, from the live audit `bot` to the replayed audit `faq`."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from auditor.holdout import Row
from auditor.holdout.promoted import escaped, unescaped
from auditor.replay.audit import prepare
from auditor.settings.config import load_config
from tests.daemons import BRISK, Daemon
from tests.ingest.traffic import answers
from tests.review.test_live_review import POLITE, draw, mark
from tests.support import counts, numbered, on_both_databases, right, wait_until

AWKWARD = ["=1+1", "'=x", "-5, or +5?\n@you; =cmd", 'Say "é";\tthen | stop', "#N/A"]


@pytest.fixture
def promote(service, dead_url):
    """Runs the command. `promote.configure` sets up both audits."""

    def run(*flags, code=0):
        result = service.project.run("promote", "bot", "--to", "faq", *flags)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in flags else result.output

    def configure(holdout="holdout.csv", url=dead_url, body=None, more=None, **faq):
        target = {"type": "http", "url": url, "body": {"question": "{{query}}", **(body or {})}}
        faq = {"holdout": holdout, "target": target, "judge": "match", **faq}
        others = {"faq": faq} | {name: faq | own for name, own in (more or {}).items()}
        service.configure(others=others, checks=POLITE)

    run.configure = configure
    service.project.write_holdout(numbered(40))
    configure()
    return run


def complain(service, *queries, comment=None, **fields):
    batch = [answers(1, "=No.", query=each, **fields)[0] for each in queries]
    service.thumbs([each["id"] for each in batch], comment=comment)
    service.run(batch)
    return [each["id"] for each in batch]


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def holdout(service):
    return prepare(load_config(service.project.config), "faq").holdout


@on_both_databases
def test_it_takes_each_kind_of_failure_once_and_says_what_it_left_out(service, promote):
    complain(service, "cleared")
    service.run(answers(1, "A year.", query="marked"))
    mark(
        service,
        [
            r | {"answer": "You have 30 days."} if r["query"] == "cleared" else r
            for r in draw(service)
        ],
    )
    [gone] = complain(service, "gone")
    service.project.run("forget", "--id", gone)
    complain(service, "Mail ann@example.com", "And then?", session="s", comment="Untrue")
    complain(service, "QUESTION  3", "twice", "Twice")
    fine = answers(1, query="fine")
    service.run(
        fine + answers(1, query="judged", verdict="wrong") + answers(1, "idiot", query="rude")
    )

    only = promote("--only", "wrong", "--out", "wrong.csv")
    assert [row["query"] for row in table("wrong.csv")] == ["judged", "marked"], only
    found = promote("--json")
    rows = table("faq-promoted.csv")
    assert [(row["query"], row["promoted_for"]) for row in rows] == [
        ("rude", "failed-check (polite)"),
        ("judged", "wrong"),
        ("Twice", "complaint"),
        ("And then?", "complaint; a later turn of a conversation"),
        ("Mail [email]", "complaint; part of the query is masked"),
        ("marked", "wrong"),
    ]
    assert {(row["expected"], row["must_pass"]) for row in rows} == {("", "true")}
    assert (rows[3]["bad_answer"], rows[3]["user_comment"]) == ("'=No.", "Untrue")
    assert found["skipped"] == {"duplicate": 1, "known": 1, "no_text": 1, "unfit": 0}
    assert "[email]" in found["notes"][0] and "after others in its session" in found["notes"][1]
    assert "No new query" in promote()
    assert promote("--id", fine[0]["id"], "--json")["file"] == "faq-promoted-2.csv"


def test_since_and_limit_keep_the_newest(service, promote):
    complain(service, "old")
    service.now += 3000
    complain(service, "new", "newer")
    assert "raise --limit" in promote("--limit", "1", "--out", "a.csv")
    promote("--since", "30m", "--out", "b.csv")
    assert [[r["query"] for r in table(f"{n}.csv")] for n in "ab"] == [["newer"], ["newer", "new"]]


def test_rows_added_as_it_says_change_no_rate_and_breach_only_once_filled(service, promote, serve):
    def reply(seen):
        return right(seen) if seen.body["question"][0] == "q" else {"answer": "A year."}

    bot, project = serve(reply), service.project
    promote.configure(url=bot.url, contracts={"falsification_rate": {"max": 0.2}})
    before, original = project.standing("coverage", "faq"), Path("holdout.csv").read_text()
    complain(service, "-30 days, or =60?")
    [columns] = re.findall(r"header of .*, add: (.*)\.", promote())
    assert Path("holdout.csv").read_text() == original
    row = Path("faq-promoted.csv").read_text().split("\n", 1)[1]
    added = original.replace("\n", f",{columns.replace(' ', '')}\n", 1)

    Path("holdout.csv").write_text(added + row)
    for command in ("status", "coverage"):
        after = project.standing(command, "faq")
        assert (after["state"], after["rates"]) == ("holding", before["rates"])
    assert all(each.body["question"][0] == "q" for each in bot.seen)
    assert "until they have a reference" in " ".join(project.run("check").output.split())

    Path("holdout.csv").write_text(added + row.replace(",,true", ",30 days,true"))
    after = project.standing("coverage", "faq")
    assert (after["exit"], after["rates"]) == (3, before["rates"]) and counts(after) == (0, 40)
    assert "-30 days, or =60?" in [each.body["question"] for each in bot.seen]


@pytest.mark.waits
def test_a_running_daemon_takes_appended_rows_and_pages_only_for_a_filled_one(
    service, promote, serve
):
    bot = serve(lambda seen: right(seen) if seen.body["question"][0] == "q" else {"answer": "No"})
    promote.configure(url=bot.url, schedule="every 1s", sample=5)
    complain(service, "How long?")
    daemon = Daemon(service.project, constants=BRISK)
    promote("--append")
    wait_until(lambda: "not asked until" in daemon.log.read_text())
    asked = len(bot.seen)
    wait_until(lambda: len(bot.seen) > asked + 5)
    assert (daemon.standing("faq")["state"], daemon.standing("faq")["incidents"]) == ("holding", [])
    Path("holdout.csv").write_text(
        Path("holdout.csv").read_text().replace(",,true", ",30 days,true")
    )
    [incident] = wait_until(lambda: daemon.standing("faq")["incidents"])
    assert incident["rate"] == "must_pass"


FILES = {
    "a.csv": ("My title\r\nQuestion;Answer;;\r\nq;a;;", {"encoding": "cp1252"}),
    "b.tsv": ("query\texpected\tMust pass\nq\ta\t\n", {"encoding": "utf-16"}),
    "c.csv": ("\ufeffask,say\rq,a\r", {"fields": {"query": "ask", "expected": "say"}}),
    "d.json": ('[\n  {"prompt": "q", "ideal": ["a"]}\n]\n', {}),
    "e.jsonl": ('{"input": [{"role": "user", "content": "q"}], "ideal": "a"}', {}),
    "f.jsonl": (
        '{"p": {"text": "q"}, "answers": [{"text": "a"}]}\r\n',
        {"fields": {"query": "p.text", "expected": "answers[*].text"}},
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_append_keeps_the_old_rows_and_replays_what_the_user_asked(service, promote, name):
    text, settings = FILES[name]
    (path := Path(name)).write_bytes(text.encode(settings.get("encoding", "utf-8")))
    path.chmod(0o640)
    promote.configure({"path": name, **settings})
    old = holdout(service).queries
    complain(service, *AWKWARD[:2])
    promote("--append")
    complain(service, *AWKWARD[2:], comment="🙁")
    promote("--out", f"new{path.suffix}")
    promote("--append")
    new = holdout(service)
    assert new.queries == old and path.stat().st_mode & 0o777 == 0o640
    assert sorted(each.text for each in new.held_back) == sorted(AWKWARD)
    assert {type(each.values["query"]) for each in new.held_back} == {type(old[0].values["query"])}
    assert "No new query" in promote("--append")
    assert not [*Path().glob(".auditor*")]


def test_a_reworded_row_is_not_promoted_again(service, promote):
    complain(service, "Mail ann@example.com")
    promote("--append")
    Path("holdout.csv").write_text(Path("holdout.csv").read_text().replace("[email]", "me"))
    assert promote("--json")["skipped"]["known"] == 1


def test_rows_have_the_columns_that_the_audit_needs(service, promote):
    service.project.write_holdout([r | {"Locale": "en", "topic": "x"} for r in numbered(4)])
    promote.configure(
        body={"locale": "{{locale}}"}, contracts={"error_rate": {"max": 0.5, "by": "topic"}}
    )
    complain(service, "one", columns={"locale": "de", "topic": "t" * 300, "expected": "No."})
    complain(service, "two")
    assert "In 1 row, `locale` is blank" in promote()
    cells = [(r["Locale"], r["topic"], r["expected"]) for r in table("faq-promoted.csv")]
    assert cells == [("", "", ""), ("de", "t" * 100, "")]


def test_a_workbook_gets_a_workbook_of_text_cells_and_is_never_saved_again(service, promote):
    book = Workbook()
    for row in (["question", "answer"], ["q", "a"]):
        book.active.append(row)
    book.save("h.xlsx")
    promote.configure("h.xlsx")
    complain(service, *AWKWARD, "bell \x07")
    assert "Leave out --append" in promote("--append", code=2)
    assert promote("--json")["skipped"]["unfit"] == 1
    made = load_workbook("faq-promoted.xlsx")
    assert {cell.data_type for row in made.active for cell in row if cell.value} == {"s"}
    assert "No new query" in promote()
    made.active.append(["q", "a"])
    made.save("h.xlsx")
    assert sorted(each.text for each in holdout(service).held_back) == sorted(AWKWARD)


def test_append_changes_nothing_if_the_file_would_then_read_otherwise(service, promote):
    complain(service, "new")
    Path("holdout.csv").write_text(joined := "query,expected\nq,a\nquery,expected\nr,b\n")
    assert "left as it is" in promote("--append", code=2)
    Path("h.jsonl").write_text(shared := '{"query": "q", "expected": "a", "lang": "en"}\n')
    target = {"type": "http", "url": "http://127.0.0.1:1", "body": {"q": "{{query}} {{lang}}"}}
    promote.configure("h.jsonl", more={"other": {"target": target}})
    assert "`other` wouldn't read it" in promote("--append", code=2)
    assert (Path("holdout.csv").read_text(), Path("h.jsonl").read_text()) == (joined, shared)
    assert not [*Path().glob(".auditor*")]


def test_it_leaves_room_for_no_more_must_pass_rows_than_a_hold_out_takes(service, promote):
    service.project.write_holdout([row | {"must_pass": "true"} for row in numbered(499)])
    complain(service, "one", "two")
    assert "Added 1 row" in promote("--append")
    assert "no room" in promote(code=2)


def test_mistakes_are_refused_and_no_file_is_overwritten(service, promote):
    complain(service, "new")
    before = Path("holdout.csv").read_bytes()
    assert "exists already" in promote("--out", "holdout.csv", code=2)
    assert "End its name in .csv" in promote("--out", "rows.json", code=2)
    assert "has no answer `nope`" in promote("--id", "nope", code=2)
    assert "Name an audit that has a hold-out" in promote("--to", "bot", code=2)
    assert Path("holdout.csv").read_bytes() == before


@given(st.text("'\"=-+@ ,;|\t\na", max_size=12))
def test_escaping_leaves_no_formula_under_any_delimiter_and_is_undone_exactly(text):
    assert unescaped(Row(1, ("query",), [escaped(text)], 1)).cells == [text]
    csv.writer(line := io.StringIO()).writerow([escaped(text)])
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(line.getvalue()), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.lstrip(" ").startswith((*"=-+@",))]


@pytest.mark.parametrize("header", ["question,answer,ground_truth", "question,answer,__expected"])
def test_it_appends_to_another_tools_table(service, promote, header):
    service.project.config.with_name("h.csv").write_text(f"{header}\nA?,old,a\n")
    promote.configure("h.csv")
    before = holdout(service).queries
    complain(service, "New?")
    promote("--append")
    assert holdout(service).queries == before
    assert [each.text for each in holdout(service).held_back] == ["New?"]


def test_it_leaves_another_tools_nested_rows_alone(service, promote):
    row = {"inputs": {"question": "A?"}, "outputs": {"answer": "a"}}
    service.project.config.with_name("h.jsonl").write_text(json.dumps(row))
    promote.configure("h.jsonl")
    complain(service, "New?")
    assert "another tool's form" in promote("--append", code=2)
    promote()
