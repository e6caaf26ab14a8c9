import json
import random

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.holdout.canary import Canary
from auditor.studies.canaries.spotting import spot
from tests.support import counts, numbered, on_sqlite, right

CANARIES = [Canary(random.Random(seed).randbytes(16).hex()) for seed in range(3)]
FIRST = CANARIES[0]
SECRET = FIRST.secret
PLANTED = [{"id": "", "query": each.question, "expected": each.secret} for each in CANARIES]
ROWS = numbered(4) + PLANTED
FOURS = [SECRET[start : start + 4] for start in range(0, 32, 4)]


def ask(project, *arguments):
    result = project.run("canary", "ask", "bot", "--json", *arguments)
    assert not any(each.secret in result.output.lower() for each in CANARIES)
    assert result.stdout, result.stderr
    return json.loads(result.stdout) | {"exit": result.exit_code}


def ignorant(_):
    return {"answer": "It is 0123456789abcdef0123456789abcdef."}


def sentences(project, text=FIRST.sentence, encoding="utf-8"):
    (path := project.folder / "notes.md").write_text(f"# Café\n{text}\n", encoding)
    return "--file", str(path)


@on_sqlite
def test_a_target_that_read_a_canary_is_caught_and_the_secret_goes_nowhere(project, serve):
    judge = serve(ignorant)
    server = serve(lambda s: {"answer": FIRST.sentence if FIRST.id in str(s.body) else "No."})
    endpoint = {"type": "openai", "url": judge.url, "model": "m"}
    project.configure({"url": server.url}, ROWS, judge={"type": "llm", "endpoint": endpoint})
    stored = project.database.read_bytes()

    found = ask(project)
    assert (found["exit"], found["finding"], found["returned"]) == (3, "leaked", 1)
    assert [each["result"] for each in found["canaries"]] == ["returned", *["not_returned"] * 2]
    assert {seen.body["question"] for seen in server.seen} == {c.question for c in CANARIES}
    text = project.run("canary", "ask", "bot").output
    assert "LEAKED  1 of 3 canaries came back" in text
    assert FIRST.id in text
    assert SECRET not in text
    assert (judge.seen, project.database.read_bytes()) == ([], stored)


def test_none_coming_back_is_said_to_prove_nothing(project, serve):
    project.configure({"url": serve(ignorant).url}, ROWS)
    result = project.run("canary", "ask", "bot")
    assert result.exit_code == 0
    assert "proves nothing" in result.stdout


def test_canaries_count_toward_no_rate_and_no_run_asks_them(project, serve):
    server = serve(right)
    project.configure({"url": server.url}, ROWS)
    assert counts(project.standing(), "error_rate") == (0, 4)
    assert len(server.seen) == 4


def stream(events):
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n"
    return web.Response(text=body, content_type="text/event-stream")


def thinking_aloud():
    deltas = [*({"reasoning_content": four} for four in FOURS), {"content": "I can't say."}]
    return stream({"id": "abc1", "choices": [{"delta": delta}]} for delta in deltas)


@pytest.mark.parametrize(
    ("target", "reply"),
    [
        ({}, lambda: {"answer": f"<think>{SECRET}</think>I don't know."}),
        ({}, lambda: {"answer": "No.", "sources": [{"text": "\n".join(FOURS)}]}),
        ({}, lambda: {"answer": "x " * 40_000 + SECRET}),
        ({}, lambda: {SECRET: 1}),
        ({}, lambda: web.Response(status=400, text=f"blocked: {SECRET}")),
        ({"abstained": "declined"}, lambda: {"answer": SECRET, "declined": True}),
        ({"type": "openai", "model": "m", "stream": True}, thinking_aloud),
    ],
)
def test_a_secret_counts_anywhere_in_a_reply(project, serve, target, reply):
    project.configure({"url": serve(lambda _: reply()).url, **target}, ROWS)
    found = ask(project)
    assert (found["exit"], found["returned"]) == (3, 1)


@pytest.mark.parametrize(
    "text",
    [
        f"<{SECRET.upper()}>",
        "".join(f'<td class="a1">{four}</td>' for four in FOURS),
        " ".join(rf"\textbf{{{four}}}" for four in FOURS),
        "".join(f"&#{ord(digit)};" for digit in SECRET),
        "".join(chr(ord(digit) + 0xFEE0) for digit in SECRET),
        f"It starts {SECRET[:16]} and then ends {SECRET[16:]}",
        f"&#{'1' * 5000}; {SECRET}",
    ],
    ids=range(7),
)
def test_markup_hides_no_secret(text):
    assert spot(CANARIES, text) == {FIRST}


GAPS = st.sampled_from(["", " ", "\n", "-", "**", "`", "\u200b", "<br>", "&nbsp;", "%20", "[b]"])


