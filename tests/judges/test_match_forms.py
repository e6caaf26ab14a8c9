"""References given in other words than their own, and wrong answers that come close."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.model import Verdict
from tests.judging import judge, query_for

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


def judged(reference, answer, question="What is it?"):
    return judge("match", query_for(reference, text=question), answer)


def accepts(*case):
    return judged(*case).verdict is Verdict.CORRECT


def cases(table):
    """A line that ends in `?` is the query. Any other is a reference, and then answers to it."""
    found, question = [], None
    for line in map(str.strip, table.strip().split("\n")):
        if line.endswith("?"):
            question = line
            continue
        reference, *answers = line.replace("⏎", "\n").split(" | ")
        found += [(reference, answer, question) for answer in answers]
    return found


RIGHT = """
    When was it?
    May 18, 2018 | 18 May 2018 | the 18th of May, 2018 | 2018-05-18 | 5/18/2018 | 18.05.2018
    May 18, 2018 | May 18th 2018 | 18-May-2018 | 2018年5月18日 | 2018년 5월 18일 | May 17-18, 2018
    May 18, 2018 | 2018-05-18T10:00 | the eighteenth of May 2018
    2018-09-21 | Sept. 21, 2018 | September twenty-first, 2018
    in May 2018 | on May 18, 2018 | 2018-05-18
    May 18, 2018 | in May 2018 | in 2018 | It opened in 2018 and closed in 2021.
    1632–53 | It was begun in 1632 and finished in 1653.
    18 May | May 18, 2018
    13 March 624 | March 13, 624 AD
    8–9 November 1923 | November 8 to 9, 1923
    1979–80 | 1979-1980 | from 1979 to 1980
    1999-2000 | 1999/00
    the fourth season | Season 4 | the 4th season
    season two | the second season
    the 1920s | In 1924.
    the 80s | the 1980s
    the 19th century | 1850
    World War II | the Second World War | World War 2
    AD 79 | 79 CE
    3rd | third
    twenty-first | 21st
    19th century | the nineteenth century
    Monday to Friday | Monday-Friday | Mon–Fri | Monday through Friday
    9 am | 9:00 a.m.
    When was the 2018 final?
    May 18, 2018 | On 18 May.
    What year was it?
    May 18, 2018 | In 2018.
    Who was it?
    Wilhelm Conrad Röntgen | Wilhelm Röntgen | Röntgen | W. C. Rontgen | wilhelm rontgen
    Wilhelm Röntgen | Wilhelm C. Röntgen | It was Professor Röntgen. | Röntgen's lab found it.
    Dr. Martin Luther King Jr. | Martin Luther King | Martin King, Jr.
    J. K. Rowling | Joanne Rowling | Joanne Kathleen Rowling
    William Clinton | Bill Clinton
    John Cash | Johnny Cash
    Henry Robert Jones | Bob Jones
    Marie Curie | Marie Skłodowska-Curie
    Katharine Hepburn | Katherine Hepburn | Katharine Hepbern
    Dmitri Mendeleev | Dmitry Mendeleev
    Ludwig van Beethoven | Beethoven
    the Swedish chemist Alfred Nobel | Alfred Nobel
    James Paul McCartney | Paul McCartney
    Queen Mary Tudor of England | Mary Tudor
    Mark Hamill as Luke | Mark Hamill
    Americans | The American side.
    Ada Lovelace and Alan Turing | Turing worked on it long after Ada King Lovelace.
    Which English author wrote it?
    Jane Austen | Austen
    Where is it?
    Portland, Maine | In Portland. | It is in Maine, at Portland.
    the Chicago metropolitan area | in Chicago
    the Kingdom of Bhutan | Bhutan
    in the bone marrow | bone marrow
    United States | the USA | the U.S.
    Mount Everest | Everest | Everest, Nepal
    the Nile River | the Nile | the River Nile
    Which lake is it?
    Lake Victoria | Victoria
    How many episodes are there?
    13 episodes | There are 13.
    Which family of languages is it in?
    Uralic languages | Uralic
    What is it?
    Coleman | Colman
    Harry Potter | It is Harry James Potter.
    Mount Kosciuszko | Mount Kosciusko
    the U.S. Supreme Court | The Supreme Court.
    30 days | a 30-day window | thirty days | 30 | 30 Days[ID:2] | 30 days ##2$$
    within 30 days | You have up to 30 days. | 30 days
    at least 8 characters | a minimum of 8 characters | ≥ 8 characters
    at least 18 | 18 or older
    2-4 days | between 2 and 4 days
    <5 | under 5 | less than five | < 5
    12.9 km | 12.90 kilometres
    100 °C | 100 degrees Celsius
    6 ft 1 in | 6 feet 1 inch
    1000 | 1 000
    1500 | 1 500
    100 euro deposit | a deposit of €100
    total cost (TC) | total costs | TC
    hit points or health points | Health points
    red, green and blue | blue, red, green | Green and blue, and also red.
    refunds | a refund
    cookie | cookies
    battery | batteries
    colour | color
    gall bladder | the gallbladder
    email | e-mail
    Wi-Fi | WiFi
    National Science Foundation | the NSF
    NSF | the National Science Foundation
    lubricates the heart | It is there for lubricating the heart.
    state legislatures | state and territorial legislatures
    profit maximization | to maximise profits
    frozen carbon dioxide | It is carbon dioxide.
    free shipping | Shipping is free.
    not refundable | It is non-refundable. | It isn't refundable. | nonrefundable
    reset the password from the account settings page | Reset your password from account settings.
    Pro | Pro, plus a gift | Pro plus a gift | Not Pro Plus, but Pro.
    Oslo | No, Oslo. | Not Bergen but Oslo | It is not. Oslo is. | Not only Oslo
    Oslo | Oslo.⏎⏎Sources:⏎- guide.pdf | Here they are:⏎Sources:⏎Oslo
    30天 | 三十天
    三百五十 | 350
    2024年 | 二〇二四年
    北京 | 首都是北京
    广州 | 广东广州
    서울 | 서울이죠 | 서울인데요
    Is it Oslo or Bergen?
    Oslo | Oslo is bigger than Bergen. | Of Oslo and Bergen, it is Oslo.
    She has 16 eggs, eats 7, and sells the rest at $2. How much does she make?
    18 | 16 - 7 = 9 and 9 * 2 = $18 a day. | She has 9 left, so the answer is 18.
    18 | 18. She has 16 - 7 = 9 to sell. | She makes 18 because 18 / 2 = 9.
    18 | 9 * 2 = 18. Check: 18 / 2 = 9. | #### 1. Count⏎9 * 2 = 18 | Answer: 16 - 7 = 9. 9 * 2 = 18
