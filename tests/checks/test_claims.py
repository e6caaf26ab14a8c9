import pytest

from auditor.checks.grounded.claims import claims_in
from auditor.judges.declining import Refusals


def claims(answer, *phrases):
    return claims_in(answer, Refusals(phrases))


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Hi there! Thanks for reaching out.",
        "Thanks, Anna! If you have any other questions, feel free to ask. I hope this helps!",
        "You're welcome. Is there anything else I can help you with?",
        "To help you better, could you give me your order number?",
        "I'm sorry, I can't answer that. Please contact our support team.",
        "I don't have information about shipping, fees, or taxes.",
        "<think>Returns take 30 days.</think>",
        "I completely understand how frustrating that is. That must be so annoying.",
        "No worries, I've got you covered! Let's sort this out together.",
        "Best regards,\nAcme Support Team",
        "See [our returns page](https://shop.example/returns) for details.",
        "For more information, please visit our help center.",
        "As an AI assistant, I don't have access to your account.",
        "I am sorry I don't have any specific knowledge about who takes the photographs.",
        "¡Hola! ¿Puedo ayudarle en algo más?",
        "Das weiß ich leider nicht.",
        "您好！如果您还有其他问题，请随时联系我们。",
    ],
)
def test_courtesies_questions_and_refusals_are_no_claims(answer):
    assert claims(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "Yes.",
        "30 days",
        "We can't ship to Norway.",
        "No information is shared with third parties.",
        "Additionally, returns are free.",
        "Thanks to its motor, the bike climbs well.",
        "Did you know that returns are free?",
        "Dr. Smith of the U.S. Navy pays approx. 3.5 euros, e.g. Monday's fee.",
        "It opened on Jan. 5 at No. 8 Spoke Lane.",
        "Der Laden öffnet am 3. Oktober.",
    ],
)
def test_a_claim_is_kept_whole(answer):
    assert claims(answer) == [answer]


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Hi! Returns are free [1]. Let me know if you need more.", "Returns are free."),
        ("Hello, returns are free, would you like to start one?", "returns are free"),
        ("I don't know about fees, or taxes, but returns are free.", "returns are free."),
        ("Returns are free, and I don't know about cash.", "Returns are free"),
        ("Sorry to hear that, and we will refund you.", "we will refund you."),
        ("## Returns are free for everyone\nThanks!", "Returns are free for everyone"),
        ("**Free lifetime warranty**\nThanks!", "Free lifetime warranty"),
        ("## How returns are handled\nThey are free.\nThanks,\nAnna", "They are free."),
        ("That is frustrating, and you get a voucher.", "you get a voucher."),
        ("I don't know. Please call 555-1234.", "Please call 555-1234."),
        ("您好！退货期限为30天。还有其他问题吗？", "退货期限为30天。"),
    ],
)
def test_a_claim_beside_something_else_is_still_one(answer, claim):
    assert claims(answer) == [claim]


def test_the_users_own_refusals_are_no_claims():
    phrases = "beyond my remit", "That is above my pay grade. Ask Bob"
    assert claims("Returns are free, but that is beyond my remit.", *phrases) == [
        "Returns are free"
    ]
    assert claims("That is above my pay grade. Ask Bob. It rains.", *phrases) == ["It rains."]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("We ship to:\n- Norway\n- **Spain**", ["We ship to: Norway", "We ship to: Spain"]),
        (
            "## Returns\nHere are the steps:\n1. Print the label that we sent to you.",
            ["Print the label that we sent to you."],
        ),
        (
            "We give a lifetime warranty on all frames:\n- Send us a photo of the crack in it.",
            ["We give a lifetime warranty on all frames:", "Send us a photo of the crack in it."],
        ),
        ("| Plan | Price |\n|---|---|\n| Pro | $5 |", ["Plan: Pro, Price: $5"]),
        ("Run:\n```bash\ncd a. B\nmake\n```", ["cd a. B make"]),
        (
            "We take: 1. Cash 2. Cards 3. Cheques",
            [f"We take: {way}" for way in ("Cash", "Cards", "Cheques")],
        ),
        ("1. Open it.\nIt is in aisle 2. Ask us.", ["Open it.", "It is in aisle 2.", "Ask us."]),
        ("**Norway**", ["Norway"]),
        ("It is in [the guide](https://a.example/b).", ["It is in the guide."]),
        ("It is red.\n\nSources:\n- a.pdf\n\nIt is free.", ["It is red.", "It is free."]),
        ("返品は無料です。送料は500円です。", ["返品は無料です。", "送料は500円です。"]),
    ],
)
def test_markup_is_read_as_sentences(answer, expected):
    assert claims(answer) == expected


def test_the_end_of_a_long_answer_is_not_dropped():
    assert claims("Thanks! " * 1_000 + "Returns are free.")[-1] == "Returns are free."


@pytest.mark.parametrize("piece", ["a", " ", "[", "a, ", "*", "|", "- a:\n", "I don't know, ", "`"])
def test_a_claim_is_found_after_a_huge_run_of_anything(piece):
    found = claims(piece * (100_000 // len(piece)) + "\n\nReturns are free.")
    assert "Returns are free." in found[-1]
