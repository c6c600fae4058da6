"""Records that two sets have in common are found, and records that are alike by chance are not taken for them."""

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.learning.learn import unlearned
from analysis.core.records.checksum_text import Checksum
from analysis.core.records.overlap import overlap
from analysis.core.records.sequences import BASE, Hashed
from bayeskeep.library.records import read_records
from networks.core.network import Network
from tests.support.networks import garden, node
from tests.support.records import simulated

SMALL = garden()


def coins(count):
    """A network in which all of 2**count records are equally likely."""
    return Network.of("coins", [node(f"coin{i}", "heads tails", [0.5, 0.5]) for i in range(count)])


def corrected(record, name="coin3"):
    return record | {name: "heads" if record[name] == "tails" else "tails"}


def without(records, *names):
    return [{name: value for name, value in each.items() if name not in names} for each in records]


def between(network, new, old):
    return overlap(*(read_records(network, each).on(network) for each in (new, old)), network)


def shuffled(records):
    return [records[index] for index in np.random.default_rng(0).permutation(len(records))]


@pytest.mark.parametrize("arrange", [list, lambda records: sorted(records, key=str)], ids=["as drawn", "sorted"])
@pytest.mark.parametrize("network", [coins(1), SMALL, coins(10)], ids=["one coin", "garden", "ten coins"])
def test_independent_samples_have_nothing_in_common(network, arrange):
    for seed, count in enumerate([5, 50, 500]):
        new, old = (arrange(simulated(network, count, seed=2 * seed + each)) for each in (0, 1))
        assert not between(network, new, old).cases.any()


def test_stretches_are_found_among_records_that_are_much_alike():
    old, new = simulated(SMALL, 400), simulated(SMALL, 200, seed=1)
    found = between(SMALL, new[:100] + old[:150] + old[151:] + new[100:], old)
    assert found.cases.tolist() == [0] * 100 + [1] * 399 + [0] * 100


def test_distinctive_records_are_found_in_any_order_and_with_more_columns():
    records = simulated(network := coins(40), 150)
    old = without(records[:100], "coin0")
    new = shuffled(records[30:])
    assert between(network, new, old).cases.tolist() == [each in records[:100] for each in new]


def test_shuffled_records_that_are_often_alike_are_refused_unless_one_set_holds_the_other():
    records = simulated(network := coins(11), 900)
    whole = between(network, shuffled(records), records[:600])
    assert (whole.cases.sum(), whole.is_certain) == (600, True)
    new = shuffled(records[100:700])
    with pytest.raises(bk.Error, match="only the new records"):
        unlearned(read_records(network, new).on(network), between(network, new, records[:600]))


def test_python_learns_only_the_new_records_of_a_grown_file():
    records = simulated(SMALL, 300)
    first = bk.learn(SMALL, records[:200])
    with pytest.warns(UserWarning, match="already learned from 200"):
        grown = bk.learn(first, records)
    for each in bk.learn(SMALL, records):
        np.testing.assert_allclose(grown[each.name].table, each.table)


@pytest.mark.parametrize("network", [SMALL, coins(10)], ids=["garden", "ten coins"])
def test_python_refuses_a_file_that_repeats_only_parts_of_a_learned_one(network):
    records, other = simulated(network, 500), simulated(network, 500, seed=1)
    first, target = bk.learn(network, records), network.order[-1]
    for edited in (records[1:], records[:250] + other[:1] + records[251:], other + records[100:300]):
        with pytest.raises(bk.Error, match="only the new records"):
            bk.learn(first, edited)
        with pytest.warns(UserWarning, match="flatter"):
            assert bk.validate(first, edited, target).is_learned
    assert not bk.validate(first, other, target).is_learned
    root = network.order[0]
    assert bk.learn(first, other)[root].experience.sum() == pytest.approx(first[root].experience.sum() + 500)


@pytest.mark.parametrize("places", [[0], [99], [40], [40, 43], [2, 50, 97]])
@pytest.mark.parametrize("network", [coins(5), coins(40)], ids=["much alike", "distinctive"])
def test_a_record_that_was_corrected_in_place_is_not_new(network, places):
    old, new = simulated(network, 100), simulated(network, 60, seed=1)
    edited = [corrected(each) if at in places else each for at, each in enumerate(old)]
    assert between(network, new[:30] + edited + new[30:], old).cases.tolist() == [0] * 30 + [1] * 100 + [0] * 30


def test_records_that_follow_the_end_of_a_shortened_file_are_new():
    old, new = simulated(network := coins(5), 300), simulated(network, 100, seed=1)
    assert between(network, old[:200] + new, old).cases[202:].sum() == 0


