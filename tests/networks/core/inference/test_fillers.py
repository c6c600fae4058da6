from dataclasses import replace

import numpy as np
import pytest

from groundwork.errors import Error
from networks.core.inference import (
    accept_fillers,
    marginals,
    query,
    reachable_fillers,
    refuse_fillers,
    solve,
    utilities,
)
from networks.core.node import filler
from networks.core.origins import Origin, origins_of
from tests.support.diagrams import umbrella
from tests.support.networks import garden, node


def without_rows(network, name, rows):
    old = network[name]
    table, origins = old.rows.copy(), old.origins.reshape(old.rows.shape).copy()
    table[rows], origins[rows] = filler((old.width,), old.kind), Origin.NOT_ASSESSED
    return network.with_nodes(
        [replace(old, table=table.reshape(old.table.shape), origins=origins.reshape(old.table.shape))]
    )


def test_only_a_query_refuses_a_reachable_filler_and_it_names_the_row():
    network = without_rows(garden(), "wet", [4])
    with pytest.raises(Error, match='1 row not assessed: "wet" given rain = heavy, sprinkler = on'):
        query(network)
    assert marginals(network)["wet"].sum() == pytest.approx(1)


def test_a_row_that_cannot_be_reached_does_not_matter():
    network = without_rows(garden(), "wet", [1, 2]).with_nodes([node("sprinkler", "on off", [0, 1])])
    assert reachable_fillers(network)["wet"].tolist() == [1]
    assert query(network, {"rain": "heavy"})["wet"]["yes"] == pytest.approx(0.97)
    with pytest.raises(Error, match="rain = none, sprinkler = off"):
        query(network, {"rain": ["none", "heavy"]})


def test_a_finding_on_a_filler_matters_unless_its_row_is_certain():
    network = without_rows(garden(), "rain", [0])
    evidence = {"rain": "light", "season": "dry"}
    assert query(network, evidence)["wet"] == pytest.approx(query(garden(), evidence)["wet"])
    for evidence in ({"rain": "light"}, {"rain": ["light", "heavy"], "season": "dry"}):
        with pytest.raises(Error, match='"rain" given season = dry'):
            query(network, evidence)


def test_only_ancestors_count():
    network = without_rows(garden(), "wet", [0])
    assert reachable_fillers(network, ["rain", "sprinkler"]) == {}
    with pytest.raises(Error, match='"wet"'):
        refuse_fillers(network, ["slippery"])


def test_a_long_list_of_rows_is_cut_short():
    with pytest.raises(Error, match=r"10 rows not assessed: .*; and 2 more\."):
        query(without_rows(without_rows(without_rows(garden(), "wet", range(6)), "rain", [0, 1]), "slippery", [0, 1]))


def test_accepted_fillers_are_used_and_stay_marked_in_the_source_too():
    network = without_rows(garden(), "season", [0])
    accepted = accept_fillers(replace(network, fitted_from=network))
    assert query(accepted)["season"] == pytest.approx({"dry": 0.5, "wet": 0.5})
    for marked in (accepted, accepted.source):
        assert np.all(origins_of(marked["season"].origins) == Origin.ACCEPTED_FILLER)
    assert reachable_fillers(network)


def test_a_utility_that_is_not_assessed_stops_whatever_needs_the_policy():
    diagram = without_rows(umbrella(), "comfort", [1])
    for ask in (solve, query, utilities, lambda diagram: utilities(diagram, {"umbrella": "take"})):
        with pytest.raises(Error, match='"comfort" given weather = sun, umbrella = take'):
            ask(diagram)
    assert query(diagram, {"umbrella": "take"})["soaked"]["yes"] == 0
    assert utilities(diagram, {"umbrella": "leave"}) == pytest.approx({"comfort": 70})
