import pytest
from django.urls import reverse

from elicitation.answering.agreement import agreed
from elicitation.changes.editing import open_change
from networks.core.inference import query
from networks.services.loading import load
from tests.elicitation.core.support import op
from tests.elicitation.core.versions.changes import set_row
from tests.support.answering import answer_all
from tests.support.review import in_review, merged, proposed, reread


@pytest.fixture
def land(network, owner, engineer):
    return lambda *operations: merged(in_review(owner, network, *operations), engineer)


@pytest.fixture
def rebase(api, engineer):
    return lambda change, **options: api(engineer).post(f"/api/v1{change.get_absolute_url()}rebase/", options)


def test_answers_outlive_renames_and_a_new_order(network, owner, engineer, land, rebase):
    change = open_change(engineer, network, "Hail", [op("add_outcomes", node="rain", outcomes=["hail"])])
    answer_all(
        engineer, change, [{"table": table, "about": "rain", "case": "ignored_outcome"} for table in ("rain", "wet")]
    )
    before = agreed(reread(change))
    expected = query(before.plan.apply(before.answers))
    land(op("rename_node", node="rain", to="showers"), op("reorder_outcomes", node="wet", outcomes=["no", "yes"]))
    assert rebase(change).data["base"] == 2
    landed = merged(proposed(change), owner)
    assert query(load(landed.proposal))["wet"] == pytest.approx(expected["wet"], abs=1e-12)
    assert query(load(landed.proposal))["showers"] == pytest.approx(expected["rain"], abs=1e-12)


def test_a_request_in_review_is_proposed_again(network, engineer, land, rebase, run_jobs):
    change = in_review(engineer, network, set_row("season", [0.5, 0.5]))
    land(set_row("sprinkler", [0.1, 0.9]))
    rebase(change)
    run_jobs()
    value = load(reread(change).proposal)
    assert (value["season"].table[0], value["sprinkler"].table[0]) == (0.5, 0.1)


def test_an_overlap_takes_somebodys_word(client, network, engineer, land, rebase):
    change = open_change(engineer, network, "Even", [set_row("season", [0.5, 0.5])])
    land(set_row("season", [0.1, 0.9]))
    refused = rebase(change)
    assert refused.status_code == 409
    assert 'the table of "season"' in refused.data["error"]["detail"]["overlaps"][0]
    assert rebase(change, overrule=True, onto=1).status_code == 409
    client.force_login(engineer)
    url = reverse("changes:rebase", args=[network.pk, change.number])
    assert "overrule the newer version" in client.post(url, follow=True).text
    client.post(url, {"overrule": "on", "onto": 2})
    assert not reread(change).is_behind


def test_an_obstacle_cannot_be_overruled(network, engineer, land, rebase):
    change = open_change(engineer, network, "Hail", [op("add_outcomes", node="rain", outcomes=["hail"])])
    land(op("remove_node", node="rain"))
    assert '"rain" has been removed' in rebase(change, overrule=True).data["error"]["detail"]["obstacles"][0]
    assert reread(change).base.number == 1


def test_a_constraint_follows_a_split_that_landed_meanwhile(network, owner, engineer, rebase):
    stated = {"name": "R", "variables": ["wet"], "table": [0.7, 0.3]}
    change = open_change(engineer, network, "Wetter", [op("integrate", constraints=[stated])])
    split = open_change(
        owner, network, "Split", [op("split_outcome", node="wet", outcome="yes", into=["damp", "soaked"])]
    )
    answer_all(owner, split)
    merged(proposed(split), engineer)
    rebase(change)
    assert query(load(proposed(change).proposal))["wet"]["no"] == pytest.approx(0.3, abs=1e-6)
