"""Adding or taking out an operation on a page leaves the numbers of the others on the outcomes that they were for."""

import pytest
from django.urls import reverse

from networks.core.inference import query
from networks.services.load_version import load
from tests.support.html_forms import form_in
from tests.support.operations import integrate, op, set_row
from tests.support.review import proposed, reread

REORDER = op("reorder_outcomes", node="season", outcomes=["wet", "dry"])
STATEMENTS = [integrate(["season"], [0.9, 0.1]), set_row("season", [0.9, 0.1])]


@pytest.fixture
def opened(api, client, engineer, network):
    """Opens a request through REST, where a constraint need not name its outcomes."""
    client.force_login(engineer)

    def open_request(*operations):
        api(engineer).post(f"/api/v1/networks/{network.pk}/changes/", {"operations": operations})
        return network.changes.get()

    return open_request


def add(client, change, typed, **query):
    page = client.get(reverse("changes:add", args=[change.network_id, change.number]), query)
    assert form_in(page, "Add to the change request").send(typed).status_code == 302


def proposed_marginals(change):
    return query(load(proposed(reread(change)).proposal))


@pytest.mark.parametrize("at", [0, 1])
@pytest.mark.parametrize("statement", STATEMENTS, ids=["a constraint", "a row"])
def test_a_reorder_is_added(client, opened, statement, at):
    add(client, change := opened(statement), {"place-dry": 3}, op="reorder_outcomes", node="season", at=at)
    season = proposed_marginals(change)["season"]
    assert (list(season), season["dry"]) == (["wet", "dry"], pytest.approx(0.9))


@pytest.mark.parametrize("statement", STATEMENTS, ids=["a constraint", "a row"])
def test_a_reorder_is_taken_out(client, opened, statement):
    change = opened(REORDER, statement)
    form_in(client.get(change.get_absolute_url()), "Take out").send()
    season = proposed_marginals(change)["season"]
    assert (list(season), season["wet"]) == (["dry", "wet"], pytest.approx(0.9))


def test_a_constraint_follows_a_rename(client, opened):
    add(client, change := opened(STATEMENTS[0]), {"to": "time"}, op="rename_node", node="season")
    assert proposed_marginals(change)["time"]["dry"] == pytest.approx(0.9)


def test_a_constraint_covers_both_parts_of_an_outcome_that_is_split(client, opened):
    typed = {"outcome": "dry", "into": ["dry", "parched"]}
    add(client, change := opened(STATEMENTS[0]), typed, op="split_outcome", node="season")
    (stated,) = reread(change).operations[0]["constraints"]
    assert (stated["groups"], stated["table"]) == ({"season": [["dry", "parched"], ["wet"]]}, [0.9, 0.1])
