import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.ingest.masking import KINDS, mask, mask_value

PRIVATE = {
    "email": "jo@example.com|first.last+tag@mail.example.co.uk|o'brien@example.ie|иван@пример.рф"
    "|jo%40example.com|jo\\u0040example.com|jo＠example．com|4155550132@example.com",
    "card": "4111111111111111|4111 1111 1111 1111|3782-822463-10005|4222222222222"
    "|6205 5000 0000 0000 004|4111%201111%201111%201111|４１１１　１１１１　１１１１　１１１１",
    "phone": "+44 20 7946 0958|+44 (0)20 7946 0958|(415) 555-0132|415.555.0132|030 12345678"
    "|06 12 34 56 78|06.12.34.56.78|010-1234-5678|4155550132|０９０－１２３４－５６７８"
    "|06\xa012\xa034\xa056\xa078|%2B44%2020%207946%200958|\\u002b442079460958|555-0132"
    "|8 (916) 123-45-67|(11) 91234-5678|089 / 12 34 56 78|٠٥٠١٢٣٤٥٦٧|415–555–0132",
}
HARMLESS = (
    "2024-01-15 10:30:00|01.02.2024-05.02.2024|15/01/2024|09:00-17:00|1700000000000|$123456789"
    "|1.234.567,89 €|123456789.50|10.0.19045.3803|192.168.100.200|1939–1945|2019 2020 2021"
    "|978-3-16-148410-0|ISBN 0-306-40615-2|550e8400-e29b-41d4-a716-446655440000|#12345678"
    "|order 555-1234|10 20 30 40 50|5000-10000|react@18.2.0|logo@2x.png|4111 1111 1111 1112"
)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("frame", ["{}", "Use {}, room 12.", "请用{}谢谢", "a%20b\\n{}\\n"])
def test_each_form_is_masked_and_its_surroundings_are_kept(kind, frame):
    masked = {form: mask(frame.format(form)) for form in PRIVATE[kind].split("|")}
    assert masked == dict.fromkeys(masked, frame.format(f"[{kind}]"))


def test_other_numbers_are_left_in_the_same_object():
    texts = [f"It is {form} now." for form in HARMLESS.split("|")]
    assert [text for text in texts if mask(text) is not text] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4111 1111 1111 1111 12/25 123", "[card] 12/25 123"),
        ("4111 1111 1111 1111 123", "[card] 123"),
        ("41111111111111111225", "[card]"),
        ("4111111111111111 5555555555554444", "[card] [card]"),
        ("12/25 (415) 555-0132", "12/25 [phone]"),
        ("2024-01-15 030 12345678", "2024-01-15 [phone]"),
        ("About my order, call 9123 4567", "About my order, call [phone]"),
        ("邮箱：用户@例子.广告", "邮箱：[email]"),
    ],
)
def test_neighbours_are_told_apart(text, expected):
    assert mask(text) == expected


def test_only_the_kinds_asked_for_are_masked():
    forms = {"email": "jo@example.com", "card": "378282246310005", "phone": "415-555-0132"}
    text = ", ".join(forms.values())
    assert mask(text, ()) is text
    for kind, form in forms.items():
        assert mask(text, [kind]) == text.replace(form, f"[{kind}]")


@pytest.mark.parametrize("unit", ["1", ".", "@", "a.", "1.", "a@", "1111 ", "f"])
def test_long_repeats_do_not_stall_or_hide_what_follows(unit):
    text = unit * (50_000 // len(unit)) + " or jo@example.com, 415-555-0132"
    assert mask(text).endswith(" or [email], [phone]")


def test_masking_twice_changes_nothing():
    draw = random.Random(0)
    pieces = [*"|".join([*PRIVATE.values(), HARMLESS]).split("|"), *" -.+@(%\\1" * 8, "call "]
    for _ in range(1500):
        masked = mask("".join(draw.choices(pieces, k=draw.randint(1, 6))))
        assert mask(masked) is masked


@given(st.text(st.characters() | st.sampled_from("0123456789@.%\\u -+\ud83d"), max_size=60))
def test_no_text_hides_what_stands_apart_from_it(text):
    assert mask(f"{text} and jo@example.com, +44 20 7946 0958").endswith("[email], [phone]")


def test_a_json_value_is_masked_in_its_keys_strings_and_numbers():
    value = {"a@example.com": [4111111111111111, 4155550132.0], "b@example.com": [7, True, None]}
    assert mask_value(value, mask) == {
        "[email]": ["[card]", "[phone]"],
        "[email] 2": [7, True, None],
    }


def test_what_nests_too_deeply_is_left_out():
    value = "jo@example.com"
    for _ in range(5000):
        value = [value]
    assert json.dumps(mask_value(value, mask)).strip("[]") == '"[too deep]"'
