from dataclasses import replace

import pytest

import bayeskeep as bk
from integration.core.fit import fit, needs_fit, refit
from networks.core.constraint_json import read_constraints
from tests.integration.core.cases import bits, on, residual
from tests.support.networks import garden, node

METHOD = "addnode-eipfp"
STATED = [on("season sprinkler", [0.3, 0.2, 0.05, 0.45]), on("rain", [0.5, 0.3, 0.2], "S")]


def refitted(change, stated=STATED, method=METHOD):
    """Whether the change took a fit. Either way the result must be what a fit gives."""
    before = bk.integrate(garden(), STATED).network
    source, heard = change(before.source), []
    constraints = read_constraints(source, stated)
    after = refit(before, source, constraints, method, lambda *news: heard.append(news))
    assert bits(after) == bits(fit(source, constraints, method).network)
    assert after.source is source
    assert residual(after, stated) <= 1e-6
    assert needs_fit(before, source, constraints, method) == bool(heard)
    return bool(heard)


def test_a_change_below_the_constraints_needs_no_fit():
    assert not refitted(lambda n: n.with_nodes([node("slippery", "yes no", [0.5, 0.5])]))


def test_renames_need_no_fit():
    def rename(network):
        season = replace(network["season"], name="time", outcomes=("summer", "winter"))
        return network.with_nodes([season, replace(network["rain"], parents=("time",))], without=["season"])

    assert not refitted(rename, [STATED[0] | {"variables": ["time", "sprinkler"]}, STATED[1]])


@pytest.mark.parametrize("new", [node("season", "dry wet", [0.5, 0.5]), node("constraint_R", "x y", [0.5, 0.5])])
def test_a_changed_ancestor_or_a_taken_name_needs_a_fit(new):
    assert refitted(lambda network: network.with_nodes([new]))


def test_other_constraints_or_another_method_need_a_fit():
    assert refitted(lambda network: network, STATED[:1])
    assert refitted(lambda network: network, method="addnode")
    assert not refitted(lambda network: network, [])


def test_untouched_nodes_are_shared_with_the_network_before():
    before = bk.integrate(garden(), STATED).network
    after = refit(before, before.source.with_nodes([], without=["slippery"]), before.constraints, METHOD)
    assert all(node is before[node.name] for node in after)


def test_added_nodes_that_came_without_constraints_stay_true():
    orphan = replace(bk.integrate(garden(), STATED[:1]).network, constraints=(), fitted_from=None)
    result = bk.integrate(orphan, [on("slippery", [0.5, 0.5, 0.1, 0.9], "T", given="wet")])
    assert residual(result.network, STATED[:1]) <= 1e-6
    assert result.network.source is orphan
