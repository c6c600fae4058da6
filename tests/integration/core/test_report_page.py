"""The fit's report as review shows it, on the page and through REST."""

import json
from pathlib import Path

import pytest
from django.template.loader import render_to_string

import bayeskeep as bk
from elicitation.review.models import Review
from integration.core.methods import METHODS
from tests.integration.core.cases import on
from tests.support.networks import garden
from tests.support.review import address, in_review

STORED = json.loads(Path(__file__).with_name("stored_results.json").read_text())
"""A report and a comparison as version 0.1.0 stored them, for a constraint that runs against a weak path."""


@pytest.fixture
def reviewed(engineer, network):
    def reviewed(constraints, method="addnode-eipfp"):
        return in_review(engineer, network, {"op": "integrate", "constraints": constraints, "method": method})

    return reviewed


def report_on(site, change):
    return site.get(address(change)).text.partition('id="fit"')[2].partition("</section>")[0]


def test_the_default_says_why_it_added_a_node_and_is_not_flagged(site, reviewed):
    shown = report_on(site, reviewed(STORED["constraints"]))
    assert "Added nodes need only 0.0289 bits, which sets a limit of 0.0587." in shown
    assert "Every table stays as it is in the source." in shown
    assert "Changes too much" not in shown


def test_a_forced_fit_is_flagged_and_starts_with_its_largest_changes(site, api, engineer, reviewed):
    change = reviewed(STORED["constraints"], "eipfp")
    report = api(engineer).get(f"/api/v1/networks/{change.network_id}/changes/{change.number}/review/").data["report"]
    assert report["beyond_limit"]
    assert report["limit"] == pytest.approx(0.0587, abs=1e-4)
    shown = report_on(site, change)
    assert "Changes too much" in shown
    assert report["warning"] in shown
    assert shown.index(report["largest_changes"][0]["node"]) < shown.index("The constraints</h3>")
    assert shown.index("<details") < shown.index("I-aggregate")


def test_review_shows_the_numbers_that_a_compromise_replaced(site, reviewed):
    offer = bk.compromise(garden(), [on("season", [0.912, 0.088]), on("season", [0.734, 0.266], "S")])
    shown = report_on(site, reviewed(offer["constraints"]))
    assert shown.count("Softened by a compromise") == 2
    assert all(f'<td class="number">{stated}</td>' in shown for stated in (0.912, 0.088, 0.734, 0.266))


def test_review_names_an_outcome_that_a_constraint_leaves_out(site, reviewed):
    change = reviewed([on("rain", [0.1, 0.9], groups={"rain": [["light"], ["heavy"]]})])
    assert "It says nothing about rain: none." in report_on(site, change)


def test_a_stored_report_without_the_later_keys_is_shown_and_flagged(site, reviewed):
    change = reviewed(STORED["constraints"])
    Review.objects.filter(change=change).update(report=STORED["report"])
    shown = report_on(site, change)
    assert "changes the network by 0.737 bits, where added nodes would need only 0.0289" in shown
    assert "Every table stays" not in shown


def test_a_stored_comparison_without_the_later_keys_is_shown(network):
    context = {"network": network, "compare": {"result": STORED["compare"]}, "method": METHODS["addnode"]}
    assert '<td class="number">0.7368</td>' in render_to_string("integration/methods.html", context)
