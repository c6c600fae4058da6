"""A crosstab or a series is a constraint, matched by label and never by position."""

import numpy as np
import pandas as pd
import pytest

import bayeskeep as bk

pytestmark = pytest.mark.filterwarnings("error")

NETWORK = bk.example()
# pandas sorts both nodes' outcomes into the reverse of the network's order.
COUNTS = {("winter", "yes"): 11, ("winter", "no"): 9, ("summer", "yes"): 6, ("summer", "no"): 24}
RECORDS = pd.DataFrame([cell for cell, n in COUNTS.items() for _ in range(n)], columns=["season", "vaccinated"])
JOINT = {"variables": ["season", "vaccinated"], "table": pytest.approx([0.22, 0.18, 0.12, 0.48])}
BY_SEASON = {"variables": ["vaccinated"], "given": ["season"], "table": pytest.approx([0.55, 0.45, 0.2, 0.8])}
BY_VACCINE = {
    "variables": ["season"],
    "given": ["vaccinated"],
    "table": pytest.approx([11 / 17, 6 / 17, 9 / 33, 24 / 33]),
}


def crosstab(records=RECORDS, **options):
    return pd.crosstab(records.season, records.vaccinated, **options)


def read(table, **keys):
    return {key: value for key, value in bk.constraint(NETWORK, table, **keys).items() if key != "name"}


@pytest.mark.parametrize(
    ("table", "keys", "expected"),
    [
        (crosstab(normalize=True), {}, JOINT),
        (crosstab(normalize=True, margins=True), {}, JOINT),
        (crosstab(normalize="index", margins=True), {}, BY_SEASON),
        (crosstab(normalize="columns", margins=True, margins_name="Total"), {}, BY_VACCINE),
        (RECORDS.value_counts(normalize=True), {}, JOINT),
        (RECORDS.value_counts(normalize=True).to_frame(), {"n": np.int64(50), "given": []}, JOINT | {"n": 50}),
        (RECORDS.groupby("season").vaccinated.value_counts(normalize=True), {}, BY_SEASON),
        (crosstab(RECORDS.astype("category"), normalize=True), {}, JOINT),
        (crosstab(RECORDS.assign(vaccinated=RECORDS.vaccinated == "yes"), normalize=True), {}, JOINT),
        (crosstab(margins=True), {"given": []}, JOINT | {"n": 50}),
        (crosstab().convert_dtypes(), {"given": ["season"]}, BY_SEASON | {"n": [20, 30]}),
        (crosstab().T, {"variables": ["vaccinated"], "exact": True}, BY_SEASON),
        (crosstab(normalize="index"), {"n": RECORDS.season.value_counts()}, BY_SEASON | {"n": [20, 30]}),
        (crosstab() / 4, {"given": [], "exact": False, "prior_n": 2}, JOINT | {"n": 12.5, "prior_n": 2}),
        (pd.Series({"summer": 0.7, "winter": 0.3}, name="Season"), {}, {"variables": ["season"], "table": [0.3, 0.7]}),
        (pd.Series({"no": 0.9, "yes": 0.1}), {"variables": ["off_work"]},
         {"variables": ["off_work"], "table": [0.1, 0.9]}),
        (crosstab(normalize="index").reindex(["winter"]).reindex(["summer", "winter"]), {"given": ["season"]},
         BY_SEASON | {"table": [0.55, 0.45, None, None]}),
    ],
)  # fmt: skip
def test_labels_and_sums_say_what_a_table_means(table, keys, expected):
    assert read(table, **keys) == expected


def test_several_levels_with_margins_and_combinations_that_never_occurred():
    records = RECORDS.assign(off_work=np.where(np.arange(50) % 7, "no", "yes"))
    records = records[(records.season == "winter") | (records.off_work == "no")]
    table = pd.crosstab([records.season, records.off_work], records.vaccinated, margins=True)
    found = read(table, given=[])
    cells = pd.MultiIndex.from_product([NETWORK[name].outcomes for name in found["variables"]])
    expected = records[found["variables"]].value_counts().reindex(cells, fill_value=0)
    assert 0 in expected.tolist()
    assert np.array(found["table"]) * found["n"] == pytest.approx(expected.tolist())


