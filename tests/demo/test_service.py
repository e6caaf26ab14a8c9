"""The demo's FAQ service, and the hold-out that it is audited on."""

import asyncio
import csv
import io
import json
import random
import re
from collections import Counter
from dataclasses import replace
from importlib import resources

import pytest
from aiohttp.test_utils import TestClient, TestServer

from auditor.demo.service import CACHE_SIZE, DECLINE_MESSAGE, LONGEST_QUESTION, Faq, create_app

DATA = resources.files("auditor.demo")
ARTICLES = json.loads(DATA.joinpath("documents.json").read_text(encoding="utf-8"))
HOLDOUT = list(csv.DictReader(DATA.joinpath("holdout.csv").read_text("utf-8").splitlines()))
CONVERSATIONS = [json.loads(row["turns"]) for row in HOLDOUT if row["turns"]]
# The single questions that are for the articles to answer.
ROWS = [row for row in HOLDOUT if not row["turns"] and row["category"] != "orders"]
QUESTIONS = [row["question"] for row in ROWS]
# The phrases that the hold-out expects, each with the category it is filed under.
PHRASES = {(row["expected"], row["category"]) for row in ROWS if row["answerable"] == "true"}

FREE_DELIVERY = "When is delivery free?"


def contains(text, phrase):
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None


def ask(question, **more):
    return "POST", "/ask", json.dumps({"question": question, **more}).encode()


def exchange(question, answer):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]


def rebuild(edition):
    return "PUT", "/index", json.dumps({"edition": edition}).encode()


def send(*requests, traced=False):
    """Send requests in turn to one fresh service; return each reply's status and body."""

    async def run():
        replies = []
        async with TestClient(TestServer(create_app(), host="127.0.0.1")) as client:
            for method, path, body in requests:
                async with client.request(
                    method,
                    path,
                    data=io.BytesIO(body),
                    headers={"Content-Type": "application/json"},
                ) as response:
                    content = await (response.json() if response.ok else response.text())
                    if response.ok and not traced:
                        content.pop("trace_id", None)
                    replies.append((response.status, content))
        return replies

    return asyncio.run(run())


def bodies(*requests):
    replies = send(*requests)
    assert [status for status, _ in replies] == [200] * len(requests)
    return [body for _, body in replies]


def replies_to(questions, edition="current"):
    faq = Faq(edition)
    return {question: faq.ask(question) for question in questions}


def share_wrong(replies):
    """The share of rows answered wrongly. Any answer to an unanswerable question is wrong."""
    wrong = 0
    for row in ROWS:
        reply = replies[row["question"]]
        right = row["answerable"] == "true" and contains(reply.answer, row["expected"])
        wrong += not reply.declined and not right
    return wrong / len(ROWS)


@pytest.fixture(scope="module")
def current():
    return replies_to(QUESTIONS)


def test_a_question_that_an_article_covers_gets_its_answer():
    [reply] = bodies(ask(FREE_DELIVERY))
    assert 0 < reply.pop("confidence") <= 1
    assert reply == {
        "answer": "Delivery is free on orders over 75 euros.",
        "declined": False,
        "cached": False,
        "index": "current",
        "sources": [{"id": "free-delivery", "text": f"Q: {FREE_DELIVERY} A: {reply['answer']}"}],
        "calls": [],
    }


def test_each_reply_has_its_own_trace_id_even_from_the_cache():
    (_, first), (_, second) = send(ask(FREE_DELIVERY), ask(FREE_DELIVERY), traced=True)
    assert first["trace_id"] != second["trace_id"]


@pytest.mark.parametrize("edition", ["current", "stale"])
def test_an_answer_is_from_its_first_source_and_a_decline_has_none(edition):
    for reply in replies_to(QUESTIONS, edition).values():
        assert not reply.sources if reply.declined else reply.answer in reply.sources[0]["text"]


def test_each_order_number_is_looked_up_once_and_never_cached():
    _, reply = bodies(*[ask("Where are 48377 and 11111? I need 48377.")] * 2)
    assert reply["calls"] == [
        {"name": "find_order", "arguments": {"number": number}} for number in ("48377", "11111")
    ]
    assert reply["answer"].endswith("Thursday. Order 11111 is not in our records.")
    assert not reply["cached"]


@pytest.mark.parametrize(
    ("first", "follow_up", "expected"),
    [
        ("Where is order 48377?", "When will it get here?", "Thursday"),
        ("How do I submit a warranty claim?", "How long does that take?", "7 working days"),
    ],
)
def test_a_follow_up_is_understood_only_with_its_history(first, follow_up, expected):
    history = exchange(first, Faq("current").ask(first).answer)
    followed, alone = bodies(ask(follow_up, history=history), ask(follow_up))
    assert expected in followed["answer"]
    assert expected not in alone["answer"]


def test_a_new_subject_leaves_the_history_behind():
    history = exchange("Where is order 48377?", "Order 48377 is with the courier.")
    assert bodies(ask(FREE_DELIVERY, history=history)) == bodies(ask(FREE_DELIVERY))


@pytest.mark.parametrize("edition", ["current", "stale"])
def test_the_must_pass_rows_pass_on_either_index_so_that_the_demo_pages_once(edition):
    rows, faq = [row for row in HOLDOUT if row["must_pass"]], Faq(edition)
    assert rows
    assert all(contains(faq.ask(row["question"]).answer, row["expected"]) for row in rows)


