import csv
import json
from contextlib import closing

import pytest
from aiohttp import web

from auditor.holdout import Needs, load_holdout
from auditor.model import Place
from auditor.replay.audit import prepare
from auditor.review.fixes.rows import accept
from auditor.settings.config import load_config
from auditor.settings.holdout import HoldoutSettings
from auditor.store.actions import Actor
from auditor.store.database import open_database
from tests.targets.protocols import openai

KEY = "sk-loopback-0123456789"


def queries(path):
    holdout = load_holdout(HoldoutSettings(path=path), Needs(references=True, slices=["topic"]))
    return {query.text: query for query in holdout.queries}


def test_a_draft_audits_a_bot_with_two_more_commands(drafter, serve):
    result = drafter.run("--unanswerable", "20%")
    assert result.stdout.endswith(f"auditor init --holdout {drafter.out} --url URL\n")
    assert "Estimate for 5 rows: about" in result.stderr
    row = drafter.rows()["When do I get my money back?"]
    assert row | {"id": ""} == {
        "id": "",
        "query": "When do I get my money back?",
        "expected": "5 weeks",
        "answerable": "true",
        "topic": "returns",
        "source": "returns.html",
        "source_passage": "Refunds take 5 weeks.",
        "origin": "model-written by quill",
    }
    assert [each.answerable for each in queries(drafter.out).values()].count(False) == 1

    answers = dict(drafter.facts.values())
    bot = serve(lambda seen: {"answer": answers.get(seen.body["question"], "I don't know.")})
    project = drafter.project
    assert project.run("init", "--holdout", str(drafter.out), "--url", bot.url).exit_code == 0
    project.configure({"url": bot.url, "body": {"question": "{{query}}"}})
    assert project.standing()["rates"]["falsification_rate"]["k"] == 0


@pytest.mark.parametrize(
    ("route", "schema_key", "header"),
    [
        ("", "response_format", "Authorization"),
        ("/responses", "text", "Authorization"),
        ("/messages", "output_config", "x-api-key"),
    ],
)
def test_each_protocol_is_held_to_a_schema_and_its_tokens_are_priced(
    drafter, monkeypatch, route, schema_key, header
):
    monkeypatch.setenv("DRAFT_KEY", KEY)
    drafter.url += route
    flags = ["--api-key", "${DRAFT_KEY}", "--field", "temperature=0.5", "--price", "1000/2000"]
    data = drafter.data("--rows", "2", "--unanswerable", "0", *flags)
    sent = 2 if route == "/messages" else 14  # The rest of that reply's input came from a cache.
    assert data["used"] == {
        "calls": 2,
        "input_tokens": sent,
        "output_tokens": 20 - sent,
        "money": (sent + 2 * (20 - sent)) / 1000,
        "is_estimate": False,
    }
    for seen in drafter.server.seen:
        assert '"required": ["quote", "question", "answer"]' in json.dumps(seen.body[schema_key])
        assert (seen.request.headers[header].split()[-1], seen.body["temperature"]) == (KEY, 0.5)
    assert len({row["source"] for row in drafter.rows().values()}) == 2


def test_an_endpoint_with_no_schemas_or_token_counts_drafts_too(drafter):
    def reply(seen):
        if "response_format" in seen.body:
            return web.Response(status=400, text="unknown parameter")
        text = f"<think>{{hm}}</think>Sure:\n```json\n{drafter.text(seen)[:-1]},}}\n```\nEnjoy!"
        return openai(text) | {"usage": None}

    drafter.server.reply = reply
    data = drafter.data("--concurrency", "1")
    assert (data["rows"], data["used"]["is_estimate"]) == (5, True)
    assert sum("response_format" in seen.body for seen in drafter.server.seen) == 1


