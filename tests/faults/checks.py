"""What must hold after any fault, from the tables, the receiver and the logs."""

import json
import time
from collections import Counter
from itertools import pairwise

from tests.faults.cluster import REPLAYED, RUN_SIZE
from tests.faults.live_checks import LiveChecker

_BUCKET_S, _BUCKETS_KEPT = 2, 1000
_QUERIES = (
    "SELECT run_id, position, query_key, verdict, asked_at FROM trials ORDER BY run_id",
    "SELECT run_id, position, query_key, verdict, asked_at FROM latest",
    f"SELECT id, status, trials, slot, started_at, ended_at FROM runs WHERE {REPLAYED} ORDER BY id",
    "SELECT name, value FROM totals WHERE name IN ('correct', 'wrong') AND value > 0 "
    f"AND {REPLAYED}",
    f"SELECT DISTINCT bucket, last_at FROM trend WHERE width_s = {_BUCKET_S} AND {REPLAYED}",
    f"SELECT key, kind, closed_at FROM incidents WHERE {REPLAYED}",
)


class Checker:
    """Each look is also compared with the one before."""

    def __init__(self, cluster):
        self.violations = set()
        self._cluster = cluster
        self._trials = set()
        self._ended = set()
        self.live = cluster.senders and LiveChecker(cluster, self._require)

    @property
    def trials(self):
        return len(self._trials)

    def look(self):
        trials, latest, runs, totals, trend, incidents = self._cluster.read(*_QUERIES)
        self._check_trials(trials, latest, totals)
        self._check_runs(runs, Counter(trial[0] for trial in trials))
        self._check_assessed(runs, trend)
        self._require("the target was called blind", all(row[1] == "breach" for row in incidents))
        return incidents

    def last_look(self):
        """Once nothing is under way. Gives the violations."""
        self._check_pages(self.look())
        if self.live:
            self.live.look(is_last=True)
        self._check_logs()
        return sorted(self.violations)

    def _require(self, violation, holds):
        if not holds:
            self.violations.add(violation)

    def _check_trials(self, trials, latest, totals):
        require, verdicts = self._require, Counter(trial[3] for trial in trials)
        require("a stored trial was lost or changed", self._trials.issubset(trials))
        self._trials = set(trials)
        asked = {(run, query) for run, _, query, _, _ in trials}
        require("a query counts twice in a run", len(asked) == len(trials))
        require(
            "there are more trials than requests", len(trials) <= len(self._cluster.target.asks)
        )
        require("the totals differ from the trials", dict(totals) == verdicts)
        newest = {trial[2]: trial for trial in trials}
        require("`latest` differs from the trials", set(latest) == set(newest.values()))
        require("the target was blamed for an error", verdicts.keys() <= {"correct", "wrong"})
        began, now = self._cluster.began_at - 2, time.time() + 2
        require("a trial has the wrong time", all(began < trial[4] < now for trial in trials))

    def _check_runs(self, runs, stored):
        require = self._require
        ended = {(*run, stored[run[0]]) for run in runs if run[1] != "running"}
        require("a run was written to after its end", self._ended <= ended)
        self._ended = ended
        finished = {run[0]: run[2] for run in runs if run[1] == "finished"}
        whole = all(count == stored[run] == RUN_SIZE for run, count in finished.items())
        require("a run's summary differs from its trials", whole)
        require("a run gave up on the target", all(run[1] != "stopped" for run in runs))
        in_turn = (
            a[3] < b[3] and a[1] != "running" and (a[5] or 0) <= b[4] for a, b in pairwise(runs)
        )
        require("two runs share a slot, or overlap", all(in_turn))

    def _check_assessed(self, runs, trend):
        """An assessment leaves its run's end in the trend, where a bucket keeps the last one."""
        ends = {int(run[5] // _BUCKET_S): run[5] for run in runs if run[1] == "finished"}
        oldest = max(ends, default=0) - _BUCKETS_KEPT
        kept = {bucket: at for bucket, at in ends.items() if bucket >= oldest}
        self._require("a finished run wasn't assessed", dict(trend) == kept)

    def _check_pages(self, incidents):
        require, heard = self._require, {}
        for _, key, status in self._cluster.receiver.pages:
            heard.setdefault(key, []).append(status)
        due = {key: "resolved" if closed_at else "firing" for key, _, closed_at in incidents}
        last_words = {key: statuses[-1] for key, statuses in heard.items()}
        require("a page was lost, or isn't the last word", last_words == due)
        require("a breach has no key, or two", len(heard) == self._cluster.target.breaches)
        require("resolved came before firing", all(each[0] == "firing" for each in heard.values()))

    def _check_logs(self):
        text = "".join(member.log.read_text() for member in self._cluster.all_members)
        events = [json.loads(line)["event"] for line in text.splitlines() if line.startswith("{")]
        crashed = "Traceback" in text or "internal_error" in events
        self._require("a process had an internal error", not crashed)
        password = self._cluster.redis and self._cluster.redis.password
        self._require("a password was logged", not (password and password in text))
