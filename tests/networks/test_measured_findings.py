"""A number as a finding, through REST and in saved cases."""

import pytest

from elicitation.core.plan import plan
from networks.services import saved_cases
from networks.services.load_version import load
from networks.services.store_version import advance, store
from tests.support.operations import done, op, random_answers
from tests.support.rules import RULES, pond

CASE = {"name": "Deep", "evidence": {"depth": 3.5, "ponds": 2}, "target": "volume", "outcomes": ["large"]}


@pytest.fixture
def network(keep):
    return keep(done(pond(), RULES["formula"]))


def after(network, *operations):
    base, planned = network.latest, plan(load(network.latest), operations)
    version = store(network, planned.apply(random_answers(planned)), base, base.author, "Changed")
    advance(version)
    saved_cases.carry_cases(base, version, planned.working_copy.lineage)
    return saved_cases.results_on(version)[0]


def test_a_query_takes_a_number(api, engineer, network):
    def ask(number):
        return api(engineer).post(
            f"/api/v1/networks/{network.pk}/query/", {"evidence": {"depth": number}}, format="json"
        )

    assert ask(1.5).json()["probabilities"]["depth"] == {"shallow": 0, "middling": 1, "deep": 0}
    assert (ask(7).status_code, ask(True).status_code) == (400, 400)


def test_a_saved_case_keeps_its_number_so_a_split_narrows_it(api, engineer, network):
    saved = api(engineer).post(f"/api/v1/networks/{network.pk}/cases/", CASE, format="json").json()
    assert (saved["evidence"], saved["probability"]) == ({"depth": [3.5], "ponds": [2]}, pytest.approx(0.5))
    result = after(network, op("split_outcome", node="depth", outcome="deep", into=["a", "b"], cuts=[3]))
    assert (result.findings, result.verdict.probability) == (["depth = 3.5 m", "ponds = 2"], pytest.approx(1))
    assert after(network, op("set_scale", node="ponds")).findings == ["depth = 3.5 m", "ponds = two"]
    assert "holds 3.5 m" in after(network, op("remove_outcome", node="depth", outcome="b")).verdict.reason
