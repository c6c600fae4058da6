"""A network's targets: choosing them, following them through changes, and ordering questions by them."""

import pytest
from django.urls import reverse

import bayeskeep as bk
from elicitation.changes.services.open_change import open_change
from elicitation.history.services.revert_version import revert
from elicitation.panels.services.assignments import assign
from networks.core.network import Network
from networks.services.targets import set_targets
from tests.support.diagrams import umbrella
from tests.support.experts import left_for
from tests.support.networks import garden, node
from tests.support.review import in_review, merged, proposed


def reassessing(*names):
    return [{"op": "reassess", "node": name} for name in names]


def test_targets_follow_a_rename_and_come_back_after_a_revert(network, engineer, owner, api):
    client, address = api(engineer), f"/api/v1/networks/{network.pk}/targets/"
    assert client.put(address, {"targets": ["slippery", "rain"]}).json() == {
        "targets": ["slippery", "rain"],
        "revision": 2,
    }
    assert client.put(address, {"targets": []}, headers={"If-Match": '"1"'}).status_code == 409
    renaming = {"op": "rename_node", "node": "rain", "to": "showers"}
    change = in_review(engineer, network, renaming, {"op": "remove_node", "node": "slippery"})
    assert client.get(address, {"version": change.proposal_id}).json()["targets"] == ["showers"]
    merged(change, owner)
    assert client.get(address).json()["targets"] == ["showers"]
    assert client.get(address, {"version": 1}).json()["targets"] == ["slippery", "rain"]
    network.refresh_from_db()
    merged(proposed(revert(engineer, network.latest)), owner)
    assert client.get(address).json()["targets"] == ["slippery", "rain"]


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        (["wether"], 'Did you mean "weather"'),
        (["umbrella"], "Choose an ordinary chance node"),
        (["day", "day"], "more than once"),
        ("day", "must be a list"),
        ([3], "name of a node"),
        (["day"] * 11, "the limit is 10"),
    ],
)
def test_bad_targets_are_refused(targets, message):
    with pytest.raises(bk.Error, match=message):
        bk.plan(umbrella(), []).aimed_at(targets)


def test_a_step_on_an_old_page_applies_to_the_targets_as_they_now_are(network, engineer, owner, client):
    client.force_login(engineer)
    set_targets(owner, network, ["wet"])
    merged(in_review(engineer, network, {"op": "rename_node", "node": "rain", "to": "showers"}), owner)
    address = reverse("sensitivity:targets", args=[network.pk])
    for step, expected in (("add", ["wet", "showers"]), ("first", ["showers", "wet"]), ("remove", ["wet"])):
        page = client.post(address, {"step": step, "node": "rain", "version": 1}, follow=True)
        assert [target.name for target in page.context["targets"]] == expected


def test_a_rare_row_that_decides_a_case_comes_before_common_ones_that_do_not_matter():
    network = Network.of(
        "",
        [
            node("weather", "fair foul", [0.5, 0.5]),
            node("fault", "no yes", [0.9, 0.1]),
            node("alarm", "off on", [[0.9, 0.1], [0.2, 0.8]], ["fault"]),
            node("damage", "no yes", [[1, 0], [0.1, 0.9]], ["fault"]),
        ],
    )
    plan = bk.plan(network, reassessing("weather", "alarm"), evidence=[{"alarm": "on"}])
    assert [question.node for question in plan.questions] == ["weather", "alarm", "alarm"]
    aimed = plan.aimed_at(["damage"]).confirming([])
    assert [question.node for question in aimed.questions] == ["alarm", "alarm", "weather"]
    assert plan.questions[0].node == "weather"


def test_rows_are_ranked_by_their_effect_and_not_by_their_probability():
    """With heavy rain the grass is wet whatever the sprinkler does, so that season's row hardly matters."""
    sprinkler = node("sprinkler", "on off", [[0.5, 0.5]] * 3, ["rain"])
    network = garden().with_nodes([node("rain", "none light heavy", [0.1, 0.2, 0.7]), sprinkler])
    plan = bk.plan(network, reassessing("sprinkler"))
    assert [question.given["rain"] for question in plan.questions] == ["heavy", "light", "none"]
    assert [question.given["rain"] for question in plan.aimed_at(["wet"]).questions] == ["none", "light", "heavy"]


def test_a_table_behind_uniform_fillers_still_comes_before_one_that_cannot_matter():
    plan = bk.plan(garden(), reassessing("slippery", "wet", "rain")).aimed_at(["wet"])
    assert list(dict.fromkeys(question.node for question in plan.questions)) == ["wet", "rain", "slippery"]


def test_in_a_diagram_what_a_policy_is_made_from_matters():
    diagram = umbrella().with_nodes([node("mood", "good bad", [0.5, 0.5])])
    plan = bk.plan(diagram, reassessing("mood", "forecast")).aimed_at(["soaked"])
    assert [question.node for question in plan.questions] == ["forecast", "forecast", "mood"]


@pytest.mark.parametrize("tolerance", [0, 0.05])
def test_new_targets_reorder_the_questions_of_an_expert_who_has_started(network, engineer, tolerance):
    change = open_change(engineer, network, "", reassessing("season", "sprinkler"))
    expert = assign(engineer, change, "Simulated expert", tolerance=tolerance)
    for target in ("sprinkler", "rain", "sprinkler"):
        set_targets(engineer, network, [target])
        assert left_for(expert)[0].node == {"rain": "season"}.get(target, target)


def test_a_node_that_a_request_adds_can_be_a_target_before_it_is_merged(network, engineer, client):
    adding = [{"op": "add_node", "node": name, "outcomes": ["yes", "no"]} for name in ("mud", "moss")]
    change = open_change(engineer, network, "", adding)
    expert = assign(engineer, change, "Simulated expert")
    client.force_login(engineer)
    address = reverse("sensitivity:targets", args=[network.pk])
    assert f"{address}?change=1" in client.get(change.get_absolute_url() + "answers/").text
    assert left_for(expert)[0].node == "mud"
    client.post(f"{address}?change=1", {"step": "add", "node": "moss"})
    assert left_for(expert)[0].node == "moss"
    client.post(address, {"step": "add", "node": "rain", "version": 1})
    assert [target.name for target in client.get(address, {"change": 1}).context["targets"]] == ["rain", "moss"]


def test_rest_makes_a_target_of_a_node_that_a_request_adds(network, engineer, api):
    adding = [{"op": "add_node", "node": name, "outcomes": ["yes", "no"]} for name in ("mud", "moss")]
    expert = assign(engineer, open_change(engineer, network, "", adding), "Simulated expert")
    address = f"/api/v1/networks/{network.pk}/targets/"
    assert api(engineer).put(address, {"targets": ["moss"], "change": 2}).status_code == 404
    assert api(engineer).put(address, {"targets": ["moss"], "change": 1}).json()["targets"] == ["moss"]
    assert left_for(expert)[0].node == "moss"
