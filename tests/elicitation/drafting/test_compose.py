import json

import pytest
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from elicitation.drafting.pages.operation_forms import NEW_FORMS
from networks.services.creation import create_example
from tests.support.html_forms import form_in
from tests.support.networks import garden, random_network
from tests.support.operations import changed, op
from tests.support.review import in_review, merged, reread

WET = {"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}
TYPED = [
    (
        {"outcomes": ["hail, or sleet", "", " snow "]},
        op("add_outcomes", node="rain", outcomes=["hail, or sleet", "snow"]),
    ),
    ({"outcome": "light", "into": ["a", "b"]}, op("split_outcome", node="rain", outcome="light", into=["a", "b"])),
    (
        {"node": "frost", "kind": "chance", "outcomes": ["yes", "no"], "parents": ["Season"], "children": ["wet", ""]},
        op("add_node", node="frost", kind="chance", outcomes=["yes", "no"], parents=["season"], children=["wet"]),
    ),
    ({"parent": "season", "child": "wet"}, op("add_arc", parent="season", child="wet")),
    ({"given-season": "dry"}, op("reassess", node="rain", given={"season": "dry"}, only_fillers=False)),
    (
        {"outcomes": ["light", "heavy"], "into": "some"},
        op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some"),
    ),
    ({"nodes": ["rain", "Wet"], "colour": "blue"}, op("set_colour", nodes=["rain", "wet"], colour="blue")),
    ({"nodes": ["rain"], "group": "Weather"}, op("set_group", nodes=["rain"], group="Weather")),
    ({"references": ["A, 2020", ""]}, op("set_references", node="rain", references=["A, 2020"])),
    ({"parent": "rain", "child": "wet", "reason": "Open"}, op("set_reason", parent="rain", child="wet", reason="Open")),
    ({"ordered": "on"}, op("set_scale", node="rain", ordered=True)),
    (
        {"parent": "wet", "child": "slippery", "direction": "rising"},
        op("set_direction", parent="wet", child="slippery", direction="rising"),
    ),
    (
        {"rule": "any", "when-season": "wet", "then": "heavy", "otherwise": "none"},
        op("set_rule", node="rain", rule="any", when={"season": ["wet"]}, then="heavy", otherwise="none"),
    ),
    ({"outcome": "heavy"}, op("remove_outcome", node="rain", outcome="heavy")),
    ({}, op("remove_node", node="rain")),
    ({"parent": "rain", "child": "wet"}, op("remove_arc", parent="rain", child="wet")),
    ({"parent": "rain", "child": "wet"}, op("reverse_arc", parent="rain", child="wet")),
    ({"to": "showers"}, op("rename_node", node="rain", to="showers")),
    ({"outcome": "none", "to": "dry"}, op("rename_outcome", node="rain", outcome="none", to="dry")),
    (
        {"place-none": 3, "place-light": 1, "place-heavy": 2},
        op("reorder_outcomes", node="rain", outcomes=["light", "heavy", "none"]),
    ),
    (
        {"title": "Rain", "title-heavy": "A lot"},
        op("edit_node", node="rain", title="Rain", outcome_titles={"heavy": "A lot"}),
    ),
    ({}, op("accept_fillers", node="rain")),
    ({"name": "W"}, op("retire_constraint", name="W")),
]


@pytest.fixture
def page(client, engineer):
    client.force_login(engineer)
    return client


def new(network, op, node="rain"):
    return f"{reverse('changes:new', args=[network.pk])}?op={op}&node={node}"


def test_every_form_is_tried():
    assert {operation["op"] for _, operation in TYPED} == set(NEW_FORMS)


@pytest.mark.parametrize(("typed", "operation"), TYPED, ids=[operation["op"] for _, operation in TYPED])
def test_a_form_opens_a_request_with_its_operation(page, keep, typed, operation):
    network = keep(changed(garden(), op("integrate", constraints=[WET])))
    assert page.get(new(network, operation["op"])).status_code == 200
    assert page.post(new(network, operation["op"]), typed, follow=True).status_code == 200
    assert network.changes.get().operations == [operation]


def test_the_cost_shows_while_typing_and_stores_nothing(page, network):
    response = page.post(new(network, "add_outcomes"), {"outcomes": ["hail"]}, headers={"HX-Request": "true"})
    cost = response.context["cost"]
    assert [(t.node, t.in_general, t.with_special_cases) for t in cost.tables] == [("rain", 6, 2), ("wet", 8, 2)]
    assert not network.changes.exists()


def test_a_refusal_says_why_and_keeps_what_was_typed(page, network):
    response = page.post(new(network, "add_arc"), {"parent": "wet", "child": "season", "request-reason": "Because"})
    assert "cycle" in response.text
    assert 'value="season"' in response.text
    assert "Because" in response.text
    assert not network.changes.exists()


def test_an_unknown_node_is_asked_for_again(page, network):
    assert "Did you mean &quot;rain&quot;?" in page.get(new(network, "add_outcomes", "rian")).text


def test_a_constraint_that_cannot_follow_is_retired_in_the_same_form(page, keep):
    network = keep(changed(garden(), op("integrate", constraints=[WET])))
    assert "restate or retire" in page.post(new(network, "remove_node", "wet")).text
    page.post(new(network, "remove_node", "wet"), {"retire": ["W"]})
    assert [operation["op"] for operation in network.changes.get().operations] == ["remove_node", "retire_constraint"]


def test_an_operation_that_is_refused_at_the_end_can_go_first(page, network, engineer):
    change = open_change(engineer, network, "Hail", [op("add_outcomes", node="rain", outcomes=["hail"])])
    add = f"{reverse('changes:add', args=[network.pk, change.number])}?op=reverse_arc"
    assert "Put it before operation 1" in page.post(add, {"parent": "season", "child": "rain"}).text
    change.refresh_from_db()
    assert (len(change.operations), change.revision) == (1, 1)
    page.post(add + "&at=0", {"parent": "season", "child": "rain"})
    change.refresh_from_db()
    assert [operation["op"] for operation in change.operations] == ["reverse_arc", "add_outcomes"]


def test_one_click_opens_a_request_about_the_nodes_that_its_page_showed(page, network, owner, engineer):
    button = form_in(page.get(reverse("history:arcs", args=[network.pk])), "Propose removing")
    (shown,) = json.loads(button.values["operations"][0])
    swap = [(shown["child"], "spare"), (shown["parent"], shown["child"]), ("spare", shown["parent"])]
    merged(in_review(owner, network, *(op("rename_node", node=old, to=new) for old, new in swap)), engineer)
    button.send()
    assert network.changes.first().operations == [op("remove_arc", parent=shown["child"], child=shown["parent"])]
    assert button.send(operations="{").status_code == 400


@pytest.mark.parametrize(("typed", "operation"), TYPED, ids=[operation["op"] for _, operation in TYPED])
def test_an_edit_starts_from_the_operation_as_it_is(page, keep, engineer, typed, operation):
    network = keep(changed(garden(), op("integrate", constraints=[WET])))
    change = open_change(engineer, network, "A change", [operation])
    response = form_in(page.get(reverse("changes:edit", args=[network.pk, 1, 0])), "Save the operation").send()
    assert (response.status_code, reread(change).operations, reread(change).revision) == (302, [operation], 2)


@pytest.mark.parametrize(
    ("typed", "outcomes"),
    [
        ("low, medium, high", ["low", "medium", "high"]),
        ("1,2,3", ["1", "2", "3"]),
        ("under 1,000, 1,000 or more", ["under 1,000", "1,000 or more"]),
        ("[0, 5), [5, 10)", ["[0, 5)", "[5, 10)"]),
        ("1,000 or more", ["1,000 or more"]),
        ('"hail, or sleet"', ["hail, or sleet"]),
    ],
)
def test_one_box_may_list_several_outcomes_and_an_edit_reads_them_back(page, network, typed, outcomes):
    page.post(new(network, "add_outcomes"), {"outcomes": [typed, ""]})
    assert network.changes.get().operations[0]["outcomes"] == outcomes
    form_in(page.get(reverse("changes:edit", args=[network.pk, 1, 0])), "Save the operation").send()
    assert network.changes.get().operations[0]["outcomes"] == outcomes


def test_the_example_comes_with_a_change_to_try(owner):
    assert create_example(owner).changes.get().operations[0]["op"] == "add_outcomes"


@pytest.mark.parametrize("nodes", [5, 300])
def test_queries_do_not_grow_with_the_network(page, keep, engineer, nodes, django_assert_max_num_queries):
    network = keep(random_network(1, nodes))
    change = open_change(engineer, network, "More", [op("add_outcomes", node="n0", outcomes=["new"])])
    for url in (change.get_absolute_url(), new(network, "add_node"), reverse("changes:inbox")):
        with django_assert_max_num_queries(8):
            assert page.get(url).status_code == 200
