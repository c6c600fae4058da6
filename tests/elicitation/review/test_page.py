import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from elicitation.review.services.propose_change import propose
from networks.core.network import Network
from networks.core.number_text import distinguishable_percents, distinguishable_texts, probability_text
from tests.support.networks import node, random_network
from tests.support.operations import OVERRULED, SLICKER, blind_umbrella, integrate, set_row
from tests.support.page_text import on_one_line
from tests.support.review import address, in_review, merged, reread


@pytest.fixture
def page(client):
    def read(user, change):
        client.force_login(user)
        response = client.get(address(change))
        assert response.status_code == 200
        return on_one_line(response)

    return read


def test_each_role_sees_only_its_own_buttons(page, change, owner, engineer, viewer):
    acts = ("approve", "merge", "reject", "comment")
    shown = [[act for act in acts if f'value="{act}"' in page(user, change)] for user in (owner, engineer, viewer)]
    assert shown == [["approve", "reject", "comment"], ["reject", "comment"], []]


def test_roles_are_checked_before_the_form(client, change, viewer, outsider):
    for user, status in [(viewer, 403), (outsider, 404)]:
        client.force_login(user)
        assert [client.post(address(change, name)).status_code for name in ("detail", "propose")] == [status] * 2
    assert [client.get(address(change, name)).status_code for name in ("detail", "tables")] == [404] * 2


def test_without_a_proposal_the_page_says_what_comes_next(page, client, network, engineer):
    asking = open_change(engineer, network, "Again", [{"op": "reassess", "node": "slippery"}])
    assert "no answer yet to 2 of 2 questions" in page(engineer, asking)
    assert client.post(address(asking, "propose")).url == address(asking)
    ready = open_change(engineer, network, "Slicker", [SLICKER])
    assert "Ready for review" in page(engineer, ready)
    assert "Preparing the review" in client.post(address(ready, "propose"), follow=True).text


def test_a_conflict_is_shown_with_a_next_step(page, network, engineer, run_jobs):
    clash = [integrate(["season"], [0.5, 0.5], "A"), integrate(["season"], [0.2, 0.8], "B")]
    change = open_change(engineer, network, "Both", clash)
    propose(engineer, change)
    run_jobs()
    text = page(engineer, change)
    assert "cannot hold together" in text
    assert "Restate or retire" in text


def test_a_refusal_keeps_what_was_typed(client, change, owner):
    client.force_login(owner)
    response = client.post(address(change), {"act": "request_changes", "digest": "old", "comment": "Too <b>slick"})
    assert response.status_code == 409
    assert "no longer the one that you saw" in response.text
    assert "Too &lt;b&gt;slick</textarea>" in response.text


@pytest.mark.parametrize("fields", [{}, {"act": "waive", "comment": "x"}, {"act": "request_changes", "rows": "{"}])
def test_a_malformed_form_is_refused(client, change, owner, fields):
    client.force_login(owner)
    assert client.post(address(change), fields | {"digest": change.proposal.digest}).status_code == 400


def test_moved_answers_show_both_numbers_and_need_a_tick(page, client, alone, owner):
    change = in_review(owner, alone, *OVERRULED)
    assert 'origin-assessed">0.9</td> <td class="number origin-fitted">0.5<' in page(owner, change)
    form = {"act": "merge", "digest": change.proposal.digest}
    assert client.post(address(change), form).status_code == 400
    assert "Merged as version 2" in client.post(address(change), form | {"acknowledged": "on"}, follow=True).text


def test_a_request_that_is_behind_is_offered_the_rebase(page, alone, owner):
    first, second = in_review(owner, alone, SLICKER), in_review(owner, alone, set_row("season", [0.5, 0.5]))
    merged(first)
    text = page(owner, second)
    assert reverse("changes:rebase", args=[alone.pk, second.number]) in text
    assert 'value="merge"' not in text


def test_a_saved_case_is_shown_in_words_before_and_after(page, guard, change, viewer):
    text = page(viewer, change)
    assert all(words in text for words in ("Given wet", "35% →", "80%", "should be at most 40%"))


def test_a_changed_policy_is_shown(page, keep, engineer):
    change = in_review(engineer, keep(blind_umbrella(0.1)), set_row("weather", [0.5, 0.5]))
    assert "The best choice changes in 1 situation." in page(engineer, change)


def test_many_tables_and_rows_come_in_pages(page, client, keep, engineer, owner):
    outcomes = " ".join(f"o{i}" for i in range(30))
    children = [node(f"c {i}&", "a b", [[0.5, 0.5]] * 30, ["hub"]) for i in range(7)]
    network = keep(Network.of("star", [node("hub", outcomes, [1 / 30] * 30), *children]))
    change = in_review(engineer, network, *(set_row(child.name, [0.1, 0.9], hub="o29") for child in children))
    text = page(engineer, change)
    assert (text.count('changed-table">'), "?node=c+0%26&amp;fitted=False&amp;rows=2" in text) == (5, True)
    merged(change, owner)
    for place in (address(change, "tables"), reverse("review:compared-tables", args=[network.pk, 1, 2])):
        assert "Tables 6–7 of 7" in on_one_line(client.get(place, {"tables": 2}))
        assert "Rows 25–30 of 30" in client.get(place, {"node": "c 0&", "rows": 3}).text


def test_queries_do_not_grow_with_the_network(client, keep, engineer, owner):
    client.force_login(owner)
    counts = []
    for size in (4, 40):
        network = keep(random_network(size, nodes=size))
        change = in_review(engineer, network, {"op": "remove_node", "node": "n0"})
        with CaptureQueriesContext(connection) as queries:
            client.get(address(change))
            for act in ("approve", "merge"):
                client.post(address(change), {"act": act, "digest": change.proposal.digest})
        counts.append(len(queries))
        assert reread(change).status == "merged"
    assert counts[0] == counts[1]


def test_numbers_that_differ_never_look_the_same():
    assert distinguishable_texts(0.1, 0.10004, probability_text) == ("0.1", "0.10004")
    assert distinguishable_texts(0.1, 0.1 + 1e-15, probability_text) == ("0.1", "0.1")
    assert distinguishable_percents(0.1, 0.10004) == ("10%", "10.004%")
    assert distinguishable_percents(1e-8, 1.00001e-8) == ("1 in 100,000,000",) * 2


def test_a_first_model_is_not_said_to_move_nothing(page, keep, engineer):
    adding = {"op": "add_node", "node": "rain", "outcomes": ["yes", "no"]}
    text = page(engineer, in_review(engineer, keep(Network.of("New", [])), adding, set_row("rain", [0.3, 0.7])))
    assert 'nothing to compare. See <a href="#marginals">' in text
    assert 'id="marginals"' in text