def test_a_distinctive_record_that_was_corrected_is_found_in_any_order():
    records = simulated(network := coins(40), 150)
    new = shuffled([*map(corrected, records[:5]), *records[10:]])
    assert between(network, new, records[:100]).cases.tolist() == [each not in records[100:] for each in new]


def test_a_shuffled_file_over_few_columns_is_known_by_shares_that_are_too_alike():
    records = simulated(network := coins(5), 2200)
    found = between(network, shuffled(records), records[:2000])
    assert (found.cases.sum(), found.is_certain) == (2000, True)


def test_python_refuses_a_file_that_was_edited_and_sorted_anew():
    records = simulated(network := coins(12), 520)
    first = bk.learn(network, records[:500])
    for edited in (records, records[5:500], [corrected(records[0]), *records[1:500]]):
        with pytest.raises(bk.Error, match="only the new records"):
            bk.learn(first, sorted(edited, key=str))


@pytest.mark.parametrize(("before", "after"), [(["coin0"], []), ([], ["coin0", "coin1"]), (["coin0"], ["coin1"])])
def test_python_knows_a_grown_file_with_other_columns(before, after):
    records = simulated(network := coins(6), 700)
    records[0], records[300] = without(records[:1], "coin2")[0], {"coin0": "heads", "coin1": "tails"}
    first = bk.learn(network, without(records[:600], *before))
    with pytest.warns(UserWarning, match="already learned from"):
        grown = bk.learn(first, without(records, *after))
    assert grown["coin5"].experience.sum() == first["coin5"].experience.sum() + 100
    with pytest.raises(bk.Error, match="only the new records"):
        bk.learn(first, without(records[1:], *after))


@pytest.mark.parametrize("arrange", [list, lambda records: sorted(records, key=str)], ids=["as drawn", "sorted"])
@pytest.mark.parametrize("count", [1, 3, 6, 12])
def test_python_learns_all_of_a_new_sample_whatever_its_columns(count, arrange):
    network = coins(count + 1)
    old, new = (arrange(simulated(network, 600, seed=seed)) for seed in (0, 1))
    # Both studies took their two groups in turn.
    old, new = ([r | {"coin0": ["heads", "tails"][i % 2]} for i, r in enumerate(each)] for each in (old, new))
    first = bk.learn(network, old)
    for sample in (new, without(new, "coin1")[:599]):
        assert bk.learn(first, sample)["coin0"].experience.sum() == 610 + len(sample)


def test_a_follow_up_of_the_same_people_is_new():
    network = coins(10)
    old, new = (simulated(network, 600, seed=seed) for seed in (0, 1))
    again = [before | {"coin9": after["coin9"]} for before, after in zip(old, new, strict=True)]
    assert bk.learn(bk.learn(network, old), again)["coin9"].experience.sum() == 1210


def test_no_hash_is_kept_of_a_column_that_could_be_guessed():
    records = [each | {"coin0": "tails" if at % 97 else "heads"} for at, each in enumerate(simulated(coins(2), 600))]
    kept = bk.learn(network := coins(2), records).learned_from
    assert {Checksum.read(each).key for each in kept if " column " in each} == {network["coin1"].key}


def test_python_refuses_a_file_that_has_grown_much_and_was_sorted_anew():
    records = simulated(network := coins(12), 1950)
    with pytest.raises(bk.Error, match="only the new records"):
        bk.learn(bk.learn(network, records[:1500]), sorted(records, key=str))


def test_the_checksums_do_not_give_away_the_record_that_their_parts_leave_over():
    records = simulated(network := coins(40), 16 * 63 + 1)
    kept = {each.way: each for each in filter(None, map(Checksum.read, bk.learn(network, records).learned_from))}
    hashed = Hashed.of(read_records(network, records).on(network), network)

    def left_over(whole, parts):
        rest = int(whole) - sum(int(part) * pow(BASE, 63 * i, 2**64) for i, part in enumerate(parts))
        return rest * pow(BASE, -16 * 63, 2**64) % 2**64

    last = int(hashed.stretches(1)[-1])
    assert left_over(hashed.stretches(len(records))[0], hashed.stretches(63)[::63]) == last
    assert (kept["order"].length, len(kept["order"].numbers)) == (63, 16)
    assert left_over(kept["all"].numbers[0], kept["order"].numbers) != last
    assert kept["bins"].numbers[kept["bins"].numbers > 0].min() >= 10
