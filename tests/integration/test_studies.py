"""Studies and offered arcs, through the pages, REST and storage."""

import json
from hashlib import sha256

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elicitation.drafting.services.rebase_change import rebase_change
from elicitation.history.services.revert_version import revert
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.inference import joint
from networks.services.constraint_rows import constraint_row
from networks.services.load_version import load
from tests.integration.page_forms import hidden, press, shown
from tests.support.html_forms import form_in
from tests.support.operations import op
from tests.support.review import address, in_review, merged, proposed, reread

TRIAL = {"name": "Trial", "variables": ["slippery"], "given": ["wet"], "table": [1, 0, 0, 1], "n": [12, 18]}
SHEET = {"name": "Trial", "text": "wet \\ slippery,yes,no\nyes,12,0\nno,0,18"}
LINKED = {"name": "Linked", "variables": ["season", "sprinkler"], "table": [0.4, 0.1, 0.1, 0.4]}
POOLED = (10 * 0.35 + 12) / 22


def latest(network):
    network.refresh_from_db()
    return load(network.latest)


def grid(site, url, cells, axes, **typed):
    page = site.get(url("grid"), axes)
    sent = hidden(page.text) | {"name": "Trial", "cell": cells, "per": 0} | typed
    return site.post(page.wsgi_request.get_full_path(), sent)


def test_counts_in_a_sheet_wait_for_an_answer_about_their_totals(site, url, stated):
    assert "fixed by design?" in shown(site.post(url("sheet"), SHEET))
    for unanswered in ({}, {"design": '["rain"]'}, {"design": "[["}):
        assert "Say first whether" in site.post(url("sheet"), SHEET | {"enter": "on"} | unanswered).text
    assert not stated()
    site.post(url("sheet"), SHEET | {"enter": "on", "design": '["wet"]'})
    assert stated() == [TRIAL]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"design": "[]", "prior_n": 4}, {"table": [0.4, 0, 0, 0.6], "n": 30, "prior_n": 4}),
        ({"design": '["slippery"]', "exact": "on"}, {"given": ["slippery"], "table": [1, 0, 0, 1]}),
        ({"given": "wet"}, {"given": ["wet"], "table": [1, 0, 0, 1], "n": [12, 18]}),
    ],
)
def test_a_sheet_may_be_one_sample_or_exact_or_say_what_is_given(site, url, stated, typed, expected):
    site.post(url("sheet"), SHEET | {"enter": "on"} | typed)
    assert [{key: found[key] for key in found.keys() - {"name", "variables"}} for found in stated()] == [expected]


def test_rest_reads_counts_as_a_study_once_it_is_told_the_design(site, network):
    def read(text=SHEET["text"], **options):
        sent = {"name": "Trial", "file": SimpleUploadedFile("a.csv", text.encode()), **options}
        return site.post(f"/api/v1/networks/{network.pk}/constraints/sheet/", sent).json()

    for unsaid in ({}, {"exact": "true"}, {"unit": "counts"}):
        assert "given=NODE. If they are one sample, use joint=true" in read(**unsaid)["error"]["message"]
    assert read(joint="true")["constraint"]["n"] == 30
    assert read(given="wet")["constraint"] == TRIAL
    assert "n" not in read(joint="true", exact="true")["constraint"]

    fifty_of_each = "wet \\ slippery,yes,no\nyes,30,20\nno,10,40"
    assert "counts of 100 cases" in read(fifty_of_each)["error"]["message"]
    assert read(fifty_of_each, given="wet", unit="counts")["constraint"]["n"] == [50, 50]
    assert read(fifty_of_each, unit="percentages")["constraint"]["table"] == [0.3, 0.2, 0.1, 0.4]


@pytest.mark.parametrize(
    ("cells", "axes", "typed"),
    [
        (["12", "0", "0", "18"], {"variables": "slippery", "given": "wet"}, {}),
        (["1", "0", "0", "1"], {"variables": "slippery", "given": "wet"}, {"per": 1, "n": ["12", "18"]}),
        (["12", "0", "0", "18"], {"variables": ["slippery", "wet"]}, {"design": 2}),
    ],
)
def test_the_grid_takes_a_study_and_draws_it_again_as_counts(site, url, stated, cells, axes, typed):
    grid(site, url, cells, axes, **typed)
    assert stated() == [TRIAL]
    form = form_in(site.get(url("edit"), {"name": "Trial"}), "Enter and check")
    assert form.values["cell"] == ["12", "0", "0", "18"]
    form.send(exact="on")
    assert "n" not in stated()[0]


