"""Trying a change request on evidence, in REST and on its page, at each stage of the request."""

import pytest

import bayeskeep as bk
from elicitation.changes.services.open_change import open_change, withdraw
from networks.core.network import Network
from tests.support.experts import answer
from tests.support.networks import garden, random_network
from tests.support.operations import OVERRULED, SLICKER, done, integrate, op
from tests.support.review import in_review, merged

SLIPPED = {"slippery": "yes"}


@pytest.fixture
def tried(api, viewer):
    def tried(change, evidence=None):
        return api(viewer).post(f"/api/v1{change.get_absolute_url()}try/", {"evidence": evidence or {}}).json()

    return tried


@pytest.fixture
def shown(client, viewer):
    client.force_login(viewer)
    return lambda change, **query: client.get(f"{change.get_absolute_url()}try/", query, follow=True)


def test_rest_gives_what_python_does_at_every_stage(engineer, owner, network, tried):
    expected = bk.side_by_side(garden(), done(garden(), SLICKER), SLIPPED).after.probabilities["season"]
    behind, withdrawn = (open_change(engineer, network, "Slicker", [SLICKER]) for _ in range(2))
    withdraw(engineer, withdrawn)
    found = [tried(behind, SLIPPED), tried(withdrawn, SLIPPED)]
    found.append(tried(reviewed := in_review(engineer, network, SLICKER), SLIPPED))
    found += [tried(merged(reviewed, owner), SLIPPED), tried(behind, SLIPPED)]
    for trial in found:
        assert trial["after"]["probabilities"]["season"] == pytest.approx(expected)
        assert trial["before"]["probabilities"]["season"] == pytest.approx(bk.query(garden(), SLIPPED)["season"])
        assert trial["after"]["provisional"] == []


def test_each_answer_shows_at_once(change, expert, tried, shown):
    assert tried(change)["after"]["provisional"] == ["rain", "wet"]
    answer(expert, lambda question: [0.1], only=lambda question: question.node == "rain")
    after = tried(change)["after"]
    assert (after["provisional"], after["probabilities"]["rain"]["hail"]) == (["wet"], pytest.approx(0.1))
    assert "are provisional" in shown(change).text


def test_a_fit_is_a_job_once_and_not_for_each_finding(engineer, network, shown, run_jobs):
    change = open_change(engineer, network, "Fitted", OVERRULED)
    assert shown(change).context["job"].is_active
    run_jobs()
    assert shown(change).context["trial"].after.probabilities["season"]["dry"] == pytest.approx(0.5, abs=1e-6)
    assert shown(change, **{"evidence.wet": "yes"}).context["trial"].after.evidence == {"wet": ["yes"]}
    assert not run_jobs()


def test_constraints_that_conflict_are_named(engineer, network, tried, shown, run_jobs):
    change = open_change(
        engineer, network, "Both", [integrate(["season"], [0.5, 0.5]), integrate(["season"], [0.1, 0.9], "Census")]
    )
    assert tried(change)["error"]["code"] == "conflict"
    shown(change)
    run_jobs()
    assert "Census" in shown(change).text


def test_a_typed_likelihood_goes_into_the_address(change, shown):
    page = shown(change, about="season", weight=["4", "1"], node="season")
    assert page.redirect_chain[0][0].endswith("try/?evidence.season=dry%3A4&evidence.season=wet%3A1")
    assert page.context["trial"].before.probabilities["season"]["dry"] == pytest.approx(2.4 / 2.8)
    assert page.context["beside"][0].weights == [("dry", 4), ("wet", 1)]


def test_a_finding_that_is_gone_can_be_cleared_alone(change, shown):
    page = shown(change, **{"evidence.snow": "yes", "evidence.wet": "yes"})
    assert ("snow", "?evidence.wet=yes") in page.context["findings"]
    assert "no node" in str(page.context["refusal"])


def test_a_network_from_nothing_can_be_tried(keep, engineer, shown):
    empty = keep(Network("empty", {}))
    assert "There is no node yet" in shown(open_change(engineer, empty, "Nothing", [])).text
    drawn = open_change(engineer, empty, "Rain", [op("add_node", node="rain", outcomes=["yes", "no"])])
    assert shown(drawn).context["trial"].after.probabilities == {"rain": {"yes": 0.5, "no": 0.5}}


@pytest.mark.parametrize("query", [{}, {"page": 2}, {"evidence.n3": "o0", "node": "n40"}])
def test_a_large_network_shows_the_same_cards_from_a_part_of_it(keep, engineer, shown, monkeypatch, query):
    network = keep(random_network(0, nodes=250, max_parents=1, max_outcomes=2))
    change = open_change(engineer, network, "Leaf", [op("add_node", node="leaf", outcomes=["a", "b"], parents=["n7"])])

    def cards(page):
        shown = [*page.context["beside"], *page.context["cards"]]
        return [(card.node.name, line.label, line.texts) for card in shown for line in card.lines]

    whole = shown(change, **query)
    monkeypatch.setattr("elicitation.core.comparison.side_by_side.MANY_NODES", 0)
    part = shown(change, **query)
    assert cards(part) == cards(whole)
    assert part.context["compared"] == whole.context["compared"] == len(whole.context["trial"].before.probabilities)
    assert len(part.context["trial"].before.probabilities) < 100
