"""The simulated customers, and where their traffic goes."""

import random

import pytest

from auditor.demo.customers import visit
from auditor.demo.sending import audit_url
from auditor.demo.service import Faq
from auditor.ingest.json_records import read_answers, read_feedback
from auditor.settings.address import parse_address


@pytest.mark.parametrize(
    ("edition", "low", "high"), [("current", 0.03, 0.08), ("stale", 0.18, 0.3)]
)
def test_complaints_are_well_to_one_side_of_the_bound(edition, low, high):
    ask, chance = Faq(edition).ask, random.Random(0)
    exchanges = [each for _ in range(1000) for each in visit(ask, chance)]
    answers, refused = read_answers([each.answer for each in exchanges])
    thumbs, unread = read_feedback([each.feedback for each in exchanges if each.feedback])
    assert not refused and not unread
    assert len(answers) > len({each.session for each in answers}) == 1000
    assert low < sum(each.is_complaint for each in thumbs) / len(answers) < high


@pytest.mark.parametrize(
    ("listen", "reached"),
    [("0.0.0.0:80", "127.0.0.1:80"), ("[::]:80", "[::1]:80"), ("192.0.2.1:80", "192.0.2.1:80")],
)
def test_traffic_goes_to_an_address_that_the_daemon_listens_on(listen, reached):
    assert audit_url(parse_address(listen)) == f"http://{reached}/api/v1/audits/customers"
