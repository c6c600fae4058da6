import numpy as np
import pytest

import bayeskeep as bk
from groundwork import limits
from groundwork.errors import TooLarge
from integration.core import addnode_eipfp
from integration.core.solvers import jacobian
from networks.core.network import Network
from networks.core.origins import Origin, origins_of, stamps
from tests.integration.core.cases import apart, diagnosis, on, residual, weak_chain
from tests.support import oracle
from tests.support.networks import garden, node, random_network

LINKED = [0.4, 0.1, 0.1, 0.4]
MEETING = ["addnode-eipfp", "addnode-merge", "addnode-factorization", "addnode", "eipfp"]


def test_merge_adds_one_node_for_the_same_distribution():
    stated = [on("A B", LINKED, "AB"), on("B C", LINKED, "BC")]
    separate, merged = (bk.integrate(apart(), stated, method) for method in ("addnode-eipfp", "addnode-merge"))
    assert (len(separate.added_nodes), merged.added_nodes) == (2, ["constraints"])
    assert list(merged.additions[0].reasons) == ["AB", "BC"]
    np.testing.assert_allclose(oracle.joint(merged.network), oracle.joint(separate.network))


def test_merge_takes_more_nodes_where_one_would_be_too_large(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ENTRIES", 8)
    result = bk.integrate(apart(), [on("A B", LINKED, "AB"), on("B C", LINKED, "BC")], "addnode-merge")
    assert len(result.added_nodes) == 2
    assert "too large" in result.notes[0]


def test_factorization_adds_a_smaller_node():
    stated = [on("A B C", np.outer(LINKED, [0.2, 0.8]).ravel().tolist())]
    result = bk.integrate(apart(), stated, "addnode-factorization")
    assert result.network[result.added_nodes[0]].parents == ("A", "B")
    np.testing.assert_allclose(result.network["C"].table, [0.2, 0.8])
    assert residual(result.network, stated) <= 1e-6


def test_factorization_falls_back_where_the_network_links_the_parts():
    stated = [on("disease fault first", np.outer(LINKED, [0.2, 0.8]).ravel().tolist())]
    result = bk.integrate(diagnosis(), stated, "addnode-factorization")
    assert result.network[result.added_nodes[0]].parents == ("disease", "fault", "first")
    assert "merged whole" in result.notes[-1]
    assert residual(result.network, stated) <= 1e-6


def test_eipfp_says_what_the_graph_cannot_hold():
    with pytest.raises(bk.Error, match=r'did not meet "R".*"A" and "B" dependent.*addnode-eipfp') as raised:
        bk.integrate(apart(), [on("A B", LINKED), on("C", [0.1, 0.9], "S")], "eipfp")
    assert not isinstance(raised.value, bk.Conflict)


def test_only_the_stalled_constraint_gets_a_node():
    network = Network.of(
        "narrow",
        [
            node("A", "x y z", [0.3, 0.3, 0.4]),
            node("B", "yes no", [[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]], ["A"]),
            node("C", "x y z", [[0.5, 0.3, 0.2], [0.1, 0.2, 0.7]], ["B"]),
            node("D", "yes no", [0.5, 0.5]),
        ],
    )
    stated = [on("A C", (np.eye(3) * 0.7 / 3 + 0.3 / 9).ravel().tolist()), on("D", [0.1, 0.9], "S")]
    result = bk.integrate(network, stated)
    assert result.incident.inconsistent == []
    assert result.added_nodes == ["constraint_R"]
    assert "no tables were found that meet it" in result.additions[0].reasons["R"]
    assert result.network["B"] is network["B"]


@pytest.mark.parametrize("method", MEETING)
def test_sensitivities_leave_the_prevalence_alone(method):
    stated = [
        on("first", [0.7, 0.3, 0.2, 0.8], "first", given="disease"),
        on("second", [0.95, 0.05, None, None], "second", given="disease"),
    ]
    fitted = bk.integrate(diagnosis(), stated, method).network
    assert residual(fitted, stated) <= 1e-6
    assert oracle.marginal(fitted, ["disease"])[0] == pytest.approx(0.01, abs=1e-6)


@pytest.mark.parametrize("method", MEETING)
def test_a_conditional_across_a_loop_leaves_its_condition_alone(method):
    fitted = bk.integrate(diagnosis(), [on("second", [0.4, 0.6, 0.1, 0.9], given="first")], method).network
    np.testing.assert_allclose(oracle.marginal(fitted, ["first"]), oracle.marginal(diagnosis(), ["first"]), atol=1e-6)


@pytest.mark.parametrize("method", MEETING)
def test_outcomes_in_no_group_keep_their_probability(method):
    fitted = bk.integrate(garden(), [on("rain", [0.1, 0.9], groups={"rain": [["light"], ["heavy"]]})], method).network
    np.testing.assert_allclose(oracle.marginal(fitted, ["rain"]), [0.6, 0.04, 0.36])


def test_only_entries_that_moved_are_stamped_and_other_nodes_are_shared():
    network = garden()
    fitted = bk.integrate(network, [on("rain", [0.5, 0.25, 0.25, None, None, None], given="season")]).network
    assert origins_of(fitted["rain"].origins).tolist() == [[Origin.FITTED] * 3, [Origin.IMPORTED] * 3]
    assert fitted["rain"].table[1].tolist() == network["rain"].table[1].tolist()
    assert [node.name for node in fitted if node is not network[node.name]] == ["rain"]


def test_rows_of_probability_zero_keep_their_entries():
    network = garden()
    fitted = bk.integrate(network, [on("season", [1.0, 0.0]), on("wet", [0.5, 0.5], "S")]).network
    assert fitted["rain"].table[1].tolist() == network["rain"].table[1].tolist()
    assert fitted["rain"].table[0].tolist() != network["rain"].table[0].tolist()


def test_added_nodes_clash_with_no_name_or_key():
    network = apart().with_nodes([node("constraint_a_b", "x y", [0.5, 0.5], key="constraint_a_b_2")])
    result = bk.integrate(
        network, [on("A B", LINKED, "a b"), on("B C", LINKED, "a/b"), on("C", [0.5, 0.5], "β")], "addnode"
    )
    assert sorted(result.added_nodes) == ["constraint", "constraint_a_b_3", "constraint_a_b_4"]


def test_reachable_fillers_among_the_ancestors_are_refused():
    network = garden().with_nodes([node("sprinkler", "on off", [0.5, 0.5], origins=stamps((2,), Origin.NOT_ASSESSED))])
    with pytest.raises(bk.Error, match='not assessed: "sprinkler"'):
        bk.integrate(network, [on("wet", [0.5, 0.5])])
    assert bk.integrate(network, [on("rain", [0.5, 0.3, 0.2])]).residual <= 1e-6
    assert bk.integrate(bk.accept_fillers(network), [on("wet", [0.5, 0.5])]).residual <= 1e-6


def test_an_influence_diagram_changes_only_where_no_decision_reaches():
    network = bk.from_json(
        {
            "format": "bayeskeep/1",
            "name": "umbrella",
            "nodes": [
                {"name": "rain", "outcomes": ["yes", "no"], "table": [0.3, 0.7]},
                {"name": "wind", "outcomes": ["yes", "no"], "table": [0.5, 0.5]},
                {"name": "take", "kind": "decision", "outcomes": ["yes", "no"], "parents": ["wind"]},
                {"name": "wet", "outcomes": ["yes", "no"], "parents": ["take"], "table": [0.1, 0.9, 0.6, 0.4]},
                {"name": "joy", "kind": "utility", "outcomes": [], "parents": ["wet"], "table": [0, 1]},
            ],
        }
    )
    result = bk.integrate(network, [on("rain wind", LINKED)])
    assert bk.query(result.network, {"wind": "yes", "take": "no"})["rain"]["yes"] == pytest.approx(0.8)
    assert all(result.network[node.name] is node for node in network)
    with pytest.raises(bk.Error, match='decision "take" influences "wet"'):
        bk.integrate(network, [on("wet", [0.5, 0.5])])


def test_a_constraint_with_a_taken_name_restates_the_old_one():
    fitted = bk.integrate(garden(), [on("wet", [0.5, 0.5]), on("season", [0.5, 0.5], "S")]).network
    restated = bk.integrate(fitted, [on("wet", [0.4, 0.6])]).network
    assert [constraint.name for constraint in restated.constraints] == ["R", "S"]
    assert residual(restated, [on("wet", [0.4, 0.6]), on("season", [0.5, 0.5])]) <= 1e-6


def test_a_new_source_alone_restates_a_constraint():
    fitted = bk.integrate(garden(), [on("wet", [0.5, 0.5], source="A draft")]).network
    (restated,) = bk.integrate(fitted, [on("wet", [0.5, 0.5], source="The paper")]).network.constraints
    assert restated.source == "The paper"


def test_an_unknown_method_is_refused():
    with pytest.raises(bk.Error, match=r'no method "ipfp"\. Use "addnode-eipfp"'):
        bk.integrate(garden(), [], "ipfp")


def test_a_plan_past_the_memory_limit_is_refused(monkeypatch):
    network = random_network(1, nodes=60, max_parents=6)
    stated = [on("n59", [1 / network["n59"].width] * network["n59"].width)]
    monkeypatch.setattr(limits, "INFERENCE_BYTES", 1_000)
    for method in MEETING:
        with pytest.raises(TooLarge, match="would need at least"):
            bk.integrate(network, stated, method)


@pytest.mark.parametrize("method", [*MEETING, "eipfp-smooth"])
def test_progress_hears_of_every_iteration_and_can_end_the_fit(method):
    stated = [on("first", [0.3, 0.7]), on("second", [0.3, 0.7], "S")]
    heard = []
    result = bk.integrate(diagnosis(), stated, method, lambda *news: heard.append(news))
    assert {iteration for _, iteration, _ in heard} >= set(range(1, result.iterations + 1))
    assert heard[-1][2] < 1e-4

    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bk.integrate(diagnosis(), stated, method, cancel)


def test_weak_links_take_finishing_steps_unless_those_cost_too_much(monkeypatch):
    network = weak_chain()
    stated = [on("A C", [0.253, 0.247, 0.247, 0.253])]
    result = bk.integrate(network, stated)
    assert (result.added_nodes, result.history[-1].stage) == ([], "Finishing tables")
    monkeypatch.setattr(jacobian, "CHEAP_ENTRIES", 0)
    monkeypatch.setattr(addnode_eipfp, "QUICK", addnode_eipfp.QUICK._replace(work=0))
    assert "would take too long" in bk.integrate(network, stated).additions[0].reasons["R"]
    assert residual(bk.integrate(network, stated, "eipfp").network, stated) <= 1e-6
