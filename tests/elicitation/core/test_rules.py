"""Each kind of rule gives the table that working through its rows one by one gives."""

import json
from itertools import product

import numpy as np
import pytest
from scipy.stats import norm, truncnorm

import bayeskeep as bk
from groundwork.errors import Error
from networks.core.formats import read_bytes, write_bytes
from networks.core.network import Network
from networks.core.node import Kind
from networks.core.rules.bounds import Range, bounds
from networks.core.rules.find_rule import find_rule
from networks.core.rules.formula import evaluate
from networks.core.rules.wording import rule_in_words
from networks.services.load_version import load
from tests.support.networks import node, random_network
from tests.support.operations import done, op, origins
from tests.support.rules import COUNTING, LEVELS, RULES, SCORES, pond, pond_with_worth

GRADES = ["poor", "fair", "good"]


def counting(cover, depth):
    return (cover in COUNTING["cover"]) + (depth in COUNTING["depth"])


def score(cover, depth):
    return 2 * SCORES["cover"][cover] + SCORES["depth"][depth]


BY_HAND = {
    "any": lambda *row: "good" if counting(*row) else "poor",
    "all": lambda *row: "good" if counting(*row) == 2 else "fair",
    "at_least": lambda *row: "good" if counting(*row) >= 2 else "poor",
    "worst": lambda cover, depth: min(cover, LEVELS["depth"][depth], key=GRADES.index),
    "best": lambda cover, depth: max(cover, LEVELS["depth"][depth], key=GRADES.index),
    "score": lambda *row: "good" if score(*row) >= 7 else "fair" if score(*row) >= 2 else "poor",
}
ROWS = list(product(GRADES, ["shallow", "middling", "deep"]))


@pytest.mark.parametrize("kind", BY_HAND)
def test_a_rule_gives_each_row_and_asks_nothing(kind):
    habitat = done(pond(), RULES[kind] | {"spread": 0})["habitat"]
    assert habitat.rows.tolist() == [[float(o == BY_HAND[kind](*row)) for o in GRADES] for row in ROWS]
    assert set(np.ravel(origins(habitat))) == {"derived"}


@pytest.mark.parametrize("kind", ["any", "worst", "best"])
def test_a_spread_is_a_truncated_normal_over_the_steps(kind):
    rows = done(pond(), RULES[kind] | {"spread": 0.7})["habitat"].rows
    for found, row in zip(rows, ROWS, strict=True):
        mean = GRADES.index(BY_HAND[kind](*row))
        ranked = truncnorm((-0.5 - mean) / 0.7, (2.5 - mean) / 0.7, mean, 0.7)
        assert found == pytest.approx(np.diff(ranked.cdf([-0.5, 0.5, 1.5, 2.5])))


def test_a_spread_of_a_score_is_in_points():
    rows = done(pond(), RULES["score"] | {"spread": 1.5})["habitat"].rows
    assert rows == pytest.approx(
        np.array([np.diff(norm(score(*row), 1.5).cdf([-np.inf, 2, 7, np.inf])) for row in ROWS])
    )


def test_the_worst_outcome_may_be_the_last():
    assert np.array_equal(
        done(pond(), RULES["worst"] | {"worst": "good"})["habitat"].table,
        done(pond(), RULES["best"] | {"spread": 0})["habitat"].table,
    )


def test_a_formula_spreads_each_interval_evenly():
    network = pond().with_nodes([node("ponds", "one two four", [0.5, 0.3, 0.2], intervals=((0, 1), (1, 3), (3, 4)))])
    found, rng = done(network, RULES["formula"])["volume"].rows, np.random.default_rng(0)
    for row, box in zip(found, product(network["depth"].intervals, network["ponds"].intervals), strict=True):
        volumes = rng.uniform(*box[0], 100_000) * rng.uniform(*box[1], 100_000)
        assert row == pytest.approx(np.histogram(volumes, [0, 2, 6, 99])[0] / 100_000, abs=0.02)


