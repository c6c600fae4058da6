"""A request that learns is reviewed, rebased and reverted like any other."""

import numpy as np
import pytest
from django.urls import reverse

import bayeskeep as bk
from analysis.records.services.comparison import compare_scores
from analysis.records.services.record_sets import delete_set
from analysis.records.services.scores import scores_on
from elicitation.changes.services.learning import StoredLearner
from elicitation.changes.services.open_change import open_change
from elicitation.core.operations.learning import Learn
from elicitation.drafting.services.rebase_change import preview_rebase, rebase_change
from elicitation.history.services.return_file import return_file
from elicitation.history.services.revert_version import revert
from elicitation.learning.services import cross_validation_of
from elicitation.review.services.request_status import RequestStatus
from networks.services.creation import create_network
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.html_forms import form_in
from tests.support.networks import garden
from tests.support.operations import content, integrate, op, set_row
from tests.support.oracle import marginal
from tests.support.page_text import on_one_line
from tests.support.records import attached, rows_of, simulated
from tests.support.review import address, blockers, edited, in_review, merged, proposed, reread

RECORDS = simulated(garden(), 60, missing=0.2)


@pytest.fixture
def network(owner):
    return create_network(owner, garden(), "Imported")


@pytest.fixture
def visits(owner, network):
    return attached(owner, network, rows_of(RECORDS), targets=["rain"])


def learning(found, **fields):
    return op("learn", records=str(found.pk), **fields)


def assert_learned(version, expected):
    for node in expected:
        np.testing.assert_allclose(load(version).source[node.name].table, node.table, atol=1e-7)
        np.testing.assert_allclose(load(version).source[node.name].experience, node.experience, atol=1e-5)


def test_the_page_opens_a_request_whose_review_takes_no_praise_from_its_records(
    client, owner, network, visits, run_jobs
):
    other = attached(owner, network, rows_of(simulated(garden(), 60, seed=1)), "Other", ["rain"])
    client.force_login(owner)
    start = client.get(reverse("learning:start", args=[network.pk, visits.pk]))
    review = form_in(start, "Learn and review").send(experience="2").url
    run_jobs()
    change = reread(network.changes.get())
    assert_learned(change.proposal, bk.learn(garden(), RECORDS, experience=2))
    assert "their scores flatter it" in on_one_line(client.get(review))
    compared = {each.id: each for each in compare_scores(change.proposal)}
    assert compared[visits.pk].after.log_loss < compared[visits.pk].before.log_loss
    assert {each.verdict for each in compared[visits.pk].changes if each.score != "impossible"} == {"incomparable"}
    assert (compared[visits.pk].after.is_learned, compared[other.pk].after.is_learned) == (True, False)
    assert "incomparable" not in {each.verdict for each in compared[other.pk].changes}


def test_learning_more_is_not_blamed_for_the_scores_of_records_learned_earlier(owner, network, visits):
    merged(in_review(owner, network, learning(visits, experience=1)))
    more = attached(owner, network, rows_of(simulated(garden(), 300, seed=1)), "More", ["rain"])
    compared = {each.id: each for each in compare_scores(in_review(owner, network, learning(more)).proposal)}[visits.pk]
    assert compared.after.log_loss > 1.01 * compared.before.log_loss
    assert not compared.worse
    spoilt = in_review(owner, network, set_row("season", [0.01, 0.99])).proposal
    assert {each.id: each for each in compare_scores(spoilt)}[visits.pk].worse


def test_the_same_records_are_refused_until_their_learning_is_reverted(owner, network, visits):
    with pytest.raises(bk.Error, match="count twice"):
        open_change(owner, network, "", [learning(visits), learning(visits, experience=3)])
    learned = merged(in_review(owner, network, learning(visits))).proposal
    delete_set(owner, visits)
    merged(in_review(owner, network, op("rename_node", node="slippery", to="slick")))
    headings, *rows = rows_of(RECORDS)
    again = attached(owner, network, [["slick" if name == "slippery" else name for name in headings], *rows[::-1]])
    with pytest.raises(bk.Error, match="already learned"):
        in_review(owner, network, learning(again))
    learned.network.refresh_from_db()
    reverting = proposed(revert(owner, learned))
    assert not compare_scores(reverting.proposal)[0].worse
    merged(reverting)
    merged(in_review(owner, network, learning(again), op("rename_node", node="slick", to="slippery")))
    network.refresh_from_db()
    assert_learned(network.latest, load(learned))


