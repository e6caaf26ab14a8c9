"""An exporter whose reply is lost sends part of a trace again, after the trace has been stored."""

import asyncio
from unittest.mock import patch

from auditor.ingest.intake import Intake
from auditor.ingest.otlp import read_logs
from auditor.ingest.traces import end_overdue, take_pieces
from auditor.store.totals import read_totals
from tests.ingest.otlp_requests import chat, log, pieces_of, request, span


def test_a_span_that_comes_again_without_its_log_event_is_not_called_textless(service):
    service.configure()
    call = pieces_of(span(1, chat(None, None)))
    other = pieces_of(span(1, chat(None, None), traceId="cd" * 16))
    event = log("gen_ai.client.inference.operation.details", chat())
    text = read_logs(request([event], is_json=True, is_logs=True), is_json=True).pieces

    async def send():
        intake = Intake(service.audit, service.database)
        for pieces in (text, call, call, other):
            await take_pieces(intake, pieces)
        with patch("auditor.store.live.pieces.QUIET_AFTER_ROOT_S", -1):
            await end_overdue(intake)

    asyncio.run(send())
    with service.database.reading() as transaction:
        totals = read_totals(transaction, service.audit_id)
    assert (totals.trials["unjudged"], totals.textless) == (1, 1)
