"""The worked changes to the Asia network, and the counts on alarm."""

import json

import numpy as np
import pytest

from benchmarks.questions import TARGET, experts, restore
from elicitation.core.plan import plan
from networks.core.formats import read_bytes
from networks.core.inference import query
from tests.support.networks import shared


def published(name):
    return read_bytes(shared(f"networks/{name}.bif.gz").read_bytes(), f"{name}.bif.gz").network


@pytest.mark.parametrize("index", range(5))
def test_worked_example(index):
    case, asia = json.loads(shared("examples/changes.json").read_text())["cases"][index], published("asia")
    general, made = plan(asia, case["operations"]), plan(asia, case["operations"], case["confirmations"])
    assert sum(len(question.outcomes) for question in general.questions) == case["numbers_in_general"]
    assert sum(len(question.outcomes) for question in made.questions) == case["numbers_asked"]

    ids = {(question.node, frozenset(question.given.items())): question.id for question in made.questions}
    network = made.apply({ids[a["node"], frozenset(a["given"].items())]: a["numbers"] for a in case["answers"]})
    found = query(network)
    for name, expected in case["first_outcome"].items():
        assert found[name][network[name].outcomes[0]] == pytest.approx(expected, abs=1e-9)
    assert all(np.isfinite(node.table).all() for node in network)


def test_a_new_outcome_of_intubation_costs_299_numbers_or_75():
    made = plan(published("alarm"), [{"op": "add_outcomes", "node": "INTUBATION", "outcomes": ["NEW"]}])
    assert (sum(cost.general for cost in made.costs), sum(cost.special for cost in made.costs)) == (299, 75)
    confirmed = made.confirming([offer.confirmation() for offer in made.offers])
    assert sum(len(question.outcomes) for question in made.questions) == 299
    assert sum(len(question.outcomes) for question in confirmed.questions) == 75


def test_a_simulated_expert_restores_outcomes_of_water_with_far_fewer_answers():
    sessions = [restore(expert, given_outcome=False) for expert in experts(published("water"), seed=0)]
    assert 3 * sum(session.ours for session in sessions) < sum(session.papers for session in sessions)
    assert max(session.error for session in sessions) <= TARGET
