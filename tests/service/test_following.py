"""An account and its tables agree, whichever request is slow or cut short."""

from contextlib import contextmanager

import pytest

from livingforest_service.model.limits import DAY
from livingforest_service.store import codec, keys
from livingforest_service.store.backup.taking import Taking
from livingforest_service.store.tables import Tables
from livingforest_service.store.users import Users
from livingforest_service.usecases import following, heartbeat
from tests.service.people import Correspondent, Phone, link_in
from tests.service.test_backup import restore_afresh, taken


@contextmanager
def meanwhile(owner, method, act):
    """`act` happens just before the next call of a method."""
    original = getattr(owner, method)

    def interrupted(*arguments, **keywords):
        setattr(owner, method, original)
        act()
        return original(*arguments, **keywords)

    setattr(owner, method, interrupted)
    try:
        yield
        assert getattr(owner, method) is original, "It was never called."
    finally:
        setattr(owner, method, original)


def order(player, orders):
    assert player.post("/v1/me/orders", orders=orders).status_code == 200


def timeouts(world, player):
    world.later(4 * DAY)
    return [event["name"] for event in player.events() if event["type"] == "timed_out"]


def all_stored(world):
    """Every game, history and account, unpacked."""
    found = [key.decode() for key in world.redis.scan_iter("forest:email:*")]
    for family in (keys.TABLE, keys.USER):
        found += [codec.unpack(world.redis.get(key)) for key in world.redis.scan_iter(family("*"))]
    found += [codec.unpack_events(world.redis.lrange(key, 0, -1)) for key in world.redis.scan_iter(keys.LOG("*"))]
    return repr(found)


@pytest.mark.parametrize(
    ("slow", "quick", "is_away"),
    [
        (lambda player: order(player, "back"), "away 7d", True),
        (lambda player: order(player, "away 7d"), "back", False),
        (lambda player: player.patch(name="ana"), "away 7d", True),
    ],
)
def test_a_slow_change_does_not_undo_a_later_one_at_the_tables(world, slow, quick, is_away):
    player, other = world.table("winter", "spring")
    with meanwhile(Tables, "ids_of", lambda: order(player, quick)):
        slow(player)
    assert bool(player.get("/v1/me").json["away_until"]) == is_away
    assert len(timeouts(world, other)) == (1 if is_away else 2)


def test_a_change_that_lands_while_a_table_is_being_written_is_not_overwritten(world):
    player, other = world.table("winter", "spring")
    user = world.service.store.users.by_name(player.name)

    def leave_without_telling_the_tables():
        world.service.store.users.update(user.id, lambda stored: stored.apply({"away_until": world.time + 7 * DAY}))

    with meanwhile(Tables, "_write", leave_without_telling_the_tables):
        player.patch(name="ana")
    assert timeouts(world, other) == [other.name]


def test_someone_who_goes_away_while_joining_is_away_at_that_table(world):
    host, guest = world.player("winter"), world.player("spring")
    host.game = host.post("/v1/games", players=["spring"]).json["id"]
    with meanwhile(Tables, "commit", lambda: order(guest, "away 7d")):
        guest.post(f"/v1/games/{host.game}/join")
    assert timeouts(world, host) == ["winter"]


def test_a_worker_finishes_what_a_request_that_died_has_left(world, monkeypatch):
    player, other = world.table("winter", "spring")
    with monkeypatch.context() as dying:
        dying.setattr(following, "follow", None)
        assert player.post("/v1/me/orders", orders="away 7d").status_code == 500
    world.later(6)
    assert timeouts(world, other) == [other.name]
    with monkeypatch.context() as dying:
        dying.setattr(following, "follow", None)
        assert player.request("DELETE", "/v1/me").status_code == 500
    assert player.get("/v1/me").status_code == 401
    world.later(6)
    assert player.name not in all_stored(world)
    assert other.view()["seats"][0]["bot"]


def test_an_invitation_during_a_deletion_keeps_no_name(world):
    host, guest = world.player("winter"), world.player("spring")
    with meanwhile(Tables, "create", lambda: guest.request("DELETE", "/v1/me")):
        assert host.post("/v1/games", players=["spring"]).json["phase"] == "cancelled"
    assert "spring" not in all_stored(world)
    assert len(list(world.redis.scan_iter(keys.GAMES_OF("*")))) == 1


