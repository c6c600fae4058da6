import pytest

import bayeskeep as bk
from elicitation.core.plan import plan
from elicitation.core.versions.correction import corrected, corrected_list
from groundwork.errors import Error
from tests.support.networks import garden
from tests.support.operations import changed, op, random_answers, with_special_cases

HALE = op("add_outcomes", node="rain", outcomes=["hale", "snow"])
FORST = op("add_node", node="forst", outcomes=["yse", "no"], children=["slippery"])
SPLIT = op("split_outcome", node="wet", outcome="yes", into=["dmap", "yes"])
MERGE = op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="smoe")


def ids(operations):
    made = with_special_cases(plan(garden(), operations))
    return {q.id for q in made.questions}, {offer.id: offer.chosen for offer in made.confirmable}


@pytest.mark.parametrize(
    ("first", "fields", "later", "followed"),
    [
        (
            HALE,
            {"outcomes": ["hail", "snow"]},
            op("reassess", node="wet", given={"rain": "hale"}),
            {"given": {"rain": "hail"}},
        ),
        (
            FORST,
            {"node": "frost", "outcomes": ["yes", "no"]},
            op("add_arc", parent="forst", child="wet"),
            {"parent": "frost"},
        ),
        (
            SPLIT,
            {"into": ["damp", "soaked"]},
            op("edit_node", node="wet", outcome_titles={"yes": "A"}),
            {"outcome_titles": {"soaked": "A"}},
        ),
        (MERGE, {"into": "some"}, op("reassess", node="wet", given={"rain": "smoe"}), {"given": {"rain": "some"}}),
        (op("rename_node", node="wet", to="dmap"), {"to": "damp"}, op("reassess", node="dmap"), {"node": "damp"}),
    ],
)
def test_a_corrected_name_keeps_its_key_and_later_operations_follow(first, fields, later, followed):
    found = corrected(garden(), [first, later], 0, [first | fields])
    assert found[1] == later | followed
    assert ids(found) == ids([first, later])
    before, after = plan(garden(), [first, later]), plan(garden(), found)
    answers = random_answers(before)
    assert bk.carry_answers(before, answers, after) == answers
    assert corrected(garden(), found, 0, [first]) == [first, later]


def test_a_constraint_follows_even_from_earlier_in_the_list():
    stated = {"name": "R", "variables": ["forst"], "groups": {"forst": [["no"], ["yse"]]}, "table": [0.9, 0.1]}
    found = corrected(garden(), [op("integrate", constraints=[stated]), FORST], 1, [FORST | {"node": "frost"}])
    assert found[0]["constraints"] == [stated | {"variables": ["frost"], "groups": {"frost": [["no"], ["yse"]]}}]


def test_a_name_that_is_added_beside_a_corrected_one_takes_over_none_of_its_answers():
    once = corrected(garden(), [HALE], 0, [HALE | {"outcomes": ["hail", "snow"]}])
    twice = corrected(garden(), once, 0, [HALE | {"outcomes": ["hale", "hail", "snow"]}])
    assert plan(garden(), twice).structure["rain"].outcome_keys[3:] == ("hale~2", "hale", "snow")


def test_a_later_operation_that_loses_its_outcome_is_named():
    operations = [HALE, op("reassess", node="wet", given={"rain": "snow"})]
    with pytest.raises(Error, match=r'Operation 2 .* "snow" of "rain" is no longer added'):
        corrected(garden(), operations, 0, [HALE | {"outcomes": ["hale"]}])


def test_a_whole_list_keeps_keys_but_not_where_operations_only_change_places():
    assert ids(corrected_list([FORST], [FORST | {"node": "frost"}])) == ids([FORST])
    other = FORST | {"node": "moss"}
    assert corrected_list([FORST, other], [other, FORST]) == [other, FORST]


def test_a_node_that_a_newer_version_has_added_too_is_renamed_and_keeps_its_answers():
    new = changed(garden(), op("add_node", node="forst", outcomes=["yse", "no"]))
    assert 'already a node "forst"' in bk.rebase([FORST], garden(), new).obstacles[0]
    found = bk.rebase(corrected(garden(), [FORST], 0, [FORST | {"node": "frost"}]), garden(), new)
    before, after = plan(garden(), [FORST]), plan(new, found.operations)
    answers = random_answers(before)
    result = after.apply(bk.carry_answers(before, answers, after))
    assert result["frost"].table.tolist() == before.apply(answers)["forst"].table.tolist()
    assert result["forst"] is new["forst"]
