from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from livingforest_engine import bots
from livingforest_service.model.times import quiet_until, rfc3339
from livingforest_service.settings import Settings
from livingforest_service.usecases import heartbeat
from livingforest_service.usecases.service import Service
from tests.service.world import START, refusal, text_of

HOUR, DAY = 3600, 86400
MADRID = ZoneInfo("Europe/Madrid")


@pytest.fixture(autouse=True)
def quick_autopilot(monkeypatch):
    monkeypatch.setitem(bots.BOTS, bots.DEFAULT_BOT, bots.BOTS["greedy"])


def happened(player, kind):
    return [event for event in player.events() if event["type"] == kind]


def gists(player):
    return [text_of(mail).partition(" - ")[0] for mail in player.mails]


def slow_and_quick(world, **options):
    slow, quick = world.table("winter", "spring", **options)
    quick.play("auto draw safe; stop")
    world.later(60)
    return slow, quick


def at(world, moment):
    """Two clocks tick, before and after the workers."""
    world.time = moment
    second = Service(Settings.from_env(world.env), world.redis, lambda: world.time)
    for _ in range(2):
        second.store.queues.enqueue_due(moment)
        world.work()


def madrid(text):
    return datetime.fromisoformat(text).replace(tzinfo=MADRID).timestamp()


def test_a_reminder_and_then_the_autopilot_each_come_once_across_a_change_of_the_clocks(world):
    start = world.time = madrid("2027-03-26 12:00")
    slow, _ = slow_and_quick(world)
    assert slow.seat()["deadline"] == rfc3339(start + 72 * HOUR) == rfc3339(madrid("2027-03-29 13:00"))
    for elapsed, mails, missed in [
        (54 * HOUR - 1, 1, 0),
        (54 * HOUR, 2, 0),
        (72 * HOUR - 1, 2, 0),
        (72 * HOUR, 2, 1),
    ]:
        at(world, start + elapsed)
        assert (len(slow.mails), len(happened(slow, "timed_out"))) == (mails, missed)
    assert "reminder" in gists(slow)[1]
    assert slow.view()["phase"] == "action"
    world.later(60)
    assert "Your time ran out, so a bot played that turn." in text_of(slow.mails[-1])


def test_only_a_game_without_a_limit_waits_for_ever(world):
    slow, _ = slow_and_quick(world, turn_limit="none")
    world.later(1000 * DAY)
    assert (slow.view()["your_turn"], slow.seat()["deadline"], len(slow.mails)) == (True, None, 1)


def test_with_remind_the_table_is_reminded_and_the_third_time_a_bot_takes_the_seat(world):
    slow, quick = slow_and_quick(world, on_timeout="remind", turn_limit="1d")
    for count in (1, 2):
        world.later(DAY)
        assert (len(happened(quick, "overdue")), len(quick.mails), slow.view()["your_turn"]) == (count, count, True)
    world.later(DAY)
    assert (slow.seat()["left"], slow.view()["waiting_for"]) == ("replaced", [1])


def test_three_timeouts_running_replace_a_player_who_is_mailed_no_more_and_can_come_back(world):
    slow, quick = slow_and_quick(world)
    slow.play("auto draw safe; stop")

    def round_without_slow():
        number = quick.view()["round"]
        while quick.view()["round"] == number:
            world.work()
            quick.play("pass") if quick.view()["your_turn"] else world.later(3 * DAY if slow.view()["your_turn"] else 0)

    for _ in range(3):
        assert slow.seat()["bot"] is None
        round_without_slow()
    assert "take your seat again" in text_of(slow.mails[-1])
    mails = len(slow.mails)
    round_without_slow()
    assert (len(slow.mails), refusal(slow.send("pass"))) == (mails, (403, "forbidden"))
    slow.post("/v1/me/orders", orders="back")
    for _ in range(2):
        quick.play("pass") if quick.view()["your_turn"] else None
        world.work()
    assert (slow.seat()["bot"], slow.view()["your_turn"]) == (None, True)