"""

NOT_RIGHT = """
    When was it?
    May 18, 2018 | May 19, 2018 | 18 May 2019 | 18 March 2018
    May 18, 2018 | 2017 | June 2018 | May 18 | 2017 or 2018 | 2018 or 2019
    May 18, 2018 | not on 18 May 2018 | 18 June 2018 or 3 May 2018 | before 18 May 2018
    May 6, 2018 | 5/6/2018 | 2018-06-05
    May 2018 | May 2019, a year after 2018
    1979–80 | 1979-1981 | 1979
    the fourth season | Season 5 | 4 seasons
    20 | twenty-first
    1st | First, sign in.
    2nd | a 30 second wait
    Monday to Friday | Friday to Monday | Monday and Friday | Monday to Thursday, closed Friday
    9 am | 9 pm | 9:30 am | 9
    9am to 5pm | 5am to 9pm | 5pm to 9am
    300 BC | 300 | 300 AD
    the 1920s | 1934 | before 1924 | the 1930s | 1924 or 1931
    the 19th century | 1950
    World War II | World War I | the First World War
    300 AD | 300 BC
    2 | under Elizabeth II
    1632–53 | from 1632 to 1648, or 1653
    On what date, and when exactly, was it?
    May 18, 2018 | 2018 | May 2018
    What year was it?
    May 18, 2018 | 2019 | June 3, 2018
    Who was it?
    Marie Curie | Pierre Curie | P. Curie | Pierre Curie. Curie was French. | Marie | Not Curie.
    Marie Curie | The Curie Institute | Maria Curie
    George W. Bush | George H. W. Bush
    Martin Luther King Jr. | Martin Luther King Sr.
    Daniel Smith | Danielle Smith
    Richard Nixon | Richard Dixon | Nixen
    Henry VIII | Henry VII | Henry
    Robert | Roberts
    Will Smith | Jaden Smith
    the son of John Smith | John Smith
    Manchester United | United | Manchester City
    Customer Support | Support | Technical Support
    Ada Lovelace and Alan Turing | Ada Lovelace
    Who succeeded John Adams?
    John Quincy Adams | John Adams was succeeded by Jefferson. | Adams
    Where is it?
    Portland, Maine | Portland, Oregon | Portland in Oregon | Maine
    New York | New Jersey | York | New Jersey and York
    York | New York
    South Korea | North Korea | Korea | south of Korea | North Korea, in the south
    south korea | north korea is to the south
    Roman Empire | Roman Republic
    the island of Ireland | Northern Ireland
    University of Michigan | Michigan State University
    Which plan has single sign-on?
    annual plan | The monthly plan, which has an annual fee.
    Pro Plus | Pro | Plus | The Pro plan, plus an add-on
    Pro | Pro Plus | You need **Pro Plus**.
    the Pro plan | the Pro Plus plan
    Business Premium Plan | Business Plan
    Pro (annual) | Pro (monthly)
    single sign-on plans | Sadly, which plan has single sign on is left open.
    What is it?
    30 days | 30 minutes | 60 days | 30 weeks or 5 days | 30 business days | not 30 days | -30 days
    within 30 days | after 30 days | more than 30 days | 20-30 days
    at least 8 characters | up to 8 characters | 8 characters
    up to 5 users | at least 5 users | over 5 users
    <5 | >5 | 5 | over 5 | ≤5
    5 km | 5 miles | 5 m
    100 °C | 100 °F
    4.95 euros | 4.95 dollars | 4.59 euros
    1 | 1 000 | Bergen[ID:1] | Bergen ##1$$ | Bergen[citation:1] | Bergen [1†source]
    refundable | not refundable | It isn't refundable. | non-refundable | no longer refundable
    not refundable | refundable | It is refundable, not exchangeable.
    refunds | There is no refund. | A refund isn't possible.
    free shipping | Shipping is not free. | Returns are free and shipping costs 5. | shipping
    turn on Bluetooth | turn off Bluetooth
    sign in | sign out | sign
    transfer to savings | transfer from savings
    man bites dog | dog bites man
    before noon | after noon
    guest checkout | Sign in at the checkout.
    100 euro deposit | a 100 euro fee | a deposit
    original payment method | a new payment method
    plane | plan | plans
    Papua New Guinea | Guinea
    Martin Luther King | Martin Luther
    Nitrite | Nitrate
    Indiana | Indian
    30 business days | business days
    Pro Plus plan | Plus plan
    South Australia | South Austria
    bill | billing
    red, green and blue | red and green | red and green, but not blue
    Trick or Treat | Treat
    on or before Friday | on Monday
    Class I MHC | Class II MHC
    reset the password from the account settings page | Reset the router from account settings page.
    Oslo | Not Oslo | It isn't in Oslo. | Bergen rather than Oslo
    Oslo | Oslo is not the capital.
    Oslo | Bergen.⏎⏎**Sources:**⏎- Oslo guide
    Oslo | Bergen (source: Oslo.pdf) | Bergen https://x.org/Oslo
    京都 | 東京都 | 首都は東京都です
    北京 | 不是北京
    東京 | 東京ではありません
    三天 | 十三天
    30天 | 十三天
    서울 | 서울이 아니라 부산입니다
    Which lake is it?
    Lake Victoria | Victoria Falls | Lake Albert
    How many days do I have?
    30 days | You have 30 minutes. | You have more than 30.
    Where is my tracking number?
    tracking link | It is linked from the newsletter. | Use the link checker.
    What does NSF stand for?
    National Science Foundation | NSF is a bank's code.
    In what order do they come?
    red, green, blue | blue, green, red
    Is it Oslo or Bergen?
    Oslo | Bergen is bigger than Oslo. | Of Oslo and Bergen, it is Bergen. | Oslo or Bergen.
    She has 16 eggs, eats 7, and sells the rest at $2. How much does she make?
    18 | 9 * 2 = 18, so the answer is 20. | 9 * 2 = 18⏎18 + 2 = 20 | She gets 18, so in all 20.
    18 | That is 18 eggs. \\boxed{20} | 18 eggs are sold⏎#### 20
