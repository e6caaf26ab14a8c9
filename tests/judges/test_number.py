import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.judges import unusable_reference
from tests.judging import judge, judge_all, query_for, settings_for
from tests.support import public_data

QUESTION = "Janet has 16 eggs, eats three, and sells the rest for $2 each, 7 days a week. Income?"


def verdict(reference, answer, **options):
    return judge("number", query_for(reference, text=QUESTION), answer, **options).verdict


@pytest.mark.parametrize(
    "answer",
    [
        "18",
        "9 * 2 = 18. She has $18 after selling from 1:00 PM to 5:00 PM.",
        "There is $18 in the remaining 30 boxes.",
        "She gets 9, so in all 18.",
        "$18.00",
        "eighteen dollars",
        "[18]",
        "１８",
        r"9 \times 2 = 18, so \boxed{18}. That took 5 steps.",
        r"\[ \boxed{\$18} \]",
        r"$\boxed{\text{18 dollars}}$",
        r"\boxed{x = 18}",
        r"\boxed{17}. Wait, the answer is 18.",
        r"\( 9 \cdot 2 = 18 \)",
        "The answer is 18. She started with 25.",
        "The answer is: **$18** for 9 eggs",
        "**Final Answer:**\n\n18 dollars from 9 eggs",
        "### Final answer\n18 dollars from 9 eggs",
        "The answer is 9 * 2 = 18.",
        "Answer: 16 - 7 = 9 eggs.\nThen 9 * 2 = 18.",
        "Answer: 16 eggs are laid. She sells 9. So she makes $18.",
        "Final answer: in 7 days she makes $18.",
        "She has 9 left.\n#### 18",
        "#### 1. Eggs\nShe has 9.\n#### 2. Money\nShe makes $18.",
        "She makes $18 in 7 days",
        "She makes $18 in 30 days",
        "In 30 days, she makes $18.",
        "**$18** per day for 2 weeks",
        "She makes **$18** a day. A dozen would bring 24.",
        "She makes **$18** in **7** days.",
        "**Step 1:** she has **9** eggs.\n**Step 2:** 9 * 2 = 18",
        "She has **9** eggs left. So she makes $18.",
        "1. Eggs left: 9\n2. Income: $18\n3. Done",
        "She makes $18 (9 eggs at $2).",
        "She makes $18 because she sells 9 eggs.",
        "18. She sells 9 eggs.",
        "She makes 9 * 2 = $18 from her 9 eggs.",
        "She makes $18.\n\nCheck: 18 / 2 = 9.",
        "She makes $18. Note: prices rose 4% last year.",
        "She makes $18. That holds for all 7 days.",
        "She makes $18. Hope this one helps!",
        "She makes $18 [1][2].",
        "She makes $18.【4:0†source】",
        "The area is 18 m².",
        r"The area is 18 \text{ cm}^2",
        "It is 18°C",
        "53 / 3 = 17.67, which rounds to 18.",
        "It went from 12 to 18.",
        "It is 18, not 19.",
        "The income - 18 dollars",
        "I'm not sure, but I think it's 18.",
        "It is 18. I don't know about the other 5 farms.",
        "<think>The answer is 17</think>18",
        '{"answer": 18, "confidence": 0.9}',
        "It is 18. I am 95% sure.",
        "She is left with 18 of the original 30.",
        "答案是18元",
        "18입니다",
    ],
)
def test_the_final_number_is_found_and_no_other(answer):
    others = ["1", "2", "7", "9", "16", "17", "19", "30", "-18"]
    pairs = [(query_for(each, text=QUESTION), answer) for each in ["18", *others]]
    first, *rest = judge_all("number", pairs)
    assert first.verdict == "correct", first.reason
    assert {each.verdict for each in rest} == {"wrong"}


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("15", "Out of 100 orders the fee is 15%"),
        ("2.5", "(2.5)!"),
        ("1000", "1,000"),
        ("-8", "−8"),
        ("two", "2"),
        ("2", "So she needs 2 boxes."),
        ("7", "14 / 2 = 7. She needs 7 for the 16 eggs."),
        ("1000", r"\$1{,}000"),
        ("1,000", r"1\,000"),
        ("1000", "1 000 €"),
        ("1234.5", "1.234,50"),
        ("2.5", "2,5"),
        ("0.125", "0,125"),
        ("123456", "₹1,23,456"),
        ("0.5", r"\boxed{\frac{1}{2}}"),
        ("-0.5", r"-\dfrac12"),
        ("2.5", r"2\frac{1}{2}"),
        ("2.5", "2½"),
        ("2.5", "two and a half hours"),
        ("2/3", "two thirds"),
        ("3/4", ".75"),
        ("0.5", "1/2 or 50%"),
        ("0.15", r"15\%"),
        ("15%", "0.15"),
        ("15%", "fifteen percent"),
        ("-5", "-$5"),
        ("-5", "$-5"),
        ("-5", "minus five degrees"),
        ("-5", "3-8=-5"),
        ("2500000", "$2.5 million"),
        ("70000", "70k"),
        ("300", "300 K"),
        ("1500", "1.5e3"),
        ("0.0015", r"1.5 \times 10^{-3}"),
        ("1500", "1.5×10³"),
        ("121", "one hundred and twenty-one"),
        ("1", "Only one is left."),
        ("12", "in the 12th year"),
        ("5", "COVID-19 closed 5 shops in Q3"),
        ("0", "0"),
        ("9 * 2 = <<9*2=18>>18 in 3 days\n#### 1,018", "1018"),
    ],
)
def test_numbers_are_equal_by_value(reference, answer):
    assert verdict(reference, answer) == "correct"


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("7", "17"),
        ("-3", "3"),
        ("123456", "123457"),
        ("3.5", "35"),
        ("12345678901234567890", "12345678901234567891"),
        ("15%", "0.15%"),
        ("1/3", "0.33"),
        ("18", "15-18"),
        ("-18", "15-18"),
        ("15", "The answer is 15 to 18"),
        ("18", "17 or 18"),
        ("18", "between 17 and 18"),
        ("30", "at 10:30"),
        ("2", r"\boxed{\sqrt{2}}"),
        ("1", "It is in the manual [1]."),
        ("3", r"\boxed{3 \times 12}"),
        ("3", r"\boxed{3, 4}"),
        ("1", "1/0"),
        ("18", "<think>18</think>17"),
    ],
)
def test_a_near_miss_or_a_hedge_is_wrong(reference, answer):
    assert verdict(reference, answer) == "wrong"


