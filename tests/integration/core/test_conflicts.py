import json
import pickle
from itertools import combinations

import numpy as np
import pytest
import scipy

import bayeskeep as bk
from groundwork.errors import Conflict
from integration.core.conflicts import feasibility
from integration.core.conflicts.compromise import compromise
from integration.core.fit import check, fit
from integration.core.solvers import likelihoods
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.network import Network
from tests.integration.core.cases import apart, diagnosis, feasible, on, residual
from tests.support import oracle
from tests.support.networks import garden, node, random_network


def conflict_of(network, stated):
    with pytest.raises(Conflict) as raised:
        check(network, read_constraints(network, stated))
    return raised.value


def copies():
    """A → B → C, each a copy of the one before."""
    same = [[1, 0], [0, 1]]
    return Network.of(
        "copies",
        [node("A", "x y", [0.5, 0.5]), node("B", "x y", same, ["A"]), node("C", "x y", same, ["B"])],
    )


def gap_by_brute_force(network, stated):
    """The least residual of joint constraints, by a linear program over the full joint."""
    possible = np.nonzero(oracle.joint(network))
    index = dict(zip(oracle.names(network), possible, strict=True))
    cells = [np.ravel_multi_index([index[v] for v in c["variables"]], network.sizes(c["variables"])) for c in stated]
    sums = np.vstack([np.arange(len(c["table"]))[:, None] == cell for c, cell in zip(stated, cells, strict=True)])
    wanted, ones = np.concatenate([c["table"] for c in stated]), np.ones((len(sums), 1))
    cost = np.append(np.zeros(sums.shape[1]), 1)
    bands = np.block([[1.0 * sums, -ones], [-1.0 * sums, -ones]])
    return scipy.optimize.linprog(cost, bands, np.append(wanted, -wanted), [1 - cost], [1]).fun


@pytest.mark.slow
def test_random_constraints_are_met_or_refuted_by_a_minimal_set():
    conflicts = 0
    for seed in range(60):
        rng, network = np.random.default_rng(seed), random_network(seed, zeros=0.3 * (seed % 2))
        stated = []
        for i in range(3):
            names = rng.choice(sorted(network.nodes), rng.integers(1, 3), replace=False).tolist()
            table = oracle.marginal(network, names).ravel() * rng.lognormal(0, 1, np.prod(network.sizes(names)))
            stated.append(on(" ".join(names), (table / table.sum()).tolist(), f"R{i}"))
        if gap_by_brute_force(network, stated) < 1e-7:
            assert residual(bk.integrate(network, stated).network, stated) <= 1e-6, seed
            continue
        with pytest.raises(Conflict) as raised:
            bk.integrate(network, stated)
        named = [constraint for constraint in stated if constraint["name"] in raised.value.constraints]
        assert 1e-6 < raised.value.detail["gap"] <= gap_by_brute_force(network, named) + 1e-7, seed
        assert all(gap_by_brute_force(network, rest) < 1e-6 for rest in combinations(named, len(named) - 1)), seed
        conflicts += 1
    assert 20 < conflicts < 55


def test_real_disagreement_names_cells_and_the_gap():
    conflict = conflict_of(apart(), [on("A", [0.9, 0.1], "P"), on("A", [0.7, 0.3], "Q"), on("B", [0.2, 0.8])])
    assert (conflict.constraints, conflict.detail["kind"]) == (["P", "Q"], "disagreement")
    assert conflict.detail["gap"] == pytest.approx(0.1)
    assert 'A = yes is 0.9 by "P" and 0.7 by "Q"' in str(conflict)
    assert all(abs(cell["stated"] - cell["nearest"]) == pytest.approx(0.1) for cell in conflict.detail["cells"])
    assert json.loads(json.dumps(conflict.detail)) == conflict.detail
    assert pickle.loads(pickle.dumps(conflict)).detail == conflict.detail


@pytest.mark.parametrize(
    ("marginal", "table", "kind"),
    [
        ([0.33, 0.67], [0.17, 0.17, 0.33, 0.33], "rounding"),
        ([0.3312, 0.6688], [0.1701, 0.1702, 0.3297, 0.33], "disagreement"),
    ],
)
def test_rounding_is_judged_by_the_decimals_given(marginal, table, kind):
    assert conflict_of(apart(), [on("A", marginal), on("A B", table, "S")]).detail["kind"] == kind


def test_disagreement_within_the_tolerance_is_no_conflict():
    stated = [on("A", [0.3, 0.7]), on("A B", [0.0000011, 0.3000011, 0.3, 0.3999978], "S")]
    assert residual(bk.integrate(apart(), stated).network, stated) <= 1e-6


