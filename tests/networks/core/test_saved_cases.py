from dataclasses import replace

import pytest

from groundwork.errors import Error
from networks.core.number_text import percent_text, probability_text
from networks.core.origins import Origin, stamps
from networks.core.saved_cases import Case, check_case, run
from tests.support import oracle
from tests.support.diagrams import umbrella
from tests.support.networks import garden

WET = Case("Wet grass", {"wet": ("yes",)}, "rain", ("light", "heavy"), (0.5, 0.8))


def test_a_case_adds_up_its_outcomes():
    verdict = run(WET, garden())
    assert verdict.passed
    assert verdict.probability == pytest.approx(oracle.marginal(garden(), ["rain"], {"wet": "yes"})[1:].sum())


@pytest.mark.parametrize(("ends", "words"), [((0.9, 1), "at least 90%"), ((0, 0.1), "at most 10%")])
def test_a_failure_says_which_end_is_missed(ends, words):
    assert words in run(replace(WET, range=ends), garden()).reason


def test_rounding_does_not_fail_a_case_and_a_rare_event_is_not_rounding():
    assert run(Case("", {}, "rain", ("none",), (0.6, 0.6)), garden()).passed
    impossible = Case("", {"rain": ("none",), "sprinkler": ("off",)}, "wet", ("yes",), (1e-12, 1))
    assert not run(impossible, garden()).passed


def test_the_most_likely_outcome():
    assert run(Case("", {}, "rain", ("none",)), garden()).passed
    assert "none is more likely, at 60%" in run(Case("", {}, "rain", ("light", "heavy")), garden()).reason


def test_impossible_evidence_fails():
    case = Case("", {"rain": ("none",), "sprinkler": ("off",), "wet": ("yes",)}, "season", ("dry",))
    assert "probability zero" in run(case, garden()).reason


def test_only_a_filler_that_matters_fails():
    network = garden()
    network = network.with_nodes([replace(network["slippery"], origins=stamps((2, 2), Origin.NOT_ASSESSED))])
    assert run(WET, network).passed
    assert "not assessed" in run(Case("", {}, "slippery", ("yes",), (0, 1)), network).reason


def test_a_case_follows_the_policy_and_fails_if_that_rests_on_a_filler():
    case, diagram = Case("", {}, "soaked", ("yes",), (0.059, 0.061)), umbrella()
    assert run(case, diagram).passed
    unknown = replace(diagram["comfort"], origins=stamps((2, 2, 1), Origin.NOT_ASSESSED))
    assert "not assessed" in run(case, diagram.with_nodes([unknown])).reason


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"target": "wet", "outcomes": ("yes",)}, "both the target and a finding"),
        ({"outcomes": ("hail",)}, 'no outcome "hail"'),
        ({"evidence": {"wett": ("yes",)}}, 'Did you mean "wet"'),
        ({"range": (0.7, 0.5)}, "lower end first"),
    ],
)
def test_refusals(fields, words):
    with pytest.raises(Error, match=words):
        check_case(replace(WET, **fields), garden())


@pytest.mark.parametrize(
    ("p", "decimal", "percent"),
    [
        (0, "0", "0%"),
        (1, "1", "100%"),
        (0.1103, "0.11", "11%"),
        (0.000123, "0.000123", "0.0123%"),
        (0.99998, "0.99998", "99.998%"),
        (2e-8, "2e-08", "1 in 50,000,000"),
    ],
)
def test_rare_events_stay_readable(p, decimal, percent):
    assert (probability_text(p), percent_text(p)) == (decimal, percent)
