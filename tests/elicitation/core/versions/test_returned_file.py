import re
from dataclasses import replace

import numpy as np
import pyagrum
import pytest

from elicitation.core.versions.returned_file import further_operations, operations_in, weighed_again
from groundwork.errors import Error
from networks.core.drawing.positions import laid_out
from networks.core.formats import FORMATS, read_bytes, write_bytes
from networks.core.network import Network
from networks.core.node import Kind, Node
from tests.support.networks import garden, random_network, shared
from tests.support.operations import changed, op, set_row

LINKED = {"name": "R", "variables": ["season", "sprinkler"], "table": [0.3, 0.3, 0.05, 0.35]}


def version(constrained=False):
    """Its keys are not its names, and not every format can hold those."""
    operations = [
        op("rename_node", node="slippery", to="slippery path"),
        op("rename_outcome", node="rain", outcome="heavy", to=">= 5 mm"),
        op("edit_node", node="wet", title="Wet grass", description='Seen at "dawn"'),
        set_row("season", [1 / 3, 2 / 3]),
    ]
    return changed(laid_out(garden()), *operations, *[op("integrate", constraints=[LINKED])] * constrained)


def come_back(network, format, edit=lambda opened: opened, unfolded=False):
    """Another tool opens the export, edits it and saves it."""
    opened = read_bytes(write_bytes(network, format, unfolded=unfolded)).network
    return operations_in(read_bytes(write_bytes(edit(opened), format)), network)


def doing(*operations):
    return lambda opened: changed(opened, *operations)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("unfolded", [False, True])
def test_an_untouched_export_is_no_change(format, constrained, unfolded):
    assert come_back(version(constrained), format, unfolded=unfolded) == []


@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
@pytest.mark.parametrize("constrained", [False, True])
def test_an_export_that_pyagrum_saves_again_is_no_change(extension, constrained, tmp_path):
    operations = [
        op("rename_outcome", node="rain", outcome=">= 5 mm", to=">=5"),
        op("rename_outcome", node="rain", outcome="light", to="<5"),
        op("edit_node", node="rain", description="Per day,\nin  mm"),
    ]
    network = changed(version(constrained), *operations)
    (path := tmp_path / f"export.{extension}").write_bytes(write_bytes(network, extension))
    pyagrum.saveBN(pyagrum.loadBN(str(path)), str(path))
    assert operations_in(read_bytes(path.read_bytes()), network) == []


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("constrained", [False, True])
def test_an_edited_row_is_the_only_difference(format, constrained):
    edit = set_row("slippery path", [0.25, 0.75], wet="no")
    assert come_back(version(constrained), format, doing(edit)) == [edit | {"origin": "imported"}]


def test_a_tool_that_rounds_and_drops_titles_changes_nothing():
    def resave(opened):
        return opened.with_nodes(
            replace(n, table=n.table.round(6), title="", description="", position=None) for n in opened
        )

    network = changed(laid_out(random_network(3, 8)), op("edit_node", node="n1", title="One"))
    assert come_back(network, "bif", resave) == []


def test_a_small_edit_to_a_rare_entry_is_no_rounding():
    network = changed(version(), set_row("slippery path", [1e-7, 1 - 1e-7], wet="no"))
    (found,) = come_back(network, "net", doing(set_row("slippery path", [5e-7, 1 - 5e-7], wet="no")))
    assert found["rows"][0]["numbers"][0] == 5e-7


def test_renames_are_renames():
    renames = [op("rename_node", node="wet", to="damp"), op("rename_outcome", node="damp", outcome="no", to="dry")]
    assert come_back(version(), "xdsl", doing(*renames)) == renames


def test_parents_listed_in_another_order_are_no_change():
    def turn(opened):
        wet = opened["wet"]
        turned = {field: getattr(wet, field).transpose(1, 0, 2) for field in ("table", "origins")}
        return opened.with_nodes([replace(wet, parents=wet.parents[::-1], **turned)])

    assert come_back(version(), "xdsl", turn) == []


@pytest.mark.parametrize(
    "edit",
    [
        op("add_outcomes", node="rain", outcomes=["hail"]),
        op("add_node", node="frost", outcomes=["yes", "no"], parents=["season"], children=["wet"]),
        op("remove_node", node="rain"),
        op("reorder_outcomes", node="wet", outcomes=["no", "yes"]),
        op("reverse_arc", parent="season", child="rain"),
    ],
)
def test_a_new_structure_arrives_with_its_numbers(edit):
    network = version()
    reached, wanted = changed(network, *come_back(network, "xdsl", doing(edit))), changed(network, edit)
    assert {n.name: (n.parents, n.outcomes, n.table.tolist()) for n in reached} == {
        n.name: (n.parents, n.outcomes, n.table.tolist()) for n in wanted
    }


def test_an_edit_to_a_folded_table_is_refused_naming_the_constraint():
    def edit(opened):
        return opened.with_nodes(
            replace(opened[name], table=opened[name].table[..., ::-1]) for name in LINKED["variables"]
        )

    with pytest.raises(Error, match='computed to meet "R"'):
        come_back(version(constrained=True), "bif", edit)


def studied(**size):
    """Only the row of "slippery" for a wet path is fitted."""
    trial = {"name": "R", "variables": ["slippery"], "given": ["wet"], "table": [1, 0, None, None], **size}
    return changed(garden(), op("integrate", constraints=[trial]))


