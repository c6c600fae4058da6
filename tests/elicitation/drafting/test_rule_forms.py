"""The forms for scales and rules state what was typed, show it again for an edit, and notice changes meanwhile."""

from dataclasses import replace
from html import unescape

import pytest
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from elicitation.drafting.pages.number_fields import meaning_as_typed, meaning_in
from networks.services.load_version import load
from tests.support.html_forms import form_in
from tests.support.operations import changed, content, done, op
from tests.support.review import reread
from tests.support.rules import RULES, pond, pond_with_worth


@pytest.fixture
def network(keep):
    return keep(pond_with_worth())


@pytest.fixture
def drawn(client, engineer, network):
    client.force_login(engineer)
    return lambda button, **query: form_in(client.get(reverse("changes:new", args=[network.pk]), query), button)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("-0.1", -0.1),
        ("1e-05", 1e-5),
        ("0-5", [0, 5]),
        ("-10 – -5", [-10, -5]),
        ("[0, 5)", [0, 5]),
        ("Under 0", [None, 0]),
        (">= 5", [5, None]),
        ("0+", [0, None]),
        ("1,5", None),
        ("nan", None),
    ],
)
def test_typed_values_and_intervals(text, meaning):
    assert meaning_in(text) == meaning
    assert meaning is None or meaning_in(meaning_as_typed(meaning)) == meaning


@pytest.mark.parametrize(
    "operation",
    [
        *RULES.values(),
        op("set_rule", node="worth", rule="formula", formula="-0.1 * depth"),
        op("set_scale", node="cover", unit="%", intervals={"poor": [None, 0], "fair": [0, 0.1], "good": [0.1, None]}),
        op("set_direction", parent="cover", child="habitat", direction="falling"),
        op("add_node", node="n", outcomes=["a", "b"], parents=[], unit="kg", values={"a": 0, "b": 2}),
        op("add_outcomes", node="depth", outcomes=["dry"], intervals={"dry": [None, 0]}),
        op("split_outcome", node="depth", outcome="deep", into=["a", "b"], cuts=[3]),
        op("split_outcome", node="ponds", outcome="one", into=["a", "b"], values={"a": 0, "b": 1}),
        op("merge_outcomes", node="ponds", outcomes=["one", "two"], into="few", value=0),
    ],
    ids=lambda operation: operation["op"],
)
def test_an_edit_that_types_nothing_changes_nothing(client, engineer, network, operation):
    client.force_login(engineer)
    change = open_change(engineer, network, "Draft", [operation], "")
    page = client.get(reverse("changes:edit", args=[network.pk, change.number, 0]))
    assert form_in(page, "Save the operation").send().status_code == 302
    then, now = (changed(load(network.latest), *found) for found in ([operation], reread(change).operations))
    assert content(now) == content(then)


def test_a_formula_follows_a_rename_in_the_request_that_it_joins(drawn, engineer, network):
    change = open_change(engineer, network, "Draft", [op("rename_node", node="depth", to="mean depth")], "")
    drawn("#1 Draft", op="set_rule", node="volume").send(formula="depth * 2")
    assert reread(change).operations[-1] == RULES["formula"] | {"formula": "'mean depth' * 2"}


@pytest.mark.parametrize(
    ("earlier", "query", "typed", "refusal"),
    [
        (
            op("add_outcomes", node="cover", outcomes=["lush"]),
            {"op": "set_rule", "node": "habitat"},
            {"when-cover": "good", "then": "good", "otherwise": "poor"},
            "have changed. Check the rule",
        ),
        (
            op("reorder_outcomes", node="cover", outcomes=["good", "fair", "poor"]),
            {"op": "set_direction", "parent": "cover", "child": "habitat"},
            {"direction": "rising"},
            "in another order here",
        ),
        (op("remove_outcome", node="depth", outcome="deep"), {"op": "set_scale", "node": "depth"}, {}, "not here"),
        (RULES["any"], {"op": "set_scale", "node": "depth"}, {"number-deep": "3"}, "or every outcome an interval"),
        (RULES["any"], {"op": "set_scale", "node": "depth"}, {"number-deep": ""}, "3 outcomes in all"),
        (RULES["any"], {"op": "set_rule", "node": "volume"}, {"formula": "depth +"}, "cannot be read"),
    ],
)
def test_what_does_not_fit_is_refused(drawn, engineer, network, earlier, query, typed, refusal):
    change = open_change(engineer, network, "Draft", [earlier], "")
    assert refusal in drawn("#1 Draft", **query).send(typed).text
    assert len(reread(change).operations) == 1


def test_rest_says_what_a_rule_lacks(api, engineer, keep):
    network = keep(done(pond(), RULES["score"]))
    operations = [op("add_outcomes", node="cover", outcomes=["lush"])]
    made = api(engineer).post(f"/api/v1/networks/{network.pk}/changes/", {"operations": operations}, format="json")
    assert made.json()["cost"]["rule_gaps"] == [
        {"node": "habitat", "words": 'The rule of "habitat" lacks the score for "lush" of "cover".'}
    ]


def test_the_page_says_what_a_rule_lacks_in_titles(client, engineer, keep):
    ruled = done(pond(), RULES["score"])
    network = keep(ruled.with_nodes([replace(ruled[name], title=name.title()) for name in ("habitat", "cover")]))
    change = open_change(engineer, network, "Lush cover", [op("add_outcomes", node="cover", outcomes=["lush"])])
    client.force_login(engineer)
    page = client.get(f"/networks/{network.pk}/changes/{change.number}/", follow=True).text
    assert 'The rule of "Habitat" lacks the score for "lush" of "Cover".' in unescape(page)
