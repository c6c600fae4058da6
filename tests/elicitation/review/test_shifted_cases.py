import html
import re

import pytest
from django.urls import reverse

from elicitation.review.models import Review
from elicitation.review.services.decisions import approve
from elicitation.review.services.merge_change import merge
from elicitation.review.services.request_status import RequestStatus
from groundwork.errors import Error, TooLarge
from tests.support.html_forms import form_in
from tests.support.operations import SLICKER, op, set_row, umbrella
from tests.support.review import address, blockers, in_review, merged, reread

NEVER = set_row("slippery", [0, 1], wet="no")
RENAME = op("rename_node", node="wet", to="damp & <cold>")


def link(text, words):
    return html.unescape(re.search(rf'href="([^"]*)">{words}<', text)[1])


def beliefs(client, graph):
    return client.get(graph.replace("/?", "/graph/beliefs/?")).json()["probabilities"]


def test_a_case_leads_to_the_graph_before_and_after_in_the_names_of_each(client, network, engineer, viewer, outsider):
    change = in_review(engineer, network, SLICKER, RENAME)
    client.force_login(viewer)
    text = client.get(address(change)).text
    shift = RequestStatus(change).consequences.shifts[0]
    for words, p in [("Graph before", shift.before), ("Graph after", shift.after)]:
        assert beliefs(client, link(text, words))[shift.node][0] == pytest.approx(p)
    assert "damp &amp; &lt;cold&gt;" in text
    assert "Save as a case" not in text
    proposal = link(text, "Graph after")
    assert link(client.get(proposal).text, "Back to its review") == address(change)
    for page in ("graph/node", "table", "unassessed", "decisions", "scenarios"):
        assert "=None" not in client.get(proposal.replace("/?", f"/{page}/?")).text
    assert client.get(proposal.replace("/?", "/files/?")).status_code == 404
    client.force_login(outsider)
    assert client.get(proposal).status_code == 404


def test_a_proposal_is_not_shown_under_another_network(client, change, keep, engineer):
    other = keep(umbrella())
    client.force_login(engineer)
    assert client.get(other.get_absolute_url(), {"version": change.proposal.pk}).status_code == 404


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_saved_case_guards_what_the_network_says_today(client, alone, owner, is_merged):
    change = in_review(owner, alone, SLICKER, RENAME)
    if is_merged:
        merged(change)
    client.force_login(owner)
    path, fields = link(client.get(address(change)).text, "Save as a case").split("?")
    assert client.post(path, fields, content_type="application/x-www-form-urlencoded").status_code == 302
    assert alone.cases.get().range == ((0.75, 0.85) if is_merged else (0.3, 0.4))
    assert blockers(change) == (["closed"] if is_merged else ["failing_case"])


def test_updating_a_case_shows_what_the_proposal_says_and_leads_back_to_the_review(client, alone, owner):
    change = in_review(owner, alone, SLICKER, RENAME)
    client.force_login(owner)
    form_in(client.get(link(client.get(address(change)).text, "Save as a case")), "Save the case").send()
    page = client.get(link(client.get(address(change)).text, "Update the case"))
    assert 0.75 < page.context["proposed"].probability < 0.85
    assert "With #1:" in page.text
    assert form_in(page, "Save the case").send(high="85").url == address(change) + "#cases"
    assert not blockers(change)


def test_what_becomes_impossible_is_acknowledged_by_the_approver(network, engineer, owner):
    change = in_review(engineer, network, NEVER)
    assert blockers(change) == ["approval", "acknowledgement"]
    with pytest.raises(Error, match="rules out slippery = yes given wet = no"):
        approve(owner, change, change.proposal.digest)
    approve(owner, reread(change), change.proposal.digest, acknowledged=True)
    assert merge(engineer, reread(change), change.proposal.digest).number == 2


def test_a_sole_engineer_acknowledges_it_when_merging(client, alone, owner):
    change = in_review(owner, alone, NEVER)
    client.force_login(owner)
    assert "slippery = no becomes certain" in client.get(address(change)).text
    form = {"act": "merge", "digest": change.proposal.digest}
    assert client.post(address(change), form).status_code == 400
    assert "Merged as version 2" in client.post(address(change), form | {"acknowledged": "on"}, follow=True).text


def test_a_failed_check_for_what_becomes_impossible_is_acknowledged_too(client, alone, owner, monkeypatch):
    def too_large(*_):
        raise TooLarge("It needs too much memory.")

    monkeypatch.setattr("elicitation.core.comparison.ruled_out.joints", too_large)
    change = in_review(owner, alone, NEVER)
    assert blockers(change) == ["acknowledgement"]
    client.force_login(owner)
    page = client.get(address(change)).text
    assert "could not be checked. It needs too much memory." in page
    assert "that a check could not be made" in page
    assert merge(owner, change, change.proposal.digest, acknowledged=True).number == 2


def test_removing_an_outcome_needs_no_acknowledgement(alone, owner):
    assert blockers(in_review(owner, alone, op("remove_outcome", node="rain", outcome="heavy"))) == []


def test_a_review_that_was_stored_without_shifts_opens_and_merges(client, alone, owner):
    change = in_review(owner, alone, NEVER)
    stored = Review.objects.get(change=change).findings
    Review.objects.update(findings={k: v for k, v in stored.items() if k not in ("shifts", "searched", "impossible")})
    client.force_login(owner)
    text = client.get(address(change)).text
    assert "No cases were compared" in text
    assert "whatever was possible still is" not in text
    assert merge(owner, reread(change), change.proposal.digest).number == 2


def test_comparing_versions_follows_merged_outcomes_as_the_review_did(client, alone, owner):
    merged(in_review(owner, alone, op("add_node", node="soil", outcomes=list("abcd")), set_row("soil", [0.25] * 4)))
    pairs = [op("merge_outcomes", node="soil", outcomes=list(both), into=both) for both in ("ab", "cd")]
    change = merged(in_review(owner, alone, set_row("soil", [0.4, 0.4, 0.1, 0.1]), *pairs))
    (shift,) = RequestStatus(change).consequences.shifts
    assert (shift.earlier.outcome, shift.outcome, shift.before, shift.after) == (["a", "b"], "ab", 0.5, 0.8)
    client.force_login(owner)
    text = client.get(reverse("history:compare", args=[alone.pk]), {"before": 2, "after": 3}).text
    assert all(words in text for words in ("soil = ab", "50% →", "80%", "Save as a case"))