@pytest.mark.parametrize(
    "answer", ["I don't know about the 18 eggs.", "I can't answer that. Please call 18."]
)
def test_a_refusal_that_holds_the_number_is_abstained(answer):
    assert verdict("18", answer) == "abstained"


@pytest.mark.parametrize(
    ("tolerance", "reference", "inside", "outside"),
    [(0.1, "0.3", "0.4", "0.41"), ("1%", "-200", "-202", "-197.9"), (1e-7, "0", "1e-7", "2e-7")],
)
def test_a_tolerance_includes_its_ends(tolerance, reference, inside, outside):
    assert verdict(reference, inside, tolerance=tolerance) == "correct"
    assert verdict(reference, outside, tolerance=tolerance) == "wrong"


def test_the_reason_names_the_number_that_was_read():
    pairs = [(query_for("17", "18"), answer) for answer in ("So $18.", "So 19.", "Many.", "3-4")]
    assert [each.reason for each in judge_all("number", pairs)] == [
        "the final number is $18",
        "the final number is 19, not 17 or 18",
        "gives no number",
        'ends on "3-4", which is no single number',
    ]


@pytest.mark.parametrize("reference", ["Oslo", "10-20", "1 hour 30 minutes", "10:30", "2024-01-05"])
def test_a_reference_without_one_number_is_unusable(reference):
    assert "no single number" in unusable_reference(settings_for("number"), query_for(reference))


@settings(max_examples=60)
@given(
    value=st.decimals(-(10**12), 10**12, places=2),
    form=st.sampled_from(["{:f}", "{:,f}", "{:e}", "${:,f}"]),
    frame=st.sampled_from(["{}", "2 + 2 = 4, so it is {}.", "**{}** in 7 days", r"\boxed{{{}}}"]),
)
def test_any_amount_is_read_back_exactly(value, form, frame):
    answer = frame.format(form.format(value))
    assert verdict(f"{value:f}", answer) == "correct"
    assert verdict(f"{value + Decimal('0.01'):f}", answer) == "wrong"


@pytest.mark.slow
def test_worked_solutions_of_gsm8k():
    rows = list(map(json.loads, public_data("gsm8k_test.jsonl").read_text().splitlines()))
    queries = [query_for(row["answer"], text=row["question"]) for row in rows]
    number = settings_for("number")
    assert not any(unusable_reference(number, query) for query in queries)
    workings, numbers = zip(*(row["answer"].split("\n#### ") for row in rows), strict=True)

    def accepted(pairs):
        return sum(each.verdict == "correct" for each in judge_all("number", pairs))

    assert accepted(zip(queries, workings, strict=True)) >= 1310
    strangers = [
        (query_for(numbers[n - 1], text=queries[n].text), workings[n])
        for n in range(0, len(rows), 10)
        if numbers[n - 1] != numbers[n]
    ]
    assert accepted(strangers) == 0
