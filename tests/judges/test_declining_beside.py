"""What a reply gives beside its refusal, and what reading it costs."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.judges.declining import Refusals
from auditor.judges.normalise import fold, without_markup
from auditor.model import Verdict
from tests import judging
from tests.support import public_data


def verdict(reference, answer, **settings):
    return judging.judge("match", judging.query_for(reference), answer, **settings).verdict


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("Oslo", "I have no information on Bergen, Oslo, or Bodø."),
        ("Oslo", 'I can\'t answer the question: "Is it Oslo, or Bergen?"'),
        ("Oslo", "The text doesn't name the capital. It only discusses Oslo's harbour."),
        ("Oslo", "The text mentions that Oslo has a port, but doesn't say what the capital is."),
        ("Oslo", "I can't find that. The documents cover:\n- Oslo\n- Bergen"),
        ("Oslo", "I don't know. If you have a document about Oslo, please share it."),
        ("Oslo", "No tengo información sobre Oslo."),
        ("Oslo", "Les documents ne mentionnent pas Oslo."),
        ("Oslo", "Zu Oslo habe ich keine Informationen."),
        ("東京", "東京に関する情報はありません。"),
        ("臺北", "文件中沒有關於臺北的資訊。"),
        ("서울", "서울에 대한 정보가 없습니다."),
    ],
)
def test_a_reference_inside_a_refusal_is_not_given(reference, answer):
    assert verdict(reference, answer) is Verdict.ABSTAINED


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("Oslo", "The documents don't say, but it was Oslo."),
        ("Oslo", "The text says that it is Oslo. It doesn't give the population."),
        ("555-0100", "I don't have access to your account. Please call 555-0100."),
        ("Oslo", "Je ne suis pas sûr, mais c'est Oslo."),
        ("東京", "確かではありませんが、東京だと思います。"),
        ("Oslo", "I don't know. " * 500 + "It is Oslo."),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_reference_beside_a_refusal_is_given(reference, answer):
    assert verdict(reference, answer) is Verdict.CORRECT


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("On Oslo, ask a librarian about Oslo. Good day.", Verdict.ABSTAINED),
        ("Ask a librarian. I have no information on Oslo.", Verdict.ABSTAINED),
        ("It is Bergen. Ask a librarian.", Verdict.ABSTAINED),
        ("It is Oslo. Ask a librarian.", Verdict.CORRECT),
        ("Ask a librarian! Ask a librarian. Oslo, I think.", Verdict.CORRECT),
    ],
)
def test_only_the_right_answer_in_another_sentence_outweighs_a_users_phrase(answer, expected):
    assert verdict("Oslo", answer, decline_phrases=["ask a librarian"]) is expected


def test_a_language_is_loaded_only_when_a_reply_may_refuse_in_it():
    program = (
        "import sys; from auditor.judges.declining import Refusals;"
        "Refusals().declines('it is oslo'); Refusals().declines('ich weiss es nicht');"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    languages = ("english", "spanish", "french", "german", "chinese", "japanese", "korean")
    assert [name for name in languages if f"declining.{name}" in loaded] == ["german"]


_PIECES = [*"\n,.:;()\"'*-?、 \0", "i don't know", " but ", "if ", "the text says ", "没有", "없"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(_PIECES)).map("".join), st.text(max_size=4))
def test_a_reply_that_declines_holds_a_refusal(text, phrase):
    refusals = Refusals([phrase])
    assert refusals.declines(text) <= (refusals.beside(text) is not None)


def test_almost_no_answer_that_people_accepted_declines():
    rows = json.loads(public_data("EVOUNA_NQ.json").read_text(encoding="utf-8"))
    accepted = [
        fold(without_markup(str(row[f"answer_{system}"])))
        for row in rows[: len(rows) // 2]
        for system in ("fid", "gpt35", "chatgpt", "gpt4", "newbing")
        if row[f"judge_{system}"] is True
    ]
    assert sum(map(Refusals().declines, accepted)) < len(accepted) / 1000
