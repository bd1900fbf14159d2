"""A suspended account can do nothing, hears nothing, and holds nobody up."""

import pytest

from livingforest_service.errors import Problem
from livingforest_service.model.limits import DAY
from livingforest_service.model.tables import attendance
from livingforest_service.store.tables import Tables
from livingforest_service.usecases import following, games
from tests.service.hosts import run
from tests.service.late_game import to_the_end
from tests.service.pages import Visitor, words
from tests.service.people import Correspondent, Phone, link_in, said_in
from tests.service.test_following import meanwhile
from tests.service.test_webhooks import mock  # noqa: F401 (a fixture)
from tests.service.world import refusal

WHY = 'suspended, and bots play your seats. The reason given is "spam". To have it restored, ask host@example.net.'


def suspend(world, who):
    run(world, "user", "suspend", who, "--reason", "spam", "--contact", "host@example.net")


def restore(world, who):
    run(world, "user", "restore", who)


def test_a_bot_plays_the_seat_until_the_account_is_restored(world):
    first, second = world.table("winter", "spring")
    suspend(world, first.name)
    world.work()
    assert second.view()["waiting_for"] == [1]
    assert f"given the seat of {first.name} to a bot" in words(Visitor(second).get())
    assert "suspend" not in str([second.view(), second.events(), said_in(second.mails[-1])])
    restore(world, first.name)
    second.play("draw; stop")
    world.work()
    world.later(61)
    assert (first.seat()["bot"], first.view()["your_turn"]) == (None, True)
    assert "your turn to act" in said_in(first.mails[-1])


@pytest.mark.parametrize("left", ["resigned", "replaced"])
def test_restoring_gives_back_no_seat_that_was_lost_otherwise(world, left):
    first, _second = world.table("winter", "spring")
    world.edit(first.game, lambda table: attendance.hand_to_bot(table, table.members[0], left))
    suspend(world, first.name)
    restore(world, first.name)
    assert first.seat()["left"] == left


def test_a_seat_that_is_replaced_during_a_suspension_is_not_given_back(world):
    first, _second = world.table("winter", "spring")
    suspend(world, first.name)
    run(world, "game", "replace", first.game, first.name)
    restore(world, first.name)
    assert first.seat()["left"] == "removed"


def test_a_token_is_told_why_in_its_own_language(world):
    first, second = world.table("winter", "spring")
    second.patch(language="es")
    suspend(world, first.name)
    run(world, "user", "suspend", second.name)
    for answer in (first.get("/v1/me"), first.send("say: hi"), first.request("DELETE", "/v1/me")):
        assert refusal(answer) == (403, "forbidden")
        assert WHY in answer.json["detail"]
    assert "está suspendida" in second.get("/v1/games").json["detail"]


def test_a_held_request_is_refused_once_it_ends(world):
    first, _second = world.table("winter", "spring")
    with meanwhile(games, "view", lambda: suspend(world, first.name)):
        assert refusal(first.get(f"/v1/games/{first.game}?wait=1")) == (403, "forbidden")


def test_a_browser_and_its_links_are_told_why_and_onlookers_are_not(world):
    first, second = world.table("winter", "spring")
    phone, seat, watch = Phone(world, first.name).sign_in(), Visitor(first), Visitor(first, "watch")
    fields = seat.fields()
    world.later(61)
    unsubscribe = first.mails[-1]["List-Unsubscribe"].strip("<>")
    suspend(world, first.name)
    for path in ("/", "/account", "/new", f"/games/{first.game}", seat.path, unsubscribe):
        assert (phone.open(path).status, WHY in phone.text) == (403, True), path
    assert WHY in words(seat.get())
    assert WHY in words(seat.client.post(seat.path, data=fields | {"say": "hi"}))
    assert "said" not in [event["type"] for event in second.events()]
    assert (watch.get().status_code, "suspended" in watch.get().text) == (404, False)
    phone.tap("Sign in to another account").tap("Mail me a code", email=second.email)
    assert f"Hello, {second.name}" in phone.tap("Sign in", code=phone.code(second.email)).text


