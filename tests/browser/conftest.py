import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.services import chromium

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """One for all tests, so that assets are fetched and compiled once."""
    return tmp_path_factory.mktemp("chromium")


@pytest.fixture(scope="module")
def context(server, profile):
    """Playwright runs an event loop in this thread, so it must be gone before other modules' tests start theirs."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        with playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium(),
            base_url=server.url,
            viewport={"width": 1440, "height": 900},
            permissions=["clipboard-read", "clipboard-write"],
            reduced_motion="reduce",
        ) as running:
            yield running


@pytest.fixture
def stranger(context, server):
    """A page that is not signed in. It must log no error, and reach no other host."""
    context.clear_cookies()
    page = context.new_page()
    page.faults = []
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(server.url) or page.faults.append(request.url))
    yield page
    page.close()
    assert page.faults == []


@pytest.fixture
def page(stranger, context, server):
    from dashboard.accounts import links

    context.request.get(links.create_link(links.operator(), server.url), max_redirects=0)
    return stranger
