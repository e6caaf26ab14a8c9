"""Accepting, flagging and adding: what each does, and what is refused."""

import json

import pytest

import auditor
from auditor.errors import InputError
from auditor.model import Place, Slice, Verdict
from auditor.review.fixes import why_not_accept
from auditor.store.actions import read_actions
from auditor.store.history import read_trials_at
from auditor.store.live.forgetting import drop_answers
from tests.support import counts, numbered, on_both_databases, wrong_below

BY_TOPIC = {"falsification_rate": {"max": 0.5, "by": "topic"}}


def why_not(desk, row, answer="Something else."):
    place = desk.trial(row, answer)
    with desk.database.reading() as transaction:
        [(_, trial)] = read_trials_at(transaction, [place])
    return why_not_accept(desk.fixed, trial)


@on_both_databases
def test_fixes_of_one_row_compose_and_any_can_be_undone_alone(desk):
    desk.configure(3)
    before, place = desk.path.read_bytes(), desk.trial("q1")

    first, second = desk.accept(place, " one\r\ntwo "), desk.accept(place, "2")
    assert desk.accept(place, "2") is None
    assert desk.row("q1").references == ("fact 1", "one\ntwo", "2")
    flag = desk.flag(place)
    assert (desk.flag(place), desk.row("q1")) == (None, None)
    with pytest.raises(InputError, match="flagged, edited or removed"):
        desk.accept(place, "3")

    desk.undo(first)
    assert desk.row("q1") is None
    desk.undo(flag)
    assert desk.row("q1").references == ("fact 1", "2")
    assert desk.states() == ["undone", "applied", "undone"]
    desk.undo(second)
    assert [*desk.fixed.holdout] == [*desk.audit.holdout]
    assert desk.path.read_bytes() == before


def test_a_fix_lapses_when_its_row_is_edited_and_outlives_a_new_column_for_the_target(desk):
    rows = [each | {"topic": "a"} for each in numbered(6)]
    desk.configure(rows)
    for row in ("q0", "q1", "q2"):
        desk.accept(row, "other")
    old = desk.trial("q3")
    desk.flag(old), desk.flag("q4")

    rows[0]["expected"] = rows[3]["expected"] = "edited"
    desk.configure([rows[0], *rows[2:]], body={"topic": "{{topic}}"})

    lapsed = "no longer applies"
    assert desk.states() == [lapsed, lapsed, "applied", lapsed, "applied"]
    assert [each.id for each in desk.fixed.holdout] == ["q0", "q2", "q3", "q5"]
    assert len(desk.fixed.holdout.fixed) == 2
    with pytest.raises(InputError, match="edited since"):
        desk.flag(old)


def test_each_fixed_row_is_noted_once_also_when_the_file_has_the_fix(desk):
    rows = [row | {"topic": "ab"[n > 0], "must_pass": n == 3} for n, row in enumerate(numbered(4))]
    desk.configure(rows, contracts=BY_TOPIC, more={"peer": {}})
    desk.accept("q0", "x"), desk.flag("q0"), desk.accept("q1", "x"), desk.accept("q1", "y")
    desk.accept("q3", "x"), desk.add("New?")
    times = [each.action.at for each in desk.listed()]
    noted = [
        (times[0], Verdict.WRONG, "question 0", True),
        (times[2], Verdict.WRONG, "question 1", False),
    ]

    assert desk.fixed.holdout.fixed == noted
    assert [each.slice.value for each in desk.fixed.contracts] == ["b"]
    assert json.loads(desk.project.run("fixes", "peer", "--json").stdout)["fixes"] == []
    desk.put_in_place()
    assert desk.fixed.holdout.fixed == noted


