"""The report and the sheet of answers say what is true of a version. The experts and the records are simulated."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from rest_framework.test import APIClient

import bayeskeep as bk
from elicitation.assignments.services.confirmations import own_plan, set_confirmations
from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.wording import frequency
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import save_answers
from elicitation.history.services.revert_version import revert
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.stop_early import stop_early
from elicitation.report.core import tables
from elicitation.report.core.graph import graph_figure
from networks.core.drawing import on_paper
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.services.load_version import load
from networks.services.saved_cases import save_case
from networks.services.targets import set_targets
from tests.support.constraints import mixed
from tests.support.estimating import answer_until_done, habitat
from tests.support.experts import afresh, answer, answer_all
from tests.support.networks import garden, node, random_network, wide
from tests.support.records import attached, rows_of, simulated
from tests.support.review import in_review, merged, proposed

REASSESS = {"op": "reassess", "node": "rain", "given": {"season": "wet"}}


def words(html):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]+>", " ", html.decode(), flags=re.DOTALL).split())


@pytest.fixture
def fetch(network, viewer):
    client = APIClient()
    client.force_authenticate(viewer)

    def fetch(path="", headers=None, **query):
        address = path if path.startswith("/") else f"/api/v1/networks/{network.pk}/report/{path}"
        return client.get(address, query, headers=headers)

    return fetch


@pytest.fixture
def written(tmp_path):
    def written(network, *arguments, **options):
        bk.write_report(network, tmp_path / "report.html", *arguments, **options)
        return words((tmp_path / "report.html").read_bytes())

    return written


@pytest.fixture
def asked(network, engineer):
    change = open_change(engineer, network, "Wetter", [REASSESS], "The climate changed.")
    answer_all(engineer, change, numbers=lambda q: [0.2, 0.3], ranges=[[0.1, 0.25], None], name="Simulated one")
    other = answer_all(engineer, change, numbers=lambda q: [0.1, 0.1], name="Simulated two")
    save_answers(afresh(other), [Entry(other.edition.questions.get().key, [0.4, 0.3], comment="=On reflection")])
    return proposed(change)


def test_a_proposal_and_its_version_tell_how_unnamed_experts_were_asked(network, engineer, owner, asked, fetch):
    set_targets(engineer, network, ["wet"])
    proposal = words(fetch(version=asked.proposal_id).getvalue())
    assert "This is a proposal" in proposal
    merged(asked, owner)
    merged(in_review(engineer, network, {"op": "rename_node", "node": "rain", "to": "showers"}), owner)
    latest = words(fetch().getvalue())
    for text in (proposal, latest):
        assert "Simulated" not in text
        assert "Expert 1 none: 20 in 100 (plausibly 10 in 100 to 25 in 100)" in text
        assert "Pooled: none: 30 in 100" in text
        assert "wet 0.3 A 0.3 A 0.4 A" in text
    assert "The climate changed." in latest
    assert "Approved by owner" in latest
    assert "showers . Imported (I) in version 1; assessed (A) in version 2." in latest
    assert "Simulated two none: 40 in 100" in words(fetch(named="true").getvalue())

    first = words(fetch(version=1).getvalue())
    assert "The latest version is 3" in first
    assert not re.search("Expert|Wetter|showers", first)


def test_a_reverted_panel_is_marked_and_restored_numbers_name_their_version(network, engineer, owner, asked, fetch):
    merged(asked, owner)
    network.refresh_from_db()
    again = open_change(engineer, network, "Drier", [REASSESS])
    answer_all(engineer, again, numbers=lambda q: [0.6, 0.2])
    third = merged(proposed(again), owner).proposal
    merged(proposed(revert(engineer, third)), owner)
    text = words(fetch().getvalue())
    assert "Version 4 brought back the numbers of version 2." in text
    assert "Version 3: Drier Later versions have undone" in text
    assert text.count("Later versions have undone") == 1


def test_the_sheet_has_every_answer_and_says_which_count(asked, fetch):
    rows = list(csv.DictReader(io.StringIO(fetch("answers/").getvalue().decode("utf-8-sig"))))
    assert len(rows) == 9
    assert {(row["node"], row["given"]) for row in rows} == {("rain", "season = wet")}
    assert [[row[key] for key in ("expert", "counts", "number", "low", "comment")] for row in rows[::3]] == [
        ["Expert 1", "yes", "0.2", "0.1", ""],
        ["Expert 2", "no", "0.1", "", ""],
        ["Expert 2", "yes", "0.4", "", ""],
    ]
    assert "'=On reflection" in fetch("answers/", named="true").getvalue().decode()
    assert (rows[2]["outcome"], rows[2]["number"]) == (garden()["rain"].outcomes[2], "0.5")


def test_a_job_writes_totals_and_cases_and_its_file_goes_with_the_records(network, engineer, fetch, run_jobs):
    records = simulated(garden(), 60)
    found = attached(engineer, network, rows_of(records), targets=["wet"])
    save_case(engineer, network, Case("Always wet", {}, "wet", ("yes",), (0.99, 1)))
    assert fetch(headers={"Prefer": "respond-async"}).status_code == 202
    (job,) = run_jobs()
    text, scores = words(fetch(job.result["file"]).getvalue()), bk.validate(garden(), records, "wet")
    assert f"wet 60 {scores.log_loss:.3f} {scores.baseline_log_loss:.3f} {scores.brier:.3f}" in text
    assert "It passes 0 of 1 saved case." in text
    found.delete()
    assert fetch(job.result["file"]).status_code == 404


def test_estimates_and_learning_are_owned_up_to_even_after_the_records_are_deleted(keep, engineer, owner, fetch):
    network = keep(habitat(shift=3))
    found = attached(engineer, network, rows_of(simulated(habitat(), 40)))
    learning = {"op": "learn", "records": str(found.pk), "nodes": ["heat"]}
    change = open_change(engineer, network, "", [{"op": "reassess", "node": "risk"}, learning])
    set_confirmations(expert := assign(engineer, change, "Simulated expert", tolerance=0.05), [])
    count = len(answer_until_done(afresh(expert), habitat()))
    merged(proposed(change), owner)
    text = words(fetch(address := f"/api/v1/networks/{network.pk}/report/").getvalue())
    assert "the scores flatter it" in text
    assert "Expert 1 Asked to an error of 5%" in text
    assert "heat . Learned in version 2." in text
    found.delete()
    for each in (text, words(fetch(address).getvalue())):
        assert f"The experts answered {count}. {64 - count} more were estimated from those." in each


def test_an_early_stop_vouches_only_for_the_cases_of_its_time(expert, change, engineer, owner, fetch):
    answer(expert, lambda question: [0.001], only=lambda question: question.given.get("sprinkler") != "on")
    stop_early(engineer, change, 0.25)
    merged(proposed(change), owner)
    text = words(fetch(f"/api/v1/networks/{change.network_id}/report/").getvalue())
    assert re.search("no probability by more than 25%: [^.]* in a case that was saved before the review", text)


def test_rows_that_only_some_experts_answered_are_said_to_be_estimated(keep, engineer, owner, api):
    network = keep(habitat(shift=3))
    change = open_change(engineer, network, "", [{"op": "reassess", "node": "risk"}])
    for budget in (5, 8):
        answer_until_done(assign(engineer, change, f"Simulated {budget}", budget=budget), habitat())
    text = words(
        api(owner).get(f"/api/v1/networks/{network.pk}/report/?version={proposed(change).proposal_id}").getvalue()
    )
    assert "56 more were estimated from those. For 3 that only some answered" in text
    assert "Asked within a budget of 5 answers" in text


def test_a_disputed_row_is_pooled_as_it_is_in_the_network(keep, engineer, owner, api):
    network = keep(habitat(shift=3))
    change = open_change(engineer, network, "", [{"op": "reassess", "node": "risk"}])
    estimating = assign(engineer, change, "Simulated with a budget", budget=5)
    given = {question.id for question in answer_until_done(estimating, habitat())}
    disputed = next(question for question in own_plan(afresh(estimating)).questions if question.id not in given)
    for share in (0.05, 0.3):
        expert = assign(engineer, change, f"Simulated {share}")
        answer(expert, lambda q, share=share: [share] * len(q.outcomes), only=lambda q: q.id == disputed.id)
    proposal = proposed(change).proposal
    merging = load(proposal)
    first = merging["risk"].rows[merging.row_of("risk", disputed.given)][0]
    assert first != pytest.approx(0.175, abs=0.005)
    text = words(api(owner).get(f"/api/v1/networks/{network.pk}/report/?version={proposal.pk}").getvalue())
    assert f"Pooled, with the others’ estimates: {disputed.outcomes[0]}: {frequency(first, 2)}" in text


def test_python_writes_nodes_constraints_and_decisions(written):
    value = bk.example()
    illness = replace(value["illness"], references=("A <book>",), reasons=(("season", "Viruses like the cold."),))
    survey = {"name": "Survey", "variables": ["fever"], "table": [0.5, 0.3, 0.2]}
    text = written(bk.integrate(value.with_nodes([illness]), [survey]).network, ["illness"])
    assert "Season Illness Viruses like the cold." in text
    assert "Illness [1]" in text
    assert "References A &lt;book&gt;" in text
    assert f"high 20% {100 * bk.query(value)['fever']['high']:.3g}% 20%" in text
    assert "expected utility of 22.5" in written(bk.example_diagram())


def test_what_cannot_be_computed_or_shown_is_said(written, monkeypatch):
    nodes = [{"name": "a", "outcomes": ["x", "y"]}, {"name": "b", "outcomes": ["x", "y"], "table": [0.25, 0.75]}]
    text = written({"format": "bayeskeep/1", "name": "Unfinished", "nodes": nodes}, ["a"])
    assert "1 row is not assessed, in a." in text
    assert "x 50%" not in text
    assert "x 25%" in text
    assert "no nodes yet" in written(Network.of("Empty", []))
    assert "Only the first 256 of its 1,000 rows are shown." in written(wide(3))
    monkeypatch.setattr(tables, "MOST_CELLS", 35)
    monkeypatch.setattr(on_paper, "pygraphviz", None)
    assert re.search(r"These are the \d of 5 tables nearest to wet\.", written(garden(), ["wet"]))


def figure_of(positions):
    """The centre of each node in the figure of a chain with these positions, and the figure's caption."""
    names = [f"n{i}" for i in range(len(positions))]
    nodes = [node(name, "a", [[1]], names[max(i - 1, 0) : i]) for i, name in enumerate(names)]
    network = Network.of("Chain", [replace(each, position=at) for each, at in zip(nodes, positions, strict=True)])
    drawn = graph_figure(network, [], [])
    moves = [box.get("transform") for box in drawn.iter("g") if "node" in box.get("class")]
    return np.array([re.findall(r"-?[\d.]+", move) for move in moves], float), "".join(drawn.itertext())