def test_finishing_a_turn_wipes_the_count_of_timeouts(world):
    slow, _ = slow_and_quick(world)
    world.edit(slow.game, lambda table: setattr(table.members[0], "timeouts", 2))
    slow.play("draw; stop")
    world.work()
    world.later(3 * DAY)
    assert (len(happened(slow, "timed_out")), slow.seat()["bot"]) == (1, None)


@pytest.mark.parametrize("on_timeout", ["autopilot", "remind"])
@pytest.mark.slow
def test_a_four_player_game_in_which_nobody_answers_is_played_out(world, on_timeout):
    players = world.table("winter", "spring", "summer", "autumn", on_timeout=on_timeout)
    for _ in range(20):
        world.later(3 * DAY)
    assert players[0].view()["winners"]
    assert refusal(players[0].send("draw")) == (409, "game_over")


@pytest.mark.parametrize("role", ["clock", "web"])
def test_a_day_of_downtime_is_given_back_once(world, role):
    slow, _ = slow_and_quick(world, turn_limit="12h")
    heartbeat.beat(world.service, role)
    world.later(DAY)
    assert not happened(slow, "timed_out"), "workers that return first must not act on the old deadline"
    world.time += HOUR
    for service in (world.service, Service(Settings.from_env(world.env), world.redis, lambda: world.time)):
        heartbeat.beat(service, role)
    world.work()
    deadline = START + 12 * HOUR + DAY + HOUR
    assert slow.seat()["deadline"] == rfc3339(deadline)
    world.redis.delete("forest:beats")  # from here on, as if the beats never missed
    for moment, missed in ((deadline - 1, 0), (deadline, 1)):
        at(world, moment)
        assert len(happened(slow, "timed_out")) == missed
        assert sum("reminder" in gist for gist in gists(slow)) == 1


def test_undo_wins_no_time(world):
    players = world.table("winter", "spring")
    world.to_actions(players)
    deadline = players[0].seat()["deadline"]
    world.time += DAY
    players[0].play("pass")
    world.time += HOUR
    assert players[0].play("undo")["view"]["seats"][0]["deadline"] == deadline
    players[0].play("pass")
    world.time += 2 * DAY
    assert refusal(players[0].send("undo")) == (422, "illegal")


def test_away_stops_the_clocks_in_all_games_and_tells_each_table(world):
    slow, quick = slow_and_quick(world)
    other_game = slow.post("/v1/games", players=["bot:random"]).json["id"]
    slow.play("away 10d")
    assert slow.seat()["deadline"] == rfc3339(START + 13 * DAY)
    world.later(5 * DAY)
    assert f"{slow.name} is away until" in text_of(quick.mails[0])
    assert slow.get(f"/v1/games/{other_game}").json["your_turn"]
    assert refusal(quick.send("nudge")) == (422, "illegal")
    slow.play("back")
    assert slow.seat()["deadline"] == rfc3339(START + 8 * DAY)
    assert slow.get("/v1/me").json["away_days_left"] == 40


def test_the_allowance_is_for_stopped_clocks_and_comes_back_after_a_year(world):
    winter = world.player("winter")

    def away(how):
        return winter.post("/v1/me/orders", orders=f"away {how}").status_code

    assert [away("46d"), away("until 2020-01-01"), away("until Friday"), away("40 days")] == [422, 422, 400, 200]
    world.time += 40 * DAY
    assert [away("6d"), away("90d autopilot")] == [422, 200]
    world.time += 365 * DAY
    assert away("45d") == 200


def test_away_with_autopilot_keeps_the_table_moving_with_no_mail_and_no_timeout(world):
    slow, quick = slow_and_quick(world)
    slow.play("ausente 30d piloto")
    for _ in range(4):
        world.later(60)
        quick.play("pass")
    world.work()
    assert (quick.view()["round"], len(slow.mails), slow.seat()["bot"]) == (5, 1, None)
    assert not happened(slow, "timed_out")


