"""A network's settings and the People page, with a reload, a second tab or an ended session in between."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

import bayeskeep as bk
from tests.browser.steps import button
from tests.support.accessibility import serious_findings
from tests.support.people import PASSWORD

pytestmark = pytest.mark.slow


@pytest.fixture
def owner(server, page):
    account = server.user("owner", is_administrator=True)
    account.sign_in(page)
    page.on("dialog", lambda dialog: dialog.accept())
    return account


@pytest.fixture
def network_url(server, owner, tmp_path):
    bk.write(bk.example(), tmp_path / "network.bif")
    network = owner.api.post("networks/", files={"file": (tmp_path / "network.bif").read_bytes()}).json()
    return f"{server.url}/networks/{network['id']}/"


def sign_in(page, account, password=PASSWORD):
    page.get_by_label("Username").fill(account.username)
    page.get_by_label("Password").fill(password)
    button(page, "Sign in").click()


@pytest.mark.parametrize("lost", [{"name": settings.SESSION_COOKIE_NAME}, {}], ids=["the session", "every cookie"])
def test_typed_text_outlives_the_session(page, owner, network_url, lost):
    page.goto(network_url + "settings/")
    page.get_by_label("Description").fill('Two "lines"\nof text')
    page.context.clear_cookies(**lost)
    button(page, "Save").click()
    assert not serious_findings(page)
    sign_in(page, owner, "a wrong password")
    expect(page.get_by_text("The username or password is wrong.")).to_be_visible()
    sign_in(page, owner)
    expect(page.get_by_text("The details are saved.")).to_be_visible()
    expect(page.get_by_label("Description")).to_have_value('Two "lines"\nof text')
    expect(page).to_have_url(network_url + "settings/")


def test_a_form_whose_token_has_expired_is_sent_again(server, page, owner):
    page.goto(server.url + "/account/")
    page.get_by_label("Name").fill("A new name")
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    button(page, "Save").click()
    button(page, "Send it again").click()
    expect(page.get_by_role("navigation", name="Account")).to_contain_text("A new name")


def test_an_upload_is_asked_for_again(server, page, owner, network_url, tmp_path):
    page.goto(server.url + "/networks/upload/")
    page.locator("[type=file]").set_input_files(tmp_path / "network.bif")
    page.context.clear_cookies()
    button(page, "Upload").click()
    page.get_by_label("Choose network.bif again").set_input_files(tmp_path / "network.bif")
    sign_in(page, owner)
    expect(page.get_by_role("navigation", name="Network")).to_be_visible()


def test_a_page_that_talks_to_the_server_stays_while_one_signs_in_elsewhere(page, owner, network_url):
    page.goto(network_url + "changes/new/?op=add_node")
    name = page.locator("#operation [name=node]")
    page.context.clear_cookies()
    name.fill("typed")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in in a new tab").click()
    sign_in(opened.value, owner)
    expect(opened.value.get_by_role("navigation", name="Account")).to_be_visible()
    expect(name).to_have_value("typed")
    name.fill("typed on")
    expect(page.locator(".toast")).to_have_count(0)


def test_members_and_invitations(server, page, new_page, owner, network_url):
    colleague, guest, address = server.user("engineer"), server.user("viewer"), network_url + "settings/"
    page.goto(address)
    page.get_by_label("Username").fill("nobody at all")
    button(page, "Add the member").click()
    expect(page.get_by_text("Nobody has the username")).to_be_visible()
    expect(page).to_have_url(address)
    page.get_by_label("Username").fill(colleague.username)
    button(page, "Add the member").click()
    page.get_by_label(f"The role of {colleague.username}", exact=True).select_option("viewer")
    button(page, f"Set the role of {colleague.username}").click()
    expect(page.get_by_text(f"The role of {colleague.username} is now viewer.")).to_be_visible()
    button(page, f"Remove {colleague.username}").click()
    expect(page.get_by_text("The member is removed.")).to_be_visible()

    button(page, "Create the invitation").click()
    link = page.get_by_label("Invitation link").input_value()
    page.reload()
    expect(page.get_by_label("Invitation link")).to_have_count(0)
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(1)
    guest.sign_in(other := new_page())
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto(link)
    button(other, "Join as").click()
    other.goto(address)
    button(other, "Leave").click()
    expect(other.get_by_text("You have left")).to_be_visible()

    button(page, "Create the invitation").click()
    button(page, "Withdraw").click()
    expect(page.get_by_text("The invitation is withdrawn.")).to_be_visible()
    page.get_by_text("Delete this network").click()
    page.get_by_label("Type the network’s name").fill(page.get_by_label("Name", exact=True).input_value())
    button(page, "Delete the network").click()
    expect(page.get_by_text("is deleted.")).to_be_visible()


def test_tokens_and_people(server, page, new_page, owner):
    colleague = server.user("engineer")
    page.goto(server.url + "/account/tokens/")
    page.get_by_label("What is it for?").fill("A script")
    button(page, "Create token").click()
    expect(page.get_by_label("Your new token")).to_be_visible()
    page.reload()
    expect(page.get_by_text("A script")).to_have_count(1)
    button(page, "Revoke").click()
    expect(page.get_by_text("A script")).to_have_count(0)

    page.get_by_role("link", name="People").click()
    row = page.get_by_role("listitem").filter(has=page.get_by_text(colleague.username, exact=True))
    for name in ("Deactivate", "Reactivate", "Make administrator", "Remove as administrator", "Reset password"):
        button(row, name).click()
    link = page.get_by_label("Link to reset the password").input_value()
    expect(page).to_have_url(server.url + "/people/")
    (other := new_page()).goto(link)
    for field in other.locator("[type=password]").all():
        field.fill("another long password")
    button(other, "Set password").click()
    expect(other.get_by_role("navigation", name="Account")).to_contain_text(colleague.username)
