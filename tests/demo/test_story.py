"""The demo as the README tells it."""

import re

from tests.daemons import Daemon
from tests.support import needs_model, on_sqlite, wait_until


@on_sqlite
@needs_model
def test_a_stale_index_pages_once_and_shows_in_the_sources(project):
    database = ("--database", str(project.database))
    daemon = Daemon(project, "--demo", *database)

    def events(name):
        return [each for each in daemon.events(name) if each["audit"] == "demo"]

    # A whole pass, so that each answer has an earlier one to compare.
    wait_until(lambda: len(events("run_ended")) >= 11, 60)
    project.run("demo", "degrade", "--listen", daemon.address)
    wait_until(lambda: events("incident_opened"), 120)
    daemon.stop()
    assert len(events("incident_opened")) == 1
    said = " ".join(project.run("explain", "--demo", *database).stdout.split())
    found = re.search(r"the sources changed for (\d+) of the (\d+) answers that got worse", said)
    assert found, said
    assert int(found[1]) > 0.8 * int(found[2])