def test_resigning_must_name_the_game_and_is_for_good(world):
    slow, quick = slow_and_quick(world)
    assert [slow.send(orders).status_code for orders in ("resign", "resign 22222222")] == [400, 422]
    slow.play(f"resign {slow.game.upper()}")
    slow.play("back")
    world.work()
    assert (quick.view()["your_turn"], slow.seat()["left"]) == (True, "resigned")
    assert "resigned" in text_of(quick.mails[0])


def test_a_player_can_be_nudged_once_a_day(world):
    slow, quick = slow_and_quick(world)
    assert refusal(slow.send("nudge")) == (422, "illegal")
    for _ in range(2):
        quick.play("nudge")
        assert refusal(quick.send("nudge")) == (429, "rate_limited")
        world.later(DAY)
    assert len(slow.mails) == 3


def test_a_lobby_expires(world):
    winter = world.player("winter")
    winter.game = winter.post("/v1/games", players=["spring@example.org"], options={"turn_limit": "none"}).json["id"]
    world.work()
    world.later(14 * DAY - 1)
    assert winter.view()["phase"] == "lobby"
    world.later(1)
    assert "Not everyone joined in time" in text_of(winter.mails[0])


def test_everyone_who_asks_for_a_rematch_gets_the_same_one(world):
    players = world.table("winter", "spring", "bot:random", rules="printed")
    assert refusal(players[0].send("rematch")) == (422, "illegal")
    world.edit(players[0].game, lambda table: setattr(table, "cancelled", True))
    (game,) = {player.play("rematch")["view"]["rematch"] for player in [*players, players[0]]}
    view = players[0].get(f"/v1/games/{game}").json
    assert (view["phase"], view["rules"]) == ("draw", "printed")
    assert sorted(seat["bot"] or seat["name"] for seat in view["seats"]) == ["random", "spring", "winter"]


def test_a_declined_rematch_can_be_asked_for_again(world):
    first, second = world.table("winter", "spring")
    world.edit(first.game, lambda table: setattr(table, "cancelled", True))
    declined = first.play("rematch")["view"]["rematch"]
    second.post(f"/v1/games/{declined}/decline")
    again = second.play("rematch")["view"]["rematch"]
    assert first.get(f"/v1/games/{again}").json["phase"] == "lobby"


def test_a_hint_names_a_move_and_plays_nothing(world):
    slow, quick = slow_and_quick(world)
    answer = slow.play("hint")
    assert (answer["played"], "draw" in answer["notes"][0]) == ([], True)
    assert "nothing for you to decide" in quick.play("hint")["notes"][0]


@pytest.mark.parametrize(
    ("evening", "hours"), [("2027-03-27 23:00", 8), ("2027-10-30 23:00", 10), ("2027-06-01 23:00", 9)]
)
def test_quiet_hours_follow_the_wall_clock_and_hold_a_mail_back_once(world, evening, hours):
    start = world.time = madrid(evening)
    (winter,) = world.table("winter", "bot:random")
    winter.patch(time_zone="Europe/Madrid", notices={"quiet": "22:00-08:00"})
    for elapsed, mails in ((60, 0), (hours * HOUR - 1, 0), (hours * HOUR, 1), (DAY, 1)):
        at(world, start + elapsed)
        assert len(winter.mails) == mails


@pytest.mark.parametrize("day", ["2027-03-28", "2027-10-31"])
def test_quiet_hours_that_end_in_a_skipped_or_repeated_hour_do_end(day):
    for minutes in range(0, 300, 10):
        now = madrid(f"{day} 00:00") + minutes * 60
        until = quiet_until("00:00-02:30", "Europe/Madrid", now)
        assert until is None or now < until <= madrid(f"{day} 03:30")


def test_a_repeated_key_does_not_send_away_a_player_who_has_come_back(world):
    slow, _ = slow_and_quick(world)
    for orders, key in (("away 7d", "first"), ("back", "second"), ("away 7d", "first")):
        world.time += 1
        slow.play(orders, key=key)
    assert slow.get("/v1/me").json["away_until"] is None
