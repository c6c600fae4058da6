"""A request with questions, and its experts."""

import pytest
from rest_framework.test import APIClient

from elicitation.assignments.services.confirmations import set_confirmations
from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from tests.support.experts import afresh, special_cases
from tests.support.operations import HAIL


@pytest.fixture
def change(network, engineer):
    """With both special cases it asks four numbers: hail in each season, and wet in hail for each sprinkler setting."""
    return open_change(engineer, network, "Add hail", [HAIL], "It hailed.")


@pytest.fixture
def invite(change, engineer):
    """`invite(name)` is an assignment that has confirmed the special cases."""

    def invite(name="First expert", confirmations=None, **fields):
        assignment = assign(engineer, change, name, **fields)
        set_confirmations(assignment, special_cases(change) if confirmations is None else confirmations)
        return afresh(assignment)

    return invite


@pytest.fixture
def expert(invite):
    return invite()


@pytest.fixture
def link(expert, engineer):
    return renew(engineer, expert)


@pytest.fixture
def holder(link):
    """A REST client with the link's secret."""
    return APIClient(headers={"Authorization": f"Link {link.secret}"})


@pytest.fixture
def home(link):
    return f"/answer/{link.secret}/"


@pytest.fixture
def path(change):
    return f"/networks/{change.network_id}/changes/{change.number}/"
