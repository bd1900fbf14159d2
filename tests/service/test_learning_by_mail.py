"""Reviews, hints and levels in the mails."""

import json

import pytest

from livingforest_engine.language import speaking
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.text import names
from livingforest_engine.text.review import three_lines
from livingforest_service.store import keys
from tests.e2e.test_mail_games import offers
from tests.service import club, test_reviews, test_webhooks
from tests.service.late_game import arranged, play_until, to_the_end
from tests.service.people import Correspondent, link_in, said_in
from tests.service.test_ahead import ahead, table_at_actions
from tests.service.test_reviews import finished, review
from tests.service.world import text_of

judged, mock = test_reviews.judged, test_webhooks.mock
LANGUAGES = pytest.mark.parametrize("language", ["en", "es"])


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_REVIEW_WAIT="")
    return world


def endings(player):
    return [mail for mail in player.mails if "Game over" in mail["Subject"]]


def shows_review(mail, player):
    seen = review(player).json
    with speaking(player.view()["you"]["language"] or "en"):
        lines = three_lines(seen, player.view()["you"]["seat"])
    return all(line in said_in(mail) for line in [*lines, seen["opinion"]])


def test_the_ending_goes_once_the_review_is_made_with_each_readers_own_lines_and_no_webhook_waits(world, mock):
    world.configure(FOREST_WEBHOOK_PRIVATE="on")
    winter, spring = players = world.table("winter", "spring")
    spring.patch(language="es", notices={"webhook": {"url": mock.url}})
    to_the_end(world, winter.game)
    world.work()
    assert ([json.loads(body)["type"] for _, body in mock.posts], winter.mails, spring.mails) == (["ending"], [], [])
    world.work("reviews", "notify")
    world.later(60)
    for player in players:
        (mail,) = player.mails
        assert shows_review(mail, player)
        assert link_in(mail, "seat") + "#review" in text_of(mail)
    assert len(mock.posts) == 1


def test_a_late_review_leaves_the_link_alone_and_a_reply_brings_its_lines(world):
    (winter,) = finished(world)
    world.later(24)
    assert not endings(winter)
    world.later(1)
    (mail,) = endings(winter)
    assert all(part in said_in(mail) for part in ("The full review", 'Reply "status"', f"forest review {winter.game}"))
    world.work("reviews", "notify")
    assert len(endings(winter)) == 1
    answer = Correspondent(world, "winter").reply("review")
    assert shows_review(answer, winter)
    assert "no order" not in said_in(answer)


def test_an_answer_never_waits_and_has_the_review_made(world):
    world.configure(FOREST_REVIEW_WAIT=0)
    (winter,) = finished(world)
    world.work()
    assert (len(endings(winter)), world.redis.exists(keys.REVIEW(winter.game))) == (1, 0)
    assert "The full review" in said_in(Correspondent(world, "winter").reply("status"))
    world.work("reviews")
    assert review(winter).status_code == 200


def test_the_player_whose_reply_ends_the_game_gets_the_link_at_once_and_then_the_lines(world):
    players = world.table("winter", "spring")
    play_until(world, players[0].game, lambda state: state.phase == "action" and bool(winners_now(state)))
    (last,) = (player for player in players if player.view()["your_turn"])
    world.later(60)
    answer = Correspondent(world, last.name).reply("pass")
    assert (last.view()["phase"], "The full review" in said_in(answer)) == ("over", True)
    world.work("reviews", "notify")
    assert shows_review(*endings(last), last)


@pytest.mark.parametrize("account", [{"script": True}, {"notices": {"mail": "none"}}])
def test_none_is_made_for_an_ending_that_no_person_reads(world, account):
    (winter,) = world.table("winter", "bot:easy")
    winter.patch(**account)
    club.finish(world, winter.game, "winter")
    world.work()
    assert (len(endings(winter)), world.redis.exists(keys.REVIEW(winter.game))) == (int("script" in account), 0)


def test_it_is_made_during_quiet_hours_which_its_end_does_not_break(world):
    (winter,) = world.table("winter", "bot:easy")
    winter.patch(notices={"quiet": "07:00-09:00"})
    to_the_end(world, winter.game)
    world.work()
    world.work("reviews", "notify")
    assert not winter.mails
    world.later(3600)
    assert shows_review(*endings(winter), winter)


def test_an_ending_does_not_offer_a_review_that_cannot_be_made(world):
    (winter,) = finished(world)
    world.edit(winter.game, lambda table: table.log({"type": "passed", "round": 1, "seat": 0}))
    world.work()
    world.work("reviews", "notify")
    assert "review" not in said_in(*endings(winter))