@pytest.mark.parametrize(
    ("parents", "formula", "thresholds", "possible"),
    [
        (5, "a + b + c + d + e", (0.1, 4.9), [True, True, True]),
        (5, "a + b - c + d - e", (-2, 3), [False, True, False]),
        (1, "1000 * a", (500, 500.1), [True, True, True]),
        (1, "10 if a > 0.9999 else 0", (4, 6), [True, False, True]),
        (1, "10 if a > 0.3001 and a < 0.3002 else 0", (4, 6), [True, False, True]),
        (1, "exp(-(1e5 * (a - 0.3001))^2)", (0.5, 1.1), [True, True, False]),
        (4, "10 * (0.3001 < a < 0.3002) + b + c + d", (4, 6), [True, False, True]),
        (2, "10 if abs(a - 0.3) + abs(b - 0.6) < 1e-4 else 0", (4, 6), [True, False, True]),
        (2, "10 if a > b else 0", (4, 6), [True, False, True]),
        (2, "a / (a + b + 1)", (0, 0.5), [False, True, False]),
        (1, "a * (1 - a)", (0, 0.26), [False, True, False]),
        (1, "a if a > 0.5 else 0.5", (0.5, 1), [False, True, False]),
    ],
)
def test_a_formula_gives_zero_only_to_what_it_cannot_reach(parents, formula, thresholds, possible):
    names = list("abcde"[:parents])
    units = [node(name, "first second", [0.5, 0.5], intervals=((0, 1), (1, 2))) for name in names]
    network = Network.of("", [*units, node("y", "low middle high", np.full((*[2] * parents, 3), 1 / 3), names)])
    thresholds = dict(zip(["middle", "high"], thresholds, strict=True))
    rows = done(network, op("set_rule", node="y", rule="formula", formula=formula, thresholds=thresholds))["y"].rows
    assert (rows[0] > 0).tolist() == possible
    assert rows.sum(axis=1) == pytest.approx(1)


def river(*levels, flood=25):
    """A level with these intervals, and the water that follows from it."""
    level = node("level", "low high", [0.5, 0.5], intervals=levels)
    water = node("water", "safe flood", np.full((2, 2), 0.5), ["level"], intervals=((None, flood), (flood, None)))
    return Network.of("", [level, water])


def water_by(formula, network, **keys):
    return done(network, op("set_rule", node="water", rule="formula", formula=formula, **keys))


NARROW = "100 if level > 500 and level < 501 else 0"


def test_a_spread_does_not_hide_a_narrow_range():
    assert water_by(NARROW, river((0, 10), (10, 1000)), spread=1)["water"].rows[1, 1] == pytest.approx(0.001, rel=0.01)


def test_what_the_search_cannot_decide_is_all_but_impossible():
    assert 0 < water_by("level - level", river((0, 1), (1, 2), flood=0))["water"].rows[0, 0] < 1e-8


@pytest.mark.parametrize(
    ("formula", "levels", "named"),
    [
        ("level", [(0, 10), (10, None)], r'"high" of "level" \(10 or more\)'),
        ("2 * level", [(0, 10), (10, None)], "10 or more"),
        (NARROW, [(0, 10), (10, None)], "10 or more"),
        ("20 - level", [(None, 5), (5, 10)], "under 5"),
    ],
)
def test_a_formula_that_depends_on_how_far_an_open_interval_goes_is_refused(formula, levels, named):
    with pytest.raises(Error, match=f"depends on how far .*{named}"):
        water_by(formula, river(*levels))


def test_a_utility_cannot_average_over_an_open_interval():
    network = river((0, 10), (10, None)).with_nodes([node("water", "", np.zeros((2, 1)), ["level"], kind=Kind.UTILITY)])
    assert water_by("min(level, 10)", network)["water"].rows[:, 0] == pytest.approx([5, 10])
    with pytest.raises(Error, match="depends on how far"):
        water_by("level", network)


def test_an_open_interval_will_do_once_the_result_has_stopped_changing():
    assert bk.query(water_by("level", river((0, 25), (25, None))), {"level": 500})["water"]["flood"] == 1


@pytest.mark.parametrize(
    "formula",
    [
        "a * b - a / b + (-a) ^ 3 + b ^ -2",
        "abs(a) ^ b + sqrt(b) - log(a) * log10(b)",
        "floor(a) if a and not b > 0 or -1 < a <= b else exp(+b)",
        "max(a, b, 0.5) - min(a, b) * (floor(a) == floor(b)) + (floor(a) != 1)",
    ],
)
def test_the_bounds_of_a_formula_hold_all_its_results(formula):
    ends = np.sort(np.random.default_rng(0).uniform(-3, 3, (2, 2, 200, 1)), axis=1)
    points = np.random.default_rng(1).uniform(ends[:, 0], ends[:, 1], (2, 200, 100))
    results = evaluate(formula, dict(zip("ab", points, strict=True)))
    found = bounds(formula, {name: Range(*pair) for name, pair in zip("ab", ends, strict=True)})
    is_held = np.any([(low <= results) & (results <= high) for low, high in found], axis=0)
    assert np.isfinite(results).any()
    assert is_held[np.isfinite(results)].all()


def test_a_formula_over_values_is_exact_at_a_threshold():
    tenths = [node(name, "a b", [0.5, 0.5], values=(0.1, 0.7)) for name in ("x", "y z")]
    network = Network.of("", [*tenths, node("sum", "low high", np.full((2, 2, 2), 0.5), ["x", "y z"])])
    rule = op("set_rule", node="sum", rule="formula", formula='x + "y z"', thresholds={"high": 0.8})
    assert done(network, rule)["sum"].rows[:, 1].tolist() == [0, 1, 1, 1]


