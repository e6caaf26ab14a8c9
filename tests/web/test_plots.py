import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.contracts.contract import Contract
from auditor.contracts.rates import FALSIFICATION_RATE, Count
from auditor.model import RunStatus, RunSummary, Scope, Topic
from auditor.stats.intervals import Beta, estimate
from auditor.store.audits import ensure_setup
from auditor.store.browse import IncidentSpan
from auditor.store.database import open_database
from auditor.store.runs import end_run, start_run
from auditor.store.trend import MOST_BUCKETS, read_changes, read_trend, save_trend
from auditor.store.upgrade import upgrade
from auditor.web.browse import Timeline
from auditor.web.pages.axes import Scale, share_axis, time_axis
from auditor.web.pages.markers import incident_markers
from auditor.web.pages.plot import plot
from auditor.web.pages.posterior import density
from tests.support import on_sqlite

WRONG = Scope(FALSIFICATION_RATE)
CONTRACT = Contract(FALSIFICATION_RATE, "max", 0.05)
START, PERIOD_S, USUAL = 1_700_000_000, 300, Count(2, 100)


def store(database, counts):
    """A run for each count, five minutes apart. None is a missed slot."""
    with database.writing() as transaction:
        setup = ensure_setup(transaction, "bot", "setup")
        for index, count in enumerate(counts):
            if count is not None:
                at = START + index * PERIOD_S
                run = start_run(transaction, setup, seed=0, now=at, slot=at)
                summary = RunSummary(
                    RunStatus.FINISHED, at + 5, 1, 0, 0, 0, None, f"v{index // 200}"
                )
                end_run(transaction, run, summary)
                save_trend(transaction, run, {WRONG: count})


def cover(database, fingerprint, at, count):
    with database.writing() as transaction:
        run = start_run(transaction, ensure_setup(transaction, "bot", fingerprint), seed=0, now=at)
        end_run(transaction, run, RunSummary(RunStatus.FINISHED, at + 5, 1, 0, 0, 0, None, "pr"))
        save_trend(transaction, run, {WRONG: count})


def timeline(database, runs, spells=()):
    span = START, START + runs * PERIOD_S
    with database.reading() as transaction:
        trend = read_trend(transaction, 1, None, *span, now=span[1])
        changes = read_changes(transaction, 1, *span, most=9)
    return Timeline(*span, PERIOD_S, trend, spells, changes)


@pytest.mark.slow
def test_a_long_history_keeps_one_runs_spike_and_a_brief_incident(bot):
    counts = [USUAL] * 500
    counts[123], counts[321] = Count(40, 100), Count(0, 100)
    store(bot.database, counts)
    spike_at = START + 123 * PERIOD_S + 5
    seen = timeline(bot.database, 500, [IncidentSpan(Topic.breach(WRONG), spike_at, spike_at + 1)])
    assert 20 < len(seen.trend[WRONG, "scheduled"]) <= MOST_BUCKETS
    drawn = plot(seen, WRONG, CONTRACT)
    assert drawn.highest == (spike_at, 0.4, *Beta(41, 61).interval(0.95))
    assert (drawn.lowest.rate, drawn.last.at) == (0, START + 499 * PERIOD_S + 5)
    assert [(each.text, each.start) for each in drawn.incidents] == [("paged", 24.6)]
    assert [each.text for each in drawn.changes] == ["→ v2", "→ v1"]
    assert drawn.line.count("M") == 1


@pytest.mark.parametrize("lacking", [None, Count(0, 0)])
def test_the_line_breaks_where_nothing_was_measured(bot, lacking):
    store(bot.database, [USUAL, USUAL, lacking, USUAL, USUAL, lacking, USUAL])
    drawn = plot(timeline(bot.database, 7), WRONG, CONTRACT)
    assert [path.count("M") for path in (drawn.line, drawn.band, drawn.dots)] == [2, 2, 1]