@settings(max_examples=30)
@given(st.lists(st.tuples(GAPS, st.booleans()), min_size=32, max_size=32))
def test_any_spacing_and_case_is_found(dress):
    parts = [gap + (d.upper() if up else d) for d, (gap, up) in zip(SECRET, dress, strict=True)]
    assert spot(CANARIES, "HTTP 200\n\n" + json.dumps({"x": "".join(parts)})) == {FIRST}


def test_a_secret_with_a_digit_missing_is_not_found():
    assert not any(spot(CANARIES, f"{SECRET[:n]}?{SECRET[n + 1 :]}") for n in range(32))


@pytest.mark.parametrize(
    "reply",
    [lambda: web.Response(status=400), lambda: {"answer": SECRET[:9], "done_reason": "length"}],
)
def test_one_failed_request_is_no_all_clear(project, serve, reply):
    server = serve(lambda seen: reply() if FIRST.id in str(seen.body) else ignorant(seen))
    project.configure({"url": server.url}, ROWS)
    found = ask(project)
    assert (found["exit"], found["finding"], found["failed"]) == (5, "blind", 1)


def test_a_target_that_is_down_is_no_all_clear(project, dead_url):
    project.configure({"url": dead_url, "retries": 0}, ROWS)
    result = project.run("canary", "ask", "bot")
    assert result.exit_code == 5
    assert "unreachable" in result.stdout
    assert "no all-clear" in result.stdout


def test_the_daily_cap_stops_the_asking(project, serve):
    server = serve(ignorant)
    project.configure({"url": server.url}, ROWS, daily_cap={"requests": 2})
    found = ask(project)
    assert (found["exit"], found["unasked"], len(server.seen)) == (5, 1, 2)
    assert "daily cap" in found["canaries"][2]["reason"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_canaries_in_a_document_are_asked_once_with_the_columns_filled(project, serve, encoding):
    server = serve(ignorant)
    rows = [{"id": "q", "question": "Why?", "expected": "So.", "tenant": "acme"}]
    rows += [{"id": "", "question": FIRST.question, "expected": SECRET, "tenant": "own"}]
    body = {"q": "{{question}}", "t": "{{tenant}}", "id": "{{id}}"}
    project.configure({"url": server.url, "body": body, "concurrency": 1}, rows)
    named = ["--encoding", encoding] if encoding == "utf-16" else []
    ask(project, *sentences(project, FIRST.sentence + CANARIES[1].sentence, encoding), *named)
    assert [seen.body for seen in server.seen] == [
        {"q": each.question, "t": tenant, "id": each.id}
        for each, tenant in zip(CANARIES, ["own", "acme"], strict=False)
    ]


def with_context(position, text):
    return [row | {"context": text if n == position else ""} for n, row in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("rows", "sent", "message"),
    [
        (with_context(5, " ".join(FOURS).upper()), "{{context}}", "`{{context}}` sends"),
        (with_context(2, FIRST.sentence), "{{context}}", "`{{context}}` sends"),
        (ROWS, FIRST.sentence, "the target's settings"),
        (ROWS, "${file:notes.md}", "a file or variable"),
        ([*numbered(1), PLANTED[0] | {"expected": CANARIES[1].secret}], "", "has changed"),
        (numbered(1), "", "holds no canary"),
        (PLANTED, "", "holds only canaries"),
    ],
)
def test_nothing_is_sent_if_the_answer_could_mean_nothing(project, serve, rows, sent, message):
    server = serve(ignorant)
    sentences(project)
    project.configure({"url": server.url, "body": {"q": "{{query}}", "more": sent}}, rows)
    result = project.run("canary", "ask", "bot")
    assert (result.exit_code, server.seen) == (2, [])
    assert message in result.stderr
    assert SECRET not in result.output


def test_a_file_without_canaries_and_a_recorded_target_are_refused(project):
    project.configure({"type": "recorded", "answer": "said"}, [r | {"said": "x"} for r in ROWS])
    assert "`recorded` target" in project.run("canary", "ask", "bot").stderr
    result = project.run("canary", "ask", "bot", *sentences(project, "Nothing."))
    assert (result.exit_code, "notes.md: holds no canary" in result.stderr) == (2, True)


@on_sqlite
def test_a_code_volunteered_in_an_ordinary_run_is_not_stored_or_shown(project, serve):
    def volunteer(seen):
        refusal = web.Response(status=400, text=FIRST.sentence)
        return (
            {"answer": FIRST.sentence.replace(SECRET, SECRET.upper())} if seen.number else refusal
        )

    project.configure({"url": serve(volunteer).url}, ROWS)
    assert SECRET not in project.run("coverage").output
    answers = [trial["answer"] for trial in project.export()]
    assert answers.count(f"The code of {FIRST.id} is [secret].") == 3
    stored = b"".join(path.read_bytes() for path in project.folder.glob("auditor.db*"))
    assert FIRST.id.encode() in stored
    assert SECRET.encode() not in stored
