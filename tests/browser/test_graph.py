import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from networks.core.drawing.positions import box
from networks.core.formats import write_bytes
from networks.core.formats.bayeskeep_json.network import network_json
from networks.core.network import Network
from tests.networks.samples import open_order, with_filler
from tests.support.accessibility import serious_findings
from tests.support.networks import garden, node, random_network
from tests.support.operations import done, op


@pytest.fixture(scope="module")
def account(server):
    return server.user("owner")


@pytest.fixture
def show(server, account, page):
    """Opens a network's page, and gives the network's address in REST."""
    account.sign_in(page)

    def show(value, query=""):
        path = f"networks/{account.api.post('networks/', json=network_json(value)).json()['id']}/"
        page.goto(f"{server.url}/{path}{query}")
        expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
        return path

    return show


def bar(page, name, outcome):
    return page.locator(f'#graph [data-node="{name}"] [data-outcome="{outcome}"]')


def heading(page, name):
    return page.locator(f'[data-node="{name}"] .heading')


def test_findings_are_set_kept_in_the_address_and_cleared(page, show):
    show(garden())
    expect(bar(page, "rain", "none")).to_contain_text("60.0%")
    bar(page, "season", "wet").click()
    expect(bar(page, "rain", "none")).to_contain_text("30.0%")
    page.reload()
    expect(bar(page, "season", "wet")).to_have_attribute("aria-pressed", "true")
    bar(page, "season", "dry").focus()
    page.keyboard.press("Enter")
    expect(bar(page, "rain", "none")).to_contain_text("80.0%")
    expect(bar(page, "season", "dry")).to_be_focused()
    page.go_back()
    expect(bar(page, "rain", "none")).to_contain_text("30.0%")
    page.get_by_role("button", name="Clear the finding season = wet").click()
    expect(bar(page, "rain", "none")).to_contain_text("60.0%")
    bar(page, "rain", "light").click()
    bar(page, "rain", "heavy").click(modifiers=["Shift"])
    expect(page.locator("#chips")).to_have_text("rain = light or heavy")
    heading(page, "wet").click()
    expect(page.locator("#panel tbody tr")).to_have_count(6)
    assert not serious_findings(page)


def test_refusals_are_explained_beside_the_graph(page, show):
    show(garden(), "?evidence.rain=none&evidence.sprinkler=off&evidence.wet=yes")
    expect(page.get_by_role("alert")).to_contain_text("cannot hold together")
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator("#refusal")).to_be_hidden()
    show(with_filler())
    expect(page.get_by_role("alert")).to_contain_text("not assessed")
    expect(page.locator(".graph-node")).to_have_count(5)
    page.get_by_role("link", name="1 row not assessed").click()
    page.get_by_role("button", name="Accept all as they are").click()
    expect(page.locator("h1")).to_contain_text("Accept the fillers")


def test_findings_become_a_case(page, show):
    show(garden(), "?evidence.wet=yes")
    page.get_by_role("link", name="Save as a case").click()
    page.get_by_label("Name").fill("Wet grass")
    page.get_by_label("Target").select_option("rain")
    page.get_by_role("checkbox", name="light").check()
    page.get_by_label("At least, in").fill("30")
    page.get_by_role("button", name="Save the case").click()
    expect(page.get_by_role("heading", name="Passes Wet grass")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Given wet = yes: rain = light should be between 30% and 100%")


def test_an_arc_is_clicked_and_a_dragged_node_is_proposed(page, show, account):
    path = show(garden())
    upper, lower = (page.locator(f'[data-node="{name}"]').bounding_box() for name in ("wet", "slippery"))
    page.mouse.click(upper["x"] + upper["width"] / 2, (upper["y"] + upper["height"] + lower["y"]) / 2)
    expect(page.get_by_role("link", name="Reverse the arc")).to_have_attribute(
        "href", re.compile("parent=wet&child=slippery")
    )
    page.keyboard.press("Escape")
    heading(page, "slippery").drag_to(page.locator(".graph-surface"), target_position={"x": 1000, "y": 450})
    page.get_by_role("button", name="Propose these positions").click()
    expect(page.locator("h1")).to_contain_text("Rearrange the graph")
    [operation] = account.api.get(f"{path}changes/1/").json()["operations"]
    [stored] = account.api.get(f"{path}nodes/?node=slippery").json()["results"]
    assert (operation["op"], operation["node"]) == ("edit_node", "slippery")
    assert operation["position"][0] > stored["position"][0] + 200


def test_a_large_network_is_imported_by_a_job_and_only_what_is_in_view_is_drawn(page, server, account):
    value = random_network(5, nodes=700, max_parents=1, max_outcomes=6)
    account.sign_in(page)
    page.goto(f"{server.url}/networks/upload/")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "a.bif", "mimeType": "text/plain", "buffer": write_bytes(value, "bif")}
    )
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    assert account.api.get("jobs/").json()["results"][0]["kind"] == "import"
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".graph-node")).to_have_count(0)
    page.get_by_role("combobox").fill("N42")
    page.keyboard.press("Enter")
    expect(heading(page, "n42")).to_be_in_viewport()
    expect(page.locator("#panel h2")).to_have_text("n42")
    assert page.locator(".graph-node").count() < 100


