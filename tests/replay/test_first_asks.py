import pytest

from tests.scheduling import down, ends
from tests.support import counts, numbered, right, wrong_below

FRESH_HITS = {"cache_hit_rate": {"min": 0.6, "count": "first_ask", "confirm_runs": 2}}


def caching():
    """One query in five is a hit from the start."""
    known = set()

    def reply(seen):
        hit = seen.number in known or seen.number % 5 == 0
        known.add(seen.number)
        return right(seen) | {"cached": hit}

    return reply


def first_and_latest(standing, rate):
    found = standing["rates"][rate]
    return *((found[side]["k"], found[side]["n"]) for side in ("first_ask", "latest")), found[
        "inflated"
    ]


def test_replays_that_flatter_a_rate_are_flagged(project, serve):
    project.configure({"url": (server := serve(wrong_below(30))).url}, numbered(100))
    assert "first ask" not in project.run("coverage").stdout
    server.reply = right
    for command in ("coverage", "status"):
        standing = project.standing(command)
        assert first_and_latest(standing, "falsification_rate") == ((30, 100), (0, 100), True)
    assert "falsification_rate from 30.0% to 0.0%" in " ".join(project.run("status").stdout.split())
    server.reply = wrong_below(60)
    assert not project.standing()["rates"]["falsification_rate"]["inflated"]


def test_a_contract_on_first_asks_is_not_fooled_by_a_warm_cache(project, serve):
    target = {"url": serve(caching()).url, "cache_hit": "cached"}
    project.configure(target, numbered(100), contracts=FRESH_HITS)
    assert project.standing()["exit"] == 3
    for flags in ([], ["--until-decided"]):
        again = project.standing("coverage", *flags)
        assert (counts(again, "cache_hit_rate"), again["exit"]) == ((0, 0), 4)
    stored = project.standing("status")
    assert (counts(stored, "cache_hit_rate"), stored["exit"]) == ((20, 100), 3)
    assert first_and_latest(stored, "cache_hit_rate") == ((20, 100), (100, 100), True)
    project.configure(target, numbered(150), contracts=FRESH_HITS)
    assert counts(project.standing(), "cache_hit_rate") == (10, 50)


def test_a_new_setup_brings_no_new_first_asks_and_a_new_endpoint_does(project, serve):
    target = {"url": serve(caching()).url, "cache_hit": "cached"}
    project.configure(target, numbered(50), contracts=FRESH_HITS)
    project.standing()
    project.configure(target | {"abstained": "declined"}, contracts=FRESH_HITS)
    for command in ("coverage", "status"):
        assert counts(project.standing(command), "cache_hit_rate") == (0, 0)
    project.configure(target | {"url": serve(caching()).url}, contracts=FRESH_HITS)
    assert counts(project.standing(), "cache_hit_rate") == (10, 50)


def test_an_error_does_not_use_up_the_first_ask(project, serve):
    server = serve(lambda seen: down(seen) if seen.number < 5 else right(seen))
    project.configure({"url": server.url}, numbered(50))
    project.standing()
    server.reply = wrong_below(10)
    for command in ("coverage", "status"):
        standing = project.standing(command)
        assert first_and_latest(standing, "falsification_rate") == ((5, 50), (10, 50), False)
        assert first_and_latest(standing, "error_rate") == ((5, 50), (0, 50), False)


def test_first_asks_page_and_replays_do_not_resolve_it(bot):
    bot.configure(100, {"cache_hit": "cached"}, contracts=FRESH_HITS)
    assert ends(notices := bot.run(6, caching())) == [("breach", "firing")]
    assert notices[0].value < 0.3 and "on first asks" in notices[0].summary


def test_first_asks_made_by_coverage_page_too(bot):
    bot.configure(100, {"cache_hit": "cached"}, contracts=FRESH_HITS)
    bot.server.reply = caching()
    bot.project.standing()
    assert ends(bot.run(2)) == [("breach", "firing")]


def test_confidence_is_reported_as_bits_per_verdict(project, serve):
    server = serve(lambda seen: wrong_below(1)(seen) | {"sure": 1})
    project.configure({"url": server.url, "confidence": "sure"}, numbered(10))
    for command in ("coverage", "status"):
        found = project.standing(command)["confidence"]
        assert found["bits_per_verdict"] == pytest.approx((9 * 0.0072 + 7.644) / 10, abs=1e-4)
        assert found["constant_bits_per_verdict"] == pytest.approx(0.469, abs=1e-3)
    server.reply = lambda seen: right(seen) | {"sure": seen.number}
    assert project.standing()["confidence"] is None
