"""Real browsers, and a server for them to visit."""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from werkzeug.serving import WSGIRequestHandler, make_server

AXE = Path(__file__).resolve().parents[2] / ".tools" / "axe" / "node_modules" / "axe-core" / "axe.min.js"
NO_CHROMIUM = "No chromium is on PATH. Install your system's package of that name."
NO_FIREFOX = "No firefox is on PATH. On Debian, install firefox-esr."
PHONE, PHONE_HEIGHT = 360, 640
in_both = pytest.mark.parametrize("engine", ["chromium", pytest.param("firefox", marks=pytest.mark.slow)])


def need(is_there, reason):
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def launch(playwright, name):
    if name == "firefox":  # as it is shipped, over WebDriver BiDi, and not Playwright's own build
        need(program := shutil.which("firefox-esr") or shutil.which("firefox"), NO_FIREFOX)
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    need(program := shutil.which("chromium"), NO_CHROMIUM)
    return playwright.chromium.launch(executable_path=program, args=["--disable-lcd-text"])


@contextmanager
def chromium():
    if not shutil.which("chromium"):
        raise SystemExit(NO_CHROMIUM)
    with sync_playwright() as playwright:
        yield launch(playwright, "chromium")


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(world):
    """The world's pages on a loopback port, which becomes its base URL."""
    server = make_server("127.0.0.1", 0, lambda *call: world.app(*call), threaded=True, request_handler=_Quiet)
    world.configure(FOREST_BASE_URL=f"http://127.0.0.1:{server.port}")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield world
    finally:
        world.service.store.wakeups.release_all()
        server.shutdown()


def settle(page):
    """Until all that was sent is answered, and then as if the buttons had had their time to arrive."""
    page.wait_for_selector("#table:not([aria-busy])", state="attached")
    page.evaluate("document.getAnimations().forEach(each => each.finish())")


def press(page, selector):
    """As a player who has seen the page come to rest."""
    settle(page)
    page.locator(selector).first.click()
    settle(page)


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def check_page(page, part="html"):
    """That it fits, and that axe finds nothing serious."""
    need(AXE.exists(), "axe is not installed. Run: npm install --prefix .tools/axe --no-save axe-core")
    page.evaluate(AXE.read_text())
    found = page.evaluate("part => axe.run(part, {resultTypes: ['violations']})", part)["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert not [(fault["id"], node["html"], node["failureSummary"]) for fault in serious for node in fault["nodes"]]
    assert not is_too_wide(page), page.url
