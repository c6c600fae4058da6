"""The rules for rows are the same in every format."""

import json

import pytest

from groundwork.errors import Error
from networks.core.formats import Topic
from tests.networks.core.formats.samples import read

FILES = {
    "bif": "variable a {{ type discrete[3] {{x, y, z}}; }}\nprobability (a) {{ table {spaced}; }}",
    "xmlbif": "<BIF><NETWORK><VARIABLE><NAME>a</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME><OUTCOME>z</OUTCOME>"
    "</VARIABLE>\n<DEFINITION><FOR>a</FOR><TABLE>{spaced}</TABLE></DEFINITION></NETWORK></BIF>",
    "xdsl": '<smile><nodes><cpt id="a"><state id="x"/><state id="y"/><state id="z"/>\n'
    "<probabilities>{spaced}</probabilities></cpt></nodes></smile>",
    "net": 'net {{}} node a {{ states = ("x" "y" "z"); }}\npotential (a) {{ data = ({spaced}); }}',
    "dne": "bnet n {{ node a {{ states = (x, y, z);\nprobs = ({commas}); }}; }};",
    "json": '{{"format": "bayeskeep/1", "nodes": [{{"name": "a", "outcomes": ["x", "y", "z"], "table": [{commas}]}}]}}',
}

pytestmark = pytest.mark.parametrize("format", FILES)


def with_row(format, row):
    items = list(map(json.dumps, row))
    return read(FILES[format].format(spaced=" ".join(items), commas=", ".join(items)))


def test_a_distribution_is_left_untouched(format):
    row = [0.1, 0.2, 0.7 + 5e-13]
    reading = with_row(format, row)
    assert (reading.network["a"].table.tolist(), reading.report) == (row, ())


@pytest.mark.parametrize("row", [[0.333333] * 3, [0.33] * 3, [0.5, 0.3, 0.22], [50, 30, 19], [1, 1, 1]])
def test_rounding_percentages_and_equal_weights_are_normalised_and_reported(format, row):
    reading = with_row(format, row)
    assert reading.network["a"].table == pytest.approx([number / sum(row) for number in row], abs=1e-15)
    assert [(note.topic, note.nodes) for note in reading.report] == [(Topic.NORMALISED, ("a",))]


@pytest.mark.parametrize("row", [[0.5, 0.3, 0.1], [2, 1, 1], [0.1, 0.1, 0.1], [0, 0, 0], [1e308, 1e308, 1]])
def test_any_other_row_is_not_assessed_unless_the_tool_takes_it_as_weights(format, row):
    reading = with_row(format, row)
    (note,) = reading.report
    assert note.rows[0].numbers == tuple(row)
    if format == "net" and 0 < sum(row) < 10:
        assert note.topic is Topic.NORMALISED
        assert reading.network["a"].table == pytest.approx([number / sum(row) for number in row])
    else:
        assert note.topic is Topic.NOT_ASSESSED
        assert reading.network["a"].table.tolist() == [1 / 3] * 3
        assert reading.network["a"].unassessed_rows.tolist() == [0]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ([-0.1, 0.5, 0.6], "negative"),
        ([float("nan"), 0.5, 0.5], "finite"),
        ([float("inf"), 0, 0], "finite"),
        ([0.25] * 4, "needs 3"),
    ],
)
def test_impossible_numbers_are_refused(format, row, fault):
    with pytest.raises(Error, match=f'{"" if format == "json" else "^Line 2: "}.*"a".*{fault}'):
        with_row(format, row)
