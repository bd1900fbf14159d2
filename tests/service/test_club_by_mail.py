"""Open tables, ratings and members by mail, and the same orders by REST and on a page."""

import re

import pytest

from livingforest_service.inbox.intake import take
from livingforest_service.usecases import replies
from tests.service.club import finish, game_of, open_table, season_of
from tests.service.people import Correspondent, Phone, link_in, said_in
from tests.service.test_letters_samples import html_of
from tests.service.world import refusal
from tests.support.replying import reply_to


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_SIGNUP="open", FOREST_BASE_URL="https://forest.example.net")
    return world


def member(world, name):
    """An account, and its owner's mailbox with a mail to reply to."""
    player, mailbox = world.player(name), Correspondent(world, name)
    mailbox.write()
    return player, mailbox


def ready_reply(mail, opening):
    found = re.findall(r'href="(mailto:[^"]+)"[^>]*>([^<]+)<', html_of(mail))
    return next(link for link, orders in found if orders.startswith(opening)).replace("&amp;", "&")


def handled_twice(world, monkeypatch, mailbox, typed):
    """As when a worker is killed just before it owes the answer."""
    handle = replies.handle

    def twice(service, work, act):
        def cut_short_and_again(*arguments):
            with monkeypatch.context() as killed:
                killed.setattr(service.store.queues, "add_once", lambda *_arguments: None)
                act(*arguments)
            act(*arguments)

        handle(service, work, cut_short_and_again)

    with monkeypatch.context() as patched:
        patched.setattr(replies, "handle", twice)
        return mailbox.reply(typed)


def orders(player, text, key=None):
    return player.post("/v1/me/orders", key=key, orders=text)


def test_a_newcomer_taps_from_the_welcome_to_a_seat_and_the_next_reply_plays(world):
    host = world.player("winter")
    game = open_table(host, title="Friday <b>night</b>", options={"rated": True})
    ana = Correspondent(world, "ana", "Ana Pérez")
    tables = ana.tap(ready_reply(ana.write(), "lobby"))
    assert f"sit {game} (Friday <b>night</b> - winter; 1 seat open of 2; rated, 3 days a turn)" in said_in(tables)
    assert "<b>night" not in html_of(tables)

    seated = ana.tap(ready_reply(tables, "sit"))
    assert seated["Subject"].startswith(f"Living Forest {game}: Your turn to draw")
    assert "The aim" in said_in(seated)
    assert "Played: draw; stop" in said_in(ana.reply("draw; stop", seated))
    assert {seat["name"] for seat in host.get(f"/v1/games/{game}").json["seats"]} == {"winter", "Ana Pérez"}


def test_sit_beside_a_move_is_answered_at_both_tables(world):
    game = open_table(world.player("summer"))
    world.table("winter", "spring")
    world.later(61)
    winter = Correspondent(world, "winter")
    winter.reply(f"draw\nsit {game}")
    seated, played = sorted(winter.mails[1:], key=lambda mail: game not in mail["Subject"])
    assert f"{game}: Your turn" in seated["Subject"]
    assert f"Played: draw. You have a seat in game {game}." in said_in(played)


def test_a_sit_that_is_handled_twice_takes_one_seat(world, monkeypatch):
    game = open_table(world.player("winter"), open_seats=2)
    spring, mailbox = member(world, "spring")
    assert f"You have a seat in game {game}" in said_in(handled_twice(world, monkeypatch, mailbox, f"sit {game}"))
    assert spring.get(f"/v1/games/{game}").json["open_seats"] == 1


def test_a_refused_message_has_done_nothing(world):
    winter, spring, summer = map(world.player, ("winter", "spring", "summer"))
    full, still_open = open_table(winter), open_table(winter)
    summer.post(f"/v1/games/{full}/join")
    unlisted = winter.post("/v1/games", open_seats=1).json["id"]
    season = season_of(winter, [spring, summer], joining=[]).rpartition("/")[2]
    other = season_of(winter, [spring, summer], joining=[]).rpartition("/")[2]
    for wrong, why in {
        f"sit {full}": "Every seat at this table is taken",
        f"sit {unlisted}": "No open table has that id",
        "sit k3f9xq2w": "No open table has that id",
        f"sit {still_open}; new bot": "a seat at one table",
        f"sit {still_open}; player nobody": 'No member is named "nobody"',
        f"season start {season}": "one thing to a season",
        f"season cancel {other}": "Only its organiser",
        "season new winter summer table_size=3": "The nearest that works",
        "season new winter summer games_each=many": 'games_each cannot be "many"',
        "season new winter summer open_seats=1": "They are: table_size, games_each",
        "lobby; ratings; player": "at most 3 orders",
    }.items():
        assert why in orders(spring, f"script on; season join {season}; {wrong}").json["detail"], wrong
    assert not spring.get("/v1/me").json["script"]
    assert spring.get("/v1/games").json["games"] == []
    assert [each["answer"] for each in spring.get("/v1/seasons").json["seasons"]] == ["invited"] * 2