@pytest.mark.parametrize("question", ["zebra xylophone", "???", "自転車"])
def test_a_question_that_shares_no_word_with_any_article_is_declined(question):
    [reply] = bodies(ask(question))
    assert (reply["answer"], reply["declined"], reply["confidence"]) == (DECLINE_MESSAGE, True, 0)


def test_replies_and_the_number_of_cache_hits_do_not_depend_on_the_order_of_asking(current):
    shuffled = replies_to(random.Random(0).sample(QUESTIONS, len(QUESTIONS)))
    for question in QUESTIONS:
        assert replace(shuffled[question], cached=False) == replace(current[question], cached=False)
    assert sum(r.cached for r in shuffled.values()) == sum(r.cached for r in current.values())


def test_a_repeat_or_a_reordering_is_served_from_the_cache():
    first, repeat, reordered = bodies(
        ask(FREE_DELIVERY), ask(FREE_DELIVERY), ask("FREE delivery: when")
    )
    assert not first["cached"]
    assert repeat == reordered == first | {"cached": True}


def test_a_full_cache_forgets_the_question_asked_least_recently():
    faq = Faq("current", cache_size=2)
    questions = ["refund", "helmet", "refund", "invoice", "refund", "helmet"]
    assert [faq.ask(q).cached for q in questions] == [False, False, True, False, True, False]


def test_rebuilding_even_the_same_edition_empties_the_cache():
    before, _, after = bodies(ask(FREE_DELIVERY), rebuild("current"), ask(FREE_DELIVERY))
    assert not after["cached"]
    assert after == before


def test_the_stale_index_gives_the_previous_answer_until_it_is_rebuilt():
    before, switched, stale, _, after = bodies(
        ask(FREE_DELIVERY),
        rebuild("stale"),
        ask(FREE_DELIVERY),
        rebuild("current"),
        ask(FREE_DELIVERY),
    )
    assert switched == {"index": "stale"}
    assert stale["answer"] == "Delivery is free on orders over 50 euros."
    assert (stale["index"], stale["cached"]) == ("stale", False)
    assert after == before


BAD_REQUESTS = {
    "no body": ("POST", "/ask", b""),
    "broken JSON": ("POST", "/ask", b'{"question": '),
    "not UTF-8": ("POST", "/ask", b'{"question": "\xff"}'),
    "nested too deeply": ("POST", "/ask", b"[" * 100_000),
    "too large": ("POST", "/ask", b" " * 2**21),
    "not an object": ("POST", "/ask", b'["question"]'),
    "no question": ("POST", "/ask", b"{}"),
    "question not text": ask(7),
    "blank question": ask(" \n"),
    "question too long": ask("x" * (LONGEST_QUESTION + 1)),
    "history not a list": ask(FREE_DELIVERY, history="earlier"),
    "history without text": ask(FREE_DELIVERY, history=[{"role": "user", "content": 7}]),
    "no edition": ("PUT", "/index", b"{}"),
    "edition not text": rebuild(["stale"]),
    "unknown edition": rebuild("future"),
}


@pytest.mark.parametrize("case", BAD_REQUESTS)
def test_a_bad_request_gets_400_with_a_reason_and_changes_nothing(case):
    (_, before), (status, reason), after = send(
        ask(FREE_DELIVERY), BAD_REQUESTS[case], ask(FREE_DELIVERY)
    )
    assert status == 400
    assert reason.startswith("The ")
    assert after == (200, before | {"cached": True})


def test_a_question_of_the_greatest_allowed_length_is_accepted():
    [(status, _)] = send(ask("x" * LONGEST_QUESTION))
    assert status == 200


def test_the_holdout_has_at_least_a_thousand_distinct_rows_and_fits_in_the_cache():
    asked = [each["question"] for turns in [HOLDOUT, *CONVERSATIONS] for each in turns]
    asked = [tuple(re.findall(r"\w+", question.casefold())) for question in asked if question]
    assert 1000 <= len(HOLDOUT) <= len(asked) == len(set(asked)) <= CACHE_SIZE
    assert {",".join(row) for row in HOLDOUT} == {
        "id,category,question,expected,answerable,expected_tools,turns,must_pass"
    }
    assert len({row["id"] for row in HOLDOUT}) == len(HOLDOUT)


def test_about_a_hundred_rows_are_out_of_scope_and_only_they_expect_nothing():
    kinds = Counter(
        (row["answerable"], row["category"] == "out-of-scope", row["expected"] == "")
        for row in ROWS
    )
    assert set(kinds) == {("true", False, False), ("false", True, True)}
    assert 90 <= kinds["false", True, True] <= 110


def test_each_expected_phrase_is_in_exactly_one_current_answer_of_its_category():
    for phrase, category in PHRASES:
        found = [a["category"] for a in ARTICLES if contains(a["answer"], phrase)]
        assert found == [category], phrase


def test_no_expected_phrase_is_in_a_previous_answer_or_the_decline_message():
    texts = [DECLINE_MESSAGE, *(a["previous_answer"] for a in ARTICLES if "previous_answer" in a)]
    assert [phrase for phrase, _ in PHRASES if any(contains(t, phrase) for t in texts)] == []


def test_the_holdout_asks_about_every_article():
    for article in ARTICLES:
        assert any(contains(article["answer"], phrase) for phrase, _ in PHRASES), article["id"]


def test_the_stale_index_makes_at_least_a_quarter_of_the_holdout_wrong(current):
    assert 0 < share_wrong(current) < 0.25 <= share_wrong(replies_to(QUESTIONS, "stale"))
