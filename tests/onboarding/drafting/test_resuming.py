import asyncio
import json
import signal

import pytest
from aiohttp import web

from auditor.onboarding.drafting.journal import JOURNAL_NAME, open_journal
from tests.entailment import tiny_model
from tests.support import wait_until
from tests.targets.protocols import openai


def prompts(drafter):
    """Give what has been sent since this was last called."""
    sent = [json.dumps(seen.body["messages"]) for seen in drafter.server.seen]
    drafter.server.seen.clear()
    return sent


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (429, '{"error": {"code": "insufficient_quota"}}', "the provider's quota is spent"),
        (401, "", "HTTP 401"),
        (500, "", "HTTP 500"),
        (503, "", "HTTP 503"),
    ],
)
def test_nothing_is_paid_for_twice_after_the_endpoint_fails(drafter, status, body, message):
    drafter.server.reply = lambda seen: (
        web.Response(status=status, text=body) if drafter.server.seen[2:] else drafter.reply(seen)
    )
    result = drafter.run("--concurrency", "1")
    assert (result.exit_code, drafter.out.exists()) == (1, False)
    assert message in result.stderr
    assert "run the same command again" in result.stderr
    *paid, failed = prompts(drafter)

    drafter.server.reply = drafter.reply
    data = drafter.data()
    assert (data["rows"], data["reused_calls"]) == (5, 2)
    assert {*paid, failed} & {*prompts(drafter)} == {failed}


@pytest.mark.parametrize(("number", "reused"), [(signal.SIGINT, 3), (signal.SIGKILL, 2)])
def test_a_draft_goes_on_after_a_signal(drafter, number, reused):
    """Ctrl-C waits for the call under way, which is being paid for."""
    signalled = []

    async def reply(seen):
        while drafter.server.seen[2:] and not signalled:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.2 * bool(signalled))
        return drafter.reply(seen)

    drafter.server.reply = reply
    model = tiny_model(drafter.project.folder / "model", leaning=(0, 9, 0))
    flags = ["--concurrency", "1", "--entailment-model", str(model)]
    process = drafter.project.fork(*drafter.arguments(*flags))
    wait_until(lambda: drafter.server.seen[2:] or process.poll())
    process.send_signal(number)
    signalled.append(True)
    assert process.wait(30) in (1, -signal.SIGKILL)
    assert not drafter.out.exists()

    with drafter.out.with_name(JOURNAL_NAME).open("a") as journal:
        journal.write('\n["cut off", {"quo')
    drafter.server.reply = drafter.reply
    data = drafter.data()
    assert (data["rows"], data["reused_calls"]) == (5, reused)


def test_only_a_changed_article_is_read_again(drafter):
    drafter.data("--unanswerable", "50%")
    first = drafter.out.read_bytes()
    drafter.out.unlink()
    assert drafter.data("--unanswerable", "50%")["used"]["calls"] == 0
    assert drafter.out.read_bytes() == first

    drafter.out.unlink()
    drafter.server.seen.clear()
    drafter.write("returns.html", "Payouts take 2 weeks. DHL transports everything.")
    drafter.facts["Payouts take 2 weeks."] = "When do I get my money back?", "2 weeks"
    drafter.answered_by["Which courier brings my order?"] = "DHL"
    drafter.data("--unanswerable", "50%")
    rows = drafter.rows()
    assert rows["When do I get my money back?"]["expected"] == "2 weeks"
    assert "Which courier brings my order?" not in rows
    assert "Is the packaging recycled?" in rows
    shown = [*map(drafter.shown, drafter.server.seen)]
    assert [each["articles"] for each in shown if "2. " in each.get("questions", "")] == [
        "# returns\nPayouts take 2 weeks.\nDHL transports everything."
    ]
    assert all(
        "Payouts" in each["article"] for each in shown if not {"asked", "articles"} & {*each}
    )


def test_another_model_is_not_credited_with_the_first_ones_rows(drafter):
    drafter.data()
    drafter.out.unlink()
    assert drafter.data("--model", "other")["reused_calls"] == 0


def test_a_text_that_the_server_always_fails_on_stops_the_draft_only_once(drafter):
    drafter.server.reply = lambda seen: (
        web.Response(status=500) if "Parcels" in str(seen.body) else drafter.reply(seen)
    )
    assert drafter.run("--unanswerable", "0").exit_code == 1
    data = drafter.data("--unanswerable", "0")
    assert (data["rows"], data["failed_calls"]) == (3, 1)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (openai("I like bikes."), "not the JSON that was asked for"),
        (openai('{"quote": "a", "question": "b", "answer": "c', "length"), "Raise --max-tokens"),
    ],
)
def test_a_model_that_gives_nothing_of_use_is_soon_given_up(drafter, reply, message):
    for number in range(20):
        drafter.write(f"{number}.md", f"Fact {number}.")
    drafter.server.reply = lambda _: reply
    result = drafter.run("--concurrency", "1")
    assert (result.exit_code, len(drafter.server.seen), drafter.out.exists()) == (1, 5, False)
    assert message in result.stderr


def test_a_passing_failure_is_retried(drafter):
    busy = {"status": 429, "headers": {"retry-after-ms": "1"}}
    drafter.server.reply = lambda seen: (
        web.Response(**busy) if len(drafter.server.seen) % 2 else drafter.reply(seen)
    )
    assert (
        drafter.data("--retries", "1", "--concurrency", "1", "--rate-limit", "500/s")["rows"] == 5
    )


def test_two_drafts_never_share_the_journal(drafter):
    with open_journal(drafter.out.with_name(JOURNAL_NAME)):
        assert "another `auditor draft` is using it" in drafter.run().stderr