def test_a_block_hides_a_table_from_sit(world):
    winter, spring = world.player("winter"), world.player("spring")
    game = open_table(winter)
    orders(winter, "block spring")
    assert refusal(orders(spring, f"sit {game}")) == (404, "not_found")


def test_ratings_records_and_results_are_mailed(world):
    (winter, mailbox), spring = member(world, "winter"), world.player("spring")
    welcome = mailbox.mails[0]
    assert "No person has finished a rated game yet" in said_in(mailbox.reply("Ratings"))
    game = game_of(winter, spring, rated=True)
    world.time += 86400
    finish(world, game, "spring", "winter")
    world.work()
    best, second = (each["rating"] for each in winter.get("/v1/ratings").json["players"])

    assert f"1. spring: {best}?; 1 won of 1 game 2. winter: {second}?" in said_in(mailbox.reply("ratings", welcome))
    assert "Games with you: ahead of you in 1" in said_in(mailbox.reply("Player spring"))
    assert "Record: 0 won of 1 game" in said_in(mailbox.reply("player"))
    listed = said_in(mailbox.reply("games"))
    assert "over. 1. spring (fire 12), 2. winter (fire 11). Played from 2027-01-15 to 2027-01-16. Rated." in listed
    assert "marked as a script" in said_in(mailbox.reply("script on"))
    of_scripts = said_in(mailbox.reply("ratings scripts"))
    assert "1. winter" in of_scripts
    assert "spring" not in of_scripts


def test_rest_answers_in_lines_and_with_no_link(world):
    winter, spring = world.player("winter"), world.player("spring")
    game = orders(winter, "nueva listed=sí rated=sí").json["new_game"]
    assert f"`sit {game}`: winter; 1 seat open of 2; rated, 3 days a turn" in orders(spring, "lobby").json["notes"]
    assert orders(spring, f"sit {game}").json["notes"] == [f"You have a seat in game {game}."]
    made = [orders(winter, "season new Cup: me, spring", key="k").json["notes"] for _repeat in range(2)]
    assert made[0] == made[1]
    assert "Yet to answer: spring" in made[0]
    assert "https:" not in " ".join(made[0])
    assert len(winter.get("/v1/seasons").json["seasons"]) == 1


@pytest.mark.parametrize("typed", ["lobby", "sit k3f9xq2w", "ratings", "player", "script on", "season"])
def test_a_seat_link_gives_no_order_of_the_club(world, typed):
    world.table("winter", "spring")
    world.later(61)
    phone = Phone(world, "winter").open(link_in(world.mailbox.to("winter@example.org")[-1], "seat"))
    assert "reaches beyond this seat" in phone.tap("Send", typed=typed).text


def test_a_page_that_is_signed_in_shows_the_answer(world):
    game = open_table(world.player("summer"))
    world.table("winter", "spring")
    world.later(61)
    link = link_in(world.mailbox.to("winter@example.org")[-1], "seat")
    phone = Phone(world, "winter").sign_in().open(link)
    for typed, shown in (
        ("lobby", "Take a seat"),
        ("ratings scripts", "Ratings of scripts"),
        ("player", "No game finished"),
        ("player summer", "Games with you"),
        ("season new Cup: me, summer", "Waiting for summer to answer"),
        ("season", "Cup"),
        (f"sit {game}", f"You have a seat in game {game}"),
    ):
        assert shown in phone.open(link).tap("Send", typed=typed).text
    assert game in phone.path


@pytest.mark.parametrize("is_rated", [True, False])
def test_only_an_unrated_table_offers_bots_and_hints(world, is_rated):
    _winter, mailbox = member(world, "winter")
    table = mailbox.reply(f"new ana@example.org listed=yes rated={'yes' if is_rated else 'no'}; help")
    game, text = table["Subject"].split()[2].rstrip(":"), said_in(table)
    assert f'any member can take a seat with "sit {game}"' in text
    offered = [ready in html_of(table) for ready in ("body=invite%20bot", "body=replace%201%20with%20bot")]
    assert [*offered, "hint - a good turn" in text] == [not is_rated] * 3


def test_a_mail_that_arrives_twice_is_answered_once(world):
    _winter, mailbox = member(world, "winter")
    data = reply_to(mailbox.mails[-1], "season new Cup: me, ana@example.org")
    for _arrival in range(2):
        take(world.service, data)
        world.work()
    assert (len(mailbox.mails), len(world.mailbox.to("ana@example.org"))) == (2, 1)
