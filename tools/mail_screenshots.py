"""Screenshots of the HTML mails of a late four-player game, taken with the `chromium` on PATH.

python -m tools.mail_screenshots           docs/images/mail.png, for the README
python -m tools.mail_screenshots FOLDER    each kind of mail and language, at phone and desktop width, light and dark
"""

import sys
from pathlib import Path

from playwright.sync_api import Browser

from livingforest_engine.language import LANGUAGES
from tests.service.test_letters_samples import html_of, samples
from tests.support.browser import PHONE, chromium, is_too_wide
from tools.screenshots import IMAGES, SCHEMES, side_by_side

DESKTOP = 900
README_HEIGHT = 720


def shoot(browser: Browser, html: str, width: int, scheme: str, start_at: str | None = None) -> bytes:
    """The whole mail, or one screen of it from the element `start_at`."""
    page = browser.new_page(viewport={"width": width, "height": README_HEIGHT}, color_scheme=scheme)
    page.set_content(html)
    if is_too_wide(page):
        sys.exit(f"This mail is wider than {width} pixels: {page.inner_text('h1')}")
    if start_at:
        page.locator(start_at).first.evaluate("element => { element.scrollIntoView(); scrollBy(0, -14) }")
    image = page.screenshot(full_page=not start_at)
    page.close()
    return image


def for_readme(browser: Browser) -> None:
    html = html_of(samples("en")["act"])
    screens = [("light", "body"), ("light", "h2:has-text('whole turn')"), ("dark", "h2:has-text('race')")]
    side_by_side(browser, [shoot(browser, html, PHONE, *screen) for screen in screens], IMAGES / "mail.png")


def for_review(browser: Browser, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for language in LANGUAGES:
        for kind, mail in samples(language).items():
            for width in (PHONE, DESKTOP):
                for scheme in SCHEMES:
                    image = shoot(browser, html_of(mail), width, scheme)
                    (folder / f"{kind}-{language}-{width}-{scheme}.png").write_bytes(image)


def main(arguments: list[str]) -> None:
    with chromium() as browser:
        if arguments:
            for_review(browser, Path(arguments[0]))
        else:
            for_readme(browser)


if __name__ == "__main__":
    main(sys.argv[1:])
