import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from integration import tasks
from integration.core.methods import METHODS
from networks.core.inference import query
from networks.services.load_version import load
from tests.integration.page_forms import press, shown
from tests.support.operations import op
from tests.support.review import in_review, merged, reread

LINKED = {"name": "Linked", "variables": ["season", "sprinkler"], "table": [0.3, 0.3, 0.05, 0.35]}
WET = {"name": "Wet", "variables": ["wet"], "table": [0.6, 0.4]}
RIVAL = {"name": "Rival", "variables": ["season"], "table": [0.2, 0.8]}


@pytest.fixture
def trial(api, engineer, network, run_jobs):
    def trial(kind, **body):
        started = api(engineer).post(f"/api/v1/networks/{network.pk}/constraints/{kind}/", body)
        assert started.status_code == 202, started.data
        run_jobs()
        return api(engineer).get(started["Location"]).data

    return trial


def test_entering_checks_at_once_and_says_what_the_arcs_rule_out(checked):
    page = checked(LINKED, WET)
    found = page.context["check"].result
    assert (found["consistent"], found["inconsistent"]) == (["Wet"], ["Linked"])
    assert "makes &quot;season&quot; and &quot;sprinkler&quot; dependent" in page.text
    assert "missing dependency" in page.text


def test_the_fit_goes_to_review_with_its_report(site, url, checked, network, run_jobs):
    checked(LINKED, WET)
    review = site.post(reverse("changes:integrate", args=[network.pk]), {"method": "addnode-merge"})["Location"]
    run_jobs()
    assert "The fit, by AddNode + Merge" in site.get(review).text
    assert query(load(reread(network.changes.get()).proposal))["wet"]["yes"] == pytest.approx(0.6, abs=1e-6)
    assert not site.get(url("constraints")).context["entered"]


def test_a_conflict_is_named_and_its_compromise_can_be_met(site, url, checked, run_jobs):
    page = checked(LINKED, WET, RIVAL)
    assert page.context["check"].result["conflict"]["constraints"] == ["Linked", "Rival"]
    assert "Fit and review" not in page.text
    offer = page
    assert 'Softened: "Linked" and "Rival"' in shown(press(offer, "Accept the compromise"))
    run_jobs()
    page = site.get(url("constraints"))
    assert "can all be met" in page.text
    stated = {found["name"]: found["table"] for found in page.context["stated"]}
    assert stated["Wet"] == WET["table"]
    assert 0.2 < stated["Rival"][0] < 0.6
    assert {found["name"]: found.get("stated") for found in page.context["stated"]} == {
        "Linked": LINKED["table"],
        "Rival": RIVAL["table"],
        "Wet": None,
    }
    assert "Nothing was accepted" in press(offer, "Accept the compromise").text


def test_a_compromise_is_not_accepted_after_another_tab_entered_a_third_table(url, checked, stated):
    first_tab = checked(LINKED, RIVAL)
    checked(RIVAL | {"name": "Third", "table": [0.9, 0.1]})
    refused = press(first_tab, "Accept the compromise")
    assert "Nothing was accepted" in refused.text
    assert refused.wsgi_request.path == url("constraints")
    assert [found["table"] for found in stated()] == [LINKED["table"], RIVAL["table"], [0.9, 0.1]]


def test_a_compromise_that_drops_the_only_table_says_so(checked, stated):
    groups = {"rain": [["none"]], "sprinkler": [["off"]], "wet": [["yes"]]}
    never = {"name": "Never", "variables": ["wet"], "given": ["rain", "sprinkler"], "groups": groups, "table": [1]}
    text = shown(press(checked(never), "Accept the compromise"))
    assert 'Dropped, since the network rules out all that is stated: "Never"' in text
    assert "oftened" not in text
    assert stated() == []


def test_softened_numbers_keep_the_stated_ones_until_they_are_typed_over(site, url, checked, stated):
    press(checked(LINKED, RIVAL), "Accept the compromise")
    grid = site.get(url("edit") + "?name=Rival")
    press(grid, "Enter and check", name="Rival", source="A census", per=1, cell=grid.context["form"].cells)
    assert stated()[1]["stated"] == RIVAL["table"]
    press(site.get(url("edit") + "?name=Rival"), "Enter and check", name="Rival", per=1, cell=["0.6", "0.4"])
    assert stated()[1] == RIVAL | {"table": [0.6, 0.4]}


