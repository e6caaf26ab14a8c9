"""Generates the reference of what programs use: Python names, HTTP routes, notices and JSON."""

import dataclasses

from auditor.notice import Notice
from docs.generate.api import python, routes
from docs.generate.api.docstrings import attribute_docs
from docs.generate.api.fields import sections
from docs.generate.markdown import codes, document, table

_PROMISE = "These names, routes and fields keep working in later releases, and more may be added."
_NOTICES = """\
Each notifier posts JSON when an incident opens and when it closes. A notice holds no query and no
answer, and may arrive twice: it is a repeat if the last with its `key` had the same `status`."""
_JSON = """\
Times are ISO 8601 in UTC, numbers are not rounded, and an interval is a list of its two ends. What
is unknown or doesn't apply is null. A `reason`, a note and other sentences are for people, and
their wording may change."""
_LOG = """\
With `--log-format json`, each line has `time`, `level`, `event` and `message`, and where they apply
`audit`, `run`, `key`, `link` and `notifier`. These are the events to watch for."""

EVENTS = {
    "incident_opened incident_closed": "An incident has opened or closed.",
    "database_down broker_down": "The database or Redis can't be used.",
    "run_warning": "A run saw something amiss, such as a flag that no reply carried.",
    "run_declined": "A worker left a run to others, as its config or hold-out differs.",
    "reload_waits": "A change of config removes something, so it isn't taken up at once.",
    "clock_wrong": "The machine's clock differs from the database's.",
    "trials_dropped": "Retention has dropped old trials.",
    "traffic_refused wrong_tokens": "Live traffic was refused, or someone keeps guessing a token.",
}


def page() -> str:
    return document(
        "API",
        "the code's docstrings and the tables in `docs/generate/api/`",
        [
            _PROMISE,
            *python.blocks(),
            *routes.blocks(),
            "## Notices",
            _NOTICES,
            "### The webhook",
            _webhook(),
            *sections("notices"),
            "## JSON",
            _JSON,
            *sections("json"),
            "### The daemon's log",
            _LOG,
            table(["Events", "Meaning"], [(codes(e.split()), said) for e, said in EVENTS.items()]),
        ],
    )


def _webhook() -> str:
    docs = attribute_docs(Notice)
    rows = [(f"`{each.name}`", docs[each.name]) for each in dataclasses.fields(Notice)]
    return table(["Field", "Meaning"], [*rows, ("`description`", "The lines after the summary.")])
