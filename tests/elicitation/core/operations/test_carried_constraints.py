"""Accepted constraints still hold after later changes, judged by brute force."""

import numpy as np
import pytest

from elicitation.core.plan import plan
from groundwork.errors import Error
from networks.core.constraint_json import write_constraints
from tests.support import oracle
from tests.support.networks import garden, random_network
from tests.support.operations import done, op, random_answers, with_special_cases

JOINT = {"name": "R", "variables": ["rain", "sprinkler"], "table": [0.3, 0.3, 0.02, 0.2, 0.01, 0.17]}
CONDITIONAL = {"name": "R", "variables": ["slippery"], "given": ["rain"], "table": [0.1, 0.9, 0.2, 0.8, None, None]}
GROUPED = {"name": "R", "variables": ["rain"], "groups": {"rain": [["light"], ["none"]]}, "table": [0.4, 0.6]}
MERGE = op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some")


def constrained(constraint):
    return done(garden(), op("integrate", constraints=[constraint]))


def after(network, *operations):
    made = with_special_cases(plan(network, operations))
    return made.apply(random_answers(made, concentration=3))


@pytest.mark.parametrize("seed", range(12))
def test_a_constraint_holds_for_the_sum_of_the_parts_and_given_the_old_outcomes(seed):
    network = random_network(seed, nodes=4)
    wanted = np.random.default_rng(seed).dirichlet(np.full(network["n1"].width * network["n3"].width, 4.0))
    network = done(
        network, op("integrate", constraints=[{"name": "R", "variables": ["n1", "n3"], "table": wanted.tolist()}])
    )
    changed = after(
        network,
        op("reorder_outcomes", node="n3", outcomes=network["n3"].outcomes[::-1]),
        op("split_outcome", node="n1", outcome="o0", into=["p", "q"]),
        op("add_outcomes", node="n3", outcomes=["new"]),
        op("rename_node", node="n1", to="one"),
        op("rename_outcome", node="one", outcome="o1", to="other"),
        op("add_node", node="root", outcomes=["t", "f"], children=["one"]),
    )
    found = oracle.marginal(changed, ["one", "n3"])[:, -2::-1]
    found = np.vstack([found[0] + found[1], found[2:]])
    assert found.ravel() / found.sum() == pytest.approx(wanted, abs=1e-6)


def test_a_merge_adds_the_cells():
    changed = after(constrained(JOINT), MERGE)
    assert oracle.marginal(changed, ["rain", "sprinkler"]).ravel() == pytest.approx([0.3, 0.3, 0.03, 0.37], abs=1e-6)


def test_a_conditional_constraint_follows_a_reordering_with_its_free_row():
    changed = after(constrained(CONDITIONAL), op("reorder_outcomes", node="rain", outcomes=["heavy", "none", "light"]))
    assert write_constraints(changed, changed.constraints) == [
        CONDITIONAL | {"table": [None, None, 0.1, 0.9, 0.2, 0.8]}
    ]


def test_groups_keep_their_order():
    changed = after(constrained(GROUPED), op("rename_outcome", node="rain", outcome="none", to="dry"))
    assert write_constraints(changed, changed.constraints) == [GROUPED | {"groups": {"rain": [["light"], ["dry"]]}}]


@pytest.mark.parametrize(
    ("constraint", "operation", "reason"),
    [
        (JOINT, op("remove_node", node="rain"), '"rain" has been removed'),
        (JOINT, op("remove_outcome", node="rain", outcome="heavy"), 'no longer has "heavy"'),
        (CONDITIONAL, MERGE, "that it is conditioned on"),
        (GROUPED, MERGE, "can no longer be told from"),
        (JOINT, op("add_node", node="d", kind="decision", outcomes=["t"], children=["season"]), "influences"),
    ],
)
def test_one_that_cannot_be_carried_over_must_be_restated_or_retired(constraint, operation, reason):
    network = constrained(constraint)
    with pytest.raises(Error, match=f'"R" cannot be carried over.*{reason}.*restate or retire'):
        plan(network, [operation])
    assert not after(network, operation, op("retire_constraint", name="R")).constraints


def test_restating_is_read_against_the_network_after_all_the_operations():
    restated = {"name": "R", "variables": ["slippery"], "given": ["rain"], "table": [0.1, 0.9, 0.25, 0.75]}
    changed = after(constrained(CONDITIONAL), op("integrate", constraints=[restated]), MERGE)
    assert write_constraints(changed, changed.constraints) == [restated]


@pytest.mark.parametrize("restated", [GROUPED, JOINT | {"source": "The second survey"}])
def test_a_constraint_restates_the_one_of_its_name(restated):
    changed = after(constrained(JOINT), op("integrate", constraints=[restated]))
    assert write_constraints(changed, changed.constraints) == [restated]


def test_retiring_gives_back_the_source():
    network = constrained(JOINT)
    back = done(network, op("retire_constraint", name="R"))
    assert list(back) == list(network.source)


def test_only_a_change_above_a_constraint_is_fitted_again():
    network = constrained(JOINT)
    for operation, fitted in (
        (op("reassess", node="slippery"), False),
        (op("rename_node", node="season", to="time"), False),
        (op("reassess", node="season"), True),
        (op("integrate", method="addnode"), True),
    ):
        made = plan(network, [operation])
        proposal = made.proposal(random_answers(made))
        assert (proposal.fit is not None) == fitted
        assert oracle.marginal(proposal.network, JOINT["variables"]).ravel() == pytest.approx(JOINT["table"], abs=1e-6)