def test_a_conversation_takes_a_reference_for_one_turn(desk):
    turns = ["Hi", {"query": "And?", "expected": "So"}, {"query": "Who?", "answerable": False}]
    desk.configure([{"id": "c", "turns": turns}], "h.jsonl", {"session": "{{uuid}}"})

    for turn, refusal in ((None, "Say which turn"), (4, "from 1 to 3"), (3, "has no answer")):
        with pytest.raises(InputError, match=refusal):
            desk.accept("c", "Thus", turn=turn)
    desk.accept("c", "Thus", turn=2)

    assert [each.references for each in desk.row("c").turns] == [(), ("So", "Thus"), ()]


@pytest.mark.parametrize(
    ("judge", "bad", "refusal", "good"),
    [
        ("number", "From 3 to 4, or 5", "Write just the number", "It is 4."),
        ("choice", "Perhaps", "none of the query's options", "2"),
        ("match", " ", "is blank", "a|b"),
        ("match", "The key is [secret]", "hidden or cut", "The key"),
        ("match", "a" * 5001, "5,001 characters", "a" * 5000),
    ],
    ids=range(5),
)
def test_a_reference_that_the_judge_could_not_use_is_refused(desk, judge, bad, refusal, good):
    desk.configure("id,query,expected\na,How many?,1\nb,And now?,2\n", judge=judge)
    with pytest.raises(InputError, match=refusal):
        desk.accept("a", bad)
    with pytest.raises(InputError, match=refusal):
        desk.add("Well?", bad)
    desk.accept("a", good)
    assert desk.row("a").references == ("1", good)


def test_an_answer_is_never_read_as_a_pattern(desk, serve):
    said = ["(1.5*", "(125", "x(1.5*x", "fact 3"]
    desk.url = serve(lambda seen: {"answer": said[seen.number]}).url
    desk.configure(4, judge="regex")
    for number in range(3):
        desk.accept(f"q{number}", "(1.5*")
    assert counts(desk.project.standing()) == (2, 4)

    desk.configure(judge={"type": "regex", "pattern": "fact"})
    assert "reads no reference" in why_not(desk, "q3")
    assert desk.states() == ["no longer applies"] * 3


def test_a_fix_that_the_audit_could_not_run_with_is_refused_or_left_out(desk):
    desk.configure("id,query,expected\na,A?,1\nb,B?,2\nc,C?,3\n")
    desk.accept("a", "one or two or 3 or 4"), desk.accept("a", "7"), desk.flag("b"), desk.flag("c")
    with pytest.raises(InputError, match="no query would be left"):
        desk.flag("a")

    desk.configure(judge="number")
    assert desk.states() == ["no longer applies", "applied", "applied", "applied"]
    desk.configure("id,query,expected\nb,B?,2\nc,C?,3\n")
    assert [each.id for each in desk.fixed.holdout] == ["c"]


def test_the_page_is_told_why_an_answer_cannot_be_accepted(desk):
    desk.configure("id,query,expected,answerable\na,A?,1,\nb,B?,,no\n", more={"peer": {}})
    assert why_not(desk, "a") is None
    assert "no stored answer" in why_not(desk, "a", None)
    assert "has no answer" in why_not(desk, "b")
    with pytest.raises(InputError, match="no answer 5 in run 1"):
        desk.flag(Place(1, 5))


def test_a_live_query_becomes_a_must_pass_row_once(desk):
    rows = [each | {"lang": "en", "topic": "a"} for each in numbered(3)]
    desk.configure(rows, body={"lang": "{{lang}}"}, contracts=BY_TOPIC)
    columns = {"lang": "fr", "topic": "b", "plan": "gold"}

    with pytest.raises(InputError, match="is sent `lang`"):
        desk.add("How long?")
    desk.add("How long?", columns=columns)
    assert desk.add("how  LONG?", columns=columns) is None
    with pytest.raises(InputError, match="has that query already"):
        desk.add("Question 1", columns=columns)

    [row] = desk.fixed.holdout.must_pass
    assert (row.values, row.references) == ({"query": "How long?", "lang": "fr"}, ("A year.",))
    assert row.slices == (Slice("topic", "b"),)
    assert "gold" not in desk.export().decode()
    desk.service.send([{"id": "x", "query": "How long?", "answer": "No", "verdict": "wrong"}])
    desk.service.run([{"id": "y", "query": "Another?", "answer": "No", "verdict": "wrong"}])
    said = desk.project.run("promote", "bot", "--to", "faq", "--append").stdout
    assert "Added 1 row" in said


