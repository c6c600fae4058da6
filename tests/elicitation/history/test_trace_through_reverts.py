from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from tests.support.experts import answer_all
from tests.support.operations import op
from tests.support.page_text import on_one_line
from tests.support.review import merged, proposed


@pytest.fixture
def assess(network, owner, engineer):
    def assess(expert, probability):
        network.refresh_from_db()
        change = open_change(engineer, network, "Again", [op("reassess", node="slippery")])
        answer_all(engineer, change, numbers=lambda _: [probability], name=expert)
        merged(proposed(change), owner)

    return assess


@pytest.fixture
def go_back(page, network, owner):
    def go_back(how, number):
        page.post(reverse(f"history:{how}", args=[network.pk, number]))
        merged(proposed(network.changes.first()), owner)

    return go_back


@pytest.fixture
def traced(api, viewer, root):
    def traced(number):
        settings = api(viewer).get(root + f"versions/{number}/trace/", {"node": "slippery", "row": 0}).data["settings"]
        return [(s["version"], s["restores"], [answer["name"] for answer in s["answers"]]) for s in settings]

    return traced


@pytest.mark.parametrize(
    "undone", [op("remove_node", node="slippery"), op("remove_arc", parent="wet", child="slippery")]
)
def test_a_revert_leads_on_to_the_expert(page, network, assess, land, go_back, traced, undone):
    assess("Ann", 0.3)
    land(undone, op("edit_node", node="wet", title="Wet"))
    go_back("revert", 3)
    assert traced(4) == [(4, 2, []), (2, None, ["Ann"])]
    text = on_one_line(page.get(reverse("history:entry", args=[network.pk]), {"node": "slippery", "row": 0}))
    assert "<strong>Ann</strong> answered" in text


def test_a_restore_credits_its_own_expert_and_not_a_later_one_who_said_the_same(assess, go_back, traced):
    for expert, probability in [("Ann", 0.3), ("Bob", 0.6), ("Cy", 0.3), ("Di", 0.9)]:
        assess(expert, probability)
    go_back("restore", 2)
    go_back("revert", 6)
    go_back("revert", 7)
    assert traced(8) == [(8, 6, []), (6, 2, []), (2, None, ["Ann"])]


def test_stored_reverts_are_recognised_by_their_title_or_their_reason(network, engineer):
    stored = [
        ("Revert version 3: Again", "Edited", 2),
        ("Retitled", "Undoes version 12.", 11),
        ("Restore version 4", "", 4),
        ("Retitled", "Undoes every change since version 1.", 1),
        ("Edits from a.net", "The edits made to an export of version 2.", None),
    ]
    for title, reason, _ in stored:
        open_change(engineer, network, title, [], reason)
    import_module("elicitation.migrations.0003_restored_versions").find_restored_versions(apps, None)
    assert list(network.changes.order_by("number").values_list("title", "reason", "restores")) == stored
