"""Asks for structured output, and goes without it where a server turns out to lack it."""

from collections.abc import Awaitable, Callable, Sequence

from auditor.clients.context import Target
from auditor.errors import AskError
from auditor.model import Reply

# Servers agree on no status, and no message, for a parameter that they lack.
_MAY_REJECT_SCHEMA = frozenset({400, 404, 422, 500, 501})


class Forms:
    """The ways to ask one endpoint, the preferred first. Once one has worked, only it is used."""

    def __init__(self, forms: Sequence[Target]) -> None:
        self._forms = forms

    async def ask(self, send: Callable[[Target], Awaitable[Reply]]) -> Reply:
        """Call `send` with each form in turn, until the server takes one."""

        async def attempt(form: Target) -> Reply:
            reply = await send(form)
            if not reply.abstained:  # A content filter may come before the check of the schema.
                self._forms = [form]
            return reply

        *preferred, last = self._forms
        for form in preferred:
            try:
                return await attempt(form)
            except AskError as error:
                if error.http_status not in _MAY_REJECT_SCHEMA or error.cause.ends_run:
                    raise
        return await attempt(last)
