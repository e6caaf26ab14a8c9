"""Which answers a page lists, for the kinds of incident that the browser's tests don't meet."""

import csv
import time

from auditor.audit.browse import Choice, find_incident, view_audit, view_incident
from auditor.audit.listing import Filters
from auditor.audit.status import read_standing
from auditor.report import pages
from auditor.stats.percent import percent
from tests.support import numbered, right, wrong_below


def failing(bot, notice):
    with bot.database.reading() as transaction:
        record = find_incident(transaction, notice.key)
        view = view_incident(transaction, record, None, Filters(), time.time())
    assert "Failing answers" in pages.incident_page(view, None, time.time())
    return view.listing


def test_a_slices_incident_lists_that_slice_alone(bot):
    rows = [row | {"topic": n % 2} for n, row in enumerate(numbered(80))]
    bot.configure(rows, contracts={"correct_rate": {"min": 0.95, "by": "topic"}})
    even, odd = bot.run(1, wrong_below(20))
    bot.run(1, right)
    for notice, first in ((even, 0), (odd, 1)):
        listed = {answer.id for answer in failing(bot, notice).answers}
        assert listed == {f"q{n}" for n in range(first, 20, 2)}


def test_a_mute_targets_incident_lists_what_it_declined(bot):
    bot.configure(40)
    (notice,) = bot.run(3, lambda _: {"answer": "I don't know."})
    assert failing(bot, notice).verdicts == {"abstained": 40}


def test_an_audits_page_gives_the_corrected_rate(bot):
    bot.configure(40)
    bot.run(1, wrong_below(20))
    sheet = bot.project.folder / "sheet.csv"
    bot.project.run("review", "bot", "--out", str(sheet))
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"your_verdict": "correct"} for row in csv.DictReader(file)]
    bot.project.write_holdout(rows, sheet.name)
    assert bot.project.run("review", "bot", "--read", str(sheet)).exit_code == 0
    now, choice = time.time(), Choice(None, None, Filters())
    with bot.database.reading() as transaction:
        reading = read_standing(transaction, bot.audit, now)
        view = view_audit(transaction, reading, choice, now)
    standing = reading.standing(now)
    corrected = percent(standing.reviewed.correction.corrected[0])
    assert f"by reviews: {corrected}" in pages.audit_page(bot.audit, standing, choice, view, now)
