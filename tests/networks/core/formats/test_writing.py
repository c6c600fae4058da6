import gzip
import re
from dataclasses import replace

import numpy as np
import pyagrum
import pytest

from groundwork.errors import Error
from integration.core.fit import fit
from networks.core.constraint_json import read_constraints
from networks.core.formats import FORMATS, format_named, read_bytes, restored, spelling_of, write_bytes
from networks.core.inference import accept_fillers, marginals, solve
from networks.core.network import Network
from networks.core.node import filler
from networks.core.origins import Origin, stamps
from tests.networks.core.formats.samples import OTHER_TOOLS, annotated, content, oddly_named, umbrella
from tests.support import oracle
from tests.support.networks import garden, node, random_network, shared

PUBLISHED = (
    "alarm andes asia barley cancer child diabetes earthquake hailfinder hepar2 insurance link mildew munin munin1 "
    "pathfinder pigs sachs survey water win95pts"
)


def round_trip(network, format, **options):
    return read_bytes(write_bytes(network, format, **options))


def published(name):
    return read_bytes(shared(f"networks/{name}.bif.gz").read_bytes()).network


@pytest.mark.parametrize("name", PUBLISHED.split())
def test_a_published_network_comes_back_from_every_writer_with_the_same_bits(name):
    network = published(name)
    for format in FORMATS:
        assert content(round_trip(network, format).network) == content(network), format


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("network", [annotated(), oddly_named(), random_network(3, zeros=0.3)], ids=lambda n: n.name)
def test_names_titles_comments_and_the_version_tag_come_back(network, format):
    reading = round_trip(network, format, version_tag='net 7/"v3"] é')
    assert content(reading.network) == content(network)
    assert (reading.format, reading.record) == (format, 'net 7/"v3"] é')


@pytest.mark.parametrize("format", OTHER_TOOLS)
def test_a_title_that_looks_like_the_made_up_id_comes_back(format):
    odd = replace(garden()["slippery"], name="slip?", title="slip", outcomes=("yes!", "no"), outcome_titles=("yes", ""))
    network = garden().with_nodes([odd], without=["slippery"])
    assert content(round_trip(network, format).network) == content(network)


@pytest.mark.parametrize("format", FORMATS)
def test_positions_come_back(format):
    assert [node.position for node in round_trip(annotated(), format).network] == [n.position for n in annotated()]


@pytest.mark.parametrize("format", ["json", "xdsl"])
def test_noisy_max_parameters_come_back(format):
    assert round_trip(annotated(), format).network["wet"].generator == annotated()["wet"].generator


def rare():
    """With a number in each spelling."""
    small = [1e-4, 1.5e-5, 1e-5, 1e-7, 1.25e-10, 1e-300, 0]
    return Network.of("rare", [node("a", "b c d e f g h i", [*small, 1 - sum(small)])])


@pytest.mark.parametrize("format", FORMATS)
def test_small_numbers_come_back_to_the_bit(format):
    assert read_bytes(write_bytes(rare(), format)).network["a"].table.tolist() == rare()["a"].table.tolist()


@pytest.mark.parametrize("format", ["bif", "xmlbif", "net"])
@pytest.mark.parametrize("make", [annotated, oddly_named, rare, lambda: published("child"), lambda: published("alarm")])
def test_pyagrum_reads_the_same_marginals(make, format, tmp_path):
    network = make()
    if format == "net":  # pyAgrum's reader of NET tells outcomes apart by their ASCII characters alone
        network = network.with_nodes(replace(n, outcomes=("是 1", "否 2", "?")) for n in network if "是" in n.outcomes)
    path = tmp_path / f"network.{format.replace('xmlbif', 'bifxml')}"
    path.write_bytes(write_bytes(network, format, "record"))
    peer = pyagrum.loadBN(str(path))
    engine, ours = pyagrum.LazyPropagation(peer), marginals(network)
    for i, name in enumerate(network.nodes):
        assert engine.posterior(i).tolist() == pytest.approx(ours[name], abs=1e-6)


@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
def test_we_read_what_pyagrum_writes(extension, tmp_path):
    pyagrum.initRandom(1)
    peer = pyagrum.fastBN("a{x|y|z}->c[4]<-b->d<-c")
    pyagrum.saveBN(peer, str(path := tmp_path / f"network.{extension}"))
    engine = pyagrum.LazyPropagation(peer)
    for name, ours in marginals(read_bytes(path.read_bytes()).network).items():
        assert engine.posterior(name).tolist() == pytest.approx(ours, abs=1e-5)


