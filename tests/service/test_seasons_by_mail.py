"""A season from its mails alone."""

import csv
import re

import pytest

from livingforest_engine.orders.verbs import GAME_VERBS, ORDERS
from livingforest_service.inbox.intake import take
from livingforest_service.model.limits import HOUR
from livingforest_service.usecases import moderation
from tests.service.club import finish, people, play_season, running, season_of
from tests.service.people import Correspondent, Phone, link_in, said_in
from tests.service.test_club_by_mail import handled_twice, member, orders, ready_reply
from tests.service.test_letters_samples import html_of
from tests.support.replying import bounce_of, reply_to

GMAIL_CLIPS_AT = 102_000
MOVES = tuple(word for verb in GAME_VERBS for word in (verb, ORDERS[verb].spanish))


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_SIGNUP="open", FOREST_BASE_URL="https://forest.example.net")
    return world


class Invited:
    """A season of three, whose organiser plays, and to which Ana is a stranger."""

    def __init__(self, world):
        self.world, self.winter, self.spring = world, world.player("winter"), world.player("spring")
        self.ana = Correspondent(world, "ana", "Ana Pérez")
        players = ["winter", "spring", self.ana.email]
        self.id = self.winter.post("/v1/seasons", title="Cheap <b>pills</b>", players=players).json["id"]
        self.path = f"/v1/seasons/{self.id}"
        world.work()
        self.invitation = self.ana.mails[0]

    @property
    def answer(self):
        return self.world.service.store.seasons.load(self.id).entrants[2]["answer"]

    def begin(self):
        self.ana.reply("join")
        self.spring.post(f"{self.path}/join")
        self.world.work()


@pytest.fixture
def season(world):
    return Invited(world)


def test_an_invitation_suits_a_stranger(season):
    mail, text = season.invitation, said_in(season.invitation)
    assert mail["Subject"] == f"Living Forest {season.id}: winter invites you to a season"
    for wanted in ("board game for 2 to 4", "aceptar; idioma es", 'block "winter"', "Stop these mails", "2 games each"):
        assert wanted in text
    assert "Cheap &lt;b&gt;pills" in html_of(mail)
    assert link_in(mail, "season")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        *((typed, "joined") for typed in ("join", "Yes!", "aceptar", "Sí, gracias")),
        *((typed, "declined") for typed in ("decline", "No", "No, gracias\n\nAna Pérez")),
        *((typed, "invited") for typed in ("status", "stop", "Maybe")),
    ],
)
def test_one_word_answers_it(season, typed, answer):
    assert season.id in season.ana.reply(typed)["Subject"]
    assert season.answer == answer


@pytest.mark.parametrize(("typed", "name"), [("join", "Ana Pérez"), ("name Anita; join", "Anita")])
def test_a_newcomer_gets_a_name_and_the_rules(season, typed, name):
    assert "The aim" in said_in(season.ana.reply(typed))
    assert season.winter.get(season.path).json["players"][2]["name"] == name


def test_a_plain_join_works_after_an_unclear_reply_or_a_change_of_mind(season):
    assert "Nothing in your reply was played" in said_in(season.ana.reply("jion"))
    season.ana.reply("no")
    season.ana.reply("join")
    assert season.answer == "joined"


@pytest.mark.slow
def test_no_single_word_leaves_a_season_that_has_begun(season):
    season.begin()
    for typed in ("leave", "stop", "no", "decline", "abandonar", "cancel"):
        assert f"season leave {season.id}" in said_in(season.ana.reply(typed, season.invitation)), typed
    for typed in ("resign", "season decline"):
        assert "This season has begun, so" in said_in(season.ana.reply(f"{typed} {season.id}", season.invitation))
    assert season.answer == "joined"
    assert "You have left the season" in said_in(season.ana.reply(f"season leave {season.id}"))
    assert season.answer == "left"


@pytest.mark.parametrize(("step", "why"), [("start", "goes on without you"), ("cancel", "season was cancelled")])
def test_a_late_answer_is_told_so(season, step, why):
    season.spring.post(f"{season.path}/join")
    season.winter.post(f"{season.path}/{step}")
    text = said_in(season.ana.reply("join"))
    assert why in text
    assert "lobby" in text
    assert "spring" not in text