def offered(mail, containing):
    return next(order for order in offers(mail) if containing in order)


@LANGUAGES
def test_a_newcomer_is_offered_easy_and_on_winning_the_next_level(world, language):
    world.configure(FOREST_REVIEW_WAIT=0)
    winter, by_mail = world.player("winter"), Correspondent(world, "winter")
    winter.patch(language=language)
    welcome = by_mail.write()
    stronger = {"en": "bot:medium, bot:hard and bot:expert", "es": "bot:medio, bot:difícil y bot:experto"}
    assert stronger[language] in said_in(welcome)
    for level in ("easy", "medium"):
        by_mail.reply(offered(by_mail.mails[-1], "bot:"))
        winter.game = winter.get("/v1/games").json["games"][0]["id"]
        assert {seat["bot"] for seat in winter.view()["seats"]} == {None, level}
        club.finish(world, winter.game, "winter")
        world.work()


@pytest.mark.parametrize(
    "orders",
    ["replace spring with bot:medium", "Replace spring with Bot:Medium.", "sustituir spring por bot:medio"],
)
def test_a_level_takes_a_guests_place_by_mail(world, orders):
    winter, _, by_mail = world.player("winter"), world.player("spring"), Correspondent(world, "winter")
    by_mail.write()
    assert offered(by_mail.reply("new spring"), "replace") == "replace 1 with bot:easy"
    by_mail.reply(orders)
    winter.game = winter.get("/v1/games").json["games"][0]["id"]
    assert {seat["bot"] for seat in winter.view()["seats"]} == {None, "medium"}


@pytest.mark.parametrize("verb", ["invitar", "sustituir"])
def test_a_lobbys_offers_of_a_bot_work_in_spanish(world, verb):
    winter, _, by_mail = world.player("winter"), world.player("spring"), Correspondent(world, "winter")
    winter.patch(language="es")
    by_mail.write()
    order = offered(by_mail.reply("nueva spring"), verb)
    by_mail.reply(order)
    winter.game = winter.get("/v1/games").json["games"][0]["id"]
    assert (order.endswith("bot:fácil"), {seat["bot"] for seat in winter.view()["seats"]}) == (True, {None, "easy"})


@pytest.mark.parametrize("rated", [False, True])
def test_a_turn_mail_tells_of_hints_where_they_are_given(world, rated):
    players = club.people(world, 2)
    club.game_of(*players, rated=rated)
    world.later(60)
    told = said_in(players[0].mails[-1])
    assert ("draw safe; stop" in told, 'For advice, reply "hint".' in told) == (True, not rated)


def test_an_unknown_bot_is_answered_with_the_levels_first(world):
    refused = world.player("winter").post("/v1/games", players=["bot:gentle"])
    assert "There are: bot:easy, bot:medium, bot:hard, bot:expert" in refused.json["detail"]


def at(world, moment):
    if moment == "ahead":
        player, _ = table_at_actions(world)
        world.later(60)
        player.play("pass; ahead draw")
        return player
    player, _ = arranged(world, acts=moment == "actions")
    world.later(60)
    return player


@LANGUAGES
@pytest.mark.parametrize("moment", ["draws", "actions", "ahead"])
def test_a_hint_is_a_ready_reply_that_plays(world, moment, language):
    player = at(world, moment)
    player.patch(language=language)
    answer = player.play("hint")
    assert answer["hint"]["why"] in answer["notes"][0]
    with speaking(language):
        orders, asking = names.order(answer["hint"]["orders"]), names.word("hint")
    by_mail = Correspondent(world, player.name)
    assert offers(by_mail.reply(asking))[0] == orders
    before = player.view()["you"]["position"]
    played = by_mail.reply(orders)
    assert "!!" not in text_of(played)
    assert player.view()["you"]["position"] != before
    assert ahead(player)["closed"] if moment == "ahead" else not player.view()["your_turn"]


def test_a_level_without_its_bot_is_refused_with_the_way_to_write_it(world):
    assert "write bot:easy" in world.player("winter").post("/v1/games", players=["Fácil"]).json["detail"]


def test_a_hint_before_the_first_card_ahead_says_how_to_get_one(world):
    first, _ = table_at_actions(world, deck="owl fox bear")
    assert 'Send "ahead draw"' in first.play("pass; hint")["notes"][-1]
    assert first.play("ahead draw; hint")["hint"]["orders"].startswith("ahead ")
