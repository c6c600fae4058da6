import pytest

from tests.support.people import make_user


@pytest.fixture
def administrator(db):
    return make_user("administrator", is_administrator=True)


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    return mailoutbox
