"""Choosing a bot's level, and playing a hint, with only a browser."""

import html
import re

import pytest

from tests.service.late_game import arranged, dealt_table, late_table, links_of, play_until, to_the_end
from tests.service.people import Phone


def bots_at(phone, player):
    player.game = phone.path.split("/")[2]
    return sorted(seat["bot"] for seat in player.view()["seats"] if seat["bot"])


def ended(world, *bots, has_won):
    """A game of one round."""
    (player,) = dealt_table(world, "ana", *bots)
    play_until(world, player.game, lambda state: state.phase == "action")
    own = player.view()["you"]["seat"]

    def give_fires(table):
        table.state.seats[own if has_won else own - 1].extinguished = 30

    world.edit(player.game, give_fires)
    to_the_end(world, player.game)
    assert (own in player.view()["winners"]) == has_won
    return player


@pytest.mark.parametrize(
    ("start", "label", "typed", "seated"),
    [
        ("/", "Play a bot", {}, ["easy"]),
        ("/", "Play the hard bot", {}, ["hard"]),
        ("/new", "Set the table", {"bots": "2"}, ["easy", "easy"]),
        ("/new", "Set the table", {"bots": "1", "bot": "bot:medium"}, ["medium"]),
        ("/new?bots=1&bot=bot", "Set the table", {}, ["expert"]),
    ],
)
def test_a_first_game_seats_the_easy_bot_unless_another_is_chosen(world, start, label, typed, seated):
    ana = world.player("ana")
    assert bots_at(Phone(world, "ana").sign_in().open(start).tap(label, **typed), ana) == seated


def test_a_host_picks_the_level_of_a_bot_that_is_added_or_takes_a_seat(world):
    ana = world.player("ana")
    game = ana.post("/v1/games", players=["one@example.org", "two@example.org"]).json["id"]
    phone = Phone(world, "ana").sign_in().open(f"/games/{game}")
    assert bots_at(phone.tap("Seat a bot: hard").tap("With a bot: medium"), ana) == ["hard", "medium"]


@pytest.mark.parametrize(
    ("bots", "has_won", "offered"),
    [(["bot:easy"], True, "medium"), (["bot:medium"], False, "medium"), (["bot:easy", "bot:medium"], True, "hard")],
)
def test_the_ending_and_the_home_page_offer_the_next_level(world, bots, has_won, offered):
    ana = ended(world, *bots, has_won=has_won)
    phone = Phone(world, "ana").sign_in()
    assert phone.offers(f"Play a bot {offered}")
    assert bots_at(phone.open(f"/games/{ana.game}").tap(f"Play the {offered} bot"), ana) == [offered]


def test_by_a_seats_link_the_next_level_is_reached_by_signing_in(world):
    ana = ended(world, "bot:easy", has_won=True)
    phone = Phone(world, "ana").open(links_of(ana)["seat"]).tap("Play the medium bot")
    phone.tap("Mail me a code", email=phone.email).tap("Sign in", code=phone.code())
    assert bots_at(phone.tap("Play the medium bot"), ana) == ["medium"]


def test_signing_in_from_a_link_keeps_to_its_owners_language(world):
    ana = ended(world, "bot:easy", has_won=True)
    ana.patch(language="es")
    phone = Phone(world, "ana", "en").open(links_of(ana)["seat"]).tap("Jugar contra el bot medio")
    assert phone.offers("Enviarme un código")


def hinted(player, language="en"):
    phone = Phone(player.world, player.name, language).open(links_of(player)["seat"])
    return phone.tap("Hint" if language == "en" else "Pista")


def orders_on(phone):
    return html.unescape(re.search(r'value="([^"]*)" id="play-hint"', phone.page.text)[1])


@pytest.mark.slow
@pytest.mark.parametrize(("language", "label"), [("en", "Play the hint"), ("es", "Jugar la pista")])
def test_a_hint_plays_nothing_until_its_button_plays_the_whole_turn(world, language, label):
    actor, *_ = late_table(world)
    before = actor.view()["you"]["position"]
    phone = hinted(actor, language).reload()
    assert (actor.view()["you"]["position"], ";" in orders_on(phone)) == (before, True)
    assert phone.tap(label).status == 200
    assert (actor.view()["your_turn"], phone.offers(label)) == (False, False)


def test_a_hint_for_a_position_that_has_passed_plays_nothing_and_is_taken_down(world):
    first, _ = arranged(world)
    phone = hinted(first)
    first.play("draw")
    before = first.view()
    assert phone.tap("Play the hint").status == 409
    assert (first.view(), phone.offers("Play the hint")) == (before, False)


def test_a_hint_for_the_next_line_draws_ahead(world):
    actor, *_ = late_table(world)
    actor.play("pass; ahead draw")
    phone, before = hinted(actor), actor.view()["you"]["ahead"]
    assert orders_on(phone).startswith("ahead ")
    assert phone.tap("Play the hint").status == 200
    assert actor.view()["you"]["ahead"] != before


def test_a_hint_for_the_next_line_is_taken_down_when_that_round_begins(world):
    first, second = arranged(world, acts=True)
    first.play("pass; ahead draw")
    phone = hinted(first)
    second.play("pass")
    world.work()
    assert (first.view()["round"], phone.reload().offers("Play the hint")) == (2, False)


def test_a_hint_that_the_service_did_not_sign_is_not_offered(world):
    first, _ = arranged(world)
    phone = hinted(first)
    phone.cookies.set_cookie(
        "hint", '["stop"]' + phone.cookies.get_cookie("hint", path=phone.path).value, path=phone.path
    )
    assert not phone.reload().offers("Play the hint")
