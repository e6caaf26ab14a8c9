"""Reads answers that were made earlier, and saved in the hold-out file itself."""

from auditor.clients.calls import parsed
from auditor.clients.context import ClientContext
from auditor.clients.reading import ReplyReader
from auditor.errors import AskError, Cause
from auditor.model import Reply
from auditor.settings.paths import Finder
from auditor.settings.targets import RecordedSettings
from auditor.settings.template import Values, as_text


def _column(name: str) -> Finder:
    return lambda values: [values[name]] if name in values else []


class RecordedTarget:
    def __init__(self, settings: RecordedSettings, context: ClientContext) -> None:
        self._answer = settings.answer
        self._reader = ReplyReader(settings, _column)
        self._json_columns = settings.evidence_paths() - {settings.answer, *settings.fact_paths()}
        self._trace = context.trace

    async def ask(self, values: Values) -> Reply:
        if self._trace:
            self._trace("received", as_text(values))
        cells = {name: parsed(values[name]) for name in self._json_columns if name in values}
        reply = self._reader.read({self._answer: None, **values, **cells}, {})
        if self._answer not in values and not reply.tool_calls:
            raise AskError(Cause.NO_ANSWER, f"the row has no `{self._answer}`")
        return reply