def test_the_stated_numbers_reach_review_and_the_merged_version(
    site, url, checked, network, owner, viewer, api, run_jobs
):
    press(checked(LINKED, RIVAL | {"table": [0.217, 0.783]}), "Accept the compromise")
    run_jobs()
    review = press(site.get(url("constraints")), "Fit and review", method="addnode").wsgi_request.path
    run_jobs()
    assert "0.783" in site.get(review).text
    merged(network.changes.get(), owner)
    accepted = api(viewer).get(f"/api/v1/networks/{network.pk}/constraints/").data["constraints"]
    assert [found["stated"] for found in accepted] == [LINKED["table"], [0.217, 0.783]]


def test_a_compromise_that_only_frees_a_row_says_so(checked):
    table = [0.9, 0.1, 0.5, 0.5]
    groups = {"rain": [["none"]], "sprinkler": [["off"]]}
    partly = {"name": "P", "variables": ["slippery"], "given": ["rain", "sprinkler", "wet"], "groups": groups}
    assert "leaves 2 cells free" in shown(checked(partly | {"table": table}))


@pytest.mark.parametrize("name", ["check", "compare", "compromise"])
def test_a_refused_button_leads_back_to_the_page(site, url, name):
    refused = site.post(url(name), follow=True)
    assert refused.redirect_chain == [(url("constraints"), 302)]
    assert [message.level_tag for message in refused.context["messages"]] == ["error"]


def test_a_comparison_counts_its_methods(engineer, network):
    told = []
    tasks.COMPARE.run(tasks.start(tasks.COMPARE, engineer, network, [WET]), lambda *progress: told.append(progress))
    assert {progress[1] for progress in told if "3 of 6" in progress[0]} == {2 / 6}


def test_a_check_sees_the_accepted_constraints_and_lapses_with_the_version(
    site, url, checked, network, owner, engineer
):
    assert "can all be met" in checked(RIVAL).text
    merged(in_review(owner, network, op("integrate", constraints=[LINKED])), engineer)
    assert "Check the constraints" in site.get(url("constraints")).text
    assert "cannot all be met" in checked(WET).text


def test_one_action_compares_every_method(site, url, checked, run_jobs):
    checked(LINKED)
    site.post(url("compare"))
    run_jobs()
    page = site.get(url("constraints"))
    assert [row["method"] for row in page.context["compare"].result if row["failure"]] == ["eipfp"]
    assert all(f'value="{name}"' in page.text for name in METHODS)


def test_programs_check_compare_and_fit(trial):
    assert trial("check", constraints=[LINKED])["result"]["inconsistent"] == ["Linked"]
    assert len(trial("compare", constraints=[WET])["result"]) == len(METHODS)
    assert trial("fit", constraints=[LINKED, WET])["result"]["residual"] <= 1e-6
    assert trial("fit", constraints=[LINKED, RIVAL])["error"]["detail"]["constraints"] == ["Linked", "Rival"]


def test_bad_input_starts_no_job(api, engineer, viewer, network, run_jobs):
    check = f"/api/v1/networks/{network.pk}/constraints/check/"
    assert "needs 2" in api(engineer).post(check, {"constraints": [WET | {"table": [1]}]}).data["error"]["message"]
    assert api(engineer).post(check, {}).status_code == 400
    assert api(viewer).post(check, {"constraints": [WET]}).status_code == 403
    assert run_jobs() == []


def test_programs_read_sheets_and_the_accepted_constraints(api, network, owner, engineer, viewer):
    root = f"/api/v1/networks/{network.pk}/constraints/"
    file = SimpleUploadedFile("wet.csv", b"wet;share\r\nYes;60%\r\nNo;40%\r\n")
    read = api(engineer).post(root + "sheet/", {"file": file, "name": "Wet"}, format="multipart").data["constraint"]
    merged(in_review(owner, network, op("integrate", constraints=[read])), engineer)
    assert api(viewer).get(root).data == {"method": "addnode-eipfp", "constraints": [WET], "added_nodes": []}
