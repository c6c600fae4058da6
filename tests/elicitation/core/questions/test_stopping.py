"""The order of the questions, and stopping early. `test_random_sequences` holds the bound to the true distance."""

import pytest

from elicitation.core.plan import plan
from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.inference import query
from networks.core.network import Network
from tests.support import oracle
from tests.support.networks import garden, node
from tests.support.operations import done, op, origins, random_answers, umbrella, with_special_cases

HAIL = op("add_outcomes", node="rain", outcomes=["hail"])


def hail(**options):
    return with_special_cases(plan(garden(), [HAIL], **options))


def test_rows_are_ranked_by_their_reach_for_each_number():
    made = plan(garden(), [HAIL])
    filled = made.apply({}, fill=True)

    def worth(question):
        at = tuple(filled[parent].index(outcome) for parent, outcome in question.given.items())
        return oracle.marginal(filled, list(question.given))[at] / len(question.outcomes)

    found = list(map(worth, made.questions))
    assert found == pytest.approx(sorted(found, reverse=True))


def test_questions_are_ranked_again_as_answers_arrive():
    made = plan(garden(), [op("reassess", node="season"), op("reassess", node="rain")])
    first = made.questions[0]
    assert first.node == "season"
    for dry, next_asked in ((0.9, "dry"), (0.1, "wet")):
        assert [question.given for question in made.ranked({first.id: [dry]}, limit=1)] == [{"season": next_asked}]


def test_the_bound_is_the_reach_of_the_open_rows_over_the_probability_of_the_evidence():
    made = hail(evidence=[{"season": "wet"}])
    answers = {question.id: [0.01] for question in made.questions if question.node == "rain"}
    assert (hail().bound(answers), made.bound(answers)) == pytest.approx((0.01, 0.025))


def test_a_stop_is_judged_by_how_far_answers_could_move_the_open_rows():
    made = hail(evidence=[{"season": "wet"}])
    bounds = made.bounds({question.id: [0.01] for question in made.questions if question.node == "rain"})
    assert (bounds.prior, *bounds.cases) == pytest.approx((0.005, 0.0125))  # no answer is over 0.5 from (0.5, 0.5)
    assert bounds.new_outcomes == {("rain", "hail"): pytest.approx(0.5)}
    assert bounds.worst == pytest.approx(0.5)


@pytest.mark.parametrize("operation", [op("reassess", node="test"), op("add_arc", parent="disease", child="test")])
def test_the_row_behind_a_rare_test_result_is_not_skipped_for_being_rare(operation):
    test = node("test", "yes no", [0.001, 0.999])
    if operation["op"] == "reassess":
        test = node("test", "yes no", [[0.02, 0.98], [0.001, 0.999]], ["disease"])
    made = plan(Network.of("screening", [node("disease", "yes no", [0.004, 0.996]), test]), [operation])
    bounds = made.bounds({question.id: [0.001] for question in made.questions if question.given == {"disease": "no"}})
    assert bounds.prior == pytest.approx(0.002)
    assert bounds.reassessed == {("test", "yes"): pytest.approx(0.002 / (0.002 + 0.000996))}
    assert bounds.worst > 0.5


def test_a_case_that_reaches_several_open_rows_counts_once():
    signs = [node(f"sign{n}", "a b c", [[0.2, 0.3, 0.5]] * 3, ["rain"]) for n in range(5)]
    made = with_special_cases(plan(garden().with_nodes(signs), [HAIL]))
    answers = {question.id: [0.01] for question in made.questions if question.node == "rain"}
    assert (made.bound(answers), made.bounds(answers).prior) == pytest.approx((0.06, 0.01))


def test_open_shares_can_move_only_their_whole():
    split = plan(garden(), [op("split_outcome", node="slippery", outcome="yes", into=["a little", "very"])])
    made = with_special_cases(split)
    assert made.bounds({}).prior == pytest.approx(query(garden())["slippery"]["yes"] / 2)