def days_pass(world, days):
    world.work()
    world.later(days * DAY)
    world.redis.delete(keys.BEATS())  # or they would count as downtime
    heartbeat.tick(world.service)
    world.redis.delete(keys.BEATS())
    world.work()


def test_an_address_that_never_joins_is_erased_and_nobody_learns_whether_it_has_a_player(world):
    host, known = world.player("winter"), world.player("spring")
    host.game = host.post("/v1/games", players=["stranger@example.org", known.email]).json["id"]
    days_pass(world, 14)
    days_pass(world, 29)
    assert "stranger@example.org" in str(host.view())
    days_pass(world, 1)
    assert [seat["name"] for seat in host.view()["seats"]] == ["winter", "(deleted)", "(deleted)"]
    days_pass(world, 1)
    assert "stranger" not in all_stored(world)
    assert known.get("/v1/me").status_code == 200


def test_the_address_of_a_guest_who_was_replaced_leaves_a_game_that_goes_on(world):
    host = world.player("winter")
    host.game = host.post("/v1/games", players=["stranger@example.org"], options={"turn_limit": "none"}).json["id"]
    host.play("replace stranger@example.org with bot")
    assert "stranger" in all_stored(world)
    days_pass(world, 32)
    assert "stranger" not in all_stored(world)
    assert host.view()["phase"] == "draw"


def test_an_address_is_kept_while_it_is_invited_or_signed_in_and_its_wish_for_no_mail_for_longer(world):
    host, stranger, phone = world.player("winter"), Correspondent(world, "stranger"), Phone(world, "nameless")
    phone.sign_in()
    host.post("/v1/games", players=[stranger.email])
    world.work()
    world.anyone.request("POST", "/" + link_in(stranger.mails[0], "mail/unsubscribe").split("/", 3)[3])
    days_pass(world, 14)
    days_pass(world, 25)
    host.post("/v1/games", players=[stranger.email])
    days_pass(world, 14)
    assert world.service.store.users.by_email(stranger.email)
    days_pass(world, 32)
    assert "stranger" not in all_stored(world)
    assert world.service.store.users.by_email(phone.email)
    host.post("/v1/games", players=[stranger.email])
    world.work()
    assert len(stranger.mails) == 1


def test_a_lobby_that_an_earlier_release_cancelled_is_forgotten_too(world):
    host, known = world.player("winter"), world.player("spring")
    host.game = host.post("/v1/games", players=[known.email]).json["id"]
    host.post(f"/v1/games/{host.game}/cancel")
    assert world.redis.delete(keys.OWED("bots"))
    days_pass(world, 32)
    assert [seat["name"] for seat in host.view()["seats"]] == ["winter", "(deleted)"]


def test_an_address_that_is_invited_as_it_is_being_erased_stays(world):
    host = world.player("winter")
    host.post("/v1/games", players=["stranger@example.org"])
    days_pass(world, 14)
    with meanwhile(Users, "_erase", lambda: host.post("/v1/games", players=["stranger@example.org"])):
        days_pass(world, 32)
    assert host.get("/v1/games").json["games"][0]["phase"] == "lobby"


@pytest.mark.parametrize("before", ["_open_games", "_receipts"])
@pytest.mark.parametrize("is_whole", [True, False])
def test_tables_agree_with_an_account_that_changed_during_their_backup(world, before, is_whole):
    player, other = world.table("winter", "spring")
    users, away = world.service.store.users, {"away_until": world.time + 7 * DAY}

    def leave():
        if is_whole:
            order(player, "away 7d")
        else:
            users.update(users.by_name(player.name).id, lambda stored: stored.apply(away))

    with meanwhile(Taking, before, leave):
        restore_afresh(world, taken(world))
    world.work()
    assert timeouts(world, other) == [other.name]


def test_tables_forget_an_account_that_was_deleted_during_their_backup(world):
    player, _other = world.table("winter", "spring")
    users = world.service.store.users
    with meanwhile(Taking, "_open_games", lambda: users.delete(users.by_name(player.name).id)):
        restore_afresh(world, taken(world))
    world.work()
    assert player.name not in all_stored(world)
