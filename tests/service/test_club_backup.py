"""Whenever a game ends during a backup, the restored store counts it just once."""

import pytest

from livingforest_service.store import keys
from tests.service.club import finish, game_of, open_table, people, play_season, running, season_of
from tests.service.test_backup import restore_afresh, stored, taken
from tests.service.test_replies import reply

CLUB = (keys.LOBBY, keys.TALLY, keys.MEETINGS, keys.RATING, keys.RANKING, keys.LEDGER, keys.SEASON, keys.SEASONS_OF)


def club_in(world):
    return {key: value for key, value in stored(world).items() if keys.family_of(key.decode()) in CLUB}


def test_a_quiet_club_comes_back_as_it_was(world):
    first, second, script = players = people(world, 3)
    script.patch(script=True)
    finish(world, game_of(first, second), "p0")
    play_season(world, first, season_of(first, players, options={"rated": True}))
    season_of(first, players, games_each=4)
    waiting = season_of(first, players, joining=[second])
    open_table(second)
    before = club_in(world)
    restore_afresh(world, taken(world))
    world.work()
    assert club_in(world) == before
    assert {keys.family_of(key.decode()) for key in before} == set(CLUB)
    world.later(14 * 86400)
    assert first.get(waiting).json["phase"] == "running"


@pytest.mark.parametrize("rated", [True, False])
@pytest.mark.parametrize(
    "after", [keys.FORMAT, keys.LEDGER, keys.SEASON, keys.COUNTER, keys.TABLE, keys.USER], ids=lambda f: f.name
)
@pytest.mark.slow
def test_a_game_that_ends_during_a_backup_counts_once(world, after, rated):
    first, second = players = people(world, 2)
    finish(world, game_of(first, second, rated=True), "p0", "p1")
    path = season_of(first, players, games_each=5, options={"rated": rated})
    to_end = running(first, path)[:2]

    def meanwhile(entry):
        while to_end and after.holds(entry.key.decode()):
            finish(world, to_end.pop()["id"], "p0", "p1")

    file = taken(world, meanwhile)
    assert not to_end
    expected = play_season(world, first, path)["standings"], second.get("/v1/players/p0").json
    restore_afresh(world, file)
    world.work("resolve", "bots")
    assert (play_season(world, first, path)["standings"], second.get("/v1/players/p0").json) == expected
    assert (expected[1]["games"], expected[1]["rated"]["games"]) == (6, 6 if rated else 1)
    assert (len(first.get("/v1/games").json["games"]), world.redis.llen(keys.LEDGER())) == (6, 6 if rated else 1)


@pytest.mark.parametrize("after", [keys.COUNTER, keys.SEASON, keys.USER], ids=lambda family: family.name)
def test_a_season_reply_during_a_backup_is_kept_or_read_again(world, after):
    world.configure(FOREST_INBOUND_PORT=2525)
    organiser, first, second = people(world, 3)
    path = season_of(organiser, [first, second], joining=[])
    world.work()
    invitation, sent = first.mails[0], []

    def meanwhile(entry):
        if not sent and after.holds(entry.key.decode()):
            sent.append(reply(world, invitation, "join", identity="<yes@example.org>"))
            assert first.get(path).json["answer"] == "joined"

    restore_afresh(world, taken(world, meanwhile))
    reply(world, invitation, "join", identity="<yes@example.org>")  # the mailbox is read again
    world.later(60)
    assert (len(sent), first.get(path).json["answer"]) == (1, "joined")
