import pytest

from auditor.errors import Cause
from auditor.model import Failure, Observation, Query, Reply, Result, Trial, Verdict
from auditor.replay.batch_work import DAEMON
from auditor.replay.blame import Blame
from auditor.replay.run_log import RunLog
from auditor.store.batches import Batch

REFUSED = Result.of_failure(Failure(Cause.STATUS, "status: HTTP 401"))
SEEN = Observation(Query(0, None, "q", ("a",), True, {}), Reply("a"), 0, 0)


@pytest.mark.parametrize(
    ("failed_of_asked", "said"),
    [
        ({"A": (2, 50), "B": (50, 50)}, "50 of 50 failed for B, and 2 of 50 failed elsewhere"),
        ({"A": (0, 50), "B": (25, 50)}, "25 of 50 failed for B"),
        ({"A": (0, 0), "B": (30, 30)}, "30 of 30 failed for B, and no other was heard"),
        ({"A": (50, 50), "B": (50, 50), "C": (0, 50)}, "50 of 50 failed for A"),
        ({"A": (4, 4), "B": (50, 50)}, None),
        ({"A": (0, 4), "B": (19, 96)}, None),
        ({"A": (20, 100)}, None),
        ({DAEMON: (30, 30)}, None),
    ],
)
def test_a_worker_is_named_only_if_the_failures_are_clearly_its_own(failed_of_asked, said):
    blame, log = Blame(), RunLog()
    for asker, (failed, asked) in failed_of_asked.items():
        blame.note_batches([Batch(log.trials, log.trials + asked, None, asker=asker)])
        for result in [REFUSED] * failed + [Result(Verdict.CORRECT)] * (asked - failed):
            blame.note_trial(log.add(Trial(log.trials, SEEN, result)))
    blame.add_to(log)
    summary = log.summary("finished", 0).failure.summary
    assert said in summary if said else summary == "status: HTTP 401"
