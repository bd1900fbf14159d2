"""Fixtures for the tests in a browser."""

from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from livingforest_service import tokens
from tests.service.world import World, seeded_secrets
from tests.support.browser import PHONE, PHONE_HEIGHT, launch, serving
from tests.support.network import Network

PATIENCE_MS = 15_000
# A new button's wait then lasts until `settle` ends it, however slow the machine is.
HOLD_ANIMATIONS = """const animate = Element.prototype.animate;
Element.prototype.animate = function (...how) { const made = animate.apply(this, how); made.pause(); return made; };"""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def engine():
    return "chromium"


@pytest.fixture(scope="module")
def browsers():
    with sync_playwright() as playwright:
        yield cache(lambda name: launch(playwright, name))


@pytest.fixture
def world(redis_url, mailbox, monkeypatch):
    monkeypatch.setattr(tokens, "secrets", seeded_secrets())
    with serving(World(redis_url, mailbox)) as world:
        yield world


@pytest.fixture
def network(world):
    network = Network(world)
    yield network
    network.mend()


@pytest.fixture
def phone(browsers, engine, world):
    """Opens pages, none of which may break its policy, throw, ask another host or send a Referer."""
    pages, faults = [], []

    def check(request):
        if not request.url.startswith(world.service.settings.base_url) or request.headers.get("referer"):
            faults.append(request.url)

    def open_page(url, *, is_time_held=False, **options):
        page = browsers(engine).new_page(viewport={"width": PHONE, "height": PHONE_HEIGHT}, **options)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", check)
        pages.append(page)
        if is_time_held:
            page.add_init_script(HOLD_ANIMATIONS)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
