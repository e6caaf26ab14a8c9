"""Readers for OTLP/HTTP and for Langfuse's scores. They use no I/O, no clock and no settings.

A request is decoded into records. Each client's dialect reduces a record to a piece, and the
pieces of one trace, which may come in several requests, are assembled into one answer.
"""

from auditor.ingest.otlp.assembly import Textless, assemble, is_whole
from auditor.ingest.otlp.piece import Piece
from auditor.ingest.otlp.reading import Batch, read_logs, read_traces
from auditor.ingest.otlp.replies import error_reply, reply
from auditor.ingest.otlp.scores import read_scores

__all__ = [
    "Batch",
    "Piece",
    "Textless",
    "assemble",
    "error_reply",
    "is_whole",
    "read_logs",
    "read_scores",
    "read_traces",
    "reply",
]