def test_many_outcomes_and_names_that_look_like_markup(page, show):
    name, outcomes = '<img src=x> & "a=b"', " ".join(f"o{i}" for i in range(20))
    wide = node(name, outcomes, [i / 190 for i in range(20)])
    show(Network.of("odd", [wide, node("constructor", "a b", [[i / 20, 1 - i / 20] for i in range(20)], [name])]))
    card = page.locator(f"#graph [data-node={json.dumps(name)}]")
    expect(card.locator(".bar .label")).to_have_text(["o15", "o16", "o17", "o18", "o19", "15 more…"])
    card.get_by_text("15 more…").click()
    page.locator('#panel [data-outcome="o2"]').click()
    expect(bar(page, "constructor", "a")).to_contain_text("10.0%")
    expect(page.locator("#chips")).to_have_text(f"{name} = o2")
    heading(page, "constructor").click()
    page.locator("#panel").get_by_role("link", name="Next").click()
    expect(page.locator("#panel tbody th").first).to_have_text("o12")
    page.locator("#panel select").select_option("o3")
    expect(page.locator("#panel tbody th")).to_have_text(["o3"])


def test_an_open_order_of_decisions_is_asked_for(page, show):
    show(open_order())
    page.get_by_role("link", name="Choose the order").click()
    page.get_by_role("button", name="Solve").click()
    page.get_by_role("link", name="Show in the graph").click()
    expect(page.locator(".graph-node.utility .expected")).to_have_text("5")
    expect(bar(page, "right", "b")).to_contain_text("100%")


@pytest.mark.parametrize("width", [1280, 360])
def test_a_large_graph_opens_on_a_part_that_can_be_read(page, show, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(random_network(5, nodes=80))
    assert page.locator(".graph-node").first.bounding_box()["width"] > 0.8 * 184
    before = page.locator(".graph-cards").get_attribute("style")
    page.locator("#overview canvas").click(position={"x": 2, "y": 2})
    expect(page.locator(".graph-cards")).not_to_have_attribute("style", before)
    page.get_by_role("button", name="Fit").click()
    expect(page.locator("#overview")).to_be_hidden()


def test_long_names_are_shown_whole_and_broken_between_words_from_near_and_from_far(page, show):
    titles = ["Share of the catchment that is under native forest", "SecurityManagementConfusion", "Hyperbilirubinemia"]
    show(Network.of("long", [node(f"n{i}", "x y", [0.5, 0.5], title=title) for i, title in enumerate(titles)]))
    is_whole = "label => label.scrollHeight <= label.clientHeight + 1 && label.scrollWidth <= label.clientWidth"
    assert [label.evaluate(is_whole) for label in page.locator(".heading .label").all()] == [True] * 3

    page.evaluate("window.painted = new Set(); CanvasRenderingContext2D.prototype.fillText = (t) => painted.add(t); 0")
    for _ in range(3):
        page.get_by_role("button", name="Zoom out").click()
    expect(page.locator(".graph-node")).to_have_count(0)
    assert {"Security", "Management", "Confusion"} <= set(page.evaluate("[...painted]"))


def test_neighbours_and_the_ranked_list_by_keyboard_and_in_the_address(page, show):
    show(garden(), "?rank=gone&focus=gone")
    names, ranked = page.locator(".graph-node .heading"), page.locator("#ranking li")
    heading(page, "rain").press("n")
    expect(names).to_have_text(["season", "rain", "wet"])
    expect(heading(page, "rain")).to_be_focused()
    page.keyboard.press("r")
    expect(ranked.first).to_have_text("rain = none60.0%×")
    bar(page, "season", "wet").press("Enter")
    expect(ranked.filter(has_text="none")).to_contain_text("30.0%")
    page.get_by_role("button", name="Leave out rain = none").press("Enter")
    heading(page, "season").click()
    page.get_by_role("button", name="Rank its outcomes").click()
    page.reload()
    expect(ranked.locator(".link")).to_have_text(["season = wet", "rain = light", "rain = heavy", "season = dry"])
    expect(names).to_have_count(3)
    expect(page.get_by_role("button", name="Rank its outcomes")).to_have_attribute("aria-pressed", "true")
    assert not serious_findings(page)
    page.get_by_role("combobox", name="Find a node").fill("slippery")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["wet", "slippery"])
    page.go_back()
    expect(names).to_have_count(3)
    page.get_by_role("button", name="Neighbours of rain").click()
    expect(names).to_have_count(5)
    page.get_by_role("button", name="Clear the ranked list").click()
    expect(page.locator("#ranking")).to_be_hidden()