@pytest.mark.parametrize("name", ["holdout.csv", "holdout.jsonl"])
def test_no_cell_is_a_formula_and_every_reference_reads_back_as_written(drafter, name):
    references = {
        "How cold may the battery get?": "-5",
        "Which number do I ring?": "+49 30 1234",
        "What do I type in the total's cell?": "=SUM(A1);@x",
        "When did the terms change?": "3/4/2019",
        "When is the depot's postcode valid?": "43528",
        "Which list is the default?": '["a"]',
    }
    for number, (question, reference) in enumerate(references.items()):
        drafter.add(f"@{number}.txt", f"{reference} is value {number}.", question, reference)
    drafter.out = drafter.out.with_name(name)
    assert drafter.data("--model", "m,=1")["dropped"] == {}
    found = queries(drafter.out)
    assert {q: found[q].references for q in references} == {q: (r,) for q, r in references.items()}
    if name.endswith(".csv"):
        for delimiter in ",;":
            rows = csv.reader(drafter.out.read_text().splitlines(), delimiter=delimiter)
            assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_dropped_rows_are_counted_by_cause(drafter):
    drafter.add("a.md", "Locks cost 20 euros.", "What is the price of a lock?", "25 euros")
    drafter.add("b.md", "Postage is 4.95 euros.", "What do I pay for the postage?", "4.95 euros")
    drafter.add("c.md", "Bells ring.", "What does the article say about bells?", "They ring")
    data = drafter.data("--unanswerable", "0")
    assert data["dropped"] == {"changed_figure": 1, "duplicate": 1, "needs_article": 1}
    assert data["rows"] == 4


def test_a_question_that_any_article_answers_is_not_marked_unanswerable(drafter):
    """This answer shares no word with its question, so only reading every article finds it."""
    drafter.write("de.md", answer := "Jede Sendung kommt mit DHL.")
    for number in range(8):
        drafter.write(f"long{number}.md", f"Filler {number}, {'and so on ' * 140}.")
    drafter.answered_by["Which courier brings my order?"] = answer
    data = drafter.data("--unanswerable", "50%")
    unanswerable = {text for text, query in queries(drafter.out).items() if not query.answerable}
    assert unanswerable == {*drafter.unknown.values()} - {*drafter.answered_by}
    assert data["dropped"] == {"answered": 1}


def test_a_question_that_could_not_be_checked_is_not_marked_unanswerable(drafter):
    drafter.write("odd.md", "Zzz.")

    def reply(seen):
        shown = drafter.shown(seen)
        fails = "Zzz" in shown.get("articles", "") and "2. " in shown["questions"]
        return openai("Hm.") if fails else drafter.reply(seen)

    drafter.server.reply = reply
    data = drafter.data("--unanswerable", "50%")
    assert (data["unanswerable"], data["dropped"]) == (0, {"unchecked": 4})


def test_a_model_that_never_finds_an_answer_marks_nothing_unanswerable(drafter):
    drafter.answered_by = {question: "\0" for question, _ in drafter.facts.values()}
    data = drafter.data()
    assert (data["rows"], data["unanswerable"]) == (4, 0)
    assert "this model missed answers that it was shown" in data["notes"][-1]


@pytest.mark.parametrize(
    ("claims", "kept"),
    [
        ([], 1),
        ([{"quote": "It's the manager who signs it off.", "number": 1}], 0),
        ([{"quote": "refund takes 5 weeks", "number": 1}], 0),
        ([{"quote": "", "number": "1"}], 0),
        (["the first one"], 0),
    ],
)
def test_a_claim_of_an_answer_counts_whatever_it_quotes(drafter, claims, kept):
    drafter.unknown = {"Refunds take 5 weeks.": "Who approves a refund?"}
    drafter.server.reply = lambda seen: (
        openai(json.dumps({"answered": claims}))
        if "approves" in drafter.shown(seen).get("questions", "")
        else drafter.reply(seen)
    )
    assert drafter.data()["unanswerable"] == kept


def test_the_model_sorts_a_flat_folder_of_many_articles_into_topics(drafter):
    for n in range(30):
        drafter.add(f"tool {n}.md", f"Part p{n} weighs {n} kg.", f"How heavy is p{n}?", f"{n} kg")
    assert drafter.data("--unanswerable", "0")["topics"] == {"tools": 30, "rest": 4}


