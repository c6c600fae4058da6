"""Constraints after "Fit and review": editing them in their request, and getting them back."""

import json

import pytest
from django.urls import reverse

from elicitation.changes.models import Status
from elicitation.changes.services.lifecycle import close
from elicitation.changes.services.open_change import open_change
from networks.core.inference import query
from networks.services.load_version import load
from tests.integration.page_forms import press, shown
from tests.support.operations import op
from tests.support.review import reread

WET = {"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}
FIT, SAVE = "Fit and review", "Save in the request"


@pytest.fixture
def change(checked, network, run_jobs):
    press(checked(WET | {"source": "A study"}), FIT, method="addnode-eipfp")
    run_jobs()
    return reread(network.changes.get())


def home(change):
    return reverse("changes:constraints", args=[change.network_id, change.number])


@pytest.fixture
def fitted(site, run_jobs):
    def fitted(change, method="addnode-eipfp"):
        press(site.get(home(change)), FIT, method=method)
        run_jobs()
        return load(reread(change).proposal)

    return fitted


def test_the_numbers_and_the_method_can_be_changed(site, url, change, fitted):
    assert home(change) in site.get(url("constraints")).text
    press(site.get(home(change) + "edit/?name=W"), SAVE, name="W", per=1, cell=["0.7", "0.3"])
    assert reread(change).status == Status.DRAFT
    proposal = fitted(change, "addnode")
    assert (proposal.method, query(proposal)["wet"]["yes"]) == ("addnode", pytest.approx(0.7, abs=1e-6))
    assert len(reread(change).operations) == 1


def test_a_stale_page_does_not_change_the_method(site, change):
    page = site.get(home(change))
    press(site.get(home(change) + "edit/?name=W"), SAVE, name="W", per=1, cell=["0.7", "0.3"])
    assert "has changed since" in press(page, FIT, method="addnode").text
    assert reread(change).operations[0]["method"] == "addnode-eipfp"


def test_withdrawing_gives_them_back(site, change, stated):
    assert stated() == []
    press(site.get(change.get_absolute_url()), "Withdraw")
    assert stated() == [WET | {"source": "A study"}]


def test_a_rejection_gives_them_back_without_overwriting_a_namesake(change, checked, stated, owner):
    checked(WET | {"table": [0.5, 0.5]})
    close(owner, change, Status.REJECTED)
    assert [(found["name"], found["table"]) for found in stated()] == [("W", [0.5, 0.5]), ("W (from #1)", [0.6, 0.4])]


def test_one_on_a_node_that_only_the_request_had_comes_back_with_its_numbers(site, url, network, engineer):
    on_air = {"name": "Air", "variables": ["air"], "table": [0.125, 0.875]}
    adding = op("add_node", node="air", outcomes=["clean", "dirty"])
    close(
        engineer, open_change(engineer, network, "", [adding, op("integrate", constraints=[on_air])]), Status.WITHDRAWN
    )
    assert "air clean dirty 0.125 0.875 The network cannot hold" in shown(site.get(url("constraints")))


def test_taking_one_out_gives_it_back(site, change, stated):
    press(site.get(home(change)), "Take out", remove="W")
    assert (reread(change).operations[0]["constraints"], stated()) == ([], [WET | {"source": "A study"}])


def test_taking_out_its_operation_gives_it_back(site, change, stated):
    press(site.get(change.get_absolute_url()), "Take out")
    assert (reread(change).operations, stated()) == ([], [WET | {"source": "A study"}])


def test_going_back_and_fitting_again_opens_no_request(url, checked, network):
    page = checked(WET)
    press(page, FIT, method="addnode")
    again = press(page, FIT, method="addnode")
    assert (again.wsgi_request.path, network.changes.count()) == (url("constraints"), 1)
    assert "Nothing was opened" in again.text


def test_fitting_takes_no_constraint_that_the_page_did_not_show(checked, network, stated):
    page = checked(WET)
    checked(WET | {"name": "Another"})
    press(page, FIT, method="addnode")
    assert (network.changes.count(), len(stated())) == (0, 2)


def test_the_accepted_constraints_are_fitted_again_only_by_another_method(site, url, network, meanwhile):
    meanwhile(op("integrate", constraints=[WET], method="addnode"))
    assert "nothing to fit" in press(site.get(url("constraints")), FIT, method="addnode").text
    press(site.get(url("constraints")), FIT, method="addnode-merge")
    assert [change.operations[0]["method"] for change in network.changes.all()] == ["addnode-merge", "addnode"]


def test_adding_to_a_request_follows_its_renames_and_reorders(checked, network, engineer, fitted):
    moves = [op("reorder_outcomes", node="wet", outcomes=["no", "yes"]), op("rename_node", node="wet", to="damp")]
    change = open_change(engineer, network, "", moves)
    press(checked(WET), FIT, method="addnode-eipfp", into=change.number)
    assert query(fitted(change))["damp"]["yes"] == pytest.approx(0.6, abs=1e-6)


def test_one_that_does_not_fit_a_request_stays_entered(checked, network, engineer, stated):
    change = open_change(engineer, network, "", [op("remove_node", node="slippery")])
    slip = WET | {"variables": ["slippery"]}
    assert "does not fit request #1" in press(checked(slip), FIT, method="addnode", into=change.number).text
    assert stated() == [slip]


def test_a_constraint_is_retired_and_then_stated_for_what_the_request_leaves(
    site, network, engineer, meanwhile, fitted
):
    meanwhile(op("integrate", constraints=[WET]))
    change = open_change(engineer, network, "", [op("rename_node", node="season", to="time")])
    press(site.get(home(change)), "Retire", retire="W")
    press(site.get(home(change) + "json/"), SAVE, text=json.dumps(WET | {"variables": ["time"], "table": [0.1, 0.9]}))
    assert [(found.name, found.axes) for found in fitted(change).constraints] == [("W", ("time",))]


def test_a_long_sheet_is_read_in_the_names_of_the_request(site, network, engineer, run_jobs):
    change = open_change(engineer, network, "", [op("rename_node", node="wet", to="damp")])
    text = "damp,n\nyes,1\nno,3" + "\nA footnote" * 6000
    job = site.post(home(change) + "sheet/", {"name": "R", "text": text}).context["job"]
    run_jobs()
    site.post(home(change) + "sheet/", {"job": job.pk, "enter": "on"})
    assert reread(change).operations[1]["constraints"][0]["table"] == [0.25, 0.75]
