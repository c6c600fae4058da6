"""Both papers' jobs on a published network, by a program that has only a token."""

import pytest

from tests.support.networks import shared
from tests.support.rest_steps import answer_through_rest, checked, review_of

CONSTRAINTS = [
    {"name": "Together", "variables": ["HYPOVOLEMIA", "LVFAILURE"], "table": [0.04, 0.16, 0.02, 0.78]},
    {"name": "Pressure", "variables": ["BP"], "table": [0.45, 0.2, 0.35]},
]


def test_an_outcome_is_added_and_constraints_are_integrated(server):
    api = server.user("owner").api
    file = ("alarm.bif.gz", shared("networks/alarm.bif.gz").read_bytes())
    network = f"networks/{checked(api.post('networks/', files={'file': file}))['id']}/"

    def opened(operation):
        change = checked(api.post(network + "changes/", json={"operations": [operation]}))
        return f"{network}changes/{change['number']}/", change["cost"]

    change, cost = opened({"op": "add_outcomes", "node": "INTUBATION", "outcomes": ["TRACHEOSTOMY"]})
    assert (cost["in_general"], cost["with_special_cases"]) == (299, 75)
    assert answer_through_rest(api, change) == 75
    assert checked(api.post(change + "merge/", json={"digest": review_of(api, change)["digest"]}))["version"] == 2

    check = checked(api.post(network + "constraints/check/", json={"constraints": CONSTRAINTS}))
    found = api.finished(check["id"])["result"]
    assert (found["consistent"], found["inconsistent"]) == (["Pressure"], ["Together"])
    change, _ = opened({"op": "integrate", "constraints": CONSTRAINTS})
    review = review_of(api, change)
    assert review["report"]["residual"] <= 1e-6
    checked(api.post(change + "merge/", json={"digest": review["digest"], "acknowledged": True}))

    given = checked(api.post(network + "query/", json={"evidence": {"LVFAILURE": "TRUE"}}))["probabilities"]
    assert given["HYPOVOLEMIA"]["TRUE"] == pytest.approx(0.04 / 0.06, abs=1e-4)
    prior = checked(api.post(network + "query/", json={}))["probabilities"]
    assert list(prior["BP"].values()) == pytest.approx([0.45, 0.2, 0.35], abs=1e-6)
