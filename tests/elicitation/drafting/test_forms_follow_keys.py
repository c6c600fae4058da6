"""An operation's form acts on the nodes and outcomes that it showed, whatever the place that it is sent to."""

import pytest
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from tests.support.html_forms import form_in
from tests.support.operations import op
from tests.support.review import edited, in_review, merged, reread

REORDER = op("reorder_outcomes", node="rain", outcomes=["heavy", "light", "none"])


@pytest.fixture
def drawn(client, engineer, network):
    """`drawn(button, op=...)` is the form for a new request, as that button sends it."""
    client.force_login(engineer)
    return lambda button, **query: form_in(client.get(reverse("changes:new", args=[network.pk]), query), button)


@pytest.fixture
def draft(engineer, network):
    return lambda *operations: open_change(engineer, network, "Draft", operations, "At first")


def test_a_title_lands_on_its_outcome_and_leaves_the_drafts_titles_alone(drawn, draft):
    change = draft(REORDER, op("edit_node", node="rain", title="Rain", outcome_titles={"light": "Drizzle"}))
    drawn("#1 Draft", op="edit_node", node="rain").send({"title-heavy": "Downpour", "request-reason": "Clearer"})
    assert reread(change).operations[2:] == [op("edit_node", node="rain", outcome_titles={"heavy": "Downpour"})]
    assert reread(change).reason == "At first\n\nClearer"


def test_one_reassessed_row_stays_one_row(drawn, draft):
    renames = [op("rename_node", node="sprinkler", to="hose"), op("rename_outcome", node="hose", outcome="on", to="up")]
    change = draft(op("remove_arc", parent="rain", child="wet"), *renames)
    drawn("#1 Draft", op="reassess", node="wet").send({"given-sprinkler": "on"})
    assert reread(change).operations[-1]["given"] == {"hose": "up"}


@pytest.mark.parametrize(
    ("earlier", "query", "typed", "refusal"),
    [
        (op("remove_arc", parent="rain", child="wet"), ("reassess", "wet"), {"given-rain": "none"}, "no parent here"),
        (op("remove_outcome", node="rain", outcome="none"), ("reassess", "wet"), {"given-rain": "none"}, "or removed"),
        (op("remove_outcome", node="rain", outcome="none"), ("edit_node", "rain"), {"title-none": "Dry"}, "Dry"),
        (op("add_outcomes", node="rain", outcomes=["hail"]), ("reorder_outcomes", "rain"), {}, "a place"),
        (op("remove_node", node="rain"), ("rename_node", "rain"), {"to": "showers"}, "showers"),
        (op("remove_node", node="rain"), ("add_arc", "rain"), {"child": "slippery"}, "is not here"),
    ],
)
def test_what_the_draft_lacks_is_refused_and_the_reason_is_kept(drawn, draft, earlier, query, typed, refusal):
    change = draft(earlier)
    text = drawn("#1 Draft", op=query[0], node=query[1]).send(typed | {"request-reason": "My reason"}).text
    assert (refusal in text, "My reason" in text, reread(change).operations) == (True, True, [earlier])


def test_names_follow_a_swap_that_was_merged_while_the_form_was_open(drawn, network, owner, engineer):
    forms = drawn("Open the", op="add_arc", node="rain"), drawn("Open the", op="add_outcomes", node="rain")
    swap = [("rain", "spare"), ("season", "rain"), ("spare", "season")]
    merged(in_review(owner, network, *(op("rename_node", node=old, to=new) for old, new in swap)), engineer)
    forms[0].send(child="slippery")
    forms[1].send(outcomes="hail")
    assert [network.changes.get(number=number).operations for number in (2, 3)] == [
        [op("add_arc", parent="season", child="slippery")],
        [op("add_outcomes", node="season", outcomes=["hail"])],
    ]


def test_a_form_from_before_another_tabs_edit_is_shown_again_with_both(client, engineer, draft):
    change = draft()
    client.force_login(engineer)
    page = client.get(reverse("changes:add", args=[change.network_id, 1]), {"op": "edit_node", "node": "rain"})
    edited(change, REORDER, op("edit_node", node="rain", title="Rain"))
    refused = form_in(page, "Add to the change request").send({"title-none": "Dry"})
    assert ("has changed since" in refused.text, len(reread(change).operations)) == (True, 2)
    again = form_in(refused, "Add to the change request")
    assert (again.values["title"], again.values["title-none"]) == (["Rain"], ["Dry"])
    again.send()
    assert reread(change).operations[-1] == op("edit_node", node="rain", outcome_titles={"none": "Dry"})


def test_an_edit_never_replaces_another_operation_than_it_showed(client, engineer, draft):
    hail, frost = op("add_outcomes", node="rain", outcomes=["hial"]), op("add_outcomes", node="wet", outcomes=["icy"])
    change = draft(hail, frost)
    client.force_login(engineer)
    form = form_in(client.get(reverse("changes:edit", args=[change.network_id, 1, 0])), "Save the operation")
    edited(change, frost)
    refused = form.send(outcomes="hail")
    assert (refused.status_code, "hail</textarea>" in refused.text, reread(change).operations) == (409, True, [frost])
