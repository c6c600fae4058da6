from dataclasses import fields, replace

import numpy as np
import pytest

from groundwork.errors import Stale
from networks import models
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.noisy_max import NoisyMax
from networks.core.origins import Origin, origins_of, stamps, versions_of
from networks.services.load_version import load
from networks.services.store_version import advance, store
from tests.support.networks import garden, node, random_network


def propose(network, value, author):
    return store(network, value, network.latest, author, "A change")


def land(network, value, author):
    version = propose(network, value, author)
    advance(version)
    return version


def reassessed(value, name, row, numbers):
    table, origins = value[name].table.copy(), value[name].origins.copy()
    table[row], origins[row] = numbers, Origin.ASSESSED
    return value.with_nodes([replace(value[name], table=table, origins=origins)])


def described(item):
    arrays = ("table", "origins", "experience")
    return {each.name: getattr(item, each.name) for each in fields(item) if each.name not in arrays}


def test_every_field_comes_back(keep):
    noisy = NoisyMax(((0, 1),), (((0.8, 0.2), (0.0, 1.0)),), (0.1, 0.9))
    value = Network.of(
        "All kinds",
        [
            Node("treat", ("yes", "no"), kind=Kind.DECISION, position=(1.0, 2.0)),
            Node("cure", ("é", "0"), ("treat",), noisy.table(), generator=noisy, key="k", position=(1.0, 300.0)),
            Node("cost", (), ("cure",), np.array([[-3.0], [1e-300]]), kind=Kind.UTILITY, position=(1.0, 600.0)),
            Node("all", (), ("cost",), kind=Kind.UTILITY, weights=(2.0,), title="<All>", position=(1.0, 900.0)),
        ],
    )
    loaded = load(keep(value).latest)
    assert [described(item) for item in loaded] == [described(item) for item in value]
    assert [item.table_digest for item in loaded] == [item.table_digest for item in value]


def test_a_one_row_change_stores_that_table_alone(network, owner):
    first = network.latest
    second = land(network, reassessed(load(first), "slippery", 1, [0.1, 0.9]), owner)
    assert [row.name for row in second.own_nodes.all()] == ["slippery"]
    assert models.Cpt.objects.filter(version=second).count() == 1
    assert load(first)["slippery"].table[1, 0] == 0.02
    assert load(second)["slippery"].table[1, 0] == 0.1
    assert list(load(second).nodes) == list(garden().nodes)


def test_each_entry_knows_the_version_that_set_it(network, owner):
    land(network, reassessed(load(network.latest), "slippery", 1, [0.1, 0.9]), owner)
    land(network, reassessed(load(network.latest), "slippery", 0, [0.2, 0.8]), owner)
    latest = load(network.latest)
    assert versions_of(latest["slippery"].origins).tolist() == [[3, 3], [2, 2]]
    assert (origins_of(latest["slippery"].origins) == Origin.ASSESSED).all()
    assert (versions_of(latest["wet"].origins) == 1).all()


def test_a_rename_stores_no_table_and_leaves_the_children_alone(network, owner):
    value = load(network.latest)
    renamed = [replace(value["wet"], name="damp"), replace(value["slippery"], parents=("damp",))]
    version = land(network, value.with_nodes(renamed, without=["wet"]), owner)
    assert [row.name for row in version.own_nodes.all()] == ["damp"]
    assert not models.Cpt.objects.filter(version=version).exists()
    assert load(version)["slippery"].parents == ("damp",)


def test_source_constraints_and_fitted_network_are_kept_apart(network, owner):
    source = load(network.latest)
    stated = [{"name": "R", "variables": ["wet"], "given": ["season"], "table": [0.5, 0.5, None, None]}]
    fitted = replace(
        source.with_nodes(
            [
                replace(source["season"], table=np.array([0.5, 0.5]), origins=stamps((2,), Origin.FITTED)),
                node("R holds", "true false", [[0.4, 0.6], [1, 0]], ["wet"]),
            ]
        ),
        observed={"R holds": "true"},
        constraints=read_constraints(source, stated),
        method="addnode",
        fitted_from=source,
    )
    loaded = load(land(network, fitted, owner))
    assert (loaded["season"].table[0], loaded.source["season"].table[0]) == (0.5, 0.6)
    assert (loaded.observed, loaded.method) == ({"R holds": "true"}, "addnode")
    assert "R holds" not in loaded.source
    assert write_constraints(loaded, loaded.constraints) == stated

    retired = land(network, loaded.source, owner)
    assert retired.digest == network.versions.get(number=1).digest
    assert load(retired).source is load(retired)


def test_a_proposal_is_invisible_until_it_lands_and_only_one_lands(network, owner):
    value = load(network.latest)
    one = propose(network, reassessed(value, "slippery", 0, [0.5, 0.5]), owner)
    other = propose(network, value.with_nodes([], without=["slippery"]), owner)
    assert "slippery" not in load(other)
    advance(one)
    with pytest.raises(Stale, match="newer version"):
        advance(other)
    network.refresh_from_db()
    assert (network.latest.number, load(network.latest)["slippery"].table[0, 0]) == (2, 0.5)


def test_a_version_shares_its_unchanged_nodes_with_its_parent_in_memory(network, owner):
    first = load(network.latest)
    second = load(land(network, reassessed(first, "slippery", 1, [0.1, 0.9]), owner))
    assert [node.name for node in second if node is not first[node.name]] == ["slippery"]


def test_only_a_new_structure_stores_a_plan(network, owner):
    land(network, reassessed(load(network.latest), "slippery", 1, [0.1, 0.9]), owner)
    land(network, load(network.latest).with_nodes([], without=["slippery"]), owner)
    assert sorted(models.InferencePlan.objects.values_list("version__number", flat=True)) == [1, 3]


@pytest.mark.parametrize("nodes", [5, 200])
def test_loading_takes_five_queries_whatever_the_size(keep, nodes, django_assert_num_queries):
    version = keep(random_network(0, nodes)).latest
    with django_assert_num_queries(5):
        load(version)


def test_the_digest_that_an_approval_names_covers_the_method(network, owner):
    source = load(network.latest)
    constraints = read_constraints(source, [{"name": "R", "variables": ["season"], "table": [0.5, 0.5]}])
    values = [replace(source, constraints=constraints, method=m, fitted_from=source) for m in ("eipfp", "addnode")]
    assert len({propose(network, value, owner).digest for value in values}) == 2
