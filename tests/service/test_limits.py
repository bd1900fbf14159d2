from concurrent.futures import ThreadPoolExecutor

import pytest

from livingforest_service.model import limits
from tests.service.world import refusal
from tests.support import wait_until

LIMITED = (429, "rate_limited")


@pytest.fixture
def lowered(world, monkeypatch):
    def lower(**values):
        for name, value in values.items():
            monkeypatch.setattr(limits, name, value)
        world.configure()

    return lower


def new_game(player, *guests, key=None):
    return player.post("/v1/games", players=list(guests or ["bot:random"]), key=key)


def test_requests_are_limited_for_each_account_for_a_minute(world, lowered):
    lowered(REQUESTS=(2, 60))
    winter, spring = world.player("winter"), world.player("spring")
    answers = [player.get("/v1/me") for player in (winter, winter, winter, spring)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    world.time += int(answers[2].headers["Retry-After"])
    assert winter.get("/v1/me").status_code == 200
    world.configure(FOREST_RATE_LIMITS="off")
    assert {winter.get("/v1/me").status_code for _ in range(4)} == {200}


def test_open_games_are_limited_and_neither_invitations_nor_repeats_count(world, lowered):
    lowered(OPEN_GAMES=2)
    winter, spring = world.player("winter"), world.player("spring")
    invitation = new_game(spring, "winter").json["id"]
    games = [new_game(winter, key=key).json["id"] for key in "abb"]
    assert refusal(new_game(winter)) == refusal(winter.post(f"/v1/games/{invitation}/join")) == LIMITED
    winter.post(f"/v1/games/{games[0]}/cancel")
    assert winter.post(f"/v1/games/{invitation}/join").status_code == 200


def test_a_host_can_invite_only_so_many_a_day(world, lowered):
    lowered(INVITATIONS_SENT=((2, 86400),))
    winter = world.player("winter")
    assert [new_game(winter, f"{name}@example.net").status_code for name in "abc"] == [201, 201, 429]
    assert new_game(winter).status_code == 201


def test_many_hosts_cannot_flood_one_mailbox_by_any_of_its_spellings(world):
    for number in range(12):
        host = world.player(f"host{number}")
        host.game = new_game(host, f"f.lor+{number}@example.net").json["id"]
        host.play("nudge")
        world.work()
    assert len(world.mailbox.messages) == 5
    for number in range(7):
        world.anyone.post("/v1/login", email=f"f.lor+{number}@example.net")
    world.work()
    assert len(world.mailbox.messages) == 10


def test_an_invitation_that_waits_out_an_outage_counts_once(world):
    world.mailbox.stop()
    new_game(world.player("winter"), "flor@example.net")
    for _ in range(8):
        world.later(900)
    world.mailbox.start()
    world.later(900)
    assert len(world.mailbox.messages) == 1


def test_coming_and_going_cannot_flood_a_table(world, lowered):
    lowered(NEWS=((3, 86400),), ABSENCES=((4, 86400),))
    restless, other = world.table("winter", "spring")
    for _ in range(4):
        restless.play("away 1d")
        restless.play("back")
    world.work()
    assert (refusal(restless.send("away 1d")), len(other.mails)) == (LIMITED, 3)


def test_chat_and_undo_have_an_end(world, lowered):
    lowered(SAYS_A_GAME=2)
    players = world.table("winter", "spring")
    world.to_actions(players)
    first = players[0]
    assert [first.send("say hi").status_code for _ in range(3)] == [200, 200, 429]
    statuses = [first.send(orders).status_code for _ in range(6) for orders in ("pass", "undo")]
    assert statuses == [200] * 11 + [429]


def test_waiting_requests_are_limited_and_give_their_place_back(world, lowered):
    lowered(WAITING_FOR_AN_ACCOUNT=1)
    first, second = world.table("winter", "spring")
    world.to_actions([first, second])
    path = f"/v1/games/{first.game}?wait="
    with ThreadPoolExecutor(1) as pool:
        pool.submit(second.get, f"{path}25")
        wait_until(lambda: world.service.waiting.total)
        assert refusal(second.get(f"{path}25")) == LIMITED
        first.play("pass")
    assert world.service.waiting.total == 0