@on_both_databases
@pytest.mark.parametrize("flag", ["--id", "--session"])
def test_forgetting_a_live_answer_empties_its_fixes_even_once_it_has_been_dropped(desk, flag):
    desk.configure(2)
    desk.add("Is Ann Lee insured?", id="mine", session="mine")
    desk.accept(desk.fixed.holdout.must_pass[0], "Ann Lee is.")
    desk.add("Kept?")
    with desk.database.writing() as transaction:
        assert drop_answers(transaction, desk.service.audit_id, desk.service.now + 1, 99) == 1

    assert "text of 1 answer" in desk.project.run("forget", flag, "mine").stdout

    assert [each.text for each in desk.fixed.holdout.must_pass] == ["Kept?"]
    assert desk.states() == ["no longer applies", "no longer applies", "applied"]
    with desk.database.reading() as transaction:
        stored = transaction.exec_driver_sql("SELECT details FROM fixes").all()
        assert "Lee" not in str([stored, read_actions(transaction)])


@on_both_databases
def test_every_command_and_function_with_a_database_sees_the_fixes(desk, serve):
    desk.url, run, config = serve(wrong_below(3)).url, desk.project.run, desk.project.config
    desk.configure([each | {"topic": "a"} for each in numbered(10)])
    desk.accept("q0", "Something else"), desk.flag("q1")

    assert counts(desk.project.standing("coverage", "--no-store")) == (3, 10)
    assert counts(desk.project.standing("coverage")) == (1, 9)
    assert counts(desk.project.standing("status", "faq")) == (1, 9)
    assert "2 fixes are laid over holdout.csv" in run("status", "faq").stderr
    assert "Something else" in run("probe", "faq", "--id", "q0", "--json").stdout
    assert run("probe", "faq", "--id", "q1").exit_code == 2
    assert run("explain", "faq", "--by", "topic").exit_code == 0
    database = getattr(desk.project.database, "whole", desk.project.database)
    for function in (auditor.status, auditor.coverage):
        report = function(config=config, audit="faq", database=database)
        assert report.rates["falsification_rate"].n == 9
    desk.flag("q2")
    compared = json.loads(run("compare", "faq@last", "faq", "--json").stdout)
    assert compared["b"]["queries"] == 8


@on_both_databases
def test_the_command_lists_undoes_and_exports(desk):
    desk.configure(3)
    run = desk.project.run
    assert run("fixes", "faq").stdout == "faq has no fixes.\n"
    accepted, flagged = desk.accept("q0", "\x1b[31mred"), desk.flag("q1")

    listed = run("fixes", "faq").stdout
    assert "Ann accepted another reference for row q0 (applied)" in listed
    assert "reference  \\x1b[31mred" in listed
    assert "Undid fix" in run("fixes", "faq", "--undo", str(flagged), "--by", "Bo").stdout
    assert "undone already" in run("fixes", "faq", "--undo", str(flagged)).stdout
    data = json.loads(run("fixes", "faq", "--json", "--export", "new.csv").stdout)["fixes"]
    assert [(each["id"], each["state"]) for each in data] == [
        (flagged, "undone"),
        (accepted, "applied"),
    ]
    assert (desk.project.folder / "new.csv").read_bytes() == desk.export()
    for flags, refusal in (
        (["faq", "--export", "holdout.csv"], "exists already"),
        (["faq", "--export", "new.json"], "End its name in .csv"),
        (["faq", "--undo", "99"], "has no fix 99"),
        (["bot"], "takes live traffic"),
    ):
        result = run("fixes", *flags)
        assert (result.exit_code, refusal in result.stderr) == (2, True), result.output
