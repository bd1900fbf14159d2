"""A player who blocks another gets no chat or invitation from them, and the other cannot tell."""

import pytest

from livingforest_service.model import limits
from livingforest_service.store.tables import Tables
from tests.service.hosts import run
from tests.service.late_game import to_the_end
from tests.service.pages import Visitor, words
from tests.service.people import Correspondent, Phone, said_in
from tests.service.test_following import meanwhile
from tests.service.test_webhooks import mock  # noqa: F401 (a fixture)
from tests.service.world import refusal, text_of


def order(player, orders):
    return player.post("/v1/me/orders", orders=orders)


def blocked_by(player):
    return player.get("/v1/me").json["blocked"]


def chat_of(player):
    return [event["text"] for event in player.events() if event["type"] == "said"]


def games_of(player):
    return [game["id"] for game in player.get("/v1/games").json["games"]]


@pytest.fixture
def pair(world):
    """Winter has blocked spring."""
    winter, spring = world.player("winter"), world.player("spring")
    assert order(winter, "block Spring").json["account"]["blocked"] == ["spring"]
    return winter, spring


def test_their_chat_is_in_no_event_page_mail_or_export_and_others_still_get_it(world):
    me, pest, friend = world.table("winter", "spring", "summer")
    pest.play("say: rude before")
    me.play(f"block {pest.name}")
    pest.play("say: rude after")
    friend.play("say: kind")
    world.later(61)
    export = me.get("/v1/me/export")
    for seen in (str(me.events()), words(Visitor(me).get()), said_in(me.mails[-1]), export.text):
        assert ("kind" in seen, "rude" in seen) == (True, False)
    assert export.json["account"]["blocked"] == [pest.name]
    assert chat_of(friend) == chat_of(pest) == ["rude before", "rude after", "kind"]


def test_no_event_changes_its_number_and_the_blocked_player_sees_no_change(world):
    me, pest = world.table("winter", "spring")
    pest.play("say: rude")
    me.play("say: enough")
    before, theirs = me.events(), (pest.view(), pest.events())
    me.play(f"block {pest.name}")
    assert me.events() == [*before[:-2], before[-1]]
    assert me.events(after=before[-2]["n"]) == before[-1:]
    assert (pest.view(), pest.events()) == theirs
    me.play(f"unblock {pest.name}")
    assert me.events() == before


def test_after_a_game_neither_their_talk_nor_their_rematch_arrives(world, mock):  # noqa: F811
    world.configure(FOREST_WEBHOOK_PRIVATE="on")
    me, pest = world.table("winter", "spring")
    to_the_end(world, me.game)
    world.work()
    me.patch(notices={"webhook": {"url": mock.url}})
    mails = len(me.mails)
    pest.play("say: rude")
    order(me, f"block {pest.name}")
    rematch = pest.play("rematch; say: ruder")["view"]["rematch"]
    world.later(61)
    assert (len(me.mails), mock.posts, chat_of(me), games_of(me)) == (mails, [], [], [me.game])
    assert rematch not in str([me.view(), me.events()])
    assert me.play("rematch")["view"]["rematch"] == rematch
    assert rematch in games_of(me)


@pytest.mark.parametrize("who", ["winter", "winter@example.org"])
@pytest.mark.parametrize(
    "then",
    ["nudge", "cancel {game}", "replace 1", "replace 1 with {who}", "replace 1; invite {who}; replace 2", "title Rude"],
)
def test_nothing_that_they_do_as_a_host_arrives(world, pair, who, then):
    winter, spring = pair
    spring.game = spring.post("/v1/games", players=[who], title="Rude").json["id"]
    world.work()
    assert [(seat["name"], seat["joined"]) for seat in spring.view()["seats"]] == [("spring", True), (who, False)]
    spring.play(then.format(game=spring.game, who=who))
    world.work()
    world.later(15 * limits.DAY)
    assert (winter.mails, games_of(winter)) == ([], [])


def test_nor_does_the_end_of_their_lobby_when_they_delete_their_account(world, pair):
    winter, spring = pair
    spring.post("/v1/games", players=["winter"])
    spring.request("DELETE", "/v1/me")
    world.work()
    assert (winter.mails, games_of(winter), blocked_by(winter)) == ([], [], [])


def test_at_a_friends_table_their_nudge_and_chat_are_kept_away(world, pair):
    (winter, spring), summer = pair, world.player("summer")
    winter.game = spring.game = summer.post("/v1/games", players=["winter", "spring"]).json["id"]
    world.work()
    spring.play("join; nudge; say: rude")
    world.work()
    assert (len(winter.mails), games_of(winter), chat_of(winter)) == (1, [winter.game], [])


def test_their_title_is_left_out_of_a_friends_rematch(world):
    players = {player.name: player for player in world.table("spring", "winter", "summer")}
    players["spring"].play("title Rude")
    to_the_end(world, players["spring"].game)
    order(winter := players["winter"], "block spring")
    players["summer"].play("rematch")
    world.work()
    assert "summer invites you" in " ".join(map(said_in, winter.mails))
    assert "Rude" not in str([winter.get("/v1/games").json, *map(said_in, winter.mails)])
    assert players["summer"].get("/v1/games").json["games"][0]["title"] == "Rude"


def test_an_invitation_leaves_the_list_with_a_block_and_returns_without_it(world):
    winter, spring = world.player("winter"), world.player("spring")
    with meanwhile(Tables, "create", lambda: order(winter, "block spring")):
        game = spring.post("/v1/games", players=["winter"]).json["id"]
    assert games_of(winter) == []
    order(winter, "desbloquear a spring")
    assert games_of(winter) == [game]
    order(winter, "bloquear a spring")
    assert games_of(winter) == []


