"""Studies are weighed against the source and each other. The judge is the full joint."""

import json

import numpy as np
import pytest
import scipy

import bayeskeep as bk
from integration.core.methods import METHODS
from integration.core.solvers import jacobian, newton
from networks.core.constraint_json import read_constraints, write_constraints
from tests.integration.core import cases
from tests.integration.core.cases import apart, diagnosis, on, weak_chain
from tests.support import oracle
from tests.support.networks import garden
from tests.support.operations import changed, op

MEETING = [name for name in METHODS if name != "eipfp-smooth"]


def study(variables, counts, name="S", given="", **more):
    rows = np.atleast_2d(np.array(counts, dtype=float))
    n = rows.sum(axis=1)
    table = (rows / n[:, None]).ravel().tolist()
    return on(variables, table, name, given, n=n.tolist() if given else n.item(), **more)


def table(network, stated):
    return cases.table_of(network, oracle.joint(network), stated)


def pooled(network, stated, counts, prior_n=10):
    counts = np.atleast_2d(counts)
    before = table(network, stated).reshape(counts.shape)
    return ((prior_n * before + counts) / (prior_n + counts.sum(axis=1, keepdims=True))).ravel()


def remarks(network, *constraints):
    entries = bk.report(bk.integrate(network, constraints))["studies"]
    return {entry["name"]: {each["kind"]: each["sentence"] for each in entry["remarks"]} for entry in entries}


def sampled(seed):
    """A seeded network, some exact constraints that can be met, and studies of all kinds that overlap with them."""
    network, stated, values = cases.feasible(seed, conditional=0.4, grouped=0.25, partial=0.15)
    rng, studies = np.random.default_rng(seed), []
    for constraint, value in zip(stated * 2, values * 2, strict=True):
        n = rng.choice([3, 20, 200], len(value.rows))
        shares = np.nan_to_num(value.rows, nan=1) * rng.lognormal(0, seed % 2, value.rows.shape)
        rows = rng.multinomial(n, shares / shares.sum(axis=1, keepdims=True)) / n[:, None]
        numbers = np.where(np.isnan(value.rows), None, rows).ravel().tolist()
        sizes = n.tolist() if value.given else n.item()
        studies.append(constraint | {"name": f"S{len(studies)}", "table": numbers, "n": sizes})
    return network, stated[: seed % 3], studies[seed % 2 :]


@pytest.mark.parametrize("method", MEETING)
def test_twelve_of_twelve_gives_the_pooled_table_and_leaves_the_prevalence(method):
    stated = study("first", [[12, 0], [0, 18]], given="disease")
    result = bk.integrate(diagnosis(), [stated], method)
    assert table(result.network, stated) == pytest.approx(pooled(diagnosis(), stated, [[12, 0], [0, 18]]), abs=1e-6)
    assert oracle.marginal(result.network, ["disease"]) == pytest.approx([0.01, 0.99], abs=1e-6)
    assert result.residual <= 1e-6
    assert not result.chance


def test_smoothing_gives_way_from_the_pooled_table():
    stated = study("A", [12, 0])
    assert table(bk.integrate(apart(), [stated], "eipfp-smooth").network, stated)[0] == pytest.approx(17 / 22, abs=0.01)


def test_studies_of_the_same_cells_add_up_however_they_are_laid_out_with_the_largest_prior():
    first = study("rain", [[5, 3, 2], [1, 0, 9]], "One", "season")
    groups = {"season": [["wet"], ["dry"]], "rain": [["heavy"], ["none"], ["light"]]}
    second = study("rain", [[4, 1, 1], [0, 7, 0]], "Two", "season", groups=groups, prior_n=25)
    expected = pooled(garden(), first, [[12, 3, 2], [2, 1, 13]], 25)
    assert table(bk.integrate(garden(), [first, second]).network, first) == pytest.approx(expected, abs=1e-6)
    turned = [study("A B", [50, 5, 10, 35], "One"), study("B A", [40, 20, 0, 40], "Two")]
    result = bk.integrate(apart(), turned)
    assert table(result.network, turned[0]) == pytest.approx(pooled(apart(), turned[0], [90, 5, 30, 75]), abs=1e-6)
    assert [list(added.reasons) for added in result.additions] == [["One", "Two"]]