def test_the_grid_keeps_the_size_of_a_study_whose_counts_are_not_whole(site, url, stated):
    grid(site, url, ["0.33", "0.67"], {"variables": "wet"}, per=1, n="20", prior_n="5")
    form_in(site.get(url("edit"), {"name": "Trial"}), "Enter and check").send(source="A paper")
    assert [(s["table"], s["n"], s["prior_n"], s["source"]) for s in stated()] == [([0.33, 0.67], 20, 5, "A paper")]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({}, "Say first whether"),
        ({"design": 0, "n": "31"}, "not the sum of the counts"),
        ({"design": 0, "n": "many"}, "is not a number of cases"),
    ],
)
def test_the_grid_refuses_what_is_unclear(site, url, stated, typed, words):
    assert words in shown(grid(site, url, ["12", "0", "0", "18"], {"variables": ["wet", "slippery"]}, **typed))
    assert not stated()


def test_the_check_and_the_review_show_the_weighing(checked, run_jobs, site):
    noisy = LINKED | {"table": [0.2, 0.4, 0.05, 0.35], "n": 20}
    page = checked(TRIAL, noisy)
    review = press(page, "Fit and review", method="addnode-eipfp").wsgi_request.path
    run_jobs()
    for text in (shown(page), shown(site.get(review))):
        assert "0.35 12 of 12 0.758 to 1 0.705" in text
        assert '"Trial" disagrees with the network by more than its size explains' in text
        assert "that dependency may be chance" in text
    assert 'Further from the network than chance explains: "Trial".' in text


def test_a_study_is_stored_rebased_and_reverted_with_its_size(network, engineer, owner, meanwhile, checked, stated):
    checked(TRIAL | {"name": "Entered"})
    change = in_review(engineer, network, op("integrate", constraints=[TRIAL]))
    meanwhile(op("reorder_outcomes", node="wet", outcomes=["no", "yes"]))
    assert stated()[0]["n"] == [18, 12]
    rebase_change(engineer, reread(change))
    merged(proposed(change), owner)
    value = latest(network)
    assert write_constraints(value, value.constraints) == [TRIAL | {"table": [0, 1, 1, 0], "n": [18, 12]}]
    assert value["slippery"].table[1, 0] == pytest.approx(POOLED, abs=1e-6)

    meanwhile(op("integrate", constraints=[TRIAL | {"table": [0, 1, 1, 0], "n": [180, 120]}]))
    assert latest(network)["slippery"].table[1, 0] == pytest.approx(123.5 / 130, abs=1e-6)
    merged(proposed(revert(engineer, network.latest)), owner)
    assert latest(network)["slippery"].table[1, 0] == pytest.approx(POOLED, abs=1e-6)


def test_an_exact_constraint_has_the_digest_that_stored_versions_have(network):
    value = latest(network)
    (exact,) = read_constraints(value, [{"name": "R", "variables": ["wet"], "table": [0.5, 0.5]}])
    fields = {"name": "R", "variables": ["wet"], "given": [], "groups": [[["yes"], ["no"]]], "source": ""}
    content = json.dumps([fields, np.array([0.5, 0.5]).tobytes().hex()])
    assert constraint_row(network, value, exact).digest == sha256(content.encode()).hexdigest()


def assert_held_by_arcs(change):
    value = load(reread(change).proposal)
    assert not value.observed
    assert joint(value, LINKED["variables"]).ravel() == pytest.approx(LINKED["table"], abs=1e-6)


def test_one_click_on_the_checks_offer_puts_arcs_in_review_and_a_second_opens_nothing(checked, network, run_jobs):
    form = form_in(checked(LINKED), "Open this request")
    form.send()
    run_jobs()
    assert "No arc was added" in form.send(follow=True).text
    assert_held_by_arcs(network.changes.get())


def test_arcs_can_replace_the_node_of_an_accepted_constraint(site, url, network, meanwhile, run_jobs):
    meanwhile(op("integrate", constraints=[LINKED]))
    form_in(site.get(url("constraints")), "Look for arcs").send()
    run_jobs()
    form_in(site.get(url("constraints")), "Open this request").send()
    run_jobs()
    assert_held_by_arcs(network.changes.get(number=2))


def test_in_review_the_author_takes_the_arcs_and_a_reviewer_opens_a_rival(site, network, engineer, owner, run_jobs):
    change = in_review(engineer, network, op("integrate", constraints=[LINKED]))
    own = form_in(site.get(address(change)), "Use instead")
    site.force_login(owner)
    form_in(site.get(address(change)), "Open this request").send()
    site.force_login(engineer)
    own.send()
    run_jobs()
    assert "No arc was added" in own.send(follow=True).text
    assert [found.author for found in network.changes.order_by("number")] == [engineer, owner]
    for found in network.changes.all():
        assert_held_by_arcs(found)


def test_offered_arcs_are_rebased_over_new_rows_of_their_child(site, network, engineer, meanwhile, run_jobs):
    arc = op("add_arc", parent="season", child="sprinkler", copy_rows=True)
    change = in_review(engineer, network, arc, op("integrate", constraints=[LINKED]))
    meanwhile(op("set_rows", node="sprinkler", rows=[{"numbers": [0.4, 0.6]}]))
    rebase_change(engineer, reread(change))
    assert_held_by_arcs(proposed(change))
    assert load(reread(change).proposal).source["sprinkler"].table.tolist() == [[0.4, 0.6]] * 2
