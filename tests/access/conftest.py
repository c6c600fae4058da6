import pytest

from tests.access.callers import Callers, undone
from tests.access.world import populate


@pytest.fixture(autouse=True)
def with_mail(db, settings):
    settings.EMAIL_URL = "memorymail://"


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Each test's own transaction lies inside this one."""
    with django_db_blocker.unblock(), undone():
        yield populate()


@pytest.fixture
def callers(world):
    return Callers(world)