def test_a_file_that_is_attached_again_for_another_column_holds_the_same_records(owner, network):
    rows = rows_of(RECORDS)
    merged(in_review(owner, network, learning(attached(owner, network, [row[:3] for row in rows]))))
    with pytest.raises(bk.Error, match="already learned"):
        in_review(owner, network, learning(attached(owner, network, rows)))
    others = rows_of(simulated(garden(), 60, seed=1, missing=0.2))
    assert not blockers(in_review(owner, network, learning(attached(owner, network, others))))


@pytest.mark.parametrize("deleted", ["never", "before attaching", "after attaching"])
def test_a_grown_file_teaches_only_its_new_records(client, owner, network, visits, deleted):
    first = merged(in_review(owner, network, learning(visits))).proposal
    new = simulated(garden(), 40, seed=1, missing=0.2)
    if deleted == "before attaching":
        delete_set(owner, visits)
    grown = attached(owner, network, rows_of((RECORDS if deleted == "before attaching" else RECORDS[20:]) + new))
    if deleted == "after attaching":
        delete_set(owner, visits)
    assert scores_on(grown, first, wait=True).is_learned
    assert cross_validation_of(grown, first, wait=True).after.records == len(new)
    client.force_login(owner)
    assert "Learn from these records" in client.get(grown.get_absolute_url()).text
    change = in_review(owner, network, learning(grown))
    assert_learned(change.proposal, bk.learn(load(first), new))
    verdicts = {each.verdict for each in compare_scores(change.proposal)[-1].changes if each.score != "impossible"}
    assert verdicts <= {"incomparable", "worse"}
    assert f"It leaves out {grown.count - len(new)} records" in on_one_line(client.get(address(change)))


def test_learning_is_edited_in_a_form_that_knows_the_nodes_of_later_operations(client, owner, network, visits):
    change = open_change(owner, network, "", [learning(visits), op("rename_node", node="rain", to="showers")])
    client.force_login(owner)
    link = reverse("changes:edit", args=[network.pk, change.number, 0])
    assert link in client.get(change.get_absolute_url()).text
    form_in(client.get(link), "Save the operation").send(experience="3", nodes=["showers"])
    assert reread(change).operations[0] == learning(visits, name="Visits", experience=3, nodes=["showers"])


def test_a_revert_restores_numbers_origins_and_experience(owner, network, visits):
    first = network.latest
    back = load(merged(proposed(revert(owner, merged(in_review(owner, network, learning(visits))).proposal))).proposal)
    assert content(back) == content(load(first))
    assert all(back[node.name].has_table_of(node) for node in load(first))
    assert back.learned_from == ()


def test_a_rebase_learns_again_from_the_newer_tables(owner, network, visits):
    change = in_review(owner, network, learning(visits, nodes=["season", "rain"]))
    newer = set_row("season", [0.1, 0.9]), op("rename_node", node="rain", to="showers")
    head = load(merged(in_review(owner, network, *newer)).proposal)
    rebase_change(owner, reread(change))
    expected = bk.learn(head, RECORDS, nodes=["season", "showers"], matching={"columns": {"rain": "showers"}})
    assert_learned(proposed(change).proposal, expected)


def test_deleted_records_and_a_rival_that_has_learned_are_obstacles(client, owner, network, visits):
    change, rival = (in_review(owner, network, learning(visits)) for _ in range(2))
    merged(rival)
    assert "already learned" in preview_rebase(reread(change)).obstacles[0]
    delete_set(owner, visits)
    assert '"Visits" have been deleted' in preview_rebase(reread(change)).obstacles[0]
    assert "records" in blockers(change)
    client.force_login(owner)
    assert "Learning from" in on_one_line(client.get(address(rival)))
    assert "have been deleted" in on_one_line(client.get(address(change)))
    rebase_change(owner, edited(change, set_row("season", [0.5, 0.5])), overrule=True)


