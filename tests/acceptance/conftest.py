import pytest

_BUILD_AND_START_PROGRAMS = ("test_python_api.py", "test_wheel.py")


def pytest_itemcollected(item):
    if item.path.name in _BUILD_AND_START_PROGRAMS:
        item.add_marker(pytest.mark.slow)
