import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.service.sample_jobs import SampleJob
from tests.support.accessibility import serious_findings
from tests.support.people import PASSWORD
from tests.support.programs import wait_for

pytestmark = pytest.mark.slow


def create_account(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("navigation", name="Account")).to_contain_text(username)


def test_from_the_first_account_to_a_colleague_and_a_token(start_server, page, new_page):
    server = start_server()
    create_account(page, server.first_account_link, "owner")
    page.goto(f"{server.url}/people/")
    page.get_by_role("button", name="Create invitation").click()
    create_account(new_page(), page.get_by_label("Invitation link").input_value(), "engineer")
    assert not serious_findings(page)
    button(page, "Create invitation").click()
    page.get_by_role("button", name="Withdraw").last.click()
    expect(page.get_by_text("The invitation is withdrawn.")).to_be_visible()

    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What is it for?").fill("<b>script</b>")
    page.get_by_role("button", name="Create token").click()
    assert page.get_by_label("Your new token").input_value().startswith("bk_")
    expect(page.get_by_text("<b>script</b>")).to_be_visible()

    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Username").fill("engineer")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("navigation", name="Account")).to_contain_text("engineer")


def test_a_password_is_changed_forgotten_and_reset_by_mail(start_server, smtp, page):
    def set_password(*typed):
        expect(fields := page.locator("[type=password]")).to_have_count(len(typed))
        for field, text in zip(fields.all(), typed, strict=True):
            field.fill(text)
        button(page, "Set password").click()
        expect(page.get_by_text("Your new password is set")).to_be_visible()

    mail = smtp()
    server = start_server(**mail.environment)
    server.user("owner").sign_in(page)
    page.goto(server.url + "/account/")
    page.get_by_label("Email").fill("moved@example.org")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_role("link", name="Password").click()
    set_password(PASSWORD, *["a second long password"] * 2)

    button(page, "Sign out").click()
    page.get_by_role("link", name="Forgotten your password?").click()
    page.get_by_label("Email").fill("moved@example.org")
    button(page, "Mail me a link").click()
    (message,) = wait_for(lambda: mail.messages)
    page.goto(re.search(r"http\S+", message.get_content())[0])
    set_password(*["a third long password"] * 2)
    expect(page.get_by_role("navigation", name="Account")).to_contain_text("owner")


def test_a_job_shows_progress_and_leads_on_or_is_cancelled(server, page, tmp_path):
    owner = server.user("owner")
    owner.sign_in(page)
    cancelled, finished = (
        SampleJob(server, owner, wait_for=str(tmp_path / "gate"), link="/account/") for _ in range(2)
    )
    page.goto(f"{server.url}/jobs/{cancelled.id}/")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Sample work was cancelled.")).to_be_visible()

    page.goto(f"{server.url}/jobs/{finished.id}/")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.500")
    (tmp_path / "gate").touch()
    expect(page).to_have_url(f"{server.url}/account/")


def test_a_slow_page_is_loaded_once_when_its_job_ends(server, page, tmp_path):
    """A poll that went on meanwhile would start loading the page again and again, and it would never come."""
    owner, held = server.user("owner"), []
    owner.sign_in(page)
    job = SampleJob(server, owner, wait_for=str(tmp_path / "gate"))
    page.goto(address := f"{server.url}/jobs/{job.id}/")
    page.route(address, lambda route: held.append(route))
    with page.expect_request(address):
        (tmp_path / "gate").touch()
    page.wait_for_timeout(4000)
    (route,) = held
    route.continue_()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_the_api_docs_work_under_the_content_security_policy(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    page.goto(f"{server.url}/api/docs/")
    expect(page.get_by_role("heading", name="Changing a network")).to_be_visible()
    page.locator("h3[data-tag=account]").click()
    page.locator(".opblock-get [data-path='/api/v1/account/']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(owner.username)