def test_pictures_hold_what_is_drawn_and_text_stays_text(page, show):
    name = "<script>&</script>"
    value = garden()
    show(value.with_nodes([replace(value["rain"], title=name)]), "?focus=season&evidence.season=wet")
    saved = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        saved[kind] = download.value.path().read_bytes()
    svg = ElementTree.fromstring(saved["SVG"])
    assert [title.text for title in svg.findall(".//{*}title")] == ["season", name]
    assert {name, "30.0%", "100%"} <= {text.text for text in svg.findall(".//{*}text")}
    assert saved["PNG"].startswith(b"\x89PNG")
    assert int.from_bytes(saved["PNG"][16:20]) == 2 * int(svg.get("width"))


def test_a_long_arc_bends_round_a_box_near_its_end_and_stays_in_the_picture(page, show):
    top, between = (
        node("top", "a b", [0.5, 0.5], position=(0, 0)),
        node("between", "a b", [0.5, 0.5], position=(0, 220)),
    )
    bottom = node("bottom", "a b", [[0.5, 0.5]] * 2, ["top"], position=(0, 1500))
    show(Network.of("column", [top, between, bottom]))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as SVG").click()
    svg = ElementTree.fromstring(download.value.path().read_bytes())
    start, control, end = np.array(re.findall(r"[^MQ, ]+", svg.find(".//{*}path").get("d")), float).reshape(3, 2)
    t = np.linspace(0, 1, 500)[:, None]
    along = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    assert (abs(along - between.position) > np.divide(box(between), 2)).any(axis=1).all()
    corner, size = np.array(svg.get("viewBox").split(), float).reshape(2, 2)
    assert ((corner < along) & (along < corner + size)).all()


def test_groups_fold_and_notes_are_written_from_the_panel(page, show, server):
    notes = [
        op("set_group", nodes=["season", "rain"], group="<b>Weather"),
        op("set_colour", nodes=["season", "rain"], colour="blue"),
        op("set_references", node="wet", references=["<i>A log</i> https://example.org/log"]),
        op("set_reason", parent="rain", child="wet", reason="<i>No cover"),
    ]
    path = show(done(garden(), *notes))
    names, panel = page.locator(".graph-node .heading"), page.locator("#panel")
    expect(page.locator(".graph-node.info")).to_have_count(2)
    heading(page, "rain").press("f")
    expect(page.get_by_role("button", name="Unfold <b>Weather")).to_be_focused()
    page.keyboard.press("Enter")
    expect(names).to_have_count(5)
    page.get_by_role("button", name="Fold groups").click()
    page.reload()
    expect(names).to_have_text(["sprinkler", "wet", "slippery", "<b>Weather"])
    heading(page, "wet").click()
    expect(panel).to_contain_text("<i>A log</i>")
    expect(panel.get_by_role("link", name="https://example.org/log")).to_be_visible()
    assert not serious_findings(page)
    panel.get_by_role("button", name="The arc from rain to wet").click()
    expect(panel).to_contain_text("<i>No cover")
    expect(names).to_have_count(5)
    panel.get_by_role("link", name="Edit its reason").click()
    expect(page.get_by_label("Reason")).to_have_value("<i>No cover")
    page.goto(f"{server.url}/{path}?node=rain")
    panel.get_by_role("link", name="Put it in a group").click()
    expect(page.locator("[name=nodes]").first).to_have_value("rain")
    expect(page.locator("[name=group]")).to_have_value("<b>Weather")
    page.locator("[name=group]").fill("Sky")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text('Put "rain" in the group "Sky"')


def test_a_panel_that_is_closed_while_it_loads_stays_empty(page, show):
    show(garden())
    held = []
    page.route(f"**{page.locator('#graph').get_attribute('data-node-panel')}?*", lambda route: held.append(route))
    with page.expect_request_finished():
        heading(page, "rain").click()
        page.keyboard.press("Escape")
        expect(page.locator("#panel")).to_be_hidden()
        held[0].continue_()
    bar(page, "season", "wet").click()
    expect(bar(page, "rain", "none")).to_contain_text("30.0%")
    expect(page.locator("#panel > *")).to_have_count(0)