def test_a_utility_takes_a_formula_or_a_score():
    worth = done(pond_with_worth(), op("set_rule", node="worth", rule="formula", formula="10 * depth - ponds^2"))[
        "worth"
    ]
    assert worth.rows[:, 0] == pytest.approx([10 * d - n**2 for d, n in product([0.5, 1.5, 3], [1, 2, 4])])
    scores = {"depth": SCORES["depth"], "ponds": {"one": 5, "two": 6, "four": 7}}
    worth = done(pond_with_worth(), op("set_rule", node="worth", rule="score", scores=scores))["worth"]
    assert worth.rows[:, 0].tolist() == [5, 6, 7, 7, 8, 9, 6, 7, 8]


@pytest.mark.parametrize(
    "formula",
    [
        "a if a > b else -b",
        "1 < a <= b",
        "not a or b and a - 1",
        "max(a, b, 2) / min(1 + a, 3) + abs(-b) ** 2",
        "(a == b) + 2 * (a != b)",
    ],
)
def test_a_formula_on_arrays_means_what_it_does_on_numbers(formula):
    pairs = list(product([0.0, 1.0, 2.0, 3.0], repeat=2))
    expected = [eval(formula, {"a": a, "b": b}) for a, b in pairs]
    a, b = np.transpose(pairs)
    assert evaluate(formula, {"a": a, "b": b}).tolist() == [bool(e) if "or" in formula else e for e in expected]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("depth.real", "may only use"),
        ("[depth] * 9", "may only use"),
        ("lambda: 1", "may only use"),
        ("None", "may only use"),
        ("9" * 400, "may only use"),
        ("open(1)", 'no function "open"'),
        ("sqrt(depth, ponds)", "takes one number"),
        ("max(depth, out=ponds)", "takes two or more|may only use"),
        ("depth +", "cannot be read"),
        ("", "lacks its formula|cannot be read"),
        ("dept", 'Did you mean "depth"'),
        ("9 ^ 9 ^ 9 ^ 9", "gives no number"),
        ("1 / abs(ponds - 2)", 'no number for "volume" given depth = shallow, ponds = two'),
        ("1 if sqrt(-1) > 0 else 2", "gives no number"),
        ("-ponds", "gives -1 for .* do not cover"),
        ("-" * 140 + "1 / 0", "gives no number"),
        ("1" + "+1" * 200, "limit is 150"),
        ("1" + " " * 3000, "limit is 2,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_formula_that_cannot_be_used_is_refused(formula, words):
    with pytest.raises(Error, match=words):
        done(pond(), RULES["formula"] | {"formula": formula})


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (op("set_rule", node="habitat", spread=1), "no rule to amend"),
        (RULES["any"] | {"k": 1}, 'not "k"'),
        (RULES["any"] | {"when": {"cover": ["good"]}}, 'lacks the choice of whether .* of "depth" counts'),
        (RULES["any"] | {"when": COUNTING | {"ponds": []}}, "not a parent"),
        (RULES["any"] | {"when": COUNTING | {"cover": ["god"]}}, 'no outcome "god"'),
        (RULES["any"] | {"otherwise": "good"}, "different outcomes"),
        (RULES["at_least"] | {"k": 3}, "between 1 and 2"),
        (RULES["worst"] | {"worst": "fair"}, "first or its last"),
        (RULES["score"] | {"thresholds": {"good": 1}}, "lacks the threshold"),
        (RULES["score"] | {"thresholds": {"fair": 1, "good": 1}}, "same threshold"),
        (RULES["formula"] | {"thresholds": {"large": 1}}, "needs no thresholds"),
        (RULES["formula"] | {"scores": {"ponds": {"one": 1}}}, "numbers of its own"),
        (op("set_rule", node="worth", rule="formula", formula="depth", spread=1), "is a utility"),
        (op("set_rule", node="worth", rule="worst"), "is a utility"),
        (op("set_rule", node="cover", rule="best"), "no parents"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, words):
    with pytest.raises(Error, match=words):
        done(pond_with_worth(), rule)


@pytest.mark.parametrize("kind", RULES)
def test_a_rule_comes_back_from_a_file_and_from_the_database(kind, keep):
    network, name = done(pond(), RULES[kind]), RULES[kind]["node"]
    for back in (read_bytes(write_bytes(network, "json")).network, load(keep(network).latest)):
        assert back[name].generator == network[name].generator is not None
        assert back[name].table_digest == network[name].table_digest
        assert [n.details for n in back] == [n.details for n in network]


@pytest.mark.parametrize("fault", [{"scores": [[0], [1]]}, {"formula": "x5"}, {"widths": []}, {"combine": "any"}])
def test_a_rule_in_a_file_must_fit_its_node(fault):
    file = json.loads(write_bytes(done(pond(), RULES["formula"]), "json"))
    file["nodes"][-1]["rule"] |= fault
    with pytest.raises(Error, match='rule of "volume" does not fit'):
        read_bytes(json.dumps(file).encode())


def edited_file(network, path, table=True, **rule):
    file = bk.to_json(network)
    file["nodes"][-1]["rule"] |= rule
    if not table:
        del file["nodes"][-1]["table"]
    path.write_text(json.dumps(file))
    return path


@pytest.mark.parametrize("digits", [".4f", ".10f", ".6g"])
def test_a_table_that_was_only_rounded_is_computed_again_from_its_rule(digits):
    network = done(pond(), RULES["formula"] | {"spread": 1})
    file = bk.to_json(network)
    file["nodes"][-1]["table"] = [float(format(entry, digits)) for entry in file["nodes"][-1]["table"]]
    assert file != bk.to_json(network)
    assert bk.to_json(bk.from_json(file)) == bk.to_json(network)


def test_a_file_whose_rule_and_table_disagree_is_refused(tmp_path):
    network = done(pond(), RULES["formula"])
    path = edited_file(network, tmp_path / "pond.json", formula="2 * x0")
    for reading in (lambda: bk.read(path), lambda: bk.edits_in(path, network)):
        with pytest.raises(Error, match='"table" of "volume" is not the one that its "rule" gives'):
            reading()


@pytest.mark.parametrize(
    ("name", "edit", "refusal"),
    [
        ("depth", {"intervals": [[0, 1], [1, 2], [2, 9]]}, "is not the one that its"),
        ("depth", {"intervals": [[0, 1], [1, 2], [2, None]]}, "depends on how far the numbers go"),
        ("ponds", {"values": [1, 2, 3]}, "is not the one that its"),
        ("volume", {"intervals": [[0, 1], [1, 6], [6, None]]}, "is not the one that its"),
    ],
)
def test_a_file_whose_formula_was_computed_for_other_numbers_is_refused(name, edit, refusal):
    file = bk.to_json(done(pond(), RULES["formula"]))
    next(each for each in file["nodes"] if each["name"] == name).update(edit)
    with pytest.raises(Error, match=refusal):
        bk.from_json(file)


def test_a_rule_in_a_file_without_a_table_gives_it(tmp_path):
    before, after = (done(pond(), RULES["formula"] | {"formula": formula}) for formula in ("depth", "depth * ponds"))
    path = edited_file(before, tmp_path / "pond.json", table=False, formula="x0 * x1")
    assert bk.read(path)["volume"].has_table_of(after["volume"])
    assert done(before, *bk.edits_in(path, before))["volume"].has_table_of(after["volume"])
    same_table = done(before, *bk.edits_in(edited_file(before, path, formula="1 * x0"), before))
    assert rule_in_words(same_table, same_table["volume"]) == ["volume follows from 1 * depth."]
    with pytest.raises(Error, match="do not cover"):
        bk.read(edited_file(before, path, table=False, formula="-x0"))


def test_a_rule_in_words():
    network = done(pond(), RULES["score"], RULES["formula"] | {"spread": 0.5})
    assert rule_in_words(network, network["habitat"]) == [
        "habitat follows from the sum of the scores of its parents.",
        "cover scores 0 for poor, 1 for fair and 3 for good, times 2.",
        "depth scores 0 for shallow, 2 for middling and 1 for deep.",
        'It is "poor" for under 2, "fair" for 2 to 7 and "good" for 7 or more.',
    ]
    assert rule_in_words(network, network["volume"]) == [
        "volume follows from depth * ponds.",
        "The result is uncertain, with a standard deviation of 0.5.",
    ]
    assert bk.query(network, {"cover": "good", "depth": 1.2})["habitat"]["good"] == 1


@pytest.mark.parametrize(("kind", "answers"), [("any", 6), ("all", 6), ("worst", 4), ("best", 4), ("score", 7)])
def test_the_rule_behind_a_table_is_found(kind, answers):
    network = done(pond(), RULES[kind] | {"spread": 0})
    found = find_rule(network, "habitat")
    assert np.array_equal(done(pond(), found.operation)["habitat"].table, network["habitat"].table)
    assert found.answers <= answers


def test_no_rule_is_found_behind_a_table_that_has_none():
    bits = [node(name, "a b", [0.5, 0.5]) for name in "xy"]
    assert not find_rule(Network.of("", [*bits, node("xor", "a b", np.eye(2)[[[0, 1], [1, 0]]], "xy")]), "xor")
    network = random_network(1)
    assert not any(find_rule(network, name) for name in network.nodes)