def test_a_panel_answers_first_and_the_constraints_are_fitted_last(owner, network, visits):
    merged(in_review(owner, network, integrate(["wet"], [0.5, 0.5])))
    network.refresh_from_db()
    split = op("split_outcome", node="season", outcome="wet", into=["spring", "autumn"])
    change = open_change(owner, network, "", [learning(visits), split])
    for name in ("First simulated expert", "Second simulated expert"):
        answer_all(owner, reread(change), name=name)
    change = proposed(change)
    assert RequestStatus(change).consequences.learning[0].undivided == ["season"]
    learned = load(change.proposal)
    answered = load(proposed(edited(change, split)).proposal)
    records = [each | ({"season": ["spring", "autumn"]} if each.get("season") == "wet" else {}) for each in RECORDS]
    for node in bk.learn(answered, records).source:
        np.testing.assert_allclose(learned.source[node.name].table, node.table, atol=1e-7)
    np.testing.assert_allclose(marginal(learned, ["wet"]), [0.5, 0.5], atol=1e-6)


def test_cross_validation_repeats_the_request_that_learned(owner, network, visits):
    expected = bk.cross_validate(garden(), RECORDS, "rain", experience=2).log_loss
    change = in_review(owner, network, learning(visits, experience=2))
    proposal = change.proposal
    merged(change)
    later = merged(in_review(owner, network, op("rename_node", node="rain", to="showers"))).proposal
    proposal.refresh_from_db()
    for version in (proposal, later):
        found = cross_validation_of(visits, version, wait=True)
        assert (found.change, found.after.targets[0].log_loss) == (change.number, pytest.approx(expected))


def test_rest_learns_and_an_export_remembers_it_without_any_record(api, owner, network, visits, run_jobs, tmp_path):
    client, root = api(owner), f"/api/v1/networks/{network.pk}/"
    assert client.post(root + "changes/", {"operations": [op("learn", records="nothing")]}).status_code == 400
    assert client.post(root + "changes/", {"operations": [learning(visits)]}).status_code == 201
    change = proposed(network.changes.get())
    assert client.get(root + "changes/1/review/").json()["records"][0]["after"]["is_learned"]
    merged(change)
    exported = client.get(root + "download/?format=json").getvalue()
    assert b"Visits" not in exported
    (tmp_path / "garden.json").write_bytes(exported)
    with pytest.raises(bk.Error, match="already learned"):
        bk.learn(bk.read(tmp_path / "garden.json"), RECORDS)

    network.refresh_from_db()
    edited_file = client.get(root + "download/?format=net").getvalue().replace(b"slippery", b"slick")
    returned = load(proposed(return_file(owner, network, edited_file, "garden.net", wait=True)).proposal)
    assert returned.learned_from == load(network.latest).learned_from
    assert visits.digest in returned.learned_from
    assert returned["rain"].has_table_of(load(network.latest)["rain"])


def test_a_request_that_learns_can_be_drawn_in_and_typed_in(api, client, owner, network, visits):
    change = in_review(owner, network, learning(visits, nodes=["season", "sprinkler", "slippery"]))
    gestures = [
        op("rename_node", node="season", to="time"),
        op("add_arc", parent="time", child="sprinkler", copy_rows=True),
        set_row("time", [0.2, 0.8]),
    ]
    reply = api(owner).post(f"/api/v1/networks/{network.pk}/changes/1/gestures/", {"gestures": gestures})
    assert reply.status_code == 200, reply.json()
    client.force_login(owner)
    assert "have not learned from the records yet" in on_one_line(client.get(change.get_absolute_url() + "try/"))
    drawn, matching = bk.plan(garden(), gestures).apply({}), {"columns": {"season": "time"}}
    expected = bk.learn(drawn, RECORDS, nodes=["time", "sprinkler", "slippery"], matching=matching)
    assert_learned(proposed(change).proposal, expected)


def test_overruling_in_a_revert_forgets_only_the_reverted_set(owner, network, visits):
    other = attached(owner, network, rows_of(simulated(garden(), 60, seed=1)), "Other", ["rain"])
    first = merged(in_review(owner, network, learning(visits, nodes=["rain"]))).proposal
    merged(in_review(owner, network, learning(other)))
    first.network.refresh_from_db()
    rebase_change(owner, reverting := revert(owner, first), overrule=True)
    remembered = load(merged(proposed(reverting)).proposal).learned_from
    assert other.digest in remembered
    assert visits.digest not in remembered


def test_a_few_new_records_are_not_learned_since_the_tables_would_show_them(owner, network, visits):
    first = merged(in_review(owner, network, learning(visits))).proposal
    grown = attached(owner, network, rows_of(RECORDS + simulated(garden(), 3, seed=1)), "Grown")
    with pytest.raises(bk.Error, match="only 3 new records"):
        StoredLearner(first)(Learn(**learning(grown)), load(first))