def test_a_block_follows_the_account_and_not_its_name(world, pair):
    winter, spring = pair
    spring.patch(name="Ana Pérez")
    run(world, "user", "rename", world.player("summer").name, "spring")
    spring.post("/v1/games", players=["winter"])
    assert (blocked_by(winter), games_of(winter)) == (["Ana Pérez"], [])
    assert order(winter, "unblock ana pérez").json["account"]["blocked"] == []


def test_a_player_is_found_by_the_name_that_a_finished_game_shows(world):
    me, pest = world.table("winter", "spring")
    to_the_end(world, me.game)
    pest.patch(name="Other")
    assert order(me, f"block {pest.name}").json["account"]["blocked"] == ["Other"]


def test_someone_with_no_account_blocks_a_stranger_as_the_invitation_says(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    spring, ana = world.player("spring"), Correspondent(world, "ana")
    spring.post("/v1/games", players=[ana.email])
    world.work()
    assert 'block "spring"' in said_in(ana.mails[-1])
    assert "You have blocked spring" in said_in(ana.reply("block spring"))
    spring.post("/v1/games", players=[ana.email])
    world.work()
    assert len(ana.mails) == 2


def test_prose_in_a_reply_blocks_nobody_and_the_order_does(world):
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_RATE_LIMITS="off")
    for name in ("him", "her", "them", "él", "your move", "Ana"):
        run(world, "user", "add", name, f"{name.encode().hex()}@example.org")
    me, other = world.table("winter", "spring")
    world.later(61)
    mail, turn_mail = Correspondent(world, me.name), me.mails[-1]
    for prose in (
        *("Block him if you can", "I'll block your move", "Block him", "block her!", "Block them", "Block your move"),
        *("Block Ana if you can", "Block Ana?", "I will block Ana", "Don't block Ana", "Block Ana next turn"),
        *("Voy a bloquear a Ana", "Bloquear a él", "Bloquea a Ana", "Bloquear a Ana si puedes", "say: block Ana"),
        *("Hi Carla. Ana is about to win. Block Ana. Good luck", "say: Carla, she is about to win.\nBlock Ana!"),
    ):
        mail.reply(prose, turn_mail)
        assert blocked_by(me) == [], prose
    mail.reply("draw\n\nBlock him if you can\n\nMarta\n\nBlock 12 Main Road", turn_mail)
    assert (len(me.seat()["line"]), blocked_by(me)) == (1, [])
    mail.reply("Bloquear a Ana\n\nGracias", turn_mail)
    assert blocked_by(me) == ["Ana"]
    mail.reply(f"draw\nblock {other.name}", turn_mail)
    assert blocked_by(me) == ["Ana", other.name]


def test_a_seat_link_leads_to_signing_in_and_then_any_name_can_be_blocked(world):
    me, pest = world.table("winter", "spring")
    pest.patch(name="x; resign # y")
    seat = Visitor(me)
    assert seat.send(block="x; resign # y").status_code == 403
    phone = Phone(world, me.name).open(seat.link).tap("To block someone").tap("Mail me a code", email=me.email)
    phone.tap("Sign in", code=phone.code()).tap("Block x;")
    assert blocked_by(me) == ["x; resign # y"]
    phone.tap("Unblock x;")
    assert blocked_by(me) == []


def test_only_another_player_can_be_blocked_and_an_address_tells_nothing(world):
    winter, spring = world.player("winter"), world.player("spring")
    winter.game = winter.post("/v1/games", players=[spring.email, "bot"]).json["id"]
    for name in ("winter", "nobody", "bot", spring.email):
        assert refusal(winter.send(f"block {name}")) == (422, "invalid")
    assert refusal(winter.send("block")) == (400, "unreadable")


def test_the_list_has_a_limit_towards_which_deleted_accounts_do_not_count(world, pair, monkeypatch):
    monkeypatch.setattr(limits, "BLOCKED_PLAYERS", 1)
    (winter, spring), _summer = pair, world.player("summer")
    assert "at most 1 players" in order(winter, "block summer").json["detail"]
    spring.request("DELETE", "/v1/me")
    assert order(winter, "block summer").json["account"]["blocked"] == ["summer"]


def test_two_blocks_at_once_both_count(world):
    winter, _spring, _summer = map(world.player, ("winter", "spring", "summer"))
    with meanwhile(type(world.service.store.users), "update", lambda: order(winter, "block summer")):
        order(winter, "block spring")
    assert blocked_by(winter) == ["spring", "summer"]


def test_news_of_a_blocked_player_is_not_mailed(world):
    me, pest = world.table("winter", "spring")
    me.play(f"block {pest.name}")
    pest.play("away 2d")
    world.work()
    assert me.mails == []


@pytest.mark.parametrize("name", ["Tea with milk", "dan and ana", "Ana Pérez García de la Fuente y Sotomayor"[:40]])
def test_the_order_that_an_invitation_offers_blocks_any_host(world, name):
    world.configure(FOREST_INBOUND_PORT=2525)
    host, guest = world.player("spring"), Correspondent(world, "guest")
    host.patch(name=name)
    host.post("/v1/games", players=[guest.email])
    world.work()
    (offered,) = [line for line in text_of(guest.mails[-1]).splitlines() if line.strip().startswith("block ")]
    assert "You have blocked" in said_in(guest.reply(offered.strip()))
