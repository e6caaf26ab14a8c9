import ssl
from contextlib import ExitStack, closing

import pytest
import trustme

from tests.targets.asking import ONE, FormServer


@pytest.fixture
def serve_forms():
    with ExitStack() as stack:
        yield lambda reply: stack.enter_context(closing(FormServer(reply)))


@pytest.fixture
def ask(project, serve):
    """One query against a server; gives its trial."""

    def ask(reply, **target):
        project.configure({"url": serve(reply).url, "retries": 0, **target}, ONE)
        (trial,) = project.trials()
        return trial

    return ask


@pytest.fixture
def private_tls():
    """A private authority, and a server's context with its certificate for 127.0.0.1."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return authority, context
