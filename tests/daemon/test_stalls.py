"""When an audit counts as stalled, on a clock that the test moves."""

from types import SimpleNamespace

import pytest

from auditor.daemon.stalls import Pulse
from auditor.settings.schedule import Every
from auditor.store.audits import StoredAudit

HOUR = 3600
START = 1000 * HOUR


def changes(ends, *, hours=24, blind_after=3, period_s=HOUR, **stored):
    """The hours after START at which it stalls and goes on in turn, if runs end at these hours."""
    settings = SimpleNamespace(
        slots=Every(period_s), mean_period_s=period_s, blind_after=blind_after
    )
    pulse, found = Pulse(), []
    for tick in range(0, hours * HOUR, 36):
        ended = [START + end * HOUR for end in ends if end * HOUR <= tick]
        row = StoredAudit(last_run_at=max(ended, default=None), **stored)
        pulse.update(settings, row, START + tick, tick)
        if pulse.is_stalled != len(found) % 2:
            found.append(round(tick / HOUR, 1))
    return found


@pytest.mark.parametrize("blind_after", [1, 3])
def test_it_stalls_once_so_many_slots_have_passed_and_goes_on_with_a_run(blind_after):
    ends = [0, 1.1, 2.9, *range(10, 24)]
    assert changes(ends, blind_after=blind_after) == [3 + blind_after, 10]


def test_a_pause_is_no_stall_and_the_count_starts_at_its_end():
    assert changes([0], paused_until=START + 10.5 * HOUR) == [14]


def test_after_downtime_the_first_run_has_a_period_in_which_to_end():
    assert changes([-100, 0.9], hours=4) == []
    assert changes([-100], hours=4) == [1]


def test_with_no_history_to_go_by_a_daily_audit_stalls_within_minutes():
    assert changes([], period_s=24 * HOUR) == [0.1]


def test_an_audit_whose_every_run_is_late_stays_stalled_until_one_is_on_time():
    assert changes([0, 5, 10, 15, 20, 21, 22]) == [4, 5, 9, 21]


def test_a_time_from_before_the_clock_was_set_back_hides_no_stall():
    assert changes([0], scheduled_since=START + 960 * HOUR) == [4]
