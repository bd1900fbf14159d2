"""Screenshots of a late four-player game, a duel with a bot and a busy club, taken with the `chromium` on PATH.

python -m tools.table_screenshots           docs/images/table.png and review.png
python -m tools.table_screenshots FOLDER    each kind of page and language, at phone and desktop width, light and dark
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from unittest import mock

from playwright.sync_api import Browser

from livingforest_engine.language import LANGUAGES
from livingforest_service import tokens
from tests.service.busy_club import busy_club
from tests.service.late_game import dealt_table, late_table, links_of, play_until, to_the_end
from tests.service.reviewed_games import make_review
from tests.service.world import Player, World, seeded_secrets
from tests.support.browser import PHONE, PHONE_HEIGHT, chromium, is_too_wide, serving, settle
from tests.support.mailbox import Mailbox
from tests.support.redis_server import RedisServer
from tools.screenshots import IMAGES, SCHEMES, side_by_side

DESKTOP = 1280


def scenes(world: World) -> Iterator[tuple[str, str, list[str]]]:
    """Each scene's name, its URL and what to click there. The game moves on between them."""
    player, other, *_ = late_table(world)
    game = player.game
    other.play("say Leave a Fire for the rest of us!")
    seat = links_of(player)["seat"]
    yield "act", seat, []
    yield "hint", seat, ["#do-hint", "#hint-why"]
    yield "attract", seat, ["#action-attract summary", "#action-attract .pick:has(:enabled)"]
    yield "plant", seat, ["#action-plant summary", "#action-plant .pick", "#action-plant .cell.pick"]
    yield "move", seat, ["#action-move summary"]
    yield "preview", seat, ["#action-move summary", "#move-2", "#pick-move [name=preview]", "#draft p"]
    for part in ("circle", "reserve", "seats", "talk", "history", "more", "guides"):
        yield part, f"{seat}#{part}", []
    yield "waiting", links_of(other)["seat"], []
    player.play("extinguish max; pass; ahead draw safe")
    yield "ahead", seat, []
    play_until(world, game, lambda state: state.phase == "draw")
    yield "draw", seat, []
    to_the_end(world, game)
    yield from ending(player)
    yield "replay", links_of(player)["watch"] + "?step=60", []
    yield "front", world.service.settings.base_url, []
    (player,) = dealt_table(world, "robin", "bot:easy")
    to_the_end(world, player.game)
    yield from ((f"duel-{name}", url, clicks) for name, url, clicks in ending(player))


def ending(player: Player) -> Iterator[tuple[str, str, list[str]]]:
    seat = links_of(player)["seat"]
    yield "over", seat, []
    yield "reviewing", f"{seat}#review", []
    player.world.service.store.wakeups.release_all()  # or each slice would wake the closed pages' requests
    made = make_review(player)
    yield "review", f"{seat}#review", ["#review-title"]
    yield "verdicts", f"{seat}#review", ["#verdicts h3 >> nth=1"]
    for place in range(len(made["mistakes"])):
        yield f"mistake-{place}", f"{seat}#review", [f".pin >> nth={place}", "#why"]


def shoot(browser: Browser, url: str, clicks: list[str], language: str, size: tuple[int, int], scheme: str) -> bytes:
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, color_scheme=scheme)
    page.context.add_cookies([{"name": "lang", "value": language, "domain": "127.0.0.1", "path": "/"}])
    page.goto(url)
    for selector in clicks:
        settle(page)
        page.locator(selector).first.click()
    if is_too_wide(page):
        sys.exit(f"This page is wider than {size[0]} pixels: {page.inner_text('h1')}")
    image = page.screenshot(animations="disabled", full_page=size[0] == DESKTOP)
    page.close()
    return image


def for_readme(browser: Browser, world: World) -> None:
    schemes = {"act": "light", "plant": "light", "preview": "dark", "draw": "dark"}
    of_review = {"duel-review": "light", "duel-verdicts": "light", "duel-mistake-1": "light", "duel-mistake-3": "dark"}
    images = {
        name: shoot(browser, url, clicks, "en", (PHONE, PHONE_HEIGHT), scheme)
        for name, url, clicks in scenes(world)
        if (scheme := (schemes | of_review).get(name))
    }
    for file, names in (("table.png", schemes), ("review.png", of_review)):
        side_by_side(browser, [images[name] for name in names], IMAGES / file)


def for_review(browser: Browser, world: World, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, url, clicks in scenes(world):
        for language, size, scheme in product(LANGUAGES, ((PHONE, PHONE_HEIGHT), (DESKTOP, 800)), SCHEMES):
            image = shoot(browser, url, clicks, language, size, scheme)
            (folder / f"{name}-{language}-{size[0]}-{scheme}.png").write_bytes(image)


def of_club(browser: Browser, world: World, folder: Path) -> None:
    """Whole pages, at a phone's width."""
    link, pages = busy_club(world)
    page = browser.new_page(viewport={"width": PHONE, "height": PHONE_HEIGHT})
    page.goto(link)
    with page.expect_navigation():
        page.click("button.primary")
    for (name, url), language, scheme in product(pages.items(), LANGUAGES, SCHEMES):
        page.context.add_cookies([{"name": "lang", "value": language, "domain": "127.0.0.1", "path": "/"}])
        page.emulate_media(color_scheme=scheme)
        page.goto("about:blank")  # or an address with a fragment would not load again
        page.goto(url)
        page.screenshot(path=folder / f"club-{name}-{language}-{PHONE}-{scheme}.png", full_page=True)
    page.close()


def main(arguments: list[str]) -> None:
    with (
        mock.patch.object(tokens, "secrets", seeded_secrets()),
        RedisServer() as redis,
        serving(World(redis.url, Mailbox())) as world,
        chromium() as browser,
    ):
        if arguments:
            for_review(browser, world, Path(arguments[0]))
            of_club(browser, world, Path(arguments[0]))
        else:
            for_readme(browser, world)


if __name__ == "__main__":
    main(sys.argv[1:])
