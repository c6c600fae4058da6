import pytest

from elicitation.assignments.services.entries import Entry, numbers_of
from elicitation.assignments.services.wording import frequency
from elicitation.core.plan import plan
from groundwork.errors import Error
from networks.core.network import Network
from tests.support.networks import garden, node

ROW = plan(garden(), [{"op": "reassess", "node": "rain"}]).questions[0]
UTILITY = plan(
    Network.of("farm", [node("crop", "good poor", [0.5, 0.5])]),
    [{"op": "add_node", "node": "profit", "kind": "utility", "parents": ["crop"]}],
).questions[0]


def read(question, *typed, out_of=1):
    return numbers_of(Entry(question.id, typed=typed, out_of=out_of), question)


@pytest.mark.parametrize("text", ["0.2", "20%", "1 in 5", "1/5", "0,2"])
def test_every_way_of_writing_a_fifth_is_read(text):
    assert read(ROW, text, "0.5", "") == [0.2, 0.5]


def test_the_unit_applies_to_bare_numbers_alone():
    assert read(ROW, "3", "1 in 10,000", "", out_of=1000) == [0.003, 0.0001]


def test_any_part_can_be_the_remainder():
    assert read(ROW, "", "20", "10", out_of=100) == read(ROW, "70", "", "10", out_of=100) == [0.7, 0.2]
    assert read(ROW, "", "1/3", "2/3") == [0, 1 / 3]


def test_a_utility_is_one_number_of_any_sign_and_has_no_unit():
    assert read(UTILITY, "-3,5", out_of=100) == [-3.5]


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        (["60%", "50%", ""], "adds up to 110%"),
        (["60%", "20%", "10%"], "adds up to 90%"),
        (["60%", "", ""], "leaves 2 parts empty"),
        (["", "-0.1", "0.5"], "below none"),
        (["many", "0", ""], '"many" is not a number'),
        (["0.5", ""], "needs 3"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(typed, fault):
    with pytest.raises(Error, match=f'"rain" given season = dry.*{fault}'):
        read(ROW, *typed)


@pytest.mark.parametrize(
    ("p", "words"),
    [(0.2, "20 in 100"), (0, "0 in 100"), (1, "100 in 100"), (0.0001, "1 in 10,000"), (0.9995, "9,995 in 10,000")],
)
def test_rare_events_stay_readable(p, words):
    assert frequency(p) == words