def test_a_case_control_study_and_one_of_prevalence_each_get_their_pooled_table():
    accuracy, prevalence = study("first", [[40, 10], [5, 45]], "Accuracy", "disease"), study("disease", [9, 91])
    fitted = bk.integrate(diagnosis(), [accuracy, prevalence]).network
    assert table(fitted, accuracy) == pytest.approx(pooled(diagnosis(), accuracy, [[40, 10], [5, 45]]), abs=1e-6)
    assert table(fitted, prevalence) == pytest.approx(pooled(diagnosis(), prevalence, [9, 91]), abs=1e-6)


@pytest.mark.parametrize("is_large", [False, True])
def test_overlapping_studies_get_the_likeliest_tables(is_large, monkeypatch):
    """In a chain the optimum has a closed form: B from both studies, and each other node given B from its own."""
    monkeypatch.setattr(newton, "NEWTON_ENTRIES", 0 if is_large else newton.NEWTON_ENTRIES)
    left, right = study("A B", [60, 10, 20, 10], "Left"), study("B C", [5, 5, 20, 10], "Right")
    ab = 110 * pooled(weak_chain(), left, [60, 10, 20, 10]).reshape(2, 2)
    bc = 50 * pooled(weak_chain(), right, [5, 5, 20, 10]).reshape(2, 2)
    b = (ab.sum(axis=0) + bc.sum(axis=1)) / 160
    fitted = bk.integrate(weak_chain(), [left, right], "addnode").network
    assert table(fitted, left) == pytest.approx((ab / ab.sum(axis=0) * b).ravel(), abs=2e-6)
    assert table(fitted, right) == pytest.approx((bc.T / bc.sum(axis=1) * b).T.ravel(), abs=2e-6)


def test_an_exact_constraint_prevails_over_a_study_which_keeps_the_rest():
    stated, exact = study("A B", [60, 10, 20, 10]), on("B", [0.3, 0.7])
    ab = pooled(weak_chain(), stated, [60, 10, 20, 10]).reshape(2, 2)
    fitted = bk.integrate(weak_chain(), [stated, exact], "addnode").network
    assert table(fitted, stated) == pytest.approx((ab / ab.sum(axis=0) * [0.3, 0.7]).ravel(), abs=2e-6)
    assert 'what follows from "R"' in remarks(weak_chain(), stated, exact)["S"]["study"]
    certain = bk.integrate(weak_chain(), [study("B", [[5, 5], [5, 5]], given="A"), on("A", [1, 0])]).network
    assert oracle.marginal(certain, ["A", "B"]).ravel() == pytest.approx([0.525, 0.475, 0, 0], abs=1e-6)


def test_a_clash_is_not_settled_by_making_a_condition_impossible():
    fitted = bk.integrate(weak_chain(), [study("B", [[80, 20], [20, 80]], given="A"), study("B", [990, 10], "T")])
    assert oracle.marginal(fitted.network, ["A"]).min() > 0.005


def test_a_conflict_of_exact_constraints_blames_no_study():
    with pytest.raises(bk.Conflict) as raised:
        bk.integrate(apart(), [study("A", [9, 1]), on("A", [0.2, 0.8], "One"), on("A", [0.4, 0.6], "Two")])
    assert raised.value.constraints == ["One", "Two"]


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 48), marks=pytest.mark.slow)])
def test_any_mixture_is_fitted_in_any_order_with_exact_ones_met_and_no_new_zero(seeds):
    for seed in seeds:
        network, exact, studies = sampled(seed)
        method = ["addnode-eipfp", "addnode", "addnode-merge", "addnode-factorization"][seed % 4]
        result = bk.integrate(network, [*exact, *studies], method)
        assert cases.residual(result.network, exact) <= 1e-6, seed
        assert not result.beyond_limit, seed
        assert exact or oracle.joint(result.network)[oracle.joint(network) > 0].all(), seed
        if seed < 6:
            in_steps = bk.integrate(bk.integrate(network, studies[::-1], method).network, exact, method)
            assert cases.bits(in_steps.network) == cases.bits(result.network), seed
            json.dumps(bk.report(result), allow_nan=False)


