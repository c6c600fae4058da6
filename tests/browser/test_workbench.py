"""Drawing a change request on its graph, by pointer and by keyboard, through reloads, outages and a second tab."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from elicitation.changes.services.open_change import open_change
from networks.services.creation import create_network
from tests.browser.steps import button
from tests.support.accessibility import serious_findings
from tests.support.experts import answer_all
from tests.support.networks import garden
from tests.support.operations import op

pytestmark = pytest.mark.slow


def card(page, name):
    return page.locator(f'.graph-node[data-node="{name}"]')


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def enter(page, text):
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def settled(page):
    expect(page.locator("#workbench")).to_have_attribute("aria-busy", "false")


def test_fifteen_nodes_and_24_arcs_are_drawn_through_a_reload_and_an_outage(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    network = owner.api.post("networks/", json={"format": "bayeskeep/1", "name": "New", "nodes": []}).json()["id"]
    page.goto(f"{server.url}/networks/{network}/")
    page.add_init_script(
        "addEventListener('pointerdown', () => sessionStorage.presses = +(sessionStorage.presses ?? 0) + 1)"
    )
    button(page, "Start drawing").click()
    expect(page.locator("#blank")).to_be_visible()
    loads = []
    page.on("load", lambda _: loads.append(page.url))
    area = page.locator(".graph-surface").bounding_box()
    for i in range(15):
        page.mouse.dblclick(area["x"] + 110 + 205 * (i % 4), area["y"] + 55 + 100 * (i // 4))
        enter(page, f"n{i}")
    arcs = [(i, i + step) for step in (4, 1) for i in range(15 - step)][:24]

    def draw(some):
        for parent, child in some:
            drag(page, middle(card(page, f"n{parent}")), middle(card(page, f"n{child}")))

    draw(arcs[:8])
    settled(page)
    page.context.set_offline(True)
    draw(arcs[8:16])
    expect(page.locator("#saving")).to_contain_text("This tab keeps 8 gestures")
    for keys, count in [("Control+z", 15), ("Control+y", 16)]:
        page.keyboard.press(keys)
        expect(page.locator("#size")).to_have_text(f"15 nodes, {count} arcs")
    page.context.set_offline(False)
    expect(page.locator("#saving")).to_have_text("Saved")
    draw(arcs[16:23])
    settled(page)

    # The server does the last gesture, its reply never comes, and the page is reloaded.
    page.route("**/gestures/", lambda route: (route.fetch(), route.abort("internetdisconnected")))
    draw(arcs[23:])
    expect(page.locator("#saving")).to_contain_text("This tab keeps 1 gesture")
    assert not loads
    page.on("dialog", lambda dialog: dialog.accept())
    page.unroute_all(behavior="wait")
    page.reload()
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator("#size")).to_have_text("15 nodes, 24 arcs")
    expect(page.locator("#refused")).to_be_hidden()
    change = owner.api.get(f"networks/{network}/changes/1/").json()
    assert change["revision"] == 1 + 15 + 24 + 2
    assert {(p, added["node"]) for added in change["operations"] for p in added.get("parents", [])} == {
        (f"n{parent}", f"n{child}") for parent, child in arcs
    }
    assert len(change["operations"]) == 15
    assert page.evaluate("+sessionStorage.presses") == 2 * 15 + 24
    expect(page.locator("[data-part=cost]")).to_contain_text(f"{change['cost']['in_general']} numbers")
    button(page, "Undo").click()
    expect(page.locator("#size")).to_have_text("15 nodes, 23 arcs")


def with_an_answered_request(username):
    author = User.objects.get(username=username)
    network = create_network(author, garden(), "Imported")
    answer_all(
        author, open_change(author, network, "", [op("add_node", node="mud", outcomes=["yes", "no"])]), name="Ann"
    )
    return network.get_absolute_url()


def test_keys_refusals_losses_and_a_second_tab(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    change = server.call(with_an_answered_request, owner.username) + "changes/1/"

    def operations():
        settled(page)
        return [str(text) for text in page.locator("ol.list .text").all_inner_texts()]

    def find(name):
        page.keyboard.press("/")
        enter(page, name)

    assert owner.api.finished(owner.api.post(change[1:] + "propose/").json()["id"])["status"] == "succeeded"
    page.goto(server.url + change)
    settled(page)
    expect(button(page, "Paste a list")).to_be_hidden()
    button(page, "take it out of review").click()
    find("mud")
    page.keyboard.press("F2")
    enter(page, "rain")
    expect(page.locator("#refused")).to_contain_text('There is already a node "rain"')
    settled(page)
    find("slippery")
    page.keyboard.press("a")
    enter(page, "season")
    expect(page.locator("#refused")).to_contain_text("The arcs form a cycle")
    assert owner.api.get(change[1:]).json()["revision"] == 1
    assert serious_findings(page) == []

    find("mud")
    page.keyboard.press("Delete")
    expect(page.locator("#question")).to_contain_text("1 of Ann's answers about mud would go out of use")
    button(page, "Leave it as it was").click()
    card(page, "mud").locator(".heading").dblclick()
    enter(page, "muddy")  # which loses nothing
    card(page, "muddy").locator('[data-outcome="yes"]').dblclick()
    enter(page, "deep")
    find("rain")
    page.keyboard.press("o")
    enter(page, "hial")
    page.get_by_label("Outcome 4").fill("sleet")
    page.keyboard.press("Tab")
    page.get_by_label("Add an outcome").fill("hail")
    button(page, "Remove sleet").click()
    find("rain")
    page.keyboard.press("Shift+ArrowLeft")
    page.get_by_label("Colour").select_option("blue")
    button(page, "rain → wet").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    drawn = [
        'Remove the arc from "rain" to "wet"',
        'Add the node "muddy"; outcomes: "deep" and "no"',
        'Add the outcome "hail" to "rain"',
        'Edit the position of "rain"',
        'Colour "rain" blue',
    ]
    assert sorted(operations()) == sorted(drawn)
    page.keyboard.press("Control+z")
    assert len(operations()) == 4
    page.keyboard.press("Control+Shift+z")
    assert sorted(operations()) == sorted(drawn)

    owner.api.post(change[1:] + "gestures/", json={"gestures": [op("remove_node", node="slippery")]})
    button(page, "Paste a list").click()
    page.get_by_label("One node or one chain").fill("wet -> cover (decision): on, off -> cost (utility)")
    button(page, "Draw these").click()
    expect(page.locator("#question")).to_contain_text("changed in another tab")
    assert 'Remove the node "slippery"' in operations()
    button(page, "Apply to it").click()
    expect(page.locator("#size")).to_have_text("7 nodes, 4 arcs")
    assert len(operations()) == 8
    find("cost")
    page.get_by_label("Name", exact=True).fill("costs")
    page.get_by_role("link", name="Its table").click()
    expect(page).to_have_url(f"{server.url}{change}table/?node=costs")


def test_drawing_starts_at_the_open_node_and_a_table_past_the_limit_is_refused_in_place(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    network = server.call(with_an_answered_request, owner.username)
    page.goto(server.url + network + "?node=wet")
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    button(page, "Draw a change").click()
    expect(page.locator("#inspector h2")).to_have_text("wet")
    causes = "\n".join(f"cause {i} -> wet" for i in range(30))
    button(page, "Paste a list").click()
    page.get_by_label("One node or one chain").fill(causes)
    button(page, "Draw these").click()
    expect(page.locator("#refused")).to_contain_text("and the limit is 5,000,000")
    assert owner.api.get(network[1:] + "changes/2/").json()["operations"] == []
    expect(page.locator("#list-text")).to_have_value(causes)


def test_groups_fold_and_their_members_are_still_counted_found_and_joined(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    network = owner.api.post("networks/", json={"format": "bayeskeep/1", "name": "New", "nodes": []}).json()["id"]
    change = f"networks/{network}/changes/1/"
    owner.api.post(f"networks/{network}/changes/", json={"operations": []})
    drawn = [op("paste", text="rain -> depth -> frogs\nsun"), op("set_group", nodes=["rain", "depth"], group="Water")]
    owner.api.post(change + "gestures/", json={"gestures": drawn})
    page.goto(f"{server.url}/{change}")
    box = page.locator(".graph-node.group")

    button(page, "Fold groups").click()
    page.reload()
    expect(box).to_contain_text("2 changed")
    expect(card(page, "depth")).to_be_hidden()
    expect(page.locator("#size")).to_have_text("4 nodes, 2 arcs")
    assert not serious_findings(page)

    drag(page, middle(card(page, "sun")), middle(box))
    enter(page, "depth")
    expect(page.locator("#size")).to_have_text("4 nodes, 3 arcs")
    card(page, "frogs").locator(".heading").click()
    box.locator(".heading").focus()
    page.keyboard.press("Delete")
    button(page, "depth → frogs").click()
    expect(card(page, "depth")).to_be_visible()

    card(page, "rain").locator(".heading").click()
    page.keyboard.press("f")
    expect(box).to_be_visible()
    page.keyboard.press("/")
    enter(page, "depth")
    expect(page.locator("#inspector h2")).to_have_text("depth")
    expect(box).to_be_hidden()
    settled(page)
    parents = {
        added["node"]: added.get("parents", [])
        for added in owner.api.get(change).json()["operations"]
        if "node" in added
    }
    assert parents == {"rain": [], "sun": [], "depth": ["rain", "sun"], "frogs": ["depth"]}
