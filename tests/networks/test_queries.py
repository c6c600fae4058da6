import pytest

from tests.networks.samples import fitted, open_order, url, with_filler
from tests.support import oracle
from tests.support.diagrams import umbrella
from tests.support.networks import garden
from tests.support.review import in_review, merged


@pytest.fixture
def reader(client, viewer):
    client.force_login(viewer)
    return client


def test_the_page_and_rest_agree_with_brute_force(reader, api, viewer, network):
    expected = pytest.approx(oracle.marginal(garden(), ["season"], {"wet": "yes", "rain": ["none", "light"]}).tolist())
    drawn = reader.get(url("beliefs", network), {"evidence.wet": "yes", "evidence.rain": ["none", "light"]}).json()
    assert drawn["probabilities"]["season"] == expected
    asked = {"evidence": {"wet": "yes", "rain": ["none", "light"]}, "nodes": ["season"]}
    [season] = api(viewer).post(url("api-query", network), asked).json()["probabilities"].values()
    assert list(season.values()) == expected


def test_impossible_evidence_names_the_findings_that_clash(reader, network):
    findings = {"evidence.season": "dry", "evidence.rain": "none", "evidence.sprinkler": "off", "evidence.wet": "yes"}
    assert reader.get(url("beliefs", network), findings).json()["clashing"] == ["rain", "sprinkler", "wet"]


@pytest.mark.parametrize(
    "asked",
    [{"evidence": []}, {"evidence": {"wet": 1}}, {"evidence": {"wet": [[]]}}, {"nodes": ["x"]}, {"evidense": {}}, []],
)
def test_bad_queries_are_refused(api, viewer, network, asked):
    assert api(viewer).post(url("api-query", network), asked).status_code == 400


def test_added_nodes_are_not_drawn_and_constrained_nodes_are_marked(reader, keep):
    value = fitted()
    assert value.observed
    network = keep(value)
    marks = {node["name"]: node["constrained"] for node in reader.get(url("structure", network)).json()["nodes"]}
    assert marks == {"season": True, "rain": False, "sprinkler": True, "wet": True, "slippery": True}
    assert reader.get(url("beliefs", network)).json()["probabilities"]["sprinkler"] == pytest.approx(
        [0.35, 0.65], abs=1e-5
    )


def test_with_a_filler_the_graph_is_drawn_and_the_query_refused(reader, keep):
    network = keep(with_filler())
    assert reader.get(url("structure", network)).json()["unassessed"] == 1
    assert '"slippery" given wet = no' in reader.get(url("beliefs", network)).json()["refusal"]


def test_an_older_version_can_be_seen_and_not_changed(client, api, network, engineer, owner):
    merged(in_review(engineer, network, {"op": "remove_node", "node": "slippery"}), owner)
    client.force_login(engineer)
    assert len(client.get(url("structure", network)).json()["nodes"]) == 4
    assert len(client.get(url("structure", network), {"version": 1}).json()["nodes"]) == 5
    assert "Propose a change" in client.get(url("node-panel", network), {"node": "wet"}).text
    assert "Propose a change" not in client.get(url("node-panel", network), {"node": "wet", "version": 1}).text
    assert [client.get(url("detail", network), {"version": v}).status_code for v in ("1", "3", "x")] == [200, 404, 404]
    rest = api(engineer)
    assert [version["number"] for version in rest.get(url("api-versions", network)).json()["results"]] == [2, 1]
    assert "slippery" in rest.post(url("api-query", network), {"version": 1}).json()["probabilities"]
    assert len(rest.get(url("api-version-network", network, 1)).json()["nodes"]) == 5


def test_a_diagram_is_solved(reader, api, viewer, keep):
    network = keep(umbrella())
    drawn = reader.get(url("beliefs", network)).json()
    assert (drawn["expectedUtility"], drawn["utilities"]["comfort"]) == pytest.approx((80.3, 80.3))
    assert drawn["probabilities"]["umbrella"] == pytest.approx([0.69, 0.31])
    assert "80.3" in reader.get(url("policy", network), follow=True).text
    rules = api(viewer).post(url("api-solve", network), {}).json()["policies"]["umbrella"]
    assert [(rule["given"], rule["choice"]) for rule in rules] == [
        ({"forecast": "dry"}, "leave"),
        ({"forecast": "wet"}, "take"),
    ]
    for name in umbrella().nodes:
        assert reader.get(url("node-panel", network), {"node": name}).status_code == 200


def test_an_open_order_is_asked_for(reader, api, viewer, keep):
    network, order = keep(open_order()), {"order": ["right", "left"]}
    assert reader.get(url("beliefs", network)).json()["needsOrder"]
    assert "In which order" in reader.get(url("policy", network), follow=True).text
    twice = reader.get(url("policy", network), {"order": ["left", "left"]}, follow=True)
    assert "must list each decision once" in twice.text
    assert reader.get(url("beliefs", network), order).json()["expectedUtility"] == 5
    assert api(viewer).post(url("api-solve", network), {}).status_code == 400
    assert api(viewer).post(url("api-solve", network), order).json()["expected_utility"] == 5


def test_rest_reads_and_queries_a_proposal_by_its_id(api, viewer, engineer, network, keep):
    row = {"given": {}, "numbers": [0.1, 0.9]}
    asked = {
        "version": str(in_review(engineer, network, {"op": "set_rows", "node": "season", "rows": [row]}).proposal_id)
    }
    found = api(viewer).post(url("api-query", network), asked).json()
    assert (found["version"], list(found["probabilities"]["season"].values())) == (None, pytest.approx([0.1, 0.9]))
    root = f"/api/v1/networks/{network.pk}/"
    [read] = api(viewer).get(root + "rows/", asked | {"node": "season"}).json()["results"]
    assert (read["numbers"], read["versions"]) == ([0.1, 0.9], [0, 0])
    assert {api(viewer).get(root + path, asked).status_code for path in ("nodes/", "unassessed/", "cases/")} == {200}
    assert api(viewer).post(url("api-query", keep(garden())), asked).status_code == 404


def test_rest_solves_a_proposal(api, viewer, engineer, keep):
    network = keep(umbrella())
    decision = next(node.name for node in umbrella() if node.kind == "decision")
    proposal = in_review(engineer, network, {"op": "rename_node", "node": decision, "to": "choice"}).proposal_id
    found = api(viewer).post(url("api-solve", network), {"version": str(proposal)}).json()
    assert (found["version"], list(found["policies"])) == (None, ["choice"])
