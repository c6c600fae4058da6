"""What other tools' files say of scales, groups, colours and the like becomes our own features, and goes back."""

from dataclasses import replace

import pyagrum
import pytest

import bayeskeep as bk
from networks.core.formats import Topic, left_out, read_bytes, write_bytes
from networks.core.formats.colours import SHADES, nearest_colour
from tests.networks.core.formats.samples import OTHER_TOOLS, messages, ordinary, read
from tests.support.networks import garden, node, shared
from tests.support.operations import changed, op

FEATURES = {
    "scales": lambda node: (node.values, node.intervals),
    "orderings": lambda node: node.ordered and not node.is_numeric,
    "units": lambda node: node.unit,
    "experience": lambda node: node.experience.tolist(),
    "colours": lambda node: node.colour,
    "groups": lambda node: node.group,
    "references": lambda node: node.references,
    "reasons for arcs": lambda node: node.reasons,
}


def with_every_feature():
    plain = garden()
    return plain.with_nodes(
        [
            replace(plain["season"], ordered=True, group="Tiempo & 天气", colour="blue", references=("A log",)),
            replace(plain["rain"], intervals=((None, 0.5), (0.5, 4.0), (4.0, None)), unit="mm", group="Tiempo & 天气"),
            replace(plain["sprinkler"], values=(0.0, 1e-7), group="Title", colour="red"),
            replace(plain["wet"], reasons=(("rain", "No cover\n<at all>"),)).with_experience([1, 2, 0, 4, 5, 6.5]),
        ]
    )


@pytest.mark.parametrize(
    ("format", "held"),
    [
        ("bif", set()),
        ("xmlbif", set()),
        ("xdsl", {"colours", "groups", "reasons for arcs"}),
        ("net", {"scales", "experience"}),
        ("dne", {"scales", "orderings", "units", "experience", "colours", "groups"}),
        ("json", set(FEATURES)),
    ],
)
def test_a_feature_either_comes_back_or_is_said_to_be_left_out(format, held):
    network = with_every_feature()
    back = read_bytes(write_bytes(network, format)).network
    assert {what for what, of in FEATURES.items() if all(of(back[n.name]) == of(n) for n in network)} == held
    assert {each.what for each in left_out(network, format)} == FEATURES.keys() - held


@pytest.mark.parametrize(
    ("scale", "formats"),
    [
        ({"values": (3.0, 2.0, 1.0)}, ["dne"]),
        ({"intervals": ((4.0, None), (1.0, 4.0), (0.0, 1.0))}, ["dne"]),
        ({"intervals": ((0.0, 1.0), (2.0, 3.0), (3.0, 4.0))}, []),
    ],
)
def test_a_scale_that_falls_or_has_a_gap_is_held_by_fewer_formats(scale, formats):
    network = garden().with_nodes([replace(garden()["rain"], **scale)])
    for format in ("net", "dne"):
        is_held = read_bytes(write_bytes(network, format)).network["rain"].details == network["rain"].details
        assert is_held == (format in formats) == (not left_out(network, format))


def test_netica_gives_scales_experience_groups_and_colours():
    rain, season, level, frogs = ordinary("netica_extras.dne")
    assert (rain.intervals, rain.unit, frogs.values) == (((0, 5), (5, None)), "mm", (1, 20))
    assert (rain.experience.tolist(), frogs.experience.tolist()) == ([40], [5, 10, 15, 20])
    assert [(n.group, n.colour) for n in (rain, level, frogs)] == [("Inputs", "green"), ("", ""), ("Watched", "")]
    assert (season.ordered, level.deterministic, frogs.deterministic) == (True, True, False)


def test_hugin_gives_scales_and_experience():
    rain, frogs, _ = ordinary("hugin_extras.net")
    assert (rain.intervals, frogs.values, frogs.experience.tolist()) == (((0, 5), (5, None)), (1, 20), [30, 10])