def test_once_there_are_scheduled_runs_a_staging_run_leaves_no_mark(bot):
    cover(bot.database, "staging", START + 10, Count(60, 100))
    cover(bot.database, "setup", START + 100, Count(3, 100))
    before = plot(timeline(bot.database, 5), WRONG, CONTRACT)
    assert (before.highest.rate, len(before.changes)) == (0.6, 1)
    store(bot.database, [None, USUAL, USUAL])
    cover(bot.database, "staging", START + 700, Count(60, 100))
    cover(bot.database, "setup", START + 800, Count(4, 100))
    store(bot.database, [None, None, None, USUAL])
    drawn = plot(timeline(bot.database, 5), WRONG, CONTRACT)
    assert (drawn.highest.rate, drawn.dots.count("M"), drawn.changes) == (0.04, 2, [])


@pytest.mark.slow
@on_sqlite
def test_an_upgrade_plots_the_old_history_as_if_it_had_been_kept_all_along(bot, tmp_path):
    store(bot.database, counts := [Count(n * 7 % 11, 90 + n % 5) for n in range(250)])
    cover(bot.database, "staging", START + 700, Count(60, 100))
    upgrade(old := tmp_path / "old.db", "0001")
    with closing(sqlite3.connect(old)) as connection, connection:
        connection.execute("ATTACH ? AS new", [str(bot.database.location)])
        for table in ("audits", "setups", "runs"):
            columns = connection.execute(f"PRAGMA main.table_info({table})")
            names = ", ".join("0" if c[1] == "blind_streak" else c[1] for c in columns)
            connection.execute(f"INSERT INTO {table} SELECT {names} FROM new.{table}")
        history = [(run, WRONG.rate, k, n) for run, (k, n, *_) in enumerate(counts, 1)]
        connection.executemany("INSERT INTO history VALUES (?, ?, '', ?, ?)", history)
    with closing(open_database(old)) as upgraded:
        for runs in (50, 250):
            assert timeline(upgraded, runs) == timeline(bot.database, runs)


@pytest.mark.parametrize("bound", ["max", "min"])
def test_the_hatched_share_of_the_posterior_is_the_breach_probability(bound):
    def area(path):
        numbers = [float(each) for each in path.strip("MZ").split()]
        points = zip(numbers[::2], numbers[1::2], strict=True)
        return sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in pairwise(points))

    contract = Contract(FALSIFICATION_RATE, bound, 0.05)
    curve = density(estimate(8, 200, level=0.95, prior=Beta(1, 1)), contract)
    expected = 0.3213 if bound == "max" else 0.6787
    assert area(curve.breach) / area(curve.area) == pytest.approx(expected, abs=0.005)


@given(st.integers(1, 10**6), st.floats(0, 1), st.sampled_from([0.001, 0.5, 1, 50]))
def test_any_posterior_can_be_drawn(n, share, prior):
    measured = estimate(round(n * share), n, level=0.95, prior=Beta(prior, prior))
    curve = density(measured, CONTRACT)
    assert 0 <= curve.threshold <= 100
    assert "nan" not in curve.area


@given(st.floats(0, 1), st.floats(0, 1), st.floats(20, 1e9))
def test_an_axis_holds_its_values_with_a_few_distinct_ticks(one, other, span_s):
    scale, ticks = share_axis(*sorted((one, other)))
    assert 0 <= scale(one) <= 100 and 0 <= scale(other) <= 100
    assert 2 <= len({tick.text for tick in ticks}) == len(ticks) <= 6
    assert 2 <= len(time_axis(START, START + span_s)[1]) <= 8


@pytest.mark.parametrize("closed_at", [None, 100])
def test_an_incident_that_is_told_again_has_a_marker_of_its_own(closed_at):
    spans = [IncidentSpan(Topic.breach(WRONG), at, closed_at) for at in (10, 60)]
    markers = incident_markers(Timeline(0, 100, 1, {}, spans, []), WRONG, Scale(0, 100))
    assert sorted(each[1:4] for each in markers) == [(10, 60, "paged"), (60, 100, "worse")]
