"""A real server on loopback and a real Chromium. A test fails if its page contacts another host or crashes."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.rig import launch, serve, settle

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not (os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    """The address of a dashboard on the embedded data."""
    with serve() as running:
        yield running.url


@pytest.fixture
def visit(browser, server):
    """`visit("/dating?k=3", phone=True)` opens a page as a new visitor, and waits until it has finished running."""
    contexts, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(request.url)

    def open_page(path, phone=False, **options):
        contexts.append(
            browser.new_context(**(PHONE if phone else {"viewport": {"width": 1400, "height": 1000}}) | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", note_request)
        page.goto(path if path.startswith("http") else server + path)
        settle(page)
        return page

    yield open_page
    for context in contexts:
        faults += [box.inner_text() for page in context.pages for box in page.get_by_test_id("stException").all()]
        context.close()
    assert not faults
