"""Files as other tools saved them. A round trip through our own writer would hide a wrong order."""

import csv

import numpy as np
import pytest

from groundwork.errors import Error
from networks.core.formats import Topic, read_bytes
from networks.core.inference import marginals, solve
from tests.support.networks import shared


def reading(name):
    return read_bytes(shared(name if "/" in name else f"files/{name}").read_bytes())


def test_every_file_opens_or_is_refused_as_its_source_says():
    refusals = {}
    with shared("files/SOURCES.tsv").open(encoding="utf-8") as sources:
        expected = {row["file"]: row["expected"] for row in csv.DictReader(sources, delimiter="\t")}
    for name in expected:
        try:
            reading(name)
        except Error as error:
            refusals[name] = str(error)
    assert all("refused" in expected[name] for name in refusals)
    assert all(name in refusals for name in expected if expected[name].startswith("refused"))
    assert all(word in refusals["makebelieve_RS_Latch.xdsl"] for word in ("dynamic", '"NOR2"'))
    assert all(word in refusals["makebelieve_Continuous_Test.xdsl"] for word in ("equation", '"MaxAge"'))
    assert "XMLBIF 0.6" in refusals["unbbayes_WetGrass_XMLBIF6.xml"]


@pytest.mark.parametrize(
    "names",
    [
        "javabayes_dog-problem.bif javabayes_dog-problem.xml javabayes_dog-problem-v03.xml",
        "agrum_Pinball.xdsl agrum_Pinball.xml",
        "networks/alarm.bif.gz stormbn_alarm.net",
        "networks/water.bif.gz ddinference_Water.bif",
        "networks/hailfinder.bif.gz javabayes_hailfinder25.bif",
    ],
)
def test_files_of_one_model_have_the_same_tables(names):
    first, *others = (reading(name).network for name in names.split())
    for other in others:
        assert set(other.nodes) == set(first.nodes)
        for node in first:
            twin = other[node.name]
            assert (twin.kind, set(twin.parents)) == (node.kind, set(node.parents))
            if node.has_table:
                assert np.allclose(
                    twin.table.transpose(*map(twin.parents.index, node.parents), -1), node.table, atol=1e-6
                )


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("networks/asia.bif.gz", "agrum_asia.bif"),
        ("networks/asia.bif.gz", "javabayes_ASIA.bif"),
        ("networks/asia.bif.gz", "javabayes_asia.dne"),
        ("networks/asia.bif.gz", "makebelieve_Asia.xdsl"),
        ("networks/asia.bif.gz", "unbbayes_01_-_ChestClinic.dne"),
        ("networks/asia.bif.gz", "unbbayes_ChestClinicNetica.net"),
        ("stormbn_Coma.bif", "unbbayes_coma.dne"),
    ],
)
def test_files_of_one_model_under_other_names_have_the_same_marginals(name, other):
    first, second = (sorted(p.min() for p in marginals(reading(n).network).values()) for n in (name, other))
    assert first == pytest.approx(second)


@pytest.mark.parametrize(
    ("name", "node", "belief"),
    [("makebelieve_Cancer.dne", "Xray", 0.209443), ("unbbayes_Challenge_2v5.dne", "Fileshare", 0.05550084)],
)
def test_marginals_match_the_beliefs_that_netica_cached(name, node, belief):
    assert marginals(reading(name).network, nodes=[node])[node][0] == pytest.approx(belief, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "utility"),
    [
        ("agrum_OilWildcatter.xml", 22.5),
        ("agrum_ClemenFigure04.12.xml", 4.6348),
        ("agrum_Pinball.xml", 276.25),
        ("agrum_Pinball.xdsl", 276.25),
    ],
)
def test_influence_diagrams_have_their_published_values(name, utility):
    assert solve(reading(name).network).expected_utility == pytest.approx(utility, abs=1e-4)


def test_rows_with_typing_errors_are_reported_with_their_numbers():
    found = reading("ddinference_pf1.bif")
    notes = [
        note for note in found.report if note.topic is Topic.NOT_ASSESSED and any(sum(r.numbers) for r in note.rows)
    ]
    assert [note.nodes for note in notes] == [("F8",), ("F19",), ("F47",), ("F61",)]
    assert notes[1].rows[0].numbers == (0.6, 0.95, 0.05)
    assert found.network["F19"].unassessed_rows.tolist() == [0]


def test_titles_comments_and_positions_are_kept():
    assert reading("unbbayes_Cardio7Final4.net").network["Frase_18"].outcomes == ("Sim", "Não")
    node = reading("makebelieve_Cancer.dne").network["Smoker"]
    assert (node.description, node.position) == ("This is a description.", (509, 100))
    node = reading("makebelieve_Bunce_s_Farm.xdsl").network["Drought_2"]
    assert (node.title, node.position) == ("Drought", (158, 63.5))
    assert reading("rnetica_Easy3EM.dne").network["X3Easy"].description.endswith("parent.  IRT difficulty -1.")
    hugin, unbbayes = reading("unbbayes_hepparII.net").network, reading("unbbayes_comma.net").network
    assert hugin["alcoholism"].position[1] < hugin["THepatitis"].position[1]
    assert unbbayes["A"].position[1] < unbbayes["D"].position[1]