@pytest.mark.parametrize("format", ["xdsl", "net", "bif"])
def test_an_edit_to_a_row_that_was_fitted_to_a_study_moves_the_source_in_the_same_ratios(format):
    network = studied(n=[12, None])
    edits = doing(set_row("slippery", [0.6, 0.4], wet="yes"), set_row("season", [0.1, 0.9]))
    operations = come_back(network, format, edits)
    after = changed(network, *operations)
    (source, _), (fitted, _) = network.source["slippery"].rows, network["slippery"].rows
    odds = source[0] / source[1] * (0.6 / 0.4) / (fitted[0] / fitted[1])
    assert after.source["slippery"].rows[0, 0] == pytest.approx(odds / (1 + odds))
    assert after["slippery"].rows[0, 0] == pytest.approx((10 * odds / (1 + odds) + 12) / 22)
    assert 0.6 < after["slippery"].rows[0, 0] < fitted[0]
    assert after.source["slippery"].rows[1].tolist() == network.source["slippery"].rows[1].tolist()
    assert after.source["season"].rows.tolist() == [[0.1, 0.9]]
    assert 'fitted numbers of "slippery".' in weighed_again(network, operations)[0]


def test_an_edit_that_a_large_study_would_undo_is_refused():
    with pytest.raises(Error, match='computed to meet "R"'):
        come_back(studied(n=[1000, None]), "xdsl", doing(set_row("slippery", [0.6, 0.4], wet="yes")))


def test_the_note_about_fitted_rows_follows_a_rename():
    network = studied(n=[12, None])
    edits = doing(set_row("slippery", [0.6, 0.4], wet="yes"), op("rename_node", node="slippery", to="icy"))
    assert 'fitted numbers of "slippery".' in weighed_again(network, come_back(network, "xdsl", edits))[0]


def test_a_row_that_an_exact_constraint_leaves_free_can_be_edited_and_another_cannot():
    (edit,) = come_back(studied(), "xdsl", doing(set_row("slippery", [0.3, 0.7], wet="no")))
    assert edit["rows"] == [{"given": {"wet": "no"}, "numbers": [0.3, 0.7]}]
    with pytest.raises(Error, match='computed to meet "R"'):
        come_back(studied(), "xdsl", doing(set_row("slippery", [0.3, 0.7], wet="yes")))


def test_our_own_format_brings_back_constraints():
    assert come_back(version(constrained=True), "json", lambda opened: opened.source) == [
        op("retire_constraint", name="R")
    ]


def test_a_utility_comes_back_through_its_weight():
    nodes = [
        Node("go", ("yes", "no"), kind=Kind.DECISION),
        Node("cost", (), ("go",), np.array([[-10.0], [0.0]]), kind=Kind.UTILITY),
        Node("all", (), ("cost",), kind=Kind.UTILITY, weights=(2.0,)),
    ]
    network = laid_out(Network.of("trip", nodes))
    assert come_back(network, "net") == []
    found = come_back(network, "net", doing(set_row("cost", [-30], go="yes")))
    assert found == [set_row("cost", [-15], go="yes") | {"origin": "imported"}]


@pytest.mark.parametrize("name", ["unbbayes_hepparII.net", "makebelieve_Bunce_s_Farm.xdsl", "agrum_Pinball.xdsl"])
@pytest.mark.parametrize("format", ["json", "xdsl", "net", "dne", "xmlbif"])
def test_real_files_come_back_unchanged(name, format):
    network = laid_out(read_bytes(shared(f"files/{name}").read_bytes(), name).network)
    assert operations_in(read_bytes(write_bytes(network, format)), network) == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_row_with_a_wrong_sum_is_refused_by_row(format):
    data = re.sub(rb"0\.35(?=,? 0\.65)", b"0.45", write_bytes(version(), format))
    with pytest.raises(Error, match=r'the row "slippery.path" given wet = yes sums to 1\.1\.'):
        operations_in(read_bytes(data), version())


def test_hugins_weights_are_no_wrong_sum():
    data = write_bytes(version(), "net").replace(b"0.35 0.65", b"1 3")
    assert operations_in(read_bytes(data), version())[0]["rows"][0]["numbers"] == [0.25, 0.75]


def test_a_drawing_that_is_shifted_as_a_whole_has_only_the_moves_within_it():
    def shift(opened):
        return opened.with_nodes(
            replace(n, position=(n.position[0] + 300 + 50 * (n.name == "wet"), n.position[1] - 70)) for n in opened
        )

    x, y = version()["wet"].position
    (found,) = come_back(version(), "xdsl", shift)
    assert (found["node"], found["position"]) == ("wet", pytest.approx([x + 50, y], abs=0.5))


def test_an_outcome_that_is_renamed_and_moved_keeps_its_key():
    edits = (
        op("rename_outcome", node="wet", outcome="no", to="dry"),
        op("reorder_outcomes", node="wet", outcomes=["dry", "yes"]),
    )
    assert changed(version(), *come_back(version(), "xdsl", doing(*edits)))["wet"].outcome_keys == ("no", "yes")


@pytest.mark.parametrize("format", FORMATS)
def test_a_working_file_of_a_fitted_network_gives_only_its_further_edit(format):
    network = version(constrained=True)
    first, second = (set_row("slippery path", [0.25, 0.75], wet=wet) for wet in ("no", "yes"))
    earlier = changed(network, *come_back(network, format, doing(first)))
    file = changed(read_bytes(write_bytes(network, format)).network, first, second)
    found = further_operations(read_bytes(write_bytes(file, format)), network, earlier, earlier)
    assert found == [second | {"origin": "imported"}]