@pytest.mark.parametrize("method", ["addnode-eipfp", "addnode-merge", "addnode-factorization", "addnode", "eipfp"])
def test_conditional_constraints_conflict(method):
    stated = [on("first", [0.7, 0.3, 0.1, 0.9], given="disease"), on("first", [0.8, 0.2], "S")]
    with pytest.raises(Conflict) as raised:
        bk.integrate(diagnosis(), stated, method)
    assert raised.value.constraints == ["R", "S"]
    assert raised.value.detail["gap"] == pytest.approx(0.05, abs=1e-3)


@pytest.mark.parametrize("other", [on("disease", [1.0, 0.0], "S"), on("first", [0.7, 0.3], "S")])
@pytest.mark.parametrize("method", ["addnode", "addnode-eipfp"])
def test_a_stated_row_cannot_be_met_by_making_it_impossible(other, method):
    with pytest.raises(Conflict) as raised:
        bk.integrate(diagnosis(), [on("first", [0.7, 0.3, 0.1, 0.9], given="disease"), other], method)
    assert raised.value.constraints == ["R", "S"]
    assert raised.value.detail["rows"] == [{"constraint": "R", "given": {"disease": "no"}}]


def test_a_row_that_is_stated_to_be_very_rare_is_no_conflict():
    stated = [on("first", [0.7, 0.3, 0.1, 0.9], given="disease"), on("disease", [1e-10, 1 - 1e-10], "S")]
    assert residual(bk.integrate(diagnosis(), stated).network, stated) <= 1e-6


def test_a_conflict_that_only_the_networks_zeros_make():
    conflict = conflict_of(copies(), [on("A", [0.2, 0.8]), on("C", [0.3, 0.7], "S")])
    assert conflict.constraints == ["R", "S"]
    assert "in this network, whose tables rule out" in str(conflict)


def test_an_impossible_cell_names_the_entries_that_rule_it_out():
    conflict = conflict_of(copies(), [on("A C", [0.4, 0.2, 0.0, 0.4])])
    assert conflict.detail["kind"] == "impossible cell"
    assert [cell["outcomes"] for cell in conflict.detail["cells"]] == [{"A": "x", "C": "y"}]
    assert conflict.detail["entries"] == [
        {"node": "C", "given": {"B": "x"}, "outcome": "y"},
        {"node": "B", "given": {"A": "x"}, "outcome": "y"},
    ]


def test_a_row_for_an_impossible_condition_must_be_left_free():
    table = [0.5, 0.5] * 4
    conflict = conflict_of(copies(), [on("C", table, given="A B")])
    assert conflict.detail["rows"] == [
        {"constraint": "R", "given": {"A": "x", "B": "y"}},
        {"constraint": "R", "given": {"A": "y", "B": "x"}},
    ]
    assert "Leave the row free" in str(conflict)


def test_a_conflict_among_many_constraints_on_a_large_network():
    network = random_network(3, nodes=40, max_parents=2, max_outcomes=2)
    stated = [on(f"n{i} n{i + 1}", [0.35, 0.15, 0.15, 0.35], f"R{i}") for i in range(30)]
    stated.append(on("n4 n6", [0.15, 0.35, 0.35, 0.15], "odd"))
    assert conflict_of(network, stated).constraints == ["R4", "R5", "odd"]


@pytest.mark.parametrize(
    ("network", "stated"),
    [
        (apart(), [on("A", [1.0, 0.0]), on("A", [0.0, 1.0], "S")]),
        (apart(), [on(pair, [0.5, 0, 0, 0.5], pair) for pair in ("A B", "B C")] + [on("A C", [0, 0.5, 0.5, 0])]),
        (copies(), [on("A C", [0.4, 0.2, 0.0, 0.4])]),
        (copies(), [on("C", [0.5, 0.5] * 4, given="A B")]),
        (copies(), [on("C", [None, None, 0.5, 0.5, None, None, None, None], given="A B")]),
        (diagnosis(), [on("first", [0.7, 0.3, 0.1, 0.9], given="disease"), on("disease", [1.0, 0.0], "S")]),
        (diagnosis(), [on("first", [0.7, 0.3, 0.1, 0.9], given="disease"), on("first", [0.8, 0.2], "S")]),
    ],
)
def test_a_compromise_can_be_accepted_and_met(network, stated):
    offer = compromise(network, read_constraints(network, stated))
    accepted = json.loads(json.dumps(offer.as_json(), allow_nan=False))["constraints"]
    assert offer.softenings
    assert residual(bk.integrate(network, accepted).network, accepted) <= 1e-6


def test_a_compromise_says_what_it_drops_and_what_it_leaves_free():
    impossible = on("C", [None, None, 0.5, 0.5, None, None, None, None], given="A B")
    offer = bk.compromise(copies(), [impossible])
    assert (offer["constraints"], offer["dropped"]) == ([], ["R"])
    offer = bk.compromise(copies(), [on("C", [1, 0, 0.5, 0.5, None, None, 0, 1], given="A B")])
    assert (offer["dropped"], offer["softened"][0]["freed_cells"]) == ([], 2)