def test_evidence_that_the_fillers_rule_out_bounds_nothing():
    made = hail(evidence=[{"rain": "hail"}])
    never = {question.id: [0] for question in made.questions if question.node == "rain"}
    also = with_special_cases(plan(garden(), [HAIL, op("reassess", node="slippery")], evidence=made.evidence))
    assert (made.bound(never), also.bound(never)) == (0, 1)


def test_a_rare_new_outcome_is_not_left_for_last():
    made = with_special_cases(plan(garden(), [HAIL, op("reassess", node="slippery")]))
    answers = {question.id: [1e-4] for question in made.questions if question.node == "rain"}
    assert [question.node for question in made.ranked(answers, 2, given_new_outcomes=False)] == ["slippery"] * 2
    assert made.ranked(answers, 1)[0].given == {"rain": "hail", "sprinkler": "off"}


def test_a_new_outcome_that_cannot_occur_does_not_hold_up_a_stop():
    made = hail()
    assert made.bounds({question.id: [0] for question in made.questions if question.node == "rain"}).worst == 0


def test_fillers_are_accepted_and_stay_marked():
    filled = hail().apply({}, fill=True)
    assert filled["rain"].table[0] == pytest.approx([0.6, 0.1125, 0.0375, 0.25])
    assert origins(filled["rain"])[0] == ["rescaled"] * 3 + ["accepted filler"]
    assert query(filled)["rain"]["hail"] == pytest.approx(0.25)
    assert plan(filled, [op("reassess", node="wet", only_fillers=True)]).count == 2


def test_evidence_is_checked():
    with pytest.raises(Error, match='no outcome "snow"'):
        hail(evidence=[{"rain": "snow"}])


def constrained():
    constraint = {"name": "R", "variables": ["rain", "sprinkler"], "table": [0.3, 0.3, 0.02, 0.2, 0.01, 0.17]}
    return done(garden(), op("integrate", constraints=[constraint]))


@pytest.mark.parametrize(
    ("network", "node", "reason"), [(umbrella, "weather", "influence diagram"), (constrained, "season", "fitted again")]
)
def test_stopping_is_not_offered_where_the_bound_does_not_hold(network, node, reason):
    made = plan(network(), [op("reassess", node=node)])
    assert reason in made.bounds({}).refusal
    for stop in (made.bound, lambda answers: made.apply(answers, fill=True)):
        with pytest.raises(Error, match=reason):
            stop({})
    assert made.bound(random_answers(made)) == 0


def test_below_the_constraints_the_bound_is_measured_on_the_fitted_network():
    made = plan(constrained(), [op("reassess", node="wet", given={"rain": "none", "sprinkler": "on"})])
    assert made.bound({}) == pytest.approx(0.3, abs=1e-6)
    assert made.apply({}, fill=True).observed


def test_questions_are_still_asked_where_inference_is_too_large(monkeypatch):
    monkeypatch.setattr(limits, "INFERENCE_BYTES", 1)
    made = hail()
    assert len(made.ranked({})) == 4
    with pytest.raises(TooLarge):
        made.bound({})


def test_among_many_new_outcomes_the_rarest_still_count():
    many = [f"new{i}" for i in range(30)]
    made = plan(garden(), [op("add_outcomes", node="wet", outcomes=many), op("reassess", node="sprinkler")])
    made = with_special_cases(made)
    answers = {q.id: [0.01] * 29 + [1e-6] for q in made.questions if q.node == "wet"}
    assert {"wet": "new29"} in [question.given for question in made.ranked(answers, 21)]


def test_a_filler_above_a_constraint_is_no_place_to_stop_even_if_the_base_has_the_same():
    reassess = op("reassess", node="season")
    network = plan(garden(), [reassess]).apply({}, fill=True)
    network = done(
        network, op("integrate", constraints=[{"name": "R", "variables": ["rain"], "table": [0.5, 0.3, 0.2]}])
    )
    assert "fitted again" in plan(network, [reassess]).bounds({}).refusal
