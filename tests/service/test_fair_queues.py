"""No queue is one person's."""

import threading

import pytest

from livingforest_service import jobs
from livingforest_service.channels import webhooks
from livingforest_service.channels.mail import send
from livingforest_service.model.limits import DAY
from livingforest_service.model.work.names import Work
from livingforest_service.store import fair_order, keys
from livingforest_service.usecases import side_by_side
from livingforest_service.usecases.accounts import add_user
from livingforest_service.usecases.side_by_side import Destination, SideBySide
from tests.service.people import Correspondent
from tests.service.test_stopped_clocks import time_left
from tests.service.world import Player
from tests.support import wait_until
from tests.support.slow_servers import SilentWebhook, SlowRelay


@pytest.fixture
def mailbox():
    with SlowRelay(drip_seconds=0.02) as relay:
        yield relay
        relay.is_slow = False


def queued(world, queue):
    ids = world.redis.lrange(f"rq:queue:{queue}", 0, -1)
    return [Work.named(world.redis.hget(f"rq:job:{id_.decode()}", "description").decode()) for id_ in ids]


def bot_games(player, count):
    return [player.post("/v1/games", players=["bot:random"]).json["id"] for _ in range(count)]


def one_job(world, queue):
    jobs.bind(world.service, patience=None)
    world.service.store.queues.worker([queue]).work(max_jobs=1, burst=True, logging_level="WARNING")


def test_accounts_take_turns_at_the_bots_and_each_keeps_its_own_order(world):
    many, few, one = (bot_games(world.player(name), count) for name, count in (("a", 6), ("b", 2), ("c", 1)))
    assert [work.subject for work in queued(world, "bots")] == [many[0], few[0], one[0], many[1], few[1], *many[2:]]


def test_an_account_whose_job_is_running_has_had_its_turn(world, monkeypatch):
    many, bystander, seen = bot_games(world.player("winter"), 3), world.player("spring"), []
    monkeypatch.setattr(jobs.owed_work, "do", lambda *_: seen.extend([bot_games(bystander, 1), queued(world, "bots")]))
    one_job(world, "bots")
    assert [work.subject for work in seen[1]] == [*seen[0], *many[1:]]


def test_deadlines_and_all_that_follows_from_them_take_one_turn(world):
    for number in range(6):
        world.table(f"winter{number}", f"spring{number}", turn_limit="1d")
    world.later(60)
    players = world.table("summer", "autumn")
    world.time += DAY
    world.service.store.queues.enqueue_due(world.time)
    for player in players:
        player.play("draw; stop")
    assert [work.kind for work in queued(world, "resolve")].index("resolve") == 1
    world.work("resolve")
    (game,) = bot_games(players[0], 1)
    waiting = [work.subject for work in queued(world, "bots")]
    assert (len(waiting), waiting.index(game)) == (13, 1)


def test_codes_and_answers_go_before_all_other_mail(world):
    world.configure(FOREST_MAIL_DELAY=0, FOREST_INBOUND_PORT=2525)
    world.table("winter", "bot")
    world.work()
    for number in range(4):
        bot_games(world.player(f"host{number}"), 1)
    winter, world.work = Correspondent(world, "winter"), lambda: one_job(world, "resolve")
    winter.reply("status")
    world.anyone.post("/v1/login", email="new@example.org")
    assert [work.kind for work in queued(world, "notify")] == ["answer", "code", *["turn"] * 4]


def test_a_flood_of_codes_for_made_up_addresses_keeps_no_mail_waiting_for_long(world):
    world.configure(FOREST_MAIL_DELAY=0)
    for number in range(30):
        world.anyone.post("/v1/login", email=f"made-up{number}@example.org")
    bot_games(player := world.player("winter"), 1)
    world.anyone.post("/v1/login", email=player.email)
    works = queued(world, "notify")[fair_order.MOST_FIRST :]
    assert world.service.store.queues.details(works[0])["email"] == player.email
    assert works[1].kind == "turn"


def test_a_backlog_keeps_the_clock_from_no_newer_work(world):
    queues = world.service.store.queues
    for number in range(600):
        queues.add_once(Work("turn", f"game{number}"), world.time)
    world.table("winter", "bot")
    queues.enqueue_due(world.time + 60)
    assert world.redis.llen("rq:queue:notify") == 601


def send_in_parallel(world):
    """As a worker's process does."""
    senders = jobs.bind(world.service)
    world.service.store.queues.worker(["notify"]).work(burst=True, logging_level="WARNING")
    return senders