def test_a_compromise_keeps_the_stated_numbers_and_their_source():
    offer = bk.compromise(apart(), [on("A", [0.9, 0.1], source="The paper"), on("A", [0.7, 0.3], "S")])
    shown = bk.report(bk.integrate(apart(), offer["constraints"]))["constraints"][0]
    assert (shown["source"], shown["softened"]) == ("The paper", True)
    assert [cell["stated"] for cell in shown["cells"]] == [0.9, 0.1]
    assert 0.7 < shown["cells"][0]["target"] < 0.9


def test_a_compromise_moves_only_what_clashes_and_rounding_only_a_little():
    stated = [
        on("season", [0.33, 0.67]),
        on("season sprinkler", [0.17, 0.17, 0.33, 0.33], "S"),
        on("wet", [0.5, 0.5], "T"),
    ]
    constraints = read_constraints(garden(), stated)
    offer = compromise(garden(), constraints)
    assert offer.constraints[2] is constraints[2]
    first, second = offer.as_json()["softened"]
    assert max(first["largest_change"], second["largest_change"]) < 0.006
    assert first["cells"][0] == {
        "outcomes": {"season": "dry"},
        "stated": 0.33,
        "softened": pytest.approx(0.335, abs=1e-3),
    }


@pytest.mark.slow
def test_compromises_between_random_constraints_are_met():
    for seed in range(6):
        network, _, constraints = feasible(seed, conditional=0.5, grouped=0.3, partial=0.2)
        rng, stated = np.random.default_rng(seed), write_constraints(network, constraints * 2)
        for i, (entry, constraint) in enumerate(zip(stated, constraints * 2, strict=True)):
            rows = rng.dirichlet(np.ones(constraint.rows.shape[1]), len(constraint.rows))
            entry.update(name=f"R{i}", table=rows.ravel().tolist())
        offer = compromise(network, read_constraints(network, stated))
        assert residual(fit(network, offer.constraints).network, offer.as_json()["constraints"]) <= 1e-6, seed


def test_conditional_constraints_that_leave_a_row_very_rare_are_met():
    """Only a probability near 1e-8 for A = no can reconcile them."""
    stated = [
        on("B", [7.4e-7, 1 - 7.4e-7, 0.94, 0.06], given="A"),
        on("B", [7.68e-7, 1 - 7.68e-7], "S"),
        on("C", [0.05, 0.95, 0.999, 0.001], "T", given="A"),
    ]
    assert residual(bk.integrate(apart(), stated, "addnode").network, stated) <= 1e-6


def test_when_the_iterations_stall_a_linear_program_chooses_the_conditions(monkeypatch):
    stated = [on("B", [0.2, 0.8, 0.21, 0.79], given="A"), on("B", [0.209, 0.791], "S")]
    monkeypatch.setattr(likelihoods, "finish_likelihoods", lambda *_: None)
    monkeypatch.setattr(likelihoods, "LONGEST_STEP", 0)
    result = bk.integrate(apart(), stated, "addnode")
    assert "a linear program chose" in result.notes[0]
    assert residual(result.network, stated) <= 1e-6


def test_groups_whose_nearest_solution_is_past_all_arithmetic_are_met():
    """The minimum of the I-divergence would need likelihoods that differ by more than a factor of 1e300."""
    rows = [[0.41, 0.52, 0.07], [0.42, 0.14, 0.44], [0.22, 0.42, 0.36]]
    network = Network.of("rare", [node("A", "x y z", [0.39, 0.25, 0.36]), node("B", "x y z", rows, ["A"])])
    stated = [
        on("A B", [1.08e-4, 0.016578, 1e-6, 0.976829, 8.55e-4, 0.005629], groups={"B": [["z"], ["y"]]}),
        on("A", [0.976647, 0.023268, 8.5e-5], "S"),
    ]
    result = bk.integrate(network, stated, "addnode")
    assert residual(result.network, stated) <= 1e-6
    assert "a linear program chose" in result.notes[0]
    assert bk.query(result.network)["B"]["x"] > 0


def test_a_conflict_is_proved_before_the_patient_try():
    heard = []
    stated = [on("A B", [0.4, 0.1, 0.1, 0.4]), on("A", [0.7, 0.3], "S")]
    with pytest.raises(Conflict):
        bk.integrate(apart(), stated, "addnode", lambda _stage, iterations, _residual: heard.append(iterations))
    assert max(heard) < 25


def test_a_stall_without_a_proof_is_no_conflict(monkeypatch):
    monkeypatch.setattr(feasibility, "BAG_ENTRIES", 0)
    with pytest.raises(bk.Error, match="ran out of time") as raised:
        bk.integrate(apart(), [on("A", [0.9, 0.1]), on("A", [0.7, 0.3], "S")])
    assert not isinstance(raised.value, bk.Conflict)
