from dataclasses import replace

import numpy as np
import pytest

from groundwork.errors import Error
from networks.core.formats import read_bytes
from networks.core.inference import (
    Impossible,
    OpenOrder,
    expected_utility,
    families,
    joint,
    marginals,
    probability,
    query,
    solve,
    utilities,
    with_random_decisions,
)
from networks.core.network import Network
from networks.core.validation import checked
from tests.support import oracle
from tests.support.diagrams import brute_best, decision, random_diagram, umbrella, utility, weighted_sum
from tests.support.networks import garden, node, shared


@pytest.mark.parametrize("seed", range(80))
def test_random_diagrams_agree_with_brute_force_over_policies(seed):
    diagram = checked(random_diagram(seed))
    solution = solve(diagram, order=["d0", "d1"])
    assert solution.expected_utility == pytest.approx(brute_best(diagram))
    for name, found in marginals(diagram, order=["d0", "d1"]).items():
        np.testing.assert_allclose(found, oracle.marginal(solution.network, [name]))


@pytest.mark.parametrize(
    ("file", "best"),
    [
        ("agrum_OilWildcatter.xml", 22.5),
        ("agrum_ClemenFigure04.12.xml", 4.6348),
        ("agrum_Pinball.xml", 276.25),
        ("agrum_Pinball.xdsl", 276.25),
    ],
)
def test_published_diagrams(file, best):
    diagram = read_bytes(shared(f"files/{file}").read_bytes(), file).network
    assert solve(diagram).expected_utility == pytest.approx(best, abs=5e-5)


def test_a_policy_looks_only_at_what_matters():
    solution = solve(umbrella())
    assert solution.expected_utility == pytest.approx(80.3)
    dry, wet = solution.rules("umbrella")
    assert (dry.given, dry.choice, wet.given, wet.choice) == ({"forecast": "dry"}, "leave", {"forecast": "wet"}, "take")
    assert wet.probability == pytest.approx(0.31)
    assert wet.utilities == pytest.approx({"leave": 7 / 0.31, "take": 17.3 / 0.31})
    with pytest.raises(Error, match='"day" is not a decision'):
        solution.rules("day")


def guessing():
    """The first decision sees a coin, and the second is paid for guessing it. No arc orders them."""
    return Network.of(
        "guessing",
        [
            node("coin", "heads tails", [0.5, 0.5]),
            decision("look", "now", ["coin"]),
            decision("guess", "heads tails"),
            utility("prize", [[1, 0], [0, 1]], ["coin", "guess"]),
        ],
    )


def test_a_decision_remembers_what_earlier_ones_observed():
    assert solve(guessing().with_nodes([decision("guess", "heads tails", ["look"])])).expected_utility == 1
    assert solve(guessing(), ["look", "guess"]).expected_utility == 1
    assert solve(guessing(), ["guess", "look"]).expected_utility == 0.5


def test_an_open_order_is_asked_for_only_where_the_answer_needs_it():
    for ask in (solve, expected_utility):
        with pytest.raises(OpenOrder, match=r"Add an arc .* order=") as refusal:
            ask(guessing())
        assert sorted(refusal.value.decisions) == ["guess", "look"]
    assert query(guessing()) == {"coin": {"heads": 0.5, "tails": 0.5}}
    assert expected_utility(guessing(), {"guess": "heads"}) == 0.5
    assert joint(with_random_decisions(guessing()), ["coin", "guess"]).tolist() == [[0.25, 0.25]] * 2


@pytest.mark.parametrize(
    ("order", "message"),
    [(["look"], "each decision once"), ("look", "each decision once"), (["guess", "look"], "cannot be decided before")],
)
def test_a_wrong_order_is_refused(order, message):
    with pytest.raises(Error, match=message):
        solve(guessing().with_nodes([decision("guess", "heads tails", ["look"])]), order)


def test_queries_follow_the_best_policy():
    assert list(query(umbrella())) == ["weather", "forecast", "day", "soaked"]
    assert query(umbrella())["soaked"]["yes"] == pytest.approx(0.06)
    assert probability(umbrella(), {"soaked": "yes"}) == pytest.approx(0.06)
    np.testing.assert_allclose(marginals(umbrella(), nodes=["umbrella"])["umbrella"], [0.69, 0.31])
    np.testing.assert_allclose(families(umbrella(), ["comfort"])["comfort"], [[[0.63], [0.07]], [[0.06], [0.24]]])


def test_findings_do_not_reach_the_one_who_decides():
    assert query(umbrella(), {"weather": "rain"})["soaked"]["yes"] == pytest.approx(0.2)
    with pytest.raises(Impossible, match=r"forecast = wet and soaked = yes .* follow the best policy"):
        query(umbrella(), {"forecast": "wet", "soaked": "yes"})
    with pytest.raises(Impossible, match="umbrella = take and soaked = yes"):
        query(umbrella(), {"umbrella": "take", "soaked": "yes"})


def test_setting_a_decision_says_nothing_about_its_parents():
    found = query(umbrella(), {"umbrella": "leave"})
    assert (found["forecast"]["wet"], found["soaked"]["yes"]) == pytest.approx((0.31, 0.3))
    assert query(umbrella(), {"umbrella": "leave", "forecast": "wet"})["soaked"]["yes"] == pytest.approx(0.24 / 0.31)
    assert probability(umbrella(), {"umbrella": "leave"}) == pytest.approx(1)


def test_a_later_decision_makes_the_best_of_an_earlier_one_that_is_set():
    payoff = utility("payoff", [[3, 0], [1, 2]], ["first", "second"])
    diagram = Network.of("two", [decision("first", "a b"), decision("second", "a b", ["first"]), payoff])
    assert (expected_utility(diagram), expected_utility(diagram, {"first": "b"})) == (3, 2)
    assert [(rule.choice, rule.probability) for rule in solve(diagram).rules("second")] == [("a", 1), ("b", 0)]


def test_each_utility_has_its_expected_value():
    diagram = umbrella().with_nodes(
        [utility("bulk", [0, 1], ["umbrella"]), weighted_sum("all", comfort=2.0, bulk=-1.0)]
    )
    assert utilities(diagram) == pytest.approx({"comfort": 80.3, "bulk": 0.31, "all": 160.29})


def test_a_huge_penalty_hides_no_small_difference():
    diagram = Network.of("penalty", [decision("d", "ruin fair good"), utility("u", [-1e20, 1, 1.001], ["d"])])
    assert solve(diagram).rules("d")[0].choice == "good"


def test_the_policy_observes_added_nodes():
    added = node("constraint", "true false", [[0.01, 0.99], [1, 0]], ["weather"])
    diagram = replace(umbrella().with_nodes([added]), observed={"constraint": "true"})
    assert [rule.choice for rule in solve(diagram).rules("umbrella")] == ["take"] * 2
    with pytest.raises(Error, match='A decision influences "soaked"'):
        solve(replace(umbrella(), observed={"soaked": "no"}))


def test_what_a_diagram_cannot_answer():
    with pytest.raises(Error, match="nothing to solve"):
        solve(garden())
    with pytest.raises(Error, match='"comfort" is a utility'):
        query(umbrella(), {"comfort": "high"})
    with pytest.raises(Error, match='"comfort" is a utility'):
        joint(umbrella(), ["comfort"])
    with pytest.raises(Error, match="one outcome only"):
        query(umbrella(), {"umbrella": ["take", "leave"]})