def test_a_reply_from_another_address_does_nothing_and_the_answer_takes_a_join(season):
    take(season.world.service, reply_to(season.invitation, "join", From="other@example.com"))
    season.world.work()
    assert season.answer == "invited"
    assert "It came from other@example.com" in said_in(season.ana.mails[-1])
    season.ana.reply("join")
    assert season.answer == "joined"


def test_the_address_of_one_entrant_does_not_answer_for_another(season):
    forged = season.invitation["Reply-To"].replace("-2-", "-1-")
    assert not take(season.world.service, reply_to(season.invitation, "join", To=forged, In_Reply_To=None))


def test_revoking_ends_the_address_and_mails_the_invitation_afresh(season):
    spring = Correspondent(season.world, "spring")
    assert season.spring.request("DELETE", "/v1/me/links").status_code == 204
    spring.reply("join", spring.mails[0])
    assert not spring.was_taken
    assert len(spring.mails) == 2
    assert "You have joined the season" in said_in(spring.reply("join", spring.mails[1]))


def test_an_invitation_follows_its_address_to_the_account_that_moves_there(season):
    world, summer = season.world, season.world.player("summer")
    summer.post("/v1/me/address", email=season.ana.email)
    summer.request("PUT", "/v1/me/address", json={"code": Phone(world, "ana").code()})
    world.work()
    assert [each["answer"] for each in summer.get("/v1/seasons").json["seasons"]] == ["invited"]
    assert "You have joined the season" in said_in(season.ana.reply("join", season.ana.mails[-1]))


def test_the_link_in_an_invitation_lets_a_newcomer_join(season):
    Phone(season.world, "ana").open(link_in(season.invitation, "season")).tap("Join", name="Ana")
    assert season.answer == "joined"


def test_a_suspended_account_cannot_join(season):
    service = season.world.service
    moderation.suspend(service, service.store.users.by_email(season.ana.email), None, None)
    assert "suspended" in season.ana.reply("join")["Subject"]
    assert season.answer == "invited"


def test_blocking_the_organiser_by_reply_hides_the_season(season):
    assert "pills" not in said_in(season.ana.reply('block "winter"'))
    assert "no season with that id" in said_in(season.ana.reply("join", season.invitation))


@pytest.mark.parametrize(("words", "is_dead"), [("550 5.1.1 No such user", True), ("552 5.2.2 Over quota", False)])
def test_an_invitation_that_comes_back_is_sent_again_later(season, words, is_dead):
    service = season.world.service
    assert take(service, bounce_of(season.invitation, words))
    season.world.later(HOUR - 1)
    assert (len(season.ana.mails), service.store.users.by_email(season.ana.email).bouncing) == (1, is_dead)
    season.world.later(HOUR)
    season.world.later(1)
    assert [mail["Subject"] for mail in season.ana.mails] == [season.invitation["Subject"]] * 2


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("season decline {id}", "You have declined"),  # which leaves too few, and so ends it
        ("season join {id}", "You have joined"),
        ("season new Cup: me, winter", "Your new season"),
    ],
)
def test_a_mail_that_is_handled_twice_is_answered_as_the_first_time(world, monkeypatch, typed, told):
    winter, (spring, mailbox) = world.player("winter"), member(world, "spring")
    season_id = season_of(winter, [winter, spring], joining=[]).rpartition("/")[2]
    world.work()
    handled_twice(world, monkeypatch, mailbox, typed.format(id=season_id))
    [answer] = [mail for mail in mailbox.mails if "Your reply" in mail["Subject"]]
    assert told in said_in(answer)
    assert len(spring.get("/v1/seasons").json["seasons"]) <= 1 + ("new" in typed)


def test_the_start_gives_the_numbers_as_they_came_out_and_a_game_names_its_season(world):
    organiser, players = world.player("winter"), people(world, 4)
    path = season_of(organiser, players, joining=players[:3], table_size=4, games_each=1)
    mailbox, season_id = Correspondent(world, "winter"), path.rpartition("/")[2]
    mailbox.tap(ready_reply(mailbox.write(), f"season {season_id}"))
    mailbox.tap(ready_reply(mailbox.mails[-1], "season start"))
    world.later(61)
    begun, turn = players[0].mails
    assert "It has 3 players. 1 game each, at tables of 3" in said_in(begun)
    assert "being played: 1; to come: 0" in said_in(begun)
    assert 'belongs to the season "Winter league"' in said_in(turn)
    assert "Waiting for a move from p0, p1 and p2" in said_in(
        Correspondent(world, "p0").tap(ready_reply(turn, "season"))
    )


