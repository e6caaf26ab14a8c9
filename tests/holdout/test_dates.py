"""References that are dates, in forms that read two ways."""

import pytest

from auditor.errors import InputError


def file(reference, query="When did it open?"):
    return f"query,expected\n{query},{reference}\n"


@pytest.mark.parametrize("written", ["3/4/2019", "03/04/2019", "3-4-2019", "3/4/19"])
def test_a_date_that_reads_two_ways_needs_its_order(load, written):
    with pytest.raises(InputError, match=r":2: .*day or its month first.*holdout\.dates"):
        load(file(written))
    orders = {"day_first": ("2019-04-03",), "month_first": ("2019-03-04",), "as_written": ()}
    for order, read in orders.items():
        assert load(file(written), dates=order).queries[0].references == (*read, written)


@pytest.mark.parametrize(
    "written", ["25/4/2019", "4/4/2019", "2019-04-03", "3.4.2019", "3/4", "10-11-12", "1972"]
)
def test_other_references_stay_as_they_are(load, written):
    holdout = load(file(written))
    assert (holdout.queries[0].references, holdout.warnings) == ((written,), [])


def test_a_date_in_a_sentence_is_warned_of(load):
    assert "holdout.dates" in load(file("On 3/4/2019.")).warnings[0]
    holdout = load(file("On 3/4/2019."), dates="day_first")
    assert (holdout.queries[0].references[0], holdout.warnings) == ("On 2019-04-03.", [])


@pytest.mark.parametrize("query", ["When did it open?", "What is the launch date?", "On what day?"])
def test_a_serial_number_needs_its_setting(load, query):
    with pytest.raises(InputError, match=r"serial number.*holdout\.serial_dates"):
        load(file("43528", query))
    assert load(file("43528", query), serial_dates=True).queries[0].references == ("2019-03-04",)
    assert load(file("43528", query), serial_dates=False).queries[0].references == ("43528",)


def test_a_number_is_no_date_where_none_is_asked_for(load):
    holdout = load(file("43528", "How many came when it opened?"), serial_dates=True)
    assert holdout.queries[0].references == ("43528",)
