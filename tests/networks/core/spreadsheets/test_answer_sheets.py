import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from groundwork.errors import Error
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin
from networks.core.spreadsheets import UTILITY, Unit, read_cells, read_rows, table_rows, write_csv, write_xlsx
from tests.support.networks import garden, node, random_network

GARDEN = garden()
WRITERS = [write_csv, lambda rows: write_xlsx({"a/b: c": rows})]


def read(sheet, name="rain", network=GARDEN, **settled):
    parents = [network[parent] for parent in network[name].parents]
    return read_rows(read_cells(sheet), network[name], parents, **settled).rows


@pytest.mark.parametrize(
    "sheet",
    [
        "season,none,light,heavy\ndry,0.8,0.15,0.05\nwet,0.3,0.4,0.3",
        "Rain by season\n\n;Heavy;Light;None;Total\nWet;30;40;30;100\nDry;5;15;80;100",
        "rain\tdry\twet\nnone\t80%\t30%\nlight\t15%\t2 in 5\nheavy\t1/20\t30%",
        "season,none,light,heavy\ndry,16,3,1\nwet,150,200,150",
        "season,rain,n\ndry,none,80\ndry,light,15\ndry,heavy,5\nwet,none,27\nwet,light,36\nwet,heavy,27",
    ],
)
def test_every_ordinary_form_gives_the_same_rows(sheet):
    assert read(sheet) == {
        ("dry",): pytest.approx({"none": 0.8, "light": 0.15, "heavy": 0.05}),
        ("wet",): pytest.approx({"none": 0.3, "light": 0.4, "heavy": 0.3}),
    }


def test_empty_cells_and_rows_are_left_out_and_zeros_are_not():
    assert read("season,none,light,heavy\ndry,0,,0.05\nwet,,,") == {("dry",): {"none": 0, "heavy": 0.05}}


def test_the_callers_unit_counts_only_where_the_sheet_shows_none():
    assert read("season,none\ndry,0.5") == {("dry",): {"none": 0.5}}
    assert read("season,none\ndry,0.5", unit=Unit.PERCENTAGES) == {("dry",): {"none": 0.005}}
    assert read("season,none\ndry,0.5\nwet,40") == {("dry",): {"none": 0.005}, ("wet",): {"none": 0.4}}
    assert read("season,none (%)\ndry,0.5") == {("dry",): {"none": 0.005}}
    assert read("season,none,light,heavy\ndry,0.5,0.5,0", unit=Unit.PERCENTAGES)["dry",]["none"] == 0.5


@pytest.mark.parametrize("outcome", [">50%", "n", "cases"])
def test_a_lone_outcome_that_looks_like_a_unit_is_the_outcome(outcome):
    network = GARDEN.with_nodes([replace(GARDEN["rain"], outcomes=("none", "light", outcome))])
    assert read(f"season,{outcome}\ndry,0.5", network=network) == {("dry",): {outcome: 0.5}}
    assert read(f"season,rain,n\ndry,none,1\ndry,light,1\ndry,{outcome},2", network=network)["dry",][outcome] == 0.5


def test_a_rounded_row_is_normalised():
    assert read("season,none,light,heavy\ndry,33,33,33")["dry",] == pytest.approx(
        dict.fromkeys(GARDEN["rain"].outcomes, 1 / 3)
    )


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("season,none,light,heavy\ndry,0.8,0.15,0.05\nwet,0.3,0.4,0.1", "Cell B3: .* sums to 0.8"),
        ("season,none,light,heavy\ndry,80,15,5\nwet,30,40,20", "Cell B3: .* sums to 90"),
        ("season,none,light\ndry,0.8,0.3", "Cell B2: .* sums to 1.1"),
        ("season,rain,count\ndry,none,80\ndry,light,\ndry,heavy,5", "Cell C3: .* not a zero"),
        ("none,light,heavy\n0.8,0.15,0.05", 'needs the outcomes of "season"'),
        ("soil,none,light,heavy\ndry,0.8,0.15,0.05", 'Cell A1: "soil"'),
        ("season,none\ndry,0.8\ndry,0.7", "Cell B3: B2 is for the same outcomes"),
    ],
)
def test_a_faulty_sheet_is_refused_by_its_cell(sheet, message):
    with pytest.raises(Error, match=message):
        read(sheet)


@pytest.mark.parametrize("write", WRITERS)
def test_a_written_table_reads_back(write):
    odd = Network.of(
        "odd",
        [
            node("=cmd", "=1+1 -2 @x total", [0.1, 0.2, 0.3, 0.4]),
            node("n", "0 1 N/A", np.random.default_rng(0).dirichlet([1] * 3, 4), ["=cmd"]),
            node("a;b", "A a", [[0.1, 0.9], [1, 0], [0.5, 0.5]], ["n"]),
            Node("gain", (), ("n",), np.array([[-1.234], [0], [500]]), kind=Kind.UTILITY),
        ],
    )
    for network in (GARDEN, random_network(1), odd):
        for written in network:
            assert read(write(table_rows(network, written)), written.name, network) == {
                tuple(network.given(written.name, i).values()): pytest.approx(
                    dict(zip(written.outcomes or [UTILITY], row, strict=True)), abs=1e-15
                )
                for i, row in enumerate(written.rows)
            }


def test_three_decimals_are_not_taken_for_thousands_beside_a_large_utility_or_total():
    gain = GARDEN.with_nodes([Node("gain", (), ("season",), kind=Kind.UTILITY)])
    assert read("season,utility\ndry,1.234\nwet,500", "gain", gain) == {
        ("dry",): {UTILITY: 1.234},
        ("wet",): {UTILITY: 500},
    }
    assert read("season,none,light,heavy,n\ndry,12.345,37.655,50,250")["dry",]["none"] == pytest.approx(0.12345)


def test_a_filler_is_not_written_as_an_answer():
    rain = replace(GARDEN["rain"], origins=np.array([[Origin.IMPORTED] * 3, [Origin.NOT_ASSESSED] * 3]))
    assert list(read(write_csv(table_rows(GARDEN, rain)))) == [("dry",)]


def test_text_never_becomes_a_formula():
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]
    (row,) = csv.reader(io.StringIO(write_csv([[*texts, -1.5]]).decode("utf-8-sig")))
    assert row == [*(f"'{text}" for text in texts), "-1.5"]
    (cells,) = openpyxl.load_workbook(io.BytesIO(write_xlsx({"audit": [[*texts, -1.5]]}))).active.iter_rows()
    assert [(cell.value, cell.data_type) for cell in cells] == [*((text, "s") for text in texts), (-1.5, "n")]
