"""The form asks how many have something, and works out how many do not."""

import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew


@pytest.mark.parametrize(("outcomes", "rest"), [(["no", "yes"], 0), (["yes", "no"], 1), (["red", "green"], 1)])
def test_the_absent_outcome_of_a_new_node_is_the_rest(network, engineer, client, outcomes, rest):
    change = open_change(engineer, network, "Mud", [{"op": "add_node", "node": "mud", "outcomes": outcomes}])
    link = renew(engineer, assign(engineer, change, "Simulated expert"))
    assert client.get(f"/answer/{link.secret}/questions/", follow=True).context["card"].remainder == rest
