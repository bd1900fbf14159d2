"""Lobbies whose seats change hands."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from livingforest_service.model.limits import DAY
from livingforest_service.usecases import account_orders, accounts, addresses
from tests.service.late_game import links_of, to_the_end
from tests.service.people import Correspondent, Phone, link_in, said_in
from tests.service.world import refusal

REOPEN = {"on_decline": "reopen"}


@pytest.fixture
def host(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    return world.player("winter")


def set_table(host, *guests, **more):
    view = host.post("/v1/games", players=[getattr(guest, "name", guest) for guest in guests], **more).json
    for player in (host, *(guest for guest in guests if not isinstance(guest, str))):
        player.game = view["id"]
    host.world.work()
    return view


def join(player, view):
    player.game = view["id"]
    return player.post(f"/v1/games/{view['id']}/join", invite=view["invite_url"])


def names_in(view):
    return sorted(seat["name"] for seat in view["seats"])


def test_a_link_fills_the_open_seats_and_no_more(world, host):
    view = set_table(host, "bot", open_seats=2, title=" Friday  cup ")
    assert (view["title"], view["phase"], view["open_seats"]) == ("Friday cup", "lobby", 2)
    first, *rivals = map(world.player, ("spring", "summer", "autumn"))
    assert refusal(first.post(f"/v1/games/{view['id']}/join", invite=view["invite_url"][:-1])) == (404, "not_found")
    assert [join(first, view).json[key] for key in ("open_seats", "invite_url")] == [1, None]
    assert join(first, view).json["open_seats"] == 1
    with ThreadPoolExecutor(2) as pool:
        assert sorted(answer.status_code for answer in pool.map(join, rivals, [view] * 2)) == [200, 403]
    assert (host.view()["phase"], len(host.view()["seats"]), host.view()["invite_url"]) == ("draw", 4, None)


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"players": []},
        {"players": ["bot"], "open_seats": 3},
        {"open_seats": -1},
        {"open_seats": 1, "title": "x" * 81},
    ],
)
def test_a_table_that_cannot_be_set_is_refused(host, body):
    assert refusal(host.post("/v1/games", **body)) == (422, "invalid")


def test_a_link_is_an_invitation_to_the_service_for_as_many_as_it_has_seats(world, host):
    world.configure(FOREST_SIGNUP="invited")
    link = set_table(host, open_seats=1)["invite_url"]
    first, second = (Phone(world, name).open(link) for name in ("spring", "summer"))
    for phone in (first, second):
        phone.tap("Mail me a code", email=phone.email)
    assert f"--invite {link} --code" in said_in(first.last_mail())
    first.tap("Sign in", code=first.code())
    assert "Every seat at this table is taken" in second.tap("Sign in", code=second.code()).text
    assert world.service.store.users.by_email(second.email) is None
    assert "your turn to draw" in first.tap("Join the game", name="Primavera").text
    assert names_in(host.view()) == ["Primavera", "winter"]


def test_whoever_comes_by_link_sees_no_invited_address(world, host):
    view, stranger = (
        set_table(host, "summer@example.org", "autumn@example.org", open_seats=1, options=REOPEN),
        world.player("x"),
    )
    shown = [Phone(world, "anyone").open(view["invite_url"]).text, join(stranger, view).text, stranger.play("nudge")]
    Correspondent(world, "autumn").reply("decline")
    host.play(f"cancel {host.game}")
    shown += [
        stranger.events(),
        stranger.play("games; rematch"),
        stranger.get("/v1/games").text,
        stranger.get("/v1/me/export").text,
    ]
    world.work()
    shown += map(said_in, stranger.mails)
    assert "summer@" in host.get(f"/v1/games/{host.game}").text
    assert "summer@" not in str(shown)
    assert "autumn@" not in str(shown)


def test_declining_cancels_by_default_and_with_reopen_frees_the_seat(world, host):
    guest = world.player("spring")
    set_table(host, guest)
    assert guest.post(f"/v1/games/{guest.game}/decline").json["phase"] == "cancelled"
    set_table(host, guest, "summer@example.org", options=REOPEN)
    guest.play("join")
    assert names_in(guest.play("say: sorry\ndecline; hint")["view"]) == ["s…", "winter"]
    assert "no longer have a seat" in guest.view()["detail"]
    assert guest.game not in guest.get("/v1/games").text
    world.work()
    news = said_in(host.mails[-1])
    assert "spring left the table" in news
    assert host.view()["invite_url"] in news
    assert "invite bot" in news
    assert join(guest, host.view()).status_code == 200


@pytest.mark.slow
def test_the_host_replaces_seats_a_bot_and_starts_with_those_who_have_joined(world, host):
    guest, late = world.player("spring"), Correspondent(world, "autumn")
    set_table(host, guest, "summer@example.org", open_seats=1)
    assert refusal(host.send(f"start {host.game}")) == (422, "invalid")
    host.play("replace summer@example.org with autumn@example.org; invite bot:random")
    world.work()
    invitation = late.mails[-1]
    assert "goes on without you" in said_in(world.mailbox.to("summer@example.org")[-1])
    assert refusal(host.send("invite bot")) == (422, "invalid")
    guest.play("join")
    assert refusal(host.send("start abcdefgh")) == (422, "invalid")
    view = host.play(f"start {host.game}")["view"]
    assert (view["phase"], names_in(view)) == ("draw", ["bot", "spring", "winter"])
    world.work()
    assert "no longer have a seat" in said_in(late.reply("join", invitation))
    assert Phone(world, "autumn").open(link_in(invitation, "seat")).offers("Your games")
    assert "Your turn to draw" in late.reply("new bot", invitation)["Subject"]
    world.play_out([host, guest])
    assert len(host.get(f"/v1/games/{host.game}/record").json["entropy"]) == 3


@pytest.mark.parametrize("order", ["invite a@example.org", "replace 2", "title Mine", "start {}", "cancel {}"])
def test_only_the_host_decides_who_plays(world, host, order):
    guest = world.player("spring")
    set_table(host, guest, "bot", open_seats=1)
    before = guest.play("join")["view"]
    assert refusal(guest.send(order.format(guest.game))) == (403, "forbidden")
    assert (guest.view(), world.service.store.users.by_email("a@example.org")) == (before, None)


def test_someone_taken_off_cannot_come_back_by_the_link_and_their_old_mail_is_not_the_next_guests(world, host):
    guest = world.player("spring")
    view = set_table(host, guest, open_seats=1)
    invitation = guest.mails[-1]
    host.play("replace spring with summer@example.org")
    assert refusal(join(guest, view)) == (403, "forbidden")
    Correspondent(world, "spring").reply("join", invitation)
    assert [seat["joined"] for seat in host.view()["seats"]] == [True, False]


def test_a_refused_replacement_keeps_the_guest(host):
    set_table(host, "summer@example.org")
    assert refusal(host.send("replace 1 with nobody")) == (422, "invalid")
    assert names_in(host.view()) == ["summer@example.org", "winter"]


def test_a_lobby_that_nobody_fills_expires_two_weeks_after_its_last_change(world, host):
    view = set_table(host, open_seats=2)
    world.later(10 * DAY)
    join(world.player("spring"), view)
    world.later(13 * DAY)
    assert host.view()["phase"] == "lobby"
    assert f"start {host.game}" in said_in(host.mails[-1])
    world.later(DAY)
    assert host.view()["phase"] == "cancelled"
    assert Phone(world, "late").open(view["invite_url"]).offers("Your games")


@pytest.mark.parametrize("has_left", [True, False])
def test_a_guest_who_deletes_their_account_leaves_the_lobby_standing_and_no_name_in_it(world, host, has_left):
    guest = world.player("spring")
    join(guest, set_table(host, open_seats=2, options=REOPEN))
    guest.play("decline; say: from spring" if has_left else "say: from spring")
    guest.request("DELETE", "/v1/me")
    assert (host.view()["phase"], host.view()["open_seats"]) == ("lobby", 2)
    assert "spring" not in str(host.events())


def test_a_title_stays_text_and_goes_with_its_hosts_account(world, host):
    guest, title = world.player("spring"), '<b>"x"; draw {{7*7}}'
    set_table(host, guest, title=title)
    assert title not in guest.mails[-1]["Subject"]
    guest.play("join")
    world.later(60)
    assert title in guest.mails[-1]["Subject"]
    phone = Phone(world, "spring").sign_in()
    for html in (phone.page.text, phone.tap(title).page.text, guest.mails[-1].get_body(("html",)).get_content()):
        assert '<b>"x' not in html
    host.request("DELETE", "/v1/me")
    assert guest.view()["title"] is None


def test_a_repeat_sets_one_table_and_another_title_is_another_request(host):
    first = host.post("/v1/games", key="k", open_seats=1, title="A").json
    assert host.post("/v1/games", key="k", open_seats=1, title="A").json["id"] == first["id"]
    assert refusal(host.post("/v1/games", key="k", open_seats=1, title="B")) == (422, "key_reused")
    assert len({host.post("/v1/me/orders", key="n", orders="new bot").json["new_game"] for _ in range(2)}) == 1


def test_an_invitees_chat_and_rematch_show_no_address_to_whoever_came_by_link(world, host):
    stranger, invitee = world.player("x"), Correspondent(world, "secret")
    join(stranger, set_table(host, "secret@example.org", open_seats=1))
    invitation = invitee.mails[-1]
    invitee.reply("say: maybe later")
    host.play(f"cancel {host.game}")
    invitee.reply("rematch", invitation)
    shown = str(
        [
            *map(said_in, stranger.mails),
            *(mail["Subject"] for mail in stranger.mails),
            stranger.get("/v1/me/export").text,
        ]
    )
    assert "maybe later" in shown
    assert "invites you" in shown
    assert "secret" not in shown


def test_a_refused_message_makes_no_account_and_no_name(world, host):
    users, invitee = world.service.store.users, Correspondent(world, "ana", "Ana Pérez")
    set_table(host, invitee.email)
    invitation = invitee.mails[-1]
    assert host.send("invite zed@example.org; start wrongone").status_code == 422
    assert host.send("invite zed@example.org; invite zed@example.org").status_code == 422
    for typed in ("name Ana; new bot turn_limit=9x", "join; timezone Mars"):
        assert "Refused" in said_in(invitee.reply(typed, invitation))
    page = Phone(world, "ana").open(link_in(invitation, "seat") + "?lang=es")
    host.play("replace 1")
    assert page.tap("Unirme", name="Not Ana").status == 404
    ana = users.by_email(invitee.email)
    assert (users.by_email("zed@example.org"), ana.name, ana.locale) == (None, None, "en")


def test_the_second_try_of_a_reply_that_leaves_the_table_does_the_rest_of_it(world, host, monkeypatch):
    guest = world.player("spring")
    set_table(host, guest, options=REOPEN)
    with monkeypatch.context() as broken:
        broken.setattr(account_orders, "change_account", None)
        with pytest.raises(AssertionError, match="a job failed"):
            Correspondent(world, "spring").reply("decline; away 7d")
    world.redis.delete("rq:failed:resolve")
    world.later(10)
    assert guest.get("/v1/me").json["away_until"]
    assert "You have left the table" in said_in(guest.mails[-1])


def test_a_guest_who_has_left_the_rematch_is_told_so_and_the_title_goes_with_its_writer(world, host):
    guest = world.player("spring")
    set_table(host, guest, options=REOPEN, title="Cup")
    guest.play("join")
    to_the_end(world, guest.game)
    second = guest.play("rematch")["view"]["rematch"]
    host.post(f"/v1/games/{second}/orders", orders="decline; say: busy")
    assert refusal(host.send("rematch; say: wait")) == (403, "forbidden")
    assert host.get("/v1/me/export").json["said_in_lobbies_left"] == [{"game": second, "text": "busy"}]
    host.request("DELETE", "/v1/me")
    assert [game["title"] for game in guest.get("/v1/games").json["games"]] == [None, None]


def test_the_host_is_told_when_only_open_seats_are_left(world, host):
    guest = world.player("spring")
    set_table(host, guest, open_seats=1)
    guest.play("join")
    world.work()
    assert f"start {host.game}" in said_in(host.mails[-1])


def test_no_guest_can_wear_a_table_out(world, host):
    guest, view = world.player("spring"), set_table(host, open_seats=2, options=REOPEN)
    for _ in range(4):
        join(guest, view)
        assert (
            "You have left the table"
            in Phone(world, "spring").open(links_of(guest)["seat"]).tap("Leave the table").text
        )
    assert refusal(join(guest, view)) == (403, "forbidden")


def test_moving_to_an_address_that_is_invited_to_your_own_table_frees_that_seat(world, host):
    guest = world.player("spring")
    set_table(host, guest, "new@example.org")
    guest.play("join")
    addresses.change(world.service, accounts.named(world.service, "spring"), "new@example.org")
    assert (host.view()["phase"], host.view()["open_seats"]) == ("lobby", 1)


@pytest.mark.parametrize("at_once", [True, False])
def test_an_invitation_does_not_tell_whose_an_address_is(world, host, at_once):
    guest = world.player("spring")

    def seen(name):
        address = f"{name}@example.org"
        set_table(host, guest, *[address] * at_once)
        answers = [] if at_once else [host.play(f"invite {address}")["notes"]]
        answers += [guest.play("join")["view"]["seats"], host.play("replace 2")["notes"], host.events()]
        world.work()
        return str(answers).replace(address, "")

    assert seen("spring") == seen("nobody")