def test_the_final_standings_come_with_their_csv(season):
    season.ana.reply("name =Ana; join")
    season.spring.post(f"{season.path}/join")
    play_season(season.world, season.winter, season.path)
    season.world.work()
    [final] = [mail for mail in season.ana.mails if "Final standings" in mail["Subject"]]
    [sheet] = final.iter_attachments()
    assert "1. =Ana: points 2; 2 won of 2 games" in said_in(final)
    assert (sheet.get_filename(), sheet.get_content_type()) == (f"season-{season.id}.csv", "text/csv")
    assert sheet.get_content() == "\N{BYTE ORDER MARK}" + season.winter.get(f"{season.path}/standings.csv").text
    assert next(csv.DictReader(sheet.get_content()[1:].splitlines()))["name"] == "'=Ana"


def test_whoever_left_gets_the_final_standings_too(season):
    season.begin()
    season.ana.reply(f"season leave {season.id}")
    play_season(season.world, season.winter, season.path)
    season.world.work()
    assert sum("Final standings" in mail["Subject"] for mail in season.ana.mails) == 1
    assert "forfeited)" in said_in(season.ana.reply(f"season {season.id}"))


def test_a_cancellation_is_mailed_without_one(season):
    season.begin()
    orders(season.winter, f"season cancel {season.id}")
    season.world.work()
    assert "Any games under way go on" in said_in(season.ana.mails[-1])
    assert not list(season.ana.mails[-1].iter_attachments())


def test_a_service_that_takes_no_replies_offers_a_link_and_commands(world):
    del world.env["FOREST_INBOUND_PORT"]
    world.configure()
    season = Invited(world)
    text = said_in(season.invitation)
    assert f"forest season join {season.id}" in text
    assert link_in(season.invitation, "season")
    assert "reply" not in text.lower()


@pytest.mark.slow
def test_the_mails_of_the_largest_season_are_not_clipped(world):
    world.configure(FOREST_RATE_LIMITS="off")
    players = people(world, 40)
    for player in players:
        player.name = f"{player.name} {'Ñandú ' * 7}"[:39] + "x"
        player.patch(name=player.name)
        if player is not players[0]:
            player.patch(notices={"mail": "none"})
    path = season_of(players[0], players, table_size=4, games_each=30)
    for game in running(players[0], path)[:12]:
        finish(world, game["id"], *game["players"])
    world.work()
    answer = Correspondent(world, "p0").reply(f"season {path.rpartition('/')[2]}; ratings; lobby; games; help")
    assert "Latest results" in said_in(answer)
    assert max(len(html_of(mail).encode()) for mail in players[0].mails) < GMAIL_CLIPS_AT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hello", "setting", "yes", "final"),
    [
        ("Hello", "Season new Winter league: me, {} rated=yes", "Yes", "Final standings"),
        ("Hola", "Temporada nueva Liga de invierno: yo, {} rated=sí", "Sí", "Clasificación final"),
    ],
)
def test_two_strangers_play_a_whole_season_with_the_replies_that_their_mails_offer(world, hello, setting, yes, final):
    olga, ana = both = Correspondent(world, "olga", "Olga Ruiz"), Correspondent(world, "ana", "Ana Pérez")
    olga.reply(setting.format(ana.email), olga.write(hello))
    ana.reply(yes)
    answered = set()
    while not any(final in mail["Subject"] for mail in ana.mails):
        world.later(61)
        latest = [(each, each.mails[-1]) for each in both]
        turns = [(each, mail) for each, mail in latest if mail["Message-ID"] not in answered]
        assert turns, "the season has stalled"
        for each, mail in turns:
            answered.add(mail["Message-ID"])
            if re.search("Your turn|Te toca", mail["Subject"]):
                each.tap(ready_reply(mail, MOVES))
    assert [len(list(mail.iter_attachments())) for mail in olga.mails if final in mail["Subject"]] == [1]


@pytest.mark.parametrize("typed", ["standings", "clasificación"])
@pytest.mark.slow
def test_the_standings_can_be_asked_for_more_often_than_an_idle_reply_is_answered(season, typed):
    season.begin()
    begun = next(mail for mail in season.ana.mails if "season has begun" in mail["Subject"])
    for _time in range(12):
        assert "The season is under way" in said_in(season.ana.reply(typed, begun))