@pytest.mark.parametrize("graphviz", [on_paper.pygraphviz, None], ids=["routed", "straight"])
def test_the_figure_keeps_the_positions_unless_names_would_be_too_small(monkeypatch, graphviz):
    monkeypatch.setattr(on_paper, "pygraphviz", graphviz)
    positions = np.array([(600, 400), (0, 400), (300, 400), (300, 0)])
    centres, caption = figure_of(list(map(tuple, positions.tolist())))
    assert (centres - centres.min(axis=0)) / np.ptp(centres, axis=0) == pytest.approx(positions / (600, 400), abs=0.01)
    assert "rearranged" not in caption
    assert len(figure_of([(5, 5)])[0]) == 1
    assert "rearranged" in figure_of([(0, 0), (250, 0), (90_000, 0)])[1]


def test_a_target_of_no_and_yes_is_analysed_for_yes(written):
    assert "frogs = yes has a probability of 30%" in written(Network.of("Pond", [node("frogs", "no yes", [0.7, 0.3])]))


def test_whole_tables_have_bars(written):
    nodes = [node("rain", "no yes", [0.5, 0.5]), node("frogs", "no yes", [[0.5, 0.5], [0.2, 0.8]], ["rain"])]
    report = written(Network.of("Pond", nodes), ["frogs"])
    # At half the odds, frogs has (1/3 + 2/3) / 2, and at twice the odds (2/3 + 8/9) / 2.
    assert "lowest ■ highest frogs 2 50% 77.8% rain 1 60% 70%" in report


def test_a_tornado_says_how_many_entries_were_not_tried(written):
    source = random_network(0, nodes=14, max_parents=3)
    fitted = bk.integrate(source, mixed(source, 0)).network
    untried = r" \d+ entries were estimated to matter less, and not tried"
    report = written(fitted, ["n4", "n5"])
    assert re.search("No entry that was tried moves it." + untried, report)
    assert re.search("range would take it." + untried, report)
    assert "not tried" not in written(source, ["n4"])


def test_switch_points_say_that_their_values_are_from_before_the_fit(written):
    wells = {"name": "Wells", "variables": ["oil"], "table": [0.6, 0.25, 0.15], "n": 20}
    assert "values are those from before the fit" in written(bk.integrate(bk.example_diagram(), [wells]).network)
    assert "values are those from before the fit" not in written(bk.example_diagram())