def test_counts_in_an_impossible_cell_conflict_and_the_compromise_drops_only_those():
    stated = study("rain sprinkler wet", [9, 1, 2, 40, 5, 0, 9, 4, 6, 0, 14, 0])
    with pytest.raises(bk.Conflict, match="rain = none, sprinkler = off, wet = yes"):
        bk.integrate(garden(), [stated])
    (left,) = bk.compromise(garden(), [stated])["constraints"]
    assert np.multiply(left["table"], left["n"]) == pytest.approx([9, 1, 0, 40, 5, 0, 9, 4, 6, 0, 14, 0])
    assert "took out the cases" in remarks(garden(), left)["S"]["softened"]


@pytest.mark.parametrize("method", [name for name in METHODS if name != "addnode"])
def test_a_dependency_that_may_be_chance_leaves_the_pooled_marginals_and_no_node(method):
    stated = study("A B", [14, 6, 4, 6])
    result, full = bk.integrate(apart(), [stated], method), pooled(apart(), stated, [14, 6, 4, 6]).reshape(2, 2)
    assert (result.added_nodes, result.chance) == ([], ["S"])
    assert table(result.network, stated) == pytest.approx(np.outer(full.sum(1), full.sum(0)).ravel(), abs=1e-6)


def test_the_same_proportions_add_a_node_only_with_enough_cases():
    few, many = study("A B", [14, 6, 4, 6]), study("A B", [140, 60, 40, 60])
    found = bk.incident(apart(), [few])
    assert (found.consistent, found.dependencies, [each.a for each in found.chance]) == (["S"], [], ["A"])
    assert "that dependency may be chance" in remarks(apart(), few)["S"]["chance"]
    assert bk.incident(apart(), [many]).inconsistent == ["S"]
    result = bk.integrate(apart(), [many])
    assert (result.added_nodes, list(result.chance)) == (["constraint_S"], [])
    assert table(result.network, many) == pytest.approx(pooled(apart(), many, [140, 60, 40, 60]), abs=1e-6)


@pytest.mark.parametrize("is_large", [False, True])
def test_along_a_weak_path_too_only_clear_counts_add_a_node(is_large, monkeypatch):
    monkeypatch.setattr(jacobian, "MOST_CELLS", 0 if is_large else jacobian.MOST_CELLS)
    few = bk.integrate(weak_chain(), [study("A C", [14, 6, 4, 6])])
    assert (few.added_nodes, few.chance, few.beyond_limit) == ([], ["S"], False)
    assert oracle.marginal(few.network, ["A"]) == pytest.approx([25 / 40, 15 / 40], abs=0.005)
    many = bk.integrate(weak_chain(), [study("A C", [700, 300, 200, 300])])
    assert "too far, for chance, from any tables" in many.additions[0].reasons["S"]


def test_chance_in_one_study_disturbs_neither_another_nor_an_exact_constraint_nor_its_own_conditions():
    noisy, plain = study("sprinkler", [[8, 12], [3, 17]], "Noisy", "season"), study("slippery", [9, 21], "Plain")
    exact = on("rain", [0.5, 0.3, 0.2, None, None, None], given="season")
    result = bk.integrate(garden(), [noisy, plain, exact])
    assert (result.added_nodes, result.chance) == ([], ["Noisy"])
    assert table(result.network, plain) == pytest.approx(pooled(garden(), plain, [9, 21]), abs=1e-6)
    assert cases.residual(result.network, [exact]) <= 1e-6
    alone = bk.integrate(garden(), [study("season", [[8, 12], [3, 17]], given="sprinkler")]).network
    assert oracle.marginal(alone, ["sprinkler"]) == pytest.approx([0.25, 0.75], abs=1e-6)


