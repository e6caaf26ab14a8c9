"""The same service, whose user gives the answer to the last question a thumb down."""

import sys

from opentelemetry._logs import get_logger
from shop import ask

*_, reply = map(ask, sys.argv[1:])
get_logger("shop").emit(
    event_name="gen_ai.evaluation.result",
    attributes={
        "gen_ai.evaluation.name": "user_feedback",
        "gen_ai.evaluation.score.label": "thumbs_down",
        "gen_ai.response.id": reply.id,
    },
)
