"""Generates the reference of what programs use: Python names, HTTP routes, notices and JSON."""

import dataclasses

from auditor.notice import Notice
from docs.generate.api import python, routes
from docs.generate.api.docstrings import attribute_docs
from docs.generate.api.fields import sections
from docs.generate.markdown import document, table

_PROMISE = "These names, routes and fields keep working in later releases, and more may be added."
_NOTICES = """\
Each notifier posts JSON when an incident opens and when it closes. A notice holds no query and no
answer, and may arrive twice: it is a repeat if the last with its `key` had the same `status`."""
_JSON = """\
Times are ISO 8601 in UTC, numbers are not rounded, and an interval is a list of its two ends. What
is unknown or doesn't apply is null. A `reason`, a note and other sentences are for people, and
their wording may change.

With `--log-format json`, each line of the log has `time`, `level`, `event` and `message`, and where
they apply `audit`, `run`, `key`, `link` and `notifier`."""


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
        ],
    )


def _webhook() -> str:
    docs = attribute_docs(Notice)
    rows = [(f"`{each.name}`", docs[each.name]) for each in dataclasses.fields(Notice)]
    return table(["Field", "Meaning"], [*rows, ("`description`", "The lines after the summary.")])