@pytest.mark.parametrize("name", list(NETWORK.nodes))
def test_a_nodes_own_frame_is_a_constraint_that_it_meets(name):
    found = read(NETWORK.to_frame(name))
    assert (found.get("given", []), found["variables"]) == (list(NETWORK[name].parents), [name])
    assert found["table"] == pytest.approx(NETWORK[name].table.ravel())


def seasons(winter, summer):
    return pd.Series({"winter": winter, "summer": summer}).rename_axis("season")


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (crosstab().rename(index={"winter": "wintr"}), {}, 'the label "wintr".* Did you mean "winter"'),
        (crosstab().drop(columns="no"), {}, 'no label for "no" of "vaccinated"'),
        (pd.concat([crosstab().rename(index={"summer": "Winter"}), crosstab()]), {}, "more than once"),
        (RECORDS.season.shift().value_counts(dropna=False), {}, 'the label "nan"'),
        (crosstab().rename_axis("seasons"), {}, 'called "seasons".* Did you mean "season"'),
        (crosstab().rename_axis(None), {}, "has no name"),
        (crosstab() * 0 + 0.5, {}, "vaccinated given season or season given vaccinated"),
        (crosstab().replace(9, np.nan), {"given": []}, "season = winter, vaccinated = no is NaN"),
        (crosstab(), {"given": ["fever"]}, "but it names"),
        (crosstab(), {"gven": []}, "no such key"),
        (crosstab(normalize="index"), {"n": [30, 20]}, "should be a series"),
        (crosstab(normalize=True), {"given": ["season"]}, "neither proportions nor counts"),
        (crosstab(), {}, "case-control"),
        (crosstab(), {"exact": True}, "case-control"),
        (crosstab(normalize=True), {"n": 50}, "case-control"),
        (seasons(40, 60), {}, "sum to 100"),
        (seasons(1, 0), {}, "certainties or counts"),
        (seasons(40.0, 60.0), {}, "look like percentages"),
        (seasons(0.4, 0.4), {}, "sum to 0.8"),
        (seasons(-1, 4), {}, "season = winter is negative"),
        (seasons("many", "few"), {}, "only numbers"),
        (RECORDS, {}, "axis of its table has no name"),
    ],
)  # fmt: skip
def test_what_is_wrong_or_unclear_is_refused(table, keys, message):
    with pytest.raises(bk.Error, match=f"^Constraint 1: .*{message}"):
        read(table, **keys)


def test_every_call_takes_one_and_an_unnamed_one_replaces_nothing():
    table = crosstab(normalize=True)
    assert bk.incident(NETWORK, [table]).inconsistent == ["season and vaccinated"]
    fitted = bk.integrate(NETWORK, [{"name": "Survey", "table": table}]).network
    assert bk.query(fitted, {"season": "winter"})["vaccinated"]["yes"] == pytest.approx(0.55, abs=1e-5)
    visits = RECORDS.season.value_counts()
    twice = bk.integrate(bk.integrate(NETWORK, 2 * visits).network, [visits, visits]).network
    assert sorted(c.name for c in twice.constraints) == ["season", "season (2)", "season (3)"]
    reorder = {"op": "reorder_outcomes", "node": "season", "outcomes": ["summer", "winter"]}
    changed = bk.plan(NETWORK, [reorder, {"op": "integrate", "constraints": [seasons(0.1, 0.9)]}]).apply({})
    assert bk.query(changed)["season"]["winter"] == pytest.approx(0.1, abs=1e-5)


def test_unnamed_counts_that_the_network_already_has_are_refused_until_they_are_named():
    counts = {"table": crosstab(), "given": [], "exact": False}
    once = bk.integrate(NETWORK, [counts]).network
    for again in (counts, counts | {"table": crosstab().T}):
        with pytest.raises(bk.Error, match='already has these counts, as the study "season and vaccinated"'):
            bk.integrate(once, [again])
    with pytest.raises(bk.Error, match="already has these counts"):
        bk.plan(once, [{"op": "integrate", "constraints": [counts]}])
    assert bk.query(bk.integrate(once, [counts | {"name": "season and vaccinated"}]).network) == bk.query(once)
    assert len(bk.integrate(once, [counts | {"name": "Second site"}]).network.constraints) == 2
    assert bk.incident(once, [counts]).chance == bk.incident(NETWORK, [counts]).chance
