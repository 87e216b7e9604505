import pytest
from playwright.sync_api import sync_playwright

from browser import launch
from driver import Playground
from static_server import serve


@pytest.fixture(scope="session")
def site():
    with serve() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, site):
    """visit("k=4") opens the built site and waits for the run. Any console error fails the test."""
    opened = []

    def open_page(hash="", wait="mf-done", url=None, **options):
        options = {"viewport": {"width": 1280, "height": 720}, "locale": "en-GB"} | options
        options.setdefault("service_workers", "block")  # or each visit would cache the whole site
        playground = Playground(browser.new_page(**options))
        opened.append(playground)
        playground.page.goto(f"{url or site}#{hash}")
        if wait:
            playground.wait(wait)
        return playground

    yield open_page
    for playground in opened:
        playground.page.context.close()
    assert [fault for playground in opened for fault in playground.faults] == []
