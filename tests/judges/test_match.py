import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.model import Query, Verdict
from tests import judging

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def verdict(reference: str, answer: str, text: str = "?") -> Verdict:
    query = Query(0, None, text, (reference,), True, {})
    return judging.judge("match", query, answer).verdict


def pairs(table: str) -> list[list[str]]:
    """Each line is a reference followed by answers to it."""
    rows = [line.strip().split(" | ") for line in table.strip().split("\n")]
    return [[reference, answer] for reference, *answers in rows for answer in answers]


CORRECT = """
    Oslo | oslo | It is **Oslo**[1]. | Oslo¹ | _Oslo_ | Oslo's the one | Oslo【4:0†source】
    Oslo | <b>Oslo</b> | [Oslo](https://example.org) | Oslo™ | Ｏｓｌｏ | Os\u00adlo
    Oslo | Oslo—the capital
    Oslo | I'm not sure, but I think it's Oslo. | I don't know if it's Oslo | Oslo. I'm not sure.
    Oslo | I'm not sure maybe Oslo | I don't know. Try Oslo. | I can't say for sure: Oslo?
    Oslo | <think>Bergen?</think>Oslo | Oslo입니다 | 首都はOsloです | Oslo\0 | \ud800Oslo
    2.5 | (2.5)! | 2.50 | 2,5 | 2.5kg | It is 2.5.
    1000 | 1,000 | 1,000.00 | 1\u202f000 | one thousand | a thousand | $1,000 | １０００ | ١٠٠٠
    100000 | 1,00,000 | one hundred thousand
    -8 | −8 | –8 | **-8** | minus eight | x=-8 | -8°C | -$8 | (-8.0)
    two | 2 | Two.
    0 | zero | -0 | 0.0
    0.5 | .5
    21 | twenty-one | twenty one | the 21st
    105 | one hundred and five
    100-200 | between one hundred and two hundred
    2024 | two thousand and twenty-four | 5/12/2024 | 2020-2024 | 2024¹ | May 1,2024
    2,500,000 | 2.5 million | two million five hundred thousand
    4 | +4 | It rose from 2 to 4. | They won 4-2. | Usually 2-4, but here 4.
    1945 | The answer is 2 September 1945.
    1.2.3 | The answer is 1.2.3, since 2020.
    70000 | 200,000 - 130,000 = \\boxed{70{,}000}
    Sudan | Sudan, which borders South Sudan
    South Sudan | It is South Sudan.
    India | South India
    Mumbai | The city is known as Mumbai or Bombay.
    Trick or Treat | Trick or Treat
    2-4 days | 2 to 4 days | two to four days
    1 | one | Just one. | 1[2]
    15% | 15 % | fifteen percent | 15
    $5 million | 5,000,000 dollars
    4.95 euros | €4.95 | 4,95 €
    007 | Agent 007
    3.10 | 3.1 | v3.10
    Python 3.10 | Use Python 3.10.
    USD 3.10 | USD 3.1
    1.2.3 | v1.2.3
    1/2 | ½
    5 m2 | 5 m²
    20°C | 20 °C
    A+ | It is A+. | a+
    A- | A−
    C++ | **C++** | C++17
    C# | C♯
    A | A | It is A. | (a) | A is right
    I | Part I.
    * | * | Press `*`.
    👍 | It is 👍.
    The Beatles | Beatles
    U.S. | the US
    J. K. Rowling | J.K. Rowling | JK Rowling
    R&D | R and D
    Jean-Paul | Jean Paul
    café | cafe\u0301 | CAFE
    Straße | STRASSE
    Tromsø | Tromso
    İstanbul | istanbul
    Αθήνα | ΑΘΗΝΑ
    東京 | 首都は東京です
    กรุงเทพ | เมืองหลวงคือกรุงเทพครับ
    서울 | 서울입니다 | 서울에서는 | 서울대가 아니라 서울이에요 | 잘 모르겠지만 서울입니다
    [1, 2] | It returns [1, 2].
    https://example.org/a | See [this](https://example.org/a).
    no | No. | No, I don't know of any exception.
    555-0100 | I can't help with that. Please call 555-0100.
    I Can't Help Myself | I can't help myself
    cannot be determined | It cannot be determined.
"""

