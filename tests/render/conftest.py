import pytest

from tests.support.demo_session import create_demo_session


@pytest.fixture
def session(city):
    return create_demo_session(city, 2000, (960, 540))