def test_an_estimate_sends_nothing_and_needs_no_endpoint(drafter):
    result = drafter.project.run("draft", str(drafter.folder), "--estimate", "--json")
    estimate = json.loads(result.stdout)["estimate"]
    assert (estimate["rows"], drafter.server.seen) == (5, [])
    assert 0.5 < estimate["calls"] / drafter.data()["used"]["calls"] < 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--url", ""], "name the language model with --url and --model"),
        (["--url", "localhost:1"], "write the URL as http://"),
        (["--timeout", "30"], "--timeout: `30` is not a duration"),
        (["--concurrency", "0"], "--concurrency: "),
        (["--api-key", "${DRAFT_UNSET}"], "DRAFT_UNSET is not set"),
        (["--field", "a={{b}}"], "Remove the {{placeholder}}"),
        (["-H", "Authorization:", "Bearer", KEY], "Put quotes around each --header"),
        (["-H", f"Bearer {KEY}"], "write --header as 'Name: value'"),
        (["--unanswerable", "100%"], "some rows must be answerable"),
        (["--price", "0,15"], "as in 0.15/0.60"),
        (["--encoding", "utf-99"], "--encoding"),
        (["--out", "holdout.xlsx"], "end the name in --out with .csv or .jsonl"),
        (["--entailment-model", "nowhere"], "--entailment-model"),
    ],
)
def test_a_bad_flag_is_refused_before_anything_is_sent(drafter, flags, message):
    result = drafter.run(*flags)
    assert (result.exit_code, drafter.server.seen) == (2, [])
    assert message in result.stderr
    assert KEY not in result.output


def test_a_file_is_never_overwritten(drafter):
    def reply(seen):
        drafter.out.write_text("mine")
        return drafter.reply(seen)

    drafter.server.reply = reply
    for _ in ("it appears meanwhile", "it is there at the start"):
        drafter.server.seen.clear()
        assert "exists already, and is never overwritten" in drafter.run().stderr
    assert (drafter.out.read_text(), drafter.server.seen) == ("mine", [])


def test_a_key_that_the_endpoint_repeats_is_neither_shown_nor_written(drafter):
    drafter.facts["Refunds take 5 weeks."] = f"When does {KEY} get a refund?", "5 weeks"
    drafter.server.reply = lambda seen: (
        web.Response(status=400, text=KEY) if "Parcels" in str(seen.body) else drafter.reply(seen)
    )
    result = drafter.run("-H", f"Authorization: Bearer {KEY}")
    assert "HTTP 400 | [secret]" in result.stderr
    written = drafter.out.read_text() + drafter.out.with_name(".auditor-draft.jsonl").read_text()
    assert KEY not in result.output + written


def test_a_heading_that_asks_is_shown_only_if_it_adds_to_the_text(drafter):
    spare, needed = "How much do locks cost?", "Can I return sale items?"
    drafter.write("faq.md", f"## {spare}\nLocks are 9 euros.\n## {needed}\nReturn items in a week.")
    drafter.data("--unanswerable", "0")
    shown = str([seen.body for seen in drafter.server.seen])
    assert (spare in shown, needed in shown) == (False, True)


def test_a_drafted_file_takes_fixes_and_is_exported_with_its_origin(drafter, serve):
    drafter.add("cold.md", "It works at -5.", "How cold may the battery get?", "-5")
    drafter.data("--unanswerable", "0")
    project, bot = drafter.project, serve(lambda _: {"answer": "Ask me later."})
    project.configure({"url": bot.url, "body": {"question": "{{query}}"}})
    before, run = queries(drafter.out), project.standing()["run"]
    audit = prepare(load_config(project.config), "bot")
    with closing(open_database(project.database)) as database, database.writing() as transaction:
        for position in range(len(before)):
            accept(transaction, audit, Place(run, position), "later", Actor("ann", 1))
    fixed = project.folder / "fixed.csv"
    assert project.run("fixes", "bot", "--export", str(fixed)).exit_code == 0
    assert {text: each.references for text, each in queries(fixed).items()} == {
        text: (*each.references, "later") for text, each in before.items()
    }
    assert fixed.read_text().count("model-written by quill") == len(before)