WRONG = """
    7 | 17 | 7.5 | 0.7 | -7 | 007 | 7,000 | seventy | twenty-seven | seven hundred | B7 | 7 million
    7 | 1/7 | 7:30 | 7² | 1.7.2 | 7e3 | minus 7
    -3 | 3 | 2-3 | 2 - 3 | 2%-3% | X-3 | - 3
    123456 | 123457
    12345678901234567890 | 12345678901234567891
    3.5 | 35 | 3.55 | 3 5 | 3.5.1
    100 | 1 | 10 | 1000
    102 | 10²
    21 | 2½ | twenty, one
    007 | 7
    Python 3.10 | Python 3.1
    3.10 | version 3.1 | v3.1
    1.2.30 | 1.2.3
    1 | Bergen[1] | [1] | Bergen¹ | Bergen[^1] | Bergen [1, 2] | Bergen<sup>1</sup> | One of them
    $5 | €5 | 5 days
    15% | 15 days
    Oslo | <think>Oslo?</think>Bergen | Oslofjord | Bergen [1](https://example.org/Oslo)
    Oslo | Oslo or Bergen | It is Bergen or Oslo. | I think it is either Oslo or Bergen.
    Oslo | It could be Bergen, Oslo, or Molde, depending on the year.
    Sudan | South Sudan
    Guinea | Equatorial Guinea | Guinea-Bissau | Papua New Guinea
    4 | 2-4 | 2–4 | two to four | 4 or 5 | between 2 and 4 | 8 * 2 = 16, so she pays 16 for 4 cups.
    $18 | 9 * 2 = €18
    3.10 | The answer is version 3.1, of 2009.
    art | Stuttgart
    A+ | B | A | A- | a plan
    A- | A | A+
    C++ | C# | C
    C | C++ | C#
    A | the | It is a B | A good one is B
    I | I think it's II
    M | I'm an L
    Don | They don't
    B | <b>C</b> | B12
    * | ** | **Bergen** | ?
    東京 | 京都です
    インド | インドネシア
    かき | かぎ
    서울 | 서울대학교
    कम | काम | कमी
"""


def test_another_way_to_write_the_reference_is_correct() -> None:
    assert [pair for pair in pairs(CORRECT) if verdict(*pair) is not Verdict.CORRECT] == []


def test_a_lookalike_is_wrong() -> None:
    assert [pair for pair in pairs(WRONG) if verdict(*pair) is not Verdict.WRONG] == []


def test_a_choice_between_two_references_is_no_hedge() -> None:
    query = judging.query_for("Mumbai", "Bombay")
    assert judging.judge("match", query, "Mumbai or Bombay").verdict is Verdict.CORRECT


def test_a_range_gives_the_end_that_is_asked_for() -> None:
    assert verdict("4", "2-4 players", "What is the maximum?") is Verdict.CORRECT


def test_only_the_ends_of_a_huge_answer_are_read() -> None:
    padding = "and so on " * 26_000
    assert verdict("Oslo", f"{padding}{padding}Oslo") is Verdict.CORRECT
    assert verdict("Oslo", f"{padding}Oslo {padding}") is Verdict.WRONG


def test_a_query_about_a_version_keeps_trailing_zeros() -> None:
    assert verdict("3.10", "3.1", "Which version do I need?") is Verdict.WRONG
    assert verdict("3.0", "3", "Which version do I need?") is Verdict.CORRECT


def test_the_numbers_of_a_list_are_not_answers() -> None:
    assert verdict("2", "1. Oslo\n2. Bergen") is Verdict.WRONG


@quick
@given(st.text(min_size=1).filter(lambda text: any(c.isalnum() for c in text)))
def test_a_reference_matches_itself(text: str) -> None:
    assert verdict(text, text) is Verdict.CORRECT


@quick
@given(st.integers(), st.integers(-1, 1))
def test_integers_match_only_by_value(number: int, step: int) -> None:
    correct = verdict(str(number), f"It is {number + step:,}.00, I think.") is Verdict.CORRECT
    assert correct == (step == 0)


@pytest.mark.parametrize(
    ("reference", "answer", "expected"),
    [
        ("No", "Yes, you can, at no extra cost.", "wrong"),
        ("No", "Yes, it is a no-fee account.", "wrong"),
        ("No", "No, sorry.", "correct"),
        ("No", "no we don't", "correct"),
        ("No", "The answer is no.", "correct"),
        ("Oslo", "I'm not sure about that, Bergen.", "wrong"),
    ],
)
def test_a_passing_no_or_a_hedge_hides_no_wrong_answer(reference, answer, expected):
    query = Query(0, None, "q", (reference,), True, {})
    assert judging.judge("match", query, answer).verdict == expected


@pytest.mark.parametrize(
    "answer", ["I don’t know.", "The documents provided don't say.", "모르겠습니다"], ids=ascii
)
def test_declining_is_not_wrong(answer):
    assert verdict("Oslo", answer) is Verdict.ABSTAINED
