"""Review lists the largest changes of entries first."""

import re

from tests.support.operations import set_row
from tests.support.review import address, in_review

MOVES = [
    set_row("season", [0.61, 0.39]),
    set_row("wet", [0.85, 0.15], rain="none", sprinkler="on"),
    set_row("wet", [0.27, 0.73], rain="heavy", sprinkler="off"),
    set_row("slippery", [0.22, 0.78], wet="no"),
]


def test_tables_and_their_rows_come_largest_first_in_the_page_and_in_rest(api, client, network, engineer):
    change = in_review(engineer, network, *MOVES)
    client.force_login(engineer)
    tables = client.get(address(change)).text.partition('id="tables"')[2]
    assert re.findall(r"<h3>\s*(\w+)", tables) == ["wet", "slippery", "season"]
    assert tables.index("was 0.97") < tables.index("was 0.9<")
    rest = f"/api/v1{address(change)}"
    assert [table["node"] for table in api(engineer).get(rest + "tables/").data["results"]] == [
        "wet",
        "slippery",
        "season",
    ]
    rows = api(engineer).get(rest + "rows/", {"node": "wet"}).data["results"]
    assert [(row["given"]["rain"], row["state"]) for row in rows[:3]] == [
        ("heavy", "changed"),
        ("none", "changed"),
        ("none", "kept"),
    ]