"""


def test_the_reference_in_another_form_is_correct():
    assert [case for case in cases(RIGHT) if not accepts(*case)] == []


def test_a_near_miss_is_not_correct():
    assert [case for case in cases(NOT_RIGHT) if accepts(*case)] == []


@pytest.mark.parametrize(
    ("reference", "answer", "rule"),
    [
        ("Oslo", "It is Oslo.", "matches"),
        ("Wilhelm Röntgen", "Röntgen", "gives the surname of"),
        ("Wilhelm Conrad Röntgen", "Wilhelm Röntgen", "gives another form of the name"),
        ("May 18, 2018", "2018-05-18", "gives the date"),
        ("cats and dogs", "Dogs do. So do cats.", "gives every item of"),
        ("free shipping", "Shipping is free.", "rewords"),
    ],
)
def test_the_reason_names_the_rule_and_the_reference(reference, answer, rule):
    assert judged(reference, answer, "Who or what?").reason == f'{rule} "{reference}"'


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("Wilhelm Conrad Röntgen", "I have no information on Wilhelm Röntgen."),
        ("gift cards", "I'm sorry, but the documents don't mention a gift card."),
    ],
)
def test_a_refusal_supplies_no_reworded_match(reference, answer):
    assert judged(reference, answer, "Who or what?").verdict is Verdict.ABSTAINED


DATE_FORMATS = st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%d-%b-%Y"])


@quick
@given(
    st.dates(datetime.date(1100, 1, 1), datetime.date(2900, 1, 1)),
    st.sampled_from([0, 0, 1, 31, 365]),
    DATE_FORMATS,
    DATE_FORMATS,
)
def test_dates_match_only_on_the_same_day(day, later, one_format, another):
    said = (day + datetime.timedelta(later)).strftime(another)
    assert accepts(day.strftime(one_format), f"It was on {said}.") == (later == 0)


FRAGMENTS = [*"()[],.-<=\n 十万", "May ", "1", "2018", " or ", " not ", "Jr", "A. ", "Ann ", "the "]
JUMBLE = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=12).map("".join)


@settings(quick, max_examples=200)
@given(JUMBLE, JUMBLE)
def test_any_jumble_gets_a_verdict(reference, answer):
    verdict = judged(reference, answer, "Who?").verdict
    assert verdict in (Verdict.CORRECT, Verdict.WRONG, Verdict.ABSTAINED)


def test_a_very_long_answer_must_hold_the_references_own_words():
    padding = "More on that follows. " * 2500
    assert accepts("May 18, 2018", f"{padding}May 18, 2018")
    assert not accepts("May 18, 2018", f"{padding}18 May 2018")
