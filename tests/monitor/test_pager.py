"""An incident counts as recovered only if that was measured."""

import pytest

from auditor.model import BLINDNESS, MEMORIZATION
from auditor.monitor.pager import Pager, withdraw
from auditor.store.browse import read_incident


@pytest.mark.parametrize("topic", [BLINDNESS, MEMORIZATION], ids=str)
@pytest.mark.parametrize("measured", [True, False])
def test_closing_is_a_recovery_and_withdrawing_is_not(bot, topic, measured):
    bot.configure(1)
    with bot.database.writing() as transaction:
        audit_id = bot.audit.ensure_setup(transaction).audit_id
        pager = Pager(transaction, bot.audit.terms, audit_id, "http://127.0.0.1:1", bot.now)
        pager.open(topic, [], summary="It broke.", reason="So it seems.")
        if measured:
            pager.close(topic, "Any words.")
        else:
            withdraw(transaction, audit_id, "Any words.", bot.now, keep=())
        incident = read_incident(transaction, pager.notices[0].key)
    assert (incident.closing.status, incident.recovered) == ("resolved", measured)
