import pytest

import bayeskeep as bk
from analysis.core.steepest_entries import steepest_entries
from analysis.core.tornado import tornado
from tests.support import oracle
from tests.support.finite_differences import moved, random_question
from tests.support.networks import garden


@pytest.mark.parametrize("seed", range(8))
def test_each_row_has_the_bar_of_its_widest_entry(seed):
    network, target, evidence = random_question(seed)

    def at(entry, value):
        return oracle.marginal(moved(network, entry.node, entry.given, entry.outcome, value), [target], evidence)[0]

    widest = {}
    for entry in steepest_entries(network, target, "o0", evidence, limit=None):
        p, row = entry.value, (entry.node, *entry.given.values())
        widest[row] = max(widest.get(row, 0), abs(at(entry, 3 * p / (1 + 2 * p)) - at(entry, p / (3 - 2 * p))))
    found = tornado(network, target, "o0", evidence, limit=1000, odds=3)
    assert [bar.swing for bar in found.bars] == pytest.approx(
        sorted((s for s in widest.values() if s > 1e-13), reverse=True)
    )
    for bar in found.bars:
        assert (bar.at_low, bar.at_high) == pytest.approx((at(bar, bar.low), at(bar, bar.high)))


def test_a_margin_moves_a_zero_too():
    def zero_row(**spread):
        bars = tornado(garden(), "wet", "yes", **spread).bars
        return [(bar.low, bar.high) for bar in bars if bar.given == {"rain": "none", "sprinkler": "off"}]

    assert (zero_row(), zero_row(odds=1, margin=0.1)) == ([], [(0, 0.1)])


def test_a_range_that_would_rule_the_evidence_out_has_finite_ends():
    found = tornado(garden(), "rain", "none", {"slippery": "yes", "season": "dry"}, margin=1)
    assert found.bars
    assert all(0 <= end <= 1 for bar in found.bars for end in (bar.at_low, bar.at_high))


def test_experts_ranges_take_the_place_of_the_default_in_their_rows():
    found = tornado(garden(), "wet", "yes", {"season": "wet"}, ranges={"rain": [(5, 0.29, 0.31), (0, 0, 1)]})
    (bar,) = (bar for bar in found.bars if bar.node == "rain")
    assert (bar.given, bar.outcome, bar.low, bar.high, bar.is_stated) == ({"season": "wet"}, "heavy", 0.29, 0.31, True)
    assert not found.bars[0].is_stated
    assert bar not in found.doubtful
    assert found.bars[0] in found.doubtful


@pytest.mark.parametrize("spread", [{"odds": 0.5}, {"odds": "2"}, {"margin": 2}, {"margin": float("nan")}])
def test_a_bad_spread_is_refused(spread):
    with pytest.raises(bk.Error, match="should be a number from"):
        tornado(garden(), "wet", "yes", **spread)
