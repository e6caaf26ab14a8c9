"""What the server in `forks.py` imports, once, for all the processes that it forks."""

import gc
from importlib import import_module

gc.disable()
for name in (
    "auditor.cli",
    "auditor.api.databases",
    "auditor.daemon.serve",
    "auditor.daemon.worker",
    "auditor.judges.declining.english",
    "auditor.replay.coverage",
    "auditor.report.terminal",
    "auditor.targets.http",
    "celery.app.control",
    "celery.worker.consumer",
    "kombu.transport.redis",
    "psycopg",
    "scipy.special",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "tests.forks",
    "uvloop",
):
    import_module(name)
gc.freeze()  # A fork that collected them would copy every page that they are on.
gc.enable()
