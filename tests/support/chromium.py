"""Real Chromium. An error in a page's script, a breach of the content security policy, or a 500 fails the test.

`page` is a desktop window. `new_page(viewport=..., is_mobile=True)` is another person's, with cookies of its own.
"""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]

# Chromium and htmx log a refusal or being offline, which a test may well have asked for.
REFUSALS = (
    "Failed to load resource: the server responded with a status of 4",
    "Failed to load resource: net::ERR_INTERNET_DISCONNECTED",
    "Response Status Error Code 4",
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    # Playwright runs an event loop in this thread, which makes Django refuse its database unless told otherwise.
    executable = program("chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def new_page(chromium):
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and (not message.text.startswith(REFUSALS) or "/static/" in message.location["url"]):
            faults.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        context = chromium.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    seen = list(faults)
    for context in contexts:
        context.close()
    assert not seen


@pytest.fixture
def page(new_page):
    return new_page()
