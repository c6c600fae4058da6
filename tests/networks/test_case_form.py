"""The form of a saved case means what it showed, whatever is merged or edited while it is open."""

import re
from html import unescape

import pytest

import bayeskeep as bk
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.services import saved_cases
from networks.services.load_version import load
from networks.services.store_version import advance, store
from tests.networks.samples import url
from tests.support.diagrams import decision, utility
from tests.support.networks import node
from tests.support.page_text import on_one_line

FORM = {"name": "Wet", "evidence.wet": "yes", "target": "rain", "outcomes": "light", "expect": "range", "low": "30"}


@pytest.fixture(autouse=True)
def _signed_in(client, engineer):
    client.force_login(engineer)


def merge(network, *operations):
    plan = bk.plan(load(network.latest), operations)
    value = plan.apply({q.id: [0.5 / len(q.outcomes)] * len(q.outcomes) for q in plan.questions})
    advance(store(network, value, network.latest, network.latest.author, "Changed"))


def rename(name, to):
    return {"op": "rename_node", "node": name, "to": to}


def hidden(page, name):
    return re.search(rf'name="{name}" value="(.*?)"', page.text)[1]


def the_case(network):
    return saved_cases.results_on(network.latest)[0].case


def guessing():
    """The guess is right if it comes after the look, and otherwise always heads."""
    return Network.of(
        "guessing",
        [
            node("coin", "heads tails", [0.6, 0.4]),
            decision("look", "once twice", ["coin"]),
            decision("guess", "heads tails"),
            node("right", "yes no", [[[1, 0], [0, 1]], [[0, 1], [1, 0]]], ["coin", "guess"]),
            utility("prize", [1, 0], ["right"]),
        ],
    )


def test_names_that_were_swapped_meanwhile_still_mean_the_same_nodes(client, network):
    outcome = {"op": "rename_outcome", "node": "wet", "outcome": "yes", "to": "damp"}
    merge(network, outcome, rename("wet", "grass"), rename("slippery", "wet"), rename("rain", "weather"))
    drawn = client.get(url("case-new", network), {"evidence.wet": "yes", "version": 1})
    assert ('name="evidence.grass" value="damp" checked' in on_one_line(drawn), hidden(drawn, "version")) == (True, "2")
    client.post(url("case-new", network), FORM | {"version": 1})
    assert the_case(network) == Case("Wet", {"grass": ("damp",)}, "weather", ("light",), (0.3, 1))


@pytest.mark.parametrize(
    ("operation", "warning"),
    [
        ({"op": "remove_node", "node": "wet"}, 'has no node "wet"'),
        ({"op": "split_outcome", "node": "wet", "outcome": "yes", "into": ["yes", "soaked"]}, '"wet" have changed'),
    ],
)
def test_a_finding_that_cannot_be_followed_is_shown_before_anything_is_saved(client, network, operation, warning):
    merge(network, operation)
    page = client.post(url("case-new", network), FORM | {"version": 1})
    assert warning in unescape(page.text)
    assert 'value="Wet"' in page.text
    assert not network.cases.exists()


def test_a_stale_form_shows_the_other_edit_and_can_then_be_saved(client, engineer, network):
    saved = saved_cases.save_case(engineer, network, Case("Mine", {}, "rain", ("light",)))
    saved_cases.save_case(engineer, network, Case("Theirs", {}, "rain", ("heavy",)), saved)
    page = client.post(saved.get_absolute_url(), FORM | {"revision": 1})
    assert (page.status_code, the_case(network).name) == (409, "Theirs")
    assert "rain = heavy should be at least as likely as any other" in page.text
    assert 'value="Wet"' in page.text
    client.post(saved.get_absolute_url(), FORM | {"revision": hidden(page, "revision")})
    assert the_case(network).name == "Wet"


def test_a_row_without_a_tick_is_not_dropped_silently(client, network):
    page = client.post(url("case-new", network), FORM | {"finding": ["wet", "season"]})
    assert 'Tick an outcome of "season"' in unescape(page.text)
    assert not network.cases.exists()


@pytest.mark.parametrize(("order", "right"), [(["look", "guess"], 1), (["guess", "look"], 0.6)])
def test_a_case_keeps_its_order_of_decisions_in_pages_rest_and_python(client, api, engineer, keep, order, right):
    network, stated = keep(guessing()), {"target": "right", "outcomes": ["yes"], "order": order}
    drawn = client.get(url("case-new", network), {"order": order})
    assert re.findall(r'value="(\w+)" selected', drawn.text) == order
    listed = client.post(url("case-new", network), stated | {"name": "Page", "expect": "likeliest"}, follow=True)
    assert f"order={order[0]}&amp;order={order[1]}" in listed.text
    api(engineer).post(url("api-cases", network), stated | {"name": "REST"})
    merge(network, rename("look", "peek"))
    found = api(engineer).get(url("api-cases", network)).json()["results"]
    renamed = ["peek" if name == "look" else name for name in order]
    assert [(case["order"], case["probability"]) for case in found] == [(renamed, pytest.approx(right))] * 2
    assert bk.run_case(guessing(), {}, **stated).probability == pytest.approx(right)


def test_an_order_that_arcs_settle_later_prevails(engineer, keep):
    network = keep(guessing())
    saved_cases.save_case(engineer, network, Case("Blind", {}, "right", ("yes",), order=("guess", "look")))
    merge(network, {"op": "add_arc", "parent": "look", "child": "guess"})
    assert saved_cases.results_on(network.latest)[0].verdict.probability == pytest.approx(1)
