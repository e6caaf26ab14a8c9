"""Which rows are dropped. The articles, the rows and their labels are model-written."""

import asyncio
from collections import Counter

import pytest

from auditor.onboarding.drafting.articles import Section
from auditor.onboarding.drafting.repeats import DistinctRows
from auditor.onboarding.drafting.rows import Drafted, Drop
from auditor.onboarding.drafting.support import open_reader, passage_for, support_fault
from auditor.onboarding.drafting.wording import wording_fault
from tests.support import needs_model

SENTENCES = (
    STANDARD := "Standard delivery costs 4.95 euros and takes 2 to 4 working days.",
    EXPRESS := "Express delivery costs 9.95 euros.",
    FREE := "Delivery is free on orders over 75 euros.",
    FRAMES := "Frames are guaranteed for ten years, and paint for 6 months.",
    REFUNDS := "Refunds go to your original payment method.",
    TERMS := "These terms apply from 3/4/2019.",
    PLAN := "Plan: Pro · Storage in GB: 50 · Seats: 5",
)
SECTION = Section("a.md", ("Shop", "How much does delivery cost?"), SENTENCES)


@pytest.mark.parametrize(
    ("quote", "passage"),
    [
        ("express delivery costs 9.95 euros", EXPRESS),
        (f"“{EXPRESS} {FREE}”", f"{EXPRESS}\n{FREE}"),
        ("Refunds go to the original payment method", REFUNDS),
        ("Express delivery costs 19.95 euros.", ""),
        ("Refunds are paid as vouchers within a week.", ""),
        ("How much does delivery cost?", ""),
        ("", ""),
    ],
)
def test_a_passage_is_in_the_articles_own_words(quote, passage):
    assert passage_for(quote, SECTION) == passage


@needs_model
@pytest.mark.parametrize(
    ("question", "reference", "passage", "fault"),
    [
        ("What do I pay for standard delivery?", "€4.95", STANDARD, None),
        ("How long does a standard parcel take?", "2-4 days", STANDARD, None),
        ("How long is my frame guaranteed?", "10 years", FRAMES, None),
        ("How much storage does Pro have?", "50 GB", PLAN, None),
        ("Where does my refund go?", "original payment method", REFUNDS, None),
        ("What do I pay for standard delivery?", "4.99 euros", STANDARD, Drop.CHANGED_FIGURE),
        ("What do I pay for standard delivery?", "5 euros", STANDARD, Drop.CHANGED_FIGURE),
        ("What do I pay for standard delivery?", "$4.95", STANDARD, Drop.CHANGED_FIGURE),
        ("What do I pay for standard delivery?", "9.95 euros", STANDARD, Drop.CHANGED_FIGURE),
        ("How long is my frame guaranteed?", "ten months", FRAMES, Drop.CHANGED_FIGURE),
        ("How long is my frame guaranteed?", "twelve years", FRAMES, Drop.CHANGED_FIGURE),
        ("Since when do the terms apply?", "4/3/2019", TERMS, Drop.CHANGED_FIGURE),
        ("Is delivery free over 50 euros?", "Yes", FREE, Drop.CHANGED_FIGURE),
        ("How long is my frame guaranteed?", "6 months", FRAMES, Drop.UNSUPPORTED),
        ("How many seats does Pro have?", "50", PLAN, Drop.UNSUPPORTED),
        ("What does standard delivery cost?", "9.95 euros", EXPRESS, Drop.UNSUPPORTED),
        ("Where does my refund go?", "a shop voucher", REFUNDS, Drop.UNSUPPORTED),
        ("Where does my refund go?", "I don't know", REFUNDS, Drop.UNSUPPORTED),
        ("Where does my refund go?", "", REFUNDS, Drop.UNSUPPORTED),
        ("Where does my refund go?", "a voucher", "", Drop.NO_QUOTE),
    ],
)
def test_a_reference_stands_only_if_its_passage_supports_it(question, reference, passage, fault):
    async def check():
        row = Drafted(SECTION, question, reference, passage)
        return await support_fault(row, await open_reader(None, [SECTION]))

    assert asyncio.run(check()) is fault


@pytest.mark.parametrize(
    ("question", "reference", "fault"),
    [
        ("What's the postage on a small order?", "4.95 euros", None),
        ("Where is the code in the text message?", "at the end", None),
        ("Is there no fee for lockers?", "No", None),
        ("how much does delivery cost", "4.95 euros", Drop.COPIED),
        ("According to the article, what is the fee?", "4.95 euros", Drop.NEEDS_ARTICLE),
        ("Was kostet der Versand laut dem Artikel?", None, Drop.NEEDS_ARTICLE),
        ("How long does it take?", "2 days", Drop.NEEDS_ARTICLE),
        ("Do I have thirty days to return it?", "30 days", Drop.GIVES_ANSWER),
        ("What is the postage?", "word " * 26, Drop.LONG_REFERENCE),
        ('=HYPERLINK("http://x.example")', "4.95 euros", Drop.FORMULA),
    ],
)
def test_a_question_must_read_like_a_customers(question, reference, fault):
    assert wording_fault(Drafted(SECTION, question, reference)) is fault


@pytest.mark.parametrize(
    ("question", "reference", "kept", "dropped"),
    [
        ("How many days do I get to return a bike?", "thirty days", 1, {Drop.DUPLICATE: 1}),
        ("How many days do I have to return a helmet?", "14 days", 2, {}),
        ("How many days do I have to return the bike?", "14 days", 0, {Drop.AMBIGUOUS: 2}),
        ("How long is a quote valid?", "30 days", 2, {}),
        ("How many days do I have to return my bike?", None, 1, {Drop.DUPLICATE: 1}),
    ],
)
def test_rows_that_ask_the_same_are_dropped(question, reference, kept, dropped):
    distinct = DistinctRows(counts := Counter())
    distinct.add(Drafted(SECTION, "How many days do I have to return a bike?", "30 days", "One."))
    distinct.add(Drafted(SECTION, question, reference, "Another."))
    assert (len(distinct.rows), counts) == (kept, dropped)


@pytest.mark.parametrize(
    ("reference", "passage", "fault"),
    [
        ("30 Tage", "Die Rückgabe ist innerhalb von 30 Tagen möglich.", None),
        ("30 Wochen", "Die Rückgabe ist innerhalb von 30 Tagen möglich.", Drop.CHANGED_FIGURE),
        ("三十日以内", "商品は三十日以内に返品できます。", None),
        ("三日以内", "商品は三十日以内に返品できます。", Drop.CHANGED_FIGURE),
        ("5 degrees", "Store it above -5 degrees.", Drop.CHANGED_FIGURE),
        ("above the eyebrows", "Parcels arrive in 2 days.", Drop.UNSUPPORTED),
    ],
)
@pytest.mark.usefixtures("trusting")
def test_the_rules_hold_whatever_the_entailment_model_says(reference, passage, fault):
    row = Drafted(SECTION, "A question?", reference, passage)
    assert asyncio.run(support_fault(row, None)) is fault
