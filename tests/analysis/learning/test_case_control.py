"""Records that were chosen by an outcome teach and check only what that choice does not bias."""

from dataclasses import replace

import numpy as np
import pytest
from django.urls import reverse

import bayeskeep as bk
from analysis.records.services.comparison import compare_scores
from analysis.records.services.scores import scores_on
from elicitation.learning.services import cross_validation_of
from networks.services.creation import create_network
from networks.services.load_version import load
from tests.support import oracle
from tests.support.html_forms import form_in
from tests.support.networks import garden, node
from tests.support.operations import MERGE, after, integrate, op, set_row
from tests.support.page_text import on_one_line
from tests.support.records import attached, rows_of, simulated, uploaded
from tests.support.review import address, in_review, merged

SHARES = np.array([0.2, 0.3, 0.5])
POPULATION = [each for each in simulated(garden(), 600, missing=0.2) if "rain" in each]
RECORDS = [r for rain in ("none", "heavy") for r in [each for each in POPULATION if each["rain"] == rain][:30]]
WEIGHED = {"weight": "n"}


def sampled_joint(network, shares=SHARES):
    """By brute force, the joint distribution of cases that are chosen with these shares of the outcomes of rain."""
    joint = np.moveaxis(oracle.joint(network), axis := oracle.names(network).index("rain"), -1)
    return np.moveaxis(joint * shares / oracle.marginal(network, ["rain"]), -1, axis)


def exact_study(network, cases=1000):
    """Each possible record, with the weight that it is expected to have in a study that chooses by rain."""
    nodes = [network[name] for name in oracle.names(network)]
    return [
        {each.name: each.outcomes[i] for each, i in zip(nodes, cell, strict=True)} | {"n": cases * p}
        for cell, p in np.ndenumerate(sampled_joint(network))
        if p
    ]


@pytest.mark.parametrize("hidden", ["", "wet"])
def test_the_biased_tables_stay_and_the_others_learn_the_populations(hidden):
    truth = garden()
    wrong = [node("sprinkler", "on off", [0.5, 0.5]), replace(truth["slippery"], table=np.full((2, 2), 0.5))]
    start, whole = truth.with_nodes(wrong), exact_study(truth)
    records = whole + [{name: said for name, said in each.items() if name != hidden} for each in whole]
    learned = bk.learn(start, bk.case_control(records, "rain"), experience=1e-9, matching=WEIGHED)
    assert all(learned[name] is start[name] for name in ("season", "rain"))
    np.testing.assert_allclose(oracle.joint(learned), oracle.joint(truth), atol=1e-6)
    assert learned["sprinkler"].experience == pytest.approx([2000])
    np.testing.assert_allclose(oracle.marginal(bk.learn(start, records, 1e-9, matching=WEIGHED), ["rain"]), SHARES)


@pytest.mark.parametrize("target", ["rain", "season", "wet"])
@pytest.mark.parametrize("operations", [[], [integrate(["season", "sprinkler"], [0.3, 0.2, 0.05, 0.45])]])
def test_scores_are_those_of_the_network_with_the_records_own_shares(target, operations):
    network = after(*operations)
    joint = sampled_joint(network)
    rest = joint.sum(axis=oracle.names(network).index(target), keepdims=True)
    expected = -(joint * np.log(np.divide(joint, rest, out=np.ones(joint.shape), where=joint > 0))).sum()
    records = bk.case_control(exact_study(network), "rain")
    assert bk.validate(network, records, target, WEIGHED).log_loss == pytest.approx(expected)
    assert bk.cross_validate(network, records, target, 2, matching=WEIGHED).before.log_loss == pytest.approx(expected)
    assert (bk.score(network, records, target, WEIGHED) == bk.score(network, records.records, target, WEIGHED)).all()