def test_the_report_has_each_cell_before_with_its_interval_and_after():
    (entry,) = bk.report(bk.integrate(apart(), [study("A", [12, 0])]))["studies"]
    interval = scipy.stats.binomtest(12, 12).proportion_ci(method="wilson")
    cell = entry["cells"][0]
    assert (entry["n"], entry["prior_n"], cell.pop("outcomes")) == (12, 10, {"A": "yes"})
    expected = {"before": 0.5, "count": 12, "cases": 12, "share": 1, "low": interval.low, "high": 1}
    assert cell == pytest.approx(expected | {"pooled": 17 / 22, "after": 17 / 22}, abs=1e-6)


def test_a_disagreement_is_told_only_where_size_does_not_explain_it():
    assert remarks(apart(), study("A", [7, 3]), study("A", [4, 6], "T")) == {"S": {}, "T": {}}
    told = remarks(apart(), study("A", [70, 30]), study("A", [45, 55], "T"))
    assert "It has A = yes in 70 of 100 cases, where 50.0 would be expected." in told["S"]["network"]
    assert told["S"]["study"].startswith('"S" disagrees with "T" by more than its size explains.')
    assert list(told["T"]) == ["study"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"n": 30}, "a list with the number of cases in each of its 2 rows"),
        ({"n": [1, 2, 3]}, "each of its 2 rows"),
        ({"n": [12, None]}, "no number for row 2"),
        ({"n": [12, -1]}, '"n", item 2: this should be at least 0'),
        ({"n": [0, 0]}, "no cases"),
        ({"n": "12"}, '"n": this should be a number'),
        ({"n": [12, 18], "prior_n": 0}, '"prior_n": this should be at least'),
        ({"prior_n": 5}, "only a study"),
        ({"given": [], "table": [0.5, 0.5], "n": [4]}, "one number"),
    ],
)
def test_a_bad_sample_size_is_refused(keys, words):
    with pytest.raises(bk.Error, match=words):
        read_constraints(apart(), [on("B", [1, 0, 0, 1], given="A") | keys])


def test_a_study_follows_a_reorder_a_split_and_a_merge():
    fitted = bk.integrate(garden(), [study("rain", [[6, 3, 1], [4, 6, 10]], given="season", prior_n=5)]).network
    fitted = changed(fitted, op("reorder_outcomes", node="season", outcomes=["wet", "dry"]))
    fitted = changed(fitted, op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some"))
    fitted = changed(fitted, op("split_outcome", node="season", outcome="dry", into=["hot", "mild"]))
    (carried,) = write_constraints(fitted, fitted.constraints)
    assert (carried["n"], carried["prior_n"]) == ([20, 10], 5)
    assert table(fitted, carried) == pytest.approx(pooled(fitted.source, carried, [[4, 16], [6, 4]], 5), abs=1e-6)


def test_a_new_sample_size_alone_is_a_restatement_and_files_keep_it(tmp_path):
    fitted = bk.integrate(apart(), [study("A", [12, 0])]).network
    larger = bk.plan(fitted, [op("integrate", constraints=[study("A", [90, 0])])]).apply({})
    assert oracle.marginal(larger, ["A"]) == pytest.approx([0.95, 0.05], abs=1e-6)
    assert bk.operations_between(larger, fitted)[0]["constraints"][0]["n"] == 12
    for name in ("out.json", "out.bif"):
        bk.write(larger, tmp_path / name)
        assert bk.query(bk.read(tmp_path / name))["A"]["yes"] == pytest.approx(0.95, abs=1e-6)
    assert bk.to_json(bk.read(tmp_path / "out.json"))["constraints"][0]["n"] == 90
    (tmp_path / "typed.json").write_text(json.dumps(bk.to_json(apart()) | {"constraints": [study("A", [9, 0])]}))
    assert 'No table shows a fit to "S"' in str(*bk.read_with_report(tmp_path / "typed.json").report)
