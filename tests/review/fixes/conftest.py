import pytest

from tests.review.fixes.desk import Desk


@pytest.fixture
def desk(service, dead_url):
    return Desk(service, dead_url)