def test_a_plan_follows_the_choice_through_a_split_but_not_through_a_merge_or_a_removal():
    def learned(operation):
        operations, records = [operation, op("learn", records="study")], {"study": bk.case_control(RECORDS, "rain")}
        made = bk.plan(garden(), operations, records=records)
        return made.apply({question.id: [0.2] * len(question.outcomes) for question in made.questions})

    split = learned(op("split_outcome", node="rain", outcome="heavy", into=["hard", "torrential"]))
    assert [each.name for each in split if not each.has_experience] == ["season", "rain"]
    for operation in (MERGE, MERGE | {"outcomes": ["none", "heavy"]}, op("remove_node", node="rain")):
        with pytest.raises(bk.Error, match="bias of that choice cannot be taken out"):
            learned(operation)


@pytest.mark.parametrize(
    ("records", "chosen_by", "nodes", "words"),
    [
        ([*RECORDS, {"wet": "no"}], "rain", (), "1 record does not state it"),
        (RECORDS, "rian", (), "rian"),
        (RECORDS, "rain", ["season", "wet"], 'biases "season", so'),
        ([{"slippery": "no"}], "slippery", (), "enter their counts as a study"),
    ],
)
def test_what_cannot_be_learned_without_bias_is_refused(records, chosen_by, nodes, words):
    with pytest.raises(bk.Error, match=words):
        bk.learn(garden(), bk.case_control(records, chosen_by), nodes=nodes)


def test_the_page_and_rest_attach_nothing_until_they_are_told_the_design(api, client, owner):
    network = create_network(owner, garden(), "Imported")
    client.force_login(owner)
    preview = uploaded(owner, network, rows_of(RECORDS)).get_absolute_url()
    assert "Say first how" in on_one_line(client.post(preview, {"attach": ""}))
    assert (
        "Chosen by the outcome of rain." in client.post(preview, {"attach": "", "design": "by:rain"}, follow=True).text
    )
    path, body = f"/api/v1/networks/{network.pk}/records/", {"upload": uploaded(owner, network, rows_of(RECORDS)).pk}
    assert "chosen_by" in api(owner).post(path, body).json()["error"]["detail"]["fields"]
    assert api(owner).post(path, body | {"chosen_by": "rain"}).json()["chosen_by"] == "rain"


def test_a_stored_set_keeps_its_design_in_learning_reviews_and_cross_validation(client, owner, run_jobs):
    network = create_network(owner, garden(), "Imported")
    found = attached(owner, network, rows_of(RECORDS), targets=["rain"], chosen_by="rain")
    records = bk.case_control(RECORDS, "rain")
    merged(in_review(owner, network, op("rename_node", node="rain", to="showers")))
    client.force_login(owner)
    form_in(client.get(reverse("learning:start", args=[network.pk, found.pk])), "Learn and review").send()
    run_jobs()
    change = network.changes.get(number=2)
    np.testing.assert_allclose(oracle.joint(load(change.proposal)), oracle.joint(bk.learn(garden(), records)))
    page = on_one_line(client.get(address(change)))
    assert 'biases "season" and "showers", which did not learn' in page.replace("&quot;", '"')
    assert "do not check its prevalence" in page
    fair = cross_validation_of(found, change.proposal, wait=True).after.targets[0]
    assert fair.log_loss == pytest.approx(bk.cross_validate(garden(), records, "rain").log_loss)
    assert scores_on(found, change.base, wait=True).chosen_by == "showers"


def test_a_review_does_not_praise_a_prevalence_for_being_the_studys(owner):
    network = create_network(owner, garden(), "Imported")
    records = [{"season": season, "rain": "none"} for season in ("dry", "wet", "wet", "wet")] * 5
    for design in ("season", ""):
        attached(owner, network, rows_of(records), targets=["season"], chosen_by=design)
    chosen, sample = compare_scores(in_review(owner, network, set_row("season", [0.25, 0.75])).proposal)
    assert {each.verdict for each in chosen.changes} == {"same"}
    assert sample.changes[0].verdict == "better"
