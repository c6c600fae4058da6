import json

import pytest
from django.urls import reverse

from tests.networks.samples import fitted, url, with_filler
from tests.support.networks import garden, random_network
from tests.support.review import merged, proposed


def test_rows_are_paged_and_filtered(api, viewer, network):
    def rows(**asked):
        return api(viewer).get(url("api-rows", network), {"node": "wet", **asked}).json()

    page = rows(limit=2, offset=3)
    assert (page["count"], [row["numbers"] for row in page["results"]]) == (6, garden()["wet"].rows[3:5].tolist())
    filtered = rows(given='{"sprinkler": "off"}')["results"]
    assert [(row["row"], row["given"]["rain"]) for row in filtered] == [(1, "none"), (3, "light"), (5, "heavy")]
    assert rows(given='{"sprinkler": "off", "rain": "heavy"}')["count"] == 1
    assert 'not "season"' in rows(given='{"season": "dry"}')["error"]["message"]
    assert "should be JSON" in rows(given="{")["error"]["message"]


def test_the_page_filters_and_links_each_row_to_its_history(client, viewer, network):
    client.force_login(viewer)
    page = client.get(url("table", network), {"node": "wet", "given.rain": "light", "given.sprinkler": ""})
    assert [row.index for row in page.context["page"]] == [2, 3]
    assert f"{reverse('history:entry', args=[network.pk])}?node=wet&amp;row=3&amp;version=1" in page.text


def test_a_fitted_row_shows_its_source(client, api, viewer, keep):
    network = keep(fitted())
    wet, dry = api(viewer).get(url("api-rows", network), {"node": "slippery"}).json()["results"]
    assert wet["numbers"] == pytest.approx([0.5, 0.5], abs=1e-5)
    assert (wet["origins"], wet["versions"], wet["source_numbers"]) == (["fitted"] * 2, [1, 1], [0.35, 0.65])
    assert dry["numbers"] == pytest.approx([0.02, 0.98])
    client.force_login(viewer)
    panel = client.get(url("node-panel", network), {"node": "slippery"}).text
    assert "origin-fitted" in panel
    assert "was 0.35" in panel


def test_nodes(api, viewer, keep):
    network = keep(fitted())
    assert api(viewer).get(url("api-nodes", network)).json()["count"] == 5
    [wet] = api(viewer).get(url("api-nodes", network), {"node": "wet"}).json()["results"]
    assert (wet["kind"], wet["row_count"], wet["children"], wet["constraints"]) == (
        "chance",
        6,
        ["slippery"],
        ["Falls"],
    )


def test_rows_that_are_not_assessed_are_listed_and_accepted_in_one_click(client, api, keep, engineer, owner):
    network = keep(with_filler())
    [row] = api(engineer).get(url("api-unassessed", network)).json()["results"]
    assert (row["node"], row["given"], row["origins"]) == ("slippery", {"wet": "no"}, ["not assessed"] * 2)
    client.force_login(engineer)
    offered = client.get(url("unassessed", network)).context
    for operations in (offered["ask"], offered["accept"]):
        client.post(reverse("changes:open", args=[network.pk]), {"title": "Fillers", "operations": operations})
    accepting, asking = network.changes.all()
    assert asking.operations == json.loads(offered["ask"])
    merged(proposed(accepting), owner)
    assert "Nothing is missing" in client.get(url("unassessed", network)).text
    assert "probabilities" in client.get(url("beliefs", network)).json()


def test_a_large_table_comes_a_page_at_a_time(client, viewer, keep):
    value = random_network(3, nodes=12, max_parents=6, max_outcomes=4)
    largest = max(value, key=lambda node: len(node.rows))
    client.force_login(viewer)
    page = client.get(url("table", keep(value)), {"node": largest.name, "page": 2}).context["page"]
    assert [row.numbers for row in page] == largest.rows[50:100].tolist()