def test_signing_in_is_refused_only_to_whoever_has_the_code(world):
    winter, phone = world.player("winter"), Phone(world, "winter")
    suspend(world, "winter")
    asked = [world.anyone.post("/v1/login", email=email) for email in (winter.email, "nobody@example.org")]
    assert (asked[0].status_code, asked[0].json) == (asked[1].status_code, asked[1].json)
    assert refusal(world.anyone.post("/v1/tokens", email=winter.email, code="0")) == (401, "unauthenticated")
    assert WHY in world.anyone.post("/v1/tokens", email=winter.email, code=phone.code()).json["detail"]
    assert WHY in phone.sign_in().text
    assert WHY in phone.open(link_in(winter.mails[-1], "sign-in")).tap("Sign in").text
    assert WHY in phone.open(run(world, "user", "link", "winter").stdout.strip()).tap("Sign in").text


def test_a_reply_does_nothing_and_is_told_why(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    first, second = world.table("winter", "spring")
    world.later(61)
    mail, turn_mail = Correspondent(world, first.name), first.mails[-1]
    suspend(world, first.name)
    for answer in (mail.reply("say: hi", turn_mail), mail.write(), mail.reply("new bot")):
        assert WHY in said_in(answer)
        assert "/seat/" not in said_in(answer)
    assert "said" not in [event["type"] for event in second.events()]
    restore(world, first.name)
    assert len(first.get("/v1/games").json["games"]) == 1


def test_no_notice_goes_by_mail_or_webhook_even_if_it_was_owed_already(world, mock):  # noqa: F811
    world.configure(FOREST_WEBHOOK_PRIVATE="on")
    first, second = world.table("winter", "spring")
    first.patch(notices={"webhook": {"url": mock.url}})
    first.post("/v1/games", open_seats=1)
    second.play("nudge; away 1d")
    suspend(world, first.name)
    world.later(DAY)
    assert (first.mails, mock.posts) == ([], [])


def test_its_lobby_is_cancelled_and_its_invitations_are_declined(world):
    winter, spring = world.player("winter"), world.player("spring")
    hosted = spring.post("/v1/games", players=["winter"]).json["id"]
    invited = winter.post("/v1/games", players=["spring"], options={"on_decline": "reopen"}).json["id"]
    suspend(world, "spring")
    assert winter.get(f"/v1/games/{hosted}").json["phase"] == "cancelled"
    assert winter.get(f"/v1/games/{invited}").json["open_seats"] == 1
    assert "cannot be invited" in winter.post("/v1/games", players=["spring"]).json["detail"]
    assert winter.post("/v1/games", players=[spring.email]).json["phase"] == "lobby"


def test_a_lobby_that_it_had_joined_begins_with_a_bot_and_keeps_the_seat(world):
    winter, spring, summer = map(world.player, ("winter", "spring", "summer"))
    spring.game = summer.game = winter.post("/v1/games", players=["spring", "summer"]).json["id"]
    spring.play("join")
    suspend(world, "spring")
    seats = summer.play("join")["view"]["seats"]
    assert [seat["name"] for seat in seats if seat["bot"]] == ["spring"]
    restore(world, "spring")
    assert spring.moves() == ["draw"]


def test_a_rematch_has_a_bot_in_its_place(world):
    first, second = world.table("winter", "spring")
    to_the_end(world, first.game)
    suspend(world, second.name)
    view = first.get(f"/v1/games/{first.play('rematch')['view']['rematch']}").json
    assert (view["phase"], {seat["name"] for seat in view["seats"]}) == ("draw", {first.name, "bot"})


def test_a_worker_finishes_a_suspension_that_was_cut_short(world):
    first, second = world.table("winter", "spring")

    def crash():
        raise RuntimeError

    with meanwhile(following, "follow", crash), pytest.raises(RuntimeError):
        suspend(world, first.name)
    assert not second.view()["seats"][0]["bot"]
    world.later(10)
    assert second.view()["seats"][0]["bot"]


def test_a_request_that_was_under_way_leaves_it_no_seat(world):
    first, second = world.table("winter", "spring")
    world.edit(first.game, lambda table: attendance.hand_to_bot(table, table.members[0], "replaced"))
    with meanwhile(Tables, "commit", lambda: suspend(world, first.name)):
        first.play("back")
    assert second.view()["seats"][0]["bot"]
    with meanwhile(Tables, "create", lambda: suspend(world, second.name)):
        assert all(seat["bot"] for seat in second.post("/v1/games", players=["bot"]).json["seats"])


def test_a_repeat_keeps_the_reason_and_a_reason_must_be_printable(world):
    winter = world.player("winter")
    suspend(world, "winter")
    run(world, "user", "suspend", "winter")
    with pytest.raises(Problem, match="printable"):
        run(world, "user", "suspend", "winter", "--reason", "\x1b[2J")
    assert WHY in winter.get("/v1/me").json["detail"]