def test_genie_gives_groups_colours_and_reasons():
    rain, level = ordinary("genie_extras.xdsl")
    assert (rain.colour, level.colour, level.group) == ("blue", "", "In the water")
    assert level.reasons == (("rain", "Nothing else feeds it"),)


def test_submodels_and_deterministic_nodes_pass_through_netica():
    farm = read_bytes(shared("files/makebelieve_Bunce_s_Farm.xdsl").read_bytes()).network
    back = read_bytes(write_bytes(read_bytes(write_bytes(farm, "dne")).network, "xdsl")).network
    assert (len({n.group for n in farm} - {""}), sum(n.deterministic for n in farm)) == (5, 12)
    assert {n.name: (n.group, n.colour, n.deterministic) for n in back} == {
        n.name: (n.group, n.colour, n.deterministic) for n in farm
    }


@pytest.mark.parametrize("name", ["genie_extras.xdsl", "netica_extras.dne"])
def test_a_new_colour_and_group_overrule_the_files(name):
    operations = op("set_colour", nodes=["level"], colour="red"), op("set_colour", nodes=["rain"])
    network = changed(ordinary(name), *operations, op("set_group", nodes=["rain", "level"], group="New one"))
    back = read_bytes(write_bytes(network, name)).network
    assert [(back[n].colour, back[n].group) for n in ("rain", "level")] == [("", "New one"), ("red", "New one")]


def test_a_node_is_deterministic_only_while_its_rows_are_certain():
    row = {"given": {"rain": "dry"}, "numbers": [0.5, 0.5]}
    network = changed(ordinary("genie_extras.xdsl"), op("set_rows", node="level", rows=[row]))
    assert b'<cpt id="level">' in write_bytes(network, "xdsl")
    assert b"<cpt " in write_bytes(garden().with_nodes([node("sure", "a b", [1, 0])]), "xdsl").split(b"</cpt>")[-2]


def test_each_named_colour_is_the_nearest_to_its_own_shade():
    assert {colour: nearest_colour(shade) for colour, shade in SHADES.items()} == {colour: colour for colour in SHADES}


def test_levels_that_are_no_scale_of_ours_are_carried():
    text = "bnet n { node a { discrete = FALSE; states = (none, some); levels = (0, 0, 2); probs = (0.5, 0.5); }; };"
    reading = read(text)
    assert not reading.network["a"].is_numeric
    assert messages(reading, Topic.CARRIED) == ['An export to Netica DNE gets back "levels". Nothing else uses them.']
    assert b"discrete = FALSE;" in (exported := write_bytes(reading.network, "dne"))
    assert b"levels = (0, 0, 2);" in exported


def test_pyagrum_reads_a_net_file_with_values_and_experience(tmp_path):
    network = with_every_feature().with_nodes([garden()["rain"].with_experience([3, 4])])
    (path := tmp_path / "garden.net").write_bytes(write_bytes(network, "net"))
    assert pyagrum.loadBN(str(path)).cpt("slippery").toarray() == pytest.approx(network["slippery"].table)


@pytest.mark.parametrize("format", OTHER_TOOLS)
def test_rules_and_the_pieces_of_another_format_are_said_to_be_left_out(format):
    rule = op("set_rule", node="level", rule="any", when={"rain": ["wet"]}, then="high", otherwise="low")
    lacking = list(map(str, left_out(bk.plan(ordinary("genie_extras.xdsl"), [rule]).apply({}), format)))
    assert 'rules ("level")' in lacking
    assert ("what is carried from GeNIe XDSL" in lacking) == (format != "xdsl")


@pytest.mark.parametrize(("fill", "rows"), [(True, "fillers"), ("estimate", "estimated rows")])
def test_an_export_says_that_rows_which_nobody_assessed_lose_their_marks(fill, rows, tmp_path):
    plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever"}])
    network = plan.apply({plan.questions[0].id: [0.2, 0.3]}, fill=fill)
    with pytest.warns(UserWarning, match=f"BIF cannot hold the marks on {rows}"):
        bk.write(network, tmp_path / "clinic.bif")
    assert not left_out(network, "json")
