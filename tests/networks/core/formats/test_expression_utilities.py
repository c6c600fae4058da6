"""GeNIe's `maux`: a utility that is an expression of other utilities."""

from dataclasses import replace
from itertools import product

import pytest

import bayeskeep as bk
from elicitation.core.versions.returned_file import operations_in
from groundwork.errors import Error
from networks.core.formats import left_out, read_bytes, write_bytes
from networks.core.formats.xdsl.expressions import expression_of, formula_of
from networks.core.inference import utilities
from networks.core.inference.diagrams import tables_in_expressions
from networks.core.utility_expressions import check_expression
from tests.networks.core.formats.samples import ordinary, read
from tests.support.operations import changed, op

PICNIC = """<smile id="picnic"><nodes>
<cpt id="sky"><state id="sun"/><state id="rain"/><probabilities>0.6 0.4</probabilities></cpt>
<cpt id="forecast"><state id="good"/><state id="bad"/><parents>sky</parents>
  <probabilities>0.8 0.2 0.3 0.7</probabilities></cpt>
<decision id="place"><state id="out"/><state id="in"/><parents>forecast</parents></decision>
<utility id="fun"><parents>sky place</parents><utilities>9 4 1 5</utilities></utility>
<utility id="food"><parents>place sky</parents><utilities>3 0.5 2 2</utilities></utility>
<utility id="fare"><parents>place</parents><utilities>-1 0</utilities></utility>
<mau id="meal"><parents>food</parents><weights>2</weights></mau>
<maux id="joy"><parents>meal fun</parents><expression>{}</expression></maux>
<mau id="total"><parents>joy fare</parents><weights>0.5 1</weights></mau>
</nodes></smile>"""


def picnic(expression="fun * meal"):
    return read(PICNIC.format(expression)).network


def by_brute_force(joy):
    fun, food, forecast = [[9, 4], [1, 5]], [[3, 0.5], [2, 2]], [[0.8, 0.2], [0.3, 0.7]]
    return max(
        sum(
            (0.6, 0.4)[sky] * forecast[sky][seen] * (0.5 * joy(fun[sky][place], 2 * food[place][sky]) + (-1, 0)[place])
            for sky in range(2)
            for seen, place in enumerate(policy)
        )
        for policy in product(range(2), repeat=2)
    )


def test_the_expectation_is_taken_of_the_expression():
    garden = ordinary("expression_utility.xdsl")
    assert bk.solve(garden).expected_utility == pytest.approx(67.2)
    assert utilities(garden) == pytest.approx({"cost": 4.4, "total": 67.2})
    assert b"<expression>100-cost*cost</expression>" in write_bytes(garden, "xdsl")


@pytest.mark.parametrize(
    ("expression", "joy"),
    [
        ("fun*meal", lambda fun, meal: fun * meal),
        ("MIN(fun, meal)^2 - sqrt(fun)", lambda fun, meal: min(fun, meal) ** 2 - fun**0.5),
        (
            "If(fun >= 5, Sum(fun, meal, 1e1), Pow(meal, .5))",
            lambda fun, meal: fun + meal + 10 if fun >= 5 else meal**0.5,
        ),
    ],
)
@pytest.mark.parametrize("format", ["json", "xdsl", "net", "dne", "xmlbif"])
def test_the_best_policy_is_worth_the_same_in_every_format(expression, joy, format):
    reading = read_bytes(write_bytes(picnic(expression), format))
    assert bk.solve(reading.network).expected_utility == pytest.approx(by_brute_force(joy))
    assert operations_in(reading, picnic(expression)) == []
    assert ("expressions" in dict(left_out(picnic(), format))) == (format not in ("json", "xdsl"))


@pytest.mark.parametrize(("name", "old", "new"), [("cost", b"(0.0 0.0)", b"(3 0)"), ("total", b"96.0", b"50")])
def test_a_table_that_stands_for_an_expression_cannot_be_edited_in_another_tool(name, old, new):
    network = ordinary("expression_utility.xdsl")
    with pytest.raises(Error, match=f'changes the table of "{name}", which the export computed from an expression'):
        operations_in(read_bytes(write_bytes(network, "net").replace(old, new)), network)


def test_an_expression_follows_a_rename_and_new_numbers():
    row = {"given": {"sky": "sun", "place": "out"}, "numbers": [90]}
    after = changed(
        picnic(), op("rename_node", node="fun", to="great fun"), op("set_rows", node="great fun", rows=[row])
    )
    assert b"<expression>great_fun * meal</expression>" in (exported := write_bytes(after, "xdsl"))
    assert bk.solve(read_bytes(exported).network).expected_utility == pytest.approx(bk.solve(after).expected_utility)
    assert bk.solve(after).expected_utility > 100
    assert tables_in_expressions(after) == {"great fun", "food"}


def test_only_an_operand_that_the_expression_does_not_use_can_be_removed():
    with pytest.raises(Error, match='The expression of "joy" uses "fun"'):
        changed(picnic(), op("remove_node", node="fun"))
    assert changed(picnic("fun ^ 2"), op("remove_arc", parent="meal", child="joy"))["joy"].expression == "x0 ** 2"


def test_a_change_that_leaves_the_expression_without_a_number_is_refused():
    row = {"given": {"sky": "rain", "place": "in"}, "numbers": [0]}
    with pytest.raises(Error, match=r"no finite number for .*place = in, sky = rain"):
        changed(picnic("meal / fun"), op("set_rows", node="fun", rows=[row]))


def test_a_formula_is_written_in_genies_words():
    written = expression_of("-x0 ** 2 + (log(x1) if x0 != 1e-07 else max(x0, x1))", ["a", "x0"])
    assert written == "-Pow(a, 2) + If(a <> 1e-07, Ln(x0), Max(a, x0))"
    assert formula_of(written, ["a", "x0"]) == "-x0 ** 2 + (log(x1) if x0 != 1e-07 else max(x0, x1))"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("Normal(fun, 1)", 'function "Normal" is not supported'),
        ("fun * sky", '"sky" is none of its parents'),
        ("fun ? 1 : 2", "sign '\\?'"),
        ("fun *", "cannot be read"),
        ("", "cannot be read"),
        ("1 &lt; fun &lt; 3", "chain of comparisons"),
        ("If(fun, 1)", "no function"),
    ],
)
def test_an_expression_that_is_not_understood_is_refused_by_name(expression, cause):
    with pytest.raises(Error, match=f'^Line 10: The expression of "joy": .*{cause}'):
        picnic(expression)


def test_a_formula_that_cannot_be_read_is_refused_by_its_node():
    with pytest.raises(Error, match='The expression of "joy" cannot be read'):
        check_expression(replace(picnic("fun ^ 2")["joy"], expression="x0 +"))