def test_a_recipient_who_stalls_holds_up_only_their_own_mail_which_then_goes_once(world):
    world.configure(FOREST_MAIL_DELAY=0)
    slow = Player(world, "slow", add_user(world.service, "slow", "slow@stalls.example.org"))
    bot_games(slow, 5)
    bot_games(bystander := world.player("winter"), 2)
    send_in_parallel(world)
    wait_until(lambda: len(bystander.mails) == 2)
    assert world.mailbox.kept_waiting == ["slow@stalls.example.org"]
    world.service.store.queues.enqueue_due(world.time + 6)  # their leases have run out
    world.service.store.queues.worker(["notify"]).work(burst=True, logging_level="WARNING")
    world.mailbox.is_slow = False
    wait_until(lambda: not world.redis.zcard(keys.OWED("notify")))
    assert len(world.mailbox.to("slow@stalls.example.org")) == 5


def test_webhooks_that_never_answer_hold_up_no_mail(world, monkeypatch):
    world.configure(FOREST_MAIL_DELAY=0, FOREST_WEBHOOK_PRIVATE="on")
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 600)
    monkeypatch.setattr(webhooks, "TOTAL_SECONDS", 600)
    with SilentWebhook() as hook:
        (slow := world.player("slow")).patch(notices={"webhook": {"url": hook.url}})
        bot_games(slow, 3)
        senders = send_in_parallel(world)
        wait_until(lambda: len(slow.mails) == 3)
        world.anyone.post("/v1/login", email="new@example.org")
        world.service.store.queues.worker(["notify"]).work(burst=True, logging_level="WARNING")
        wait_until(lambda: world.mailbox.to("new@example.org"))
        assert world.service.store.stats.failing() == 0
        senders.stop(0)
    wait_until(lambda: not any(world.redis.scan_iter(keys.CLAIM("*"))))


def test_a_relay_that_drips_is_cut_off_and_the_mail_is_tried_again(world, monkeypatch, caplog):
    world.configure(FOREST_MAIL_DELAY=0)
    monkeypatch.setattr(send, "TOTAL_SECONDS", 0.2)
    bot_games(Player(world, "slow", add_user(world.service, "slow", "slow@drips.example.org")), 1)
    world.work("notify")
    assert "not done in 0.2 s" in caplog.text
    world.mailbox.is_slow = False
    monkeypatch.setattr(send, "TOTAL_SECONDS", 45)
    world.later(3)
    assert len(world.mailbox.to("slow@drips.example.org")) == 1


def test_no_cause_and_no_channel_takes_all_the_threads_and_a_stop_waits_for_those_under_way(monkeypatch):
    monkeypatch.setattr(side_by_side, "MOST_A_CAUSE", 2)
    monkeypatch.setattr(side_by_side, "MOST_A_CHANNEL", 3)
    released, sent = threading.Event(), []
    senders = SideBySide(lambda work: released.wait(10) and sent.append(work.subject), patience=0)
    for channel, cause, name in ("wa1", "wa2", "wa3", "wb4", "wc5", "ma6"):
        with fair_order.running(f"1{cause}"):
            senders.take(Work("kind", name), Destination(channel, name))
    threading.Timer(0.05, released.set).start()
    senders.stop(10)
    assert sorted(sent) == ["1", "2", "4", "6"]


def seconds_pass(world, count, step):
    for _ in range(count):
        world.time += step
        world.service.store.queues.enqueue_due(world.time)
        world.service.store.queues.worker(["resolve", "notify"]).work(burst=True, logging_level="WARNING")


def test_a_mail_that_waits_behind_a_slow_one_stops_its_clock(world):
    world.configure(FOREST_MAIL_DELAY=0)
    bot_games(slow := Player(world, "slow", add_user(world.service, "slow", "slow@stalls.example.org")), 1)
    slow.game = slow.post("/v1/games", players=["bot:random"], options={"turn_limit": "20s"}).json["id"]
    send_in_parallel(world)
    seconds_pass(world, 25, step=1)
    world.mailbox.is_slow = False
    wait_until(lambda: len(world.mailbox.to("slow@stalls.example.org")) > 1)
    wait_until(lambda: not any(world.redis.scan_iter(keys.CLAIM("*"))))
    assert "timed_out" not in [event["type"] for event in slow.events()]
    assert time_left(slow) >= 19


def test_a_delayed_mail_keeps_its_cause_so_that_slow_recipients_fill_no_common_share(world, monkeypatch):
    monkeypatch.setattr(side_by_side, "MOST_A_CAUSE", 2)
    for name in ("a", "b"):
        bot_games(Player(world, name, add_user(world.service, name, f"{name}@stalls.example.org")), 1)
    world.time += 1
    bot_games(bystander := world.player("winter"), 1)
    jobs.bind(world.service)
    seconds_pass(world, 1, step=60)
    wait_until(lambda: bystander.mails)
    world.mailbox.is_slow = False
    wait_until(lambda: not world.redis.exists(keys.WORK_ORIGINS()))
