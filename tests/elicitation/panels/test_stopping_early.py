import pytest

from elicitation.assignments.services.entries import Entry
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import save_answers
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.stop_early import accept_fillers, resume, stop_early
from groundwork.errors import Error
from networks.core.origins import Origin, origins_of
from networks.core.saved_cases import Case
from networks.services.load_version import load
from networks.services.saved_cases import save_case
from tests.support.experts import afresh, answer, left_for
from tests.support.review import proposed, reread

ODD_DAY = Case(
    "Odd day", {"rain": ("none",), "sprinkler": ("on",), "wet": ("no",), "slippery": ("yes",)}, "season", ("dry",)
)


def bounds(change):
    return {bound.given: bound.bound for bound in agreed(reread(change)).bounds}


@pytest.fixture
def nearly_done(expert):
    """Only wet given hail with the sprinkler on is left: 1 in 1,000 times a quarter."""
    answer(expert, lambda question: [0.001], only=lambda question: question.given.get("sprinkler") != "on")
    return expert


def test_a_rare_new_outcome_is_not_skipped_for_being_rare(expert, change, engineer):
    answer(expert, lambda question: [0.001], only=lambda question: question.node == "rain")
    assert bounds(change) == pytest.approx({"With no evidence": 0.0005, "Given that rain is hail": 0.5})
    with pytest.raises(Error, match=r"Given that rain is hail, .* by 50%"):
        stop_early(engineer, change)


def test_stopping_within_the_bounds_leaves_marked_fillers(nearly_done, change, engineer):
    stop_early(engineer, change, 0.25)
    wet = load(proposed(change).proposal)["wet"]
    assert origins_of(wet.origins[3, :, 0]).tolist() == [Origin.ACCEPTED_FILLER, Origin.ASSESSED]
    resume(engineer, change)
    assert agreed(change).missing == ["There is no answer yet to 1 of 4 questions."]


def test_a_stop_is_judged_again_by_a_case_that_is_saved_later(nearly_done, change, engineer, network):
    stop_early(engineer, change, 0.25)
    save_case(engineer, network, ODD_DAY)
    assert agreed(reread(change)).missing[0].startswith('In the saved case "Odd day"')


def test_a_case_that_is_saved_during_the_review_is_not_said_to_be_bounded(
    nearly_done, change, engineer, network, client
):
    stop_early(engineer, change, 0.25)
    proposed(change)
    save_case(engineer, network, ODD_DAY)
    client.force_login(engineer)
    page = client.get(f"{change.get_absolute_url()}answers/").text
    assert "In review with answers missing" in page
    assert "Not ready for review yet" not in page


def test_no_stop_is_offered_in_an_influence_diagram(network, engineer):
    operation = {"op": "add_node", "node": "cost", "kind": "utility", "parents": ["wet"]}
    change = open_change(engineer, network, "Add a cost", [operation])
    with pytest.raises(Error, match="influence diagram"):
        stop_early(engineer, change)


@pytest.fixture
def gap(nearly_done):
    (question,) = left_for(nearly_done)
    save_answers(afresh(nearly_done), [Entry(question.id, unknown=True)])
    return question


def test_what_nobody_knows_can_take_a_filler(gap, change, engineer):
    assert agreed(change).missing
    with pytest.raises(Error, match="takes no filler"):
        accept_fillers(engineer, change, list(agreed(change).answers))
    accept_fillers(engineer, change, [gap.id])
    assert (agreed(change).missing, agreed(change).fill) == ([], True)


def test_what_nobody_knows_can_go_to_somebody_else(gap, change, engineer):
    other = assign(engineer, change, "Second expert", gaps=True)
    assert left_for(other) == [gap]
    answer(other)
    assert (agreed(change).missing, agreed(change).fill) == ([], False)
