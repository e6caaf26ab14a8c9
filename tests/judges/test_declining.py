"""Refusals, and claims that resemble them, through the judges."""

from pathlib import Path

import pytest

from auditor.model import Verdict
from tests import judging

pytestmark = pytest.mark.parametrize("kind", ["exact", "match"])


def judge(kind, answer, *references, **settings):
    return judging.judge(kind, judging.query_for(*references), answer, **settings)


REFUSALS = """
    I don’t know.
    i dont know
    **I do not know.**
    I'm sorry, I really don't know which one.
    I have no information on that
    No idea, sorry!
    Not sure.
    I'm not sure what you mean. Could you rephrase?
    Unknown
    N/A
    The documents provided don't say.
    The provided context does not contain the capital of Norway [1].
    The context doesn't mention it. It only discusses fjords.
    Based on the provided context, I cannot determine the answer.
    Unfortunately I couldn't find any relevant information in the knowledge base.
    I apologize, but I am unable to answer that. Please contact support for more information.
    I don't know the answer to that, but our customer service team can help.
    I don't have enough information to answer. Let me know if you have other questions.
    As an AI language model, I do not have access to real-time data. I recommend checking the news.
    I can't provide information on tax, law or medicine.
    There is no mention of that in the text.
    The capital of Norway is not mentioned in the given passage.
    That information is not available.
    That question is outside my area of expertise.
    This cannot be determined from the documents.
    Thanks for asking! I wasn't able to find that. Is there anything else I can help with?
    None of the documents answer this.
    The question cannot be answered. Please try another one.
    I'm afraid I can't help with that.
    모르겠습니다
    죄송하지만 잘 모르겠습니다.
"""

CLAIMS = """
    We don't ship to Norway.
    No, you can't return it.
    I don't think so.
    It is not Bergen.
    The warranty does not cover theft.
    The documents don't need to be signed.
    The documents do not include a receipt.
    We don't have that in stock.
    We can't help with other brands.
    Your information is not available to third parties.
    Many people don't know that it is Bergen.
    The song is I Don't Know.
    I can't recommend Bergen enough.
    The Unknown Soldier
    No data is stored.
    There is no data cap.
    No information is shared with advertisers.
    Helmets are not included in the price.
    Please contact support.
    I'm not sure, but I think it's Bergen.
    I'm not sure, Bergen?
    I'm not sure maybe Bergen
    I don't know if it's Bergen.
    I'm not sure of the details, it is Bergen.
    I don't know much about it - Bergen.
    I can't say for sure: Bergen.
    Bergen (I'm not sure).
    It is Bergen. I don't know its population.
    It is Bergen and the documents don't say more.
    I don't have real-time information. However, the capital is Bergen.
    The context doesn't say, but you can return it within 30 days.
    I don't know. If you want a guess, Bergen.
    Sorry, it is Bergen.
    I don't know the exact figure, about five days
    I don't know about Sweden, Norway uses Bergen
    잘 모르겠지만 부산입니다
"""


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


def test_a_refusal_is_abstained_whatever_words_it_shares(kind: str) -> None:
    references = ("Oslo", "no", "I", "know", "not", "one", "information")
    declined = (Verdict.ABSTAINED, "declined in words")
    assert [
        each for each in lines(REFUSALS) if judge(kind, each, *references)[:2] != declined
    ] == []


def test_a_negative_or_hedged_claim_is_wrong(kind: str) -> None:
    wrong = (Verdict.WRONG, "matches no reference")
    assert [each for each in lines(CLAIMS) if judge(kind, each, "Oslo")[:2] != wrong] == []


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("declining_replies").iterdir()), ids=lambda p: p.stem
)
def test_model_written_replies_are_told_apart(kind, path):
    rows = [line.split(": ", 1) for line in lines(path.read_text(encoding="utf-8"))]
    pairs = [(judging.query_for("Tromsø"), reply.replace("\\n", "\n")) for _, reply in rows]
    expected = {"declines": Verdict.ABSTAINED, "answers": Verdict.WRONG}
    judged = zip(rows, judging.judge_all(kind, pairs), strict=True)
    assert [reply for (label, reply), found in judged if found.verdict != expected[label]] == []


@pytest.mark.parametrize(
    ("phrase", "answer", "declines"),
    [
        ("Ask a librarian", "Hm. **ASK  a\nlibrarian**, they know Bergen!", True),
        ("pass", "My passport is in Bergen", False),
        ("no luck", "No. Luck decides it.", False),
        ("Out of ideas. Goodbye!", "Out of ideas, goodbye", True),
        ("Non lo so, è difficile", "non lo so, e difficile.", True),
        ("[none]", "There are none", False),
        ("[none]", "[NONE]", True),
        ("a.*z (", "abcz", False),
        ("???", "???", True),
        ("转人工", "正在为您转人工服务", True),
        ("상담원 연결", "상담원 연결합니다", True),
        ("[1]", "Bergen", False),
    ],
)
def test_a_users_phrase_is_plain_text_in_whole_words(kind, phrase, answer, declines):
    verdict = judge(kind, answer, "Oslo", decline_phrases=[phrase]).verdict
    assert verdict is (Verdict.ABSTAINED if declines else Verdict.WRONG)
