import pytest

import bayeskeep as bk
from elicitation.core.comparison.summary import summary
from networks.core.diff import Diff
from tests.support.networks import garden
from tests.support.operations import MERGE, SPLIT, after, integrate, set_row


@pytest.mark.parametrize(
    ("operation", "sentence"),
    [
        ({"op": "rename_node", "node": "wet", "to": "damp"}, 'Renames "wet" to "damp".'),
        ({"op": "rename_outcome", "node": "wet", "outcome": "no", "to": "dry"}, 'In "wet", renames "no" to "dry".'),
        (
            {"op": "reorder_outcomes", "node": "wet", "outcomes": ["no", "yes"]},
            'Puts the outcomes of "wet" in the order "no" and "yes".',
        ),
        ({"op": "edit_node", "node": "wet", "title": "Wet grass"}, 'Retitles "wet" to "Wet grass".'),
        ({"op": "edit_node", "node": "wet", "outcome_titles": {"no": "Dry"}}, 'Retitles outcomes of "wet".'),
        ({"op": "edit_node", "node": "wet", "description": "At dawn"}, 'Edits the description of "wet".'),
        ({"op": "edit_node", "node": "wet", "position": [1, 2]}, 'In the drawing, moves "wet".'),
        ({"op": "remove_node", "node": "slippery"}, 'Removes the node "slippery".'),
        (set_row("slippery", [0.1, 0.9], wet="no"), 'Sets 2 entries in the table of "slippery": 2 assessed.'),
    ],
)
def test_a_small_change_is_one_sentence(operation, sentence):
    assert summary(Diff(garden(), after(operation))) == [sentence]


@pytest.mark.parametrize(
    ("operation", "sentence"),
    [
        (SPLIT, 'In "wet", replaces "yes" with "damp" and "soaked".'),
        (MERGE, 'In "rain", replaces "light" and "heavy" with "some".'),
        ({"op": "add_outcomes", "node": "rain", "outcomes": ["hail"]}, 'Adds the outcome "hail" to "rain".'),
        ({"op": "remove_outcome", "node": "rain", "outcome": "heavy"}, 'Removes the outcome "heavy" from "rain".'),
        ({"op": "add_node", "node": "dew", "outcomes": ["a", "b"]}, 'Adds the node "dew", which can be "a" or "b".'),
        ({"op": "add_arc", "parent": "season", "child": "sprinkler"}, "Adds the arc season → sprinkler."),
        ({"op": "remove_arc", "parent": "season", "child": "rain"}, "Removes the arc season → rain."),
        ({"op": "reverse_arc", "parent": "season", "child": "rain"}, "Reverses the arc season → rain."),
        (integrate(["season"], [0.5, 0.5]), 'Integrates the constraint "Survey".'),
    ],
)
def test_the_structure_comes_first(operation, sentence):
    assert summary(Diff(garden(), after(operation)))[0] == sentence


def test_a_fit_that_is_undone_names_its_constraint_and_added_node():
    fitted = after(integrate(["season", "sprinkler"], [0.4, 0.1, 0.1, 0.4]))
    sentences = summary(Diff(fitted, garden()))
    assert sentences[0] == 'Retires the constraint "Survey".'
    assert sentences[-1].startswith("The fit no longer needs the added node")


def test_another_method_is_named():
    fitted = after(integrate(["season"], [0.5, 0.5]))
    assert summary(Diff(fitted, after({"op": "integrate", "method": "addnode"}, base=fitted)))[0].startswith("Fits by")


@pytest.mark.parametrize("into", [["damp", "soaked"], ["yes", "soaked"]])
def test_reverting_a_split_carries_a_constraint_back_unless_it_was_restated_meanwhile(into):
    first = after(integrate(["wet"], [0.6, 0.4]))
    restated = after(integrate(["wet"], [0.7, 0.3]), base=first)
    for start, sentence in [
        (first, 'Carries the constraint "Survey" over to the new outcomes.'),
        (restated, 'Restates the constraint "Survey".'),
    ]:
        split = after(SPLIT | {"into": into}, base=start)
        reverted = after(*bk.operations_between(split, first), base=split)
        assert [each for each in summary(Diff(split, reverted)) if "Survey" in each] == [sentence]


def test_learning_says_which_studies_it_makes_pull_less():
    def study(name, node, **fields):
        return {"name": name, "variables": [node], "table": [0.9, 0.1], "n": 50, **fields}

    studies = [study("Poll", "season"), study("Fixed", "sprinkler", prior_n=10), study("Apart", "slippery")]
    before = bk.integrate(garden(), studies).network
    learned = bk.learn(before, [{"season": "wet", "sprinkler": "off"}] * 200)
    assert [each for each in summary(Diff(before, learned)) if "study" in each] == [
        'The study "Poll" pulls less: the source now counts as 210 cases against it, instead of 10.'
    ]
    assert any('"Poll" pulls more' in each for each in summary(Diff(learned, before)))