@pytest.mark.parametrize("extension", ["bifxml", "net"])
def test_we_read_the_outcomes_that_pyagrum_neither_quotes_nor_escapes(extension, tmp_path):
    peer = pyagrum.fastBN("a[0,1.5,3]")
    peer.add(pyagrum.LabelizedVariable("b", "", ["<7.5", ">=7.5"]))
    pyagrum.saveBN(peer, str(path := tmp_path / f"network.{extension}"))
    network = read_bytes(path.read_bytes()).network
    assert [node.outcomes for node in network] == [("[0;1.5[", "[1.5;3]"), ("<7.5", ">=7.5")]


def test_xdsl_from_pyagrum_is_refused_only_where_its_order_of_parents_matters(tmp_path):
    path = tmp_path / "network.xdsl"
    pyagrum.saveBN(peer := pyagrum.fastBN("a[3]->b"), str(path))
    assert np.allclose(read_bytes(path.read_bytes()).network["b"].table, peer.cpt("b").toarray(), atol=1e-5)
    pyagrum.saveBN(pyagrum.fastBN("a[3]->b<-c"), str(path))
    with pytest.raises(Error, match=r'aGrUM saved this file.* "b" .* BIFXML'):
        read_bytes(path.read_bytes())


def test_pyagrum_solves_our_influence_diagram_alike(tmp_path):
    diagram = umbrella().with_nodes([], without=["bonus"])  # the peer cannot solve for a utility without parents
    (path := tmp_path / "diagram.bifxml").write_bytes(write_bytes(diagram, "xmlbif"))
    engine = pyagrum.ShaferShenoyLIMIDInference(pyagrum.loadID(str(path)))
    engine.makeInference()
    assert engine.MEU()["mean"] == pytest.approx(solve(diagram).expected_utility)


@pytest.mark.parametrize("format", OTHER_TOOLS)
def test_a_file_that_has_lost_our_properties_gets_its_names_from_the_version(format):
    network = oddly_named()
    lost = read_bytes(write_bytes(network, format).replace(b"bayeskeep_original", b"other")).network
    spelling = spelling_of(network, format)
    assert content(lost)[1] != content(network)[1]
    assert content(restored(lost, spelling))[1] == content(network)[1]
    assert content(restored(network, spelling)) == content(network)


def test_an_illegal_name_is_the_label_of_its_id_and_a_later_rename_stands():
    text = write_bytes(oddly_named(), "xdsl").decode()
    assert re.search(r'<node id="blood_pressure_2">\s*<name>blood pressure</name>', text)
    edited = re.sub(r'(?<=[">])blood_pressure_2', "bp", text).replace('<state id="x_1_5"', '<state id="low"')
    network = read_bytes(edited.encode()).network
    assert network["bp"].title == "blood pressure"
    assert network["体温"].outcomes == ("0", "low", "1e3")


@pytest.mark.parametrize("format", ["json", "xmlbif", "xdsl", "net", "dne"])
def test_an_influence_diagram_keeps_its_best_expected_utility(format):
    back = round_trip(umbrella(), format).network
    assert back["take"].parents == ("forecast",)
    assert ("total" in back) == (format in ("json", "xdsl"))
    assert solve(back).expected_utility == pytest.approx(solve(umbrella()).expected_utility)


def test_bif_refuses_an_influence_diagram():
    with pytest.raises(Error, match=r'BIF cannot hold .*"take".* GeNIe XDSL'):
        write_bytes(umbrella(), "bif")


@pytest.mark.parametrize("format", OTHER_TOOLS)
def test_other_tools_get_no_filler_that_nobody_has_accepted(format):
    network = garden()
    network = network.with_nodes(
        [replace(network["season"], table=filler((2,)), origins=stamps((2,), Origin.NOT_ASSESSED))]
    )
    with pytest.raises(Error, match="season"):
        write_bytes(network, format)
    assert round_trip(accept_fillers(network), format).network["season"].table.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("format", OTHER_TOOLS)
def test_an_integrated_table_holds_in_an_export(format):
    table = [0.3, 0.2, 0.1, 0.4]
    constraints = read_constraints(garden(), [{"name": "R", "variables": ["season", "sprinkler"], "table": table}])
    fitted = fit(garden(), constraints, "addnode").network
    folded = round_trip(fitted, format).network
    assert set(folded.nodes) == set(garden().nodes)
    assert np.allclose(oracle.marginal(folded, ["season", "sprinkler"]).ravel(), table)

    unfolded = round_trip(fitted, format, unfolded=True).network
    ((added, outcome),) = fitted.observed.items()
    assert f"{added} = {outcome}" in unfolded.description
    assert np.allclose(oracle.marginal(unfolded, ["season", "sprinkler"], fitted.observed).ravel(), table)


def test_a_file_name_chooses_the_format_and_gzip():
    assert gzip.decompress(write_bytes(garden(), "My.Garden.NET.gz")) == write_bytes(garden(), "net")
    with pytest.raises(Error, match=r'"garden.txt" names no format. Use .json, .bif'):
        format_named("garden.txt")
