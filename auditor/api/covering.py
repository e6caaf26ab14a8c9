"""Runs audits now, one after another, for the `coverage` command and function."""

import logging
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, closing
from functools import partial
from pathlib import Path

from auditor.api.exporting import export_coverage
from auditor.api.status import catch_up
from auditor.model import Trial
from auditor.replay.audit import Audit
from auditor.replay.coverage import Coverage, cover
from auditor.replay.rejudging import unseen_at
from auditor.replay.run_log import RunLog
from auditor.replay.runner import open_runner
from auditor.store.database import Location, open_database

_logger = logging.getLogger("auditor")


async def cover_audits(
    audits: Sequence[Audit],
    location: Location | None,
    logged: Callable[[Audit], AbstractContextManager[RunLog]],
    *,
    sample: int | None,
    seed: int | None,
    until_decided: bool,
    export: Path | None = None,
) -> list[Coverage]:
    """Run each audit within the log that `logged` gives it, until a run is interrupted.

    No request is sent until every target and the database have been opened. With a file to
    `export` to, there must be only one audit.
    """
    seed = random.getrandbits(32) if seed is None else seed
    results = []
    async with AsyncExitStack() as stack:
        runners = [await stack.enter_async_context(open_runner(audit)) for audit in audits]
        database = stack.enter_context(closing(open_database(location))) if location else None
        for runner in runners:
            for warning in runner.audit.warnings:
                _logger.warning("%s", warning)
            with logged(runner.audit) as log:
                made: list[Trial] = []
                if export and not database:
                    log.listeners.append(made.append)
                if database:  # Marks measure this judge only once it has seen their answers.
                    await catch_up(
                        runner.audit, database, find=partial(unseen_at, ()), stop=log.stop
                    )
                results.append(
                    await cover(
                        runner, database, log, seed=seed, sample=sample, until_decided=until_decided
                    )
                )
            if export:
                export_coverage(export, runner.audit, results[-1], database, made)
            for warning in log.warnings():
                _logger.warning("%s: %s", runner.audit.name, warning)
            if log.stop.is_set():
                break
    return results
