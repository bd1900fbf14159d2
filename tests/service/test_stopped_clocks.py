"""A player pays for no fault in the host's mail, and no game waits more than a week for one."""

import pytest

from livingforest_service.inbox.intake import take
from livingforest_service.model.tables import resending
from livingforest_service.model.times import rfc3339
from livingforest_service.model.work.names import Work
from livingforest_service.usecases import mailbox, notify
from tests.service import test_deadlines
from tests.service.test_deadlines import DAY, HOUR, happened
from tests.service.test_inbox_doctor import invoke
from tests.service.test_replies import reply
from tests.service.world import text_of
from tests.support.replying import bounce_of, reply_to

SENDER_REFUSED = "550 5.1.0 <forest@example.net>: Sender address rejected: User unknown in local recipient table"
NO_SUCH_USER = "550 5.1.1 No such user"

quick_autopilot = test_deadlines.quick_autopilot


@pytest.fixture
def world(world):
    world.configure(FOREST_MAIL_DELAY=0, FOREST_INBOUND_PORT=2525)
    return world


def against_a_bot(world, turn_limit="1h"):
    (winter,) = world.table("winter", "bot:random", turn_limit=turn_limit)
    return winter


def pass_time(world, seconds, steps=4):
    world.work()
    for _ in range(steps):
        world.later(seconds / steps)


def time_left(player):
    user = player.world.service.store.users.by_name(player.name)
    return player.world.service.store.tables.load(player.game).member_for(user.id).deadline - player.world.time


def doctor(world, check):
    return next(line for line in invoke("doctor", env=world.env).stdout.splitlines() if line[7:].startswith(check))


def test_a_turn_whose_mail_was_refused_has_all_its_time_once_the_mail_leaves(world):
    world.mailbox.refusal = SENDER_REFUSED
    winter = against_a_bot(world)
    pass_time(world, 5 * HOUR)
    assert "Sender address rejected" in doctor(world, "Failing work")
    assert "Sender address rejected" in doctor(world, "Mail out")
    world.mailbox.refusal = None
    world.later(600)
    (mail,) = winter.mails
    assert winter.seat()["deadline"] == rfc3339(world.time + HOUR)
    assert rfc3339(world.time + HOUR)[11:16] in text_of(mail)
    assert not happened(winter, "timed_out") + happened(winter, "mail_bounced")
    world.later(HOUR)
    assert happened(winter, "timed_out")


@pytest.mark.parametrize("is_being_sent", [True, False])
def test_a_mail_that_hangs_or_waits_behind_one_that_does_stops_the_clock(world, is_being_sent):
    winter = against_a_bot(world, "3s")
    work = Work("turn", winter.game, 0, "1d.1")
    with world.service.store.queues.claim(work if is_being_sent else work._replace(member=1)):
        for _ in range(10):
            world.time += 2.5
            if is_being_sent:
                world.redis.delete("rq:queue:notify")  # Other workers take its repeats, and find it claimed.
            world.work("resolve")
    notify.deliver(world.service, work)
    assert (len(winter.mails), happened(winter, "timed_out")) == (1, [])
    assert 3 <= time_left(winter) <= 6


def test_a_clock_stops_for_a_week_a_turn_at_most(world):
    world.mailbox.stop()
    winter = against_a_bot(world)
    pass_time(world, 7 * DAY + HOUR - 1)
    assert not happened(winter, "timed_out")
    world.later(1)
    pass_time(world, DAY)
    assert len(happened(winter, "timed_out")) == 1


@pytest.mark.parametrize("notices", [{"mail": "none"}, {"quiet": "07:00-12:00"}])
def test_mail_that_the_player_has_put_off_stops_no_clock(world, notices):
    world.mailbox.stop()
    winter = against_a_bot(world)
    winter.patch(notices=notices)
    pass_time(world, HOUR)
    assert happened(winter, "timed_out")


def test_an_answer_that_stands_in_for_the_turn_mail_stops_the_clock_too(world):
    host, guest = world.player("winter"), world.player("spring")
    table = {"players": ["spring"], "options": {"turn_limit": "1h"}}
    host.game = guest.game = host.post("/v1/games", **table).json["id"]
    host.play("auto draw; stop")
    world.work()
    world.mailbox.refusal = SENDER_REFUSED
    reply(world, guest.mails[0], "join")
    pass_time(world, 3 * HOUR)
    world.mailbox.refusal = None
    world.later(600)
    assert (len(guest.mails), time_left(guest)) == (2, pytest.approx(HOUR))


def test_a_lobby_waits_for_an_invitation_that_cannot_leave(world):
    world.mailbox.refusal = SENDER_REFUSED
    host = world.player("winter")
    host.game = host.post("/v1/games", players=["spring@example.org"]).json["id"]
    pass_time(world, 2 * DAY)
    world.mailbox.refusal = None
    world.later(DAY)
    world.later(14 * DAY - 1)
    assert host.view()["phase"] == "lobby"
    world.later(1)
    assert host.view()["phase"] == "cancelled"


def test_a_turn_mail_that_comes_back_blaming_the_host_goes_again_and_is_shown_to_the_host(world):
    winter = against_a_bot(world)
    world.work()
    world.later(30)
    report = bounce_of(winter.mails[0], "550 5.1.1 192.0.2.7 has mailed too many recipients")
    for _ in range(2):
        assert take(world.service, report)
        world.work()
    assert len(winter.mails) == 1
    world.later(resending.PAUSES[0])
    assert (len(winter.mails), time_left(winter)) == (2, pytest.approx(HOUR))
    assert "1 about the sender" in doctor(world, "Reports")
    assert "too many recipients" in doctor(world, "Reports")
    assert 'forest_reports_total{cause="host"} 1' in world.app.test_client().get("/metrics").text


def test_a_mail_that_always_comes_back_goes_only_a_few_times(world):
    winter = against_a_bot(world, "none")
    world.work()
    for _ in range(12):
        take(world.service, bounce_of(winter.mails[-1], SENDER_REFUSED))
        pass_time(world, 3 * DAY, steps=1)
    assert len(winter.mails) == 1 + len(resending.PAUSES)


def test_a_full_mailbox_is_tried_again_and_stops_no_clock(world):
    winter = against_a_bot(world)
    world.work()
    take(world.service, bounce_of(winter.mails[0], "552 5.2.2 Mailbox full"))
    pass_time(world, 600)
    assert (len(winter.mails), time_left(winter)) == (2, HOUR - 600)


def test_a_paused_address_is_tried_ever_more_seldom_and_mends_itself(world):
    world.mailbox.refusal = NO_SUCH_USER
    winter = against_a_bot(world, "none")
    pass_time(world, HOUR)
    assert doctor(world, "Paused addresses").startswith("warn   Paused addresses: winter@example.org")
    world.mailbox.refusal = None
    pass_time(world, 6 * HOUR - 1)
    assert winter.mails == []
    world.later(1)
    assert doctor(world, "Paused addresses").startswith("ok")
    take(world.service, bounce_of(winter.mails[0]))
    pass_time(world, DAY)
    assert (len(winter.mails), len(happened(winter, "mail_bounced"))) == (2, 1)


def test_a_paused_address_stops_no_clock(world):
    world.mailbox.refusal = NO_SUCH_USER
    winter = against_a_bot(world, "10m")
    pass_time(world, 600)
    assert happened(winter, "timed_out")


@pytest.fixture
def with_a_mailbox(world):
    """A player whose turn has been mailed. Nothing connects to the mailbox: the tests stand in for the inbox."""
    world.configure(FOREST_IMAP_URL="imap://me:secret@127.0.0.1:1")
    winter = against_a_bot(world)
    world.work()
    return winter


def test_while_the_mailbox_is_unread_clocks_stop_from_its_last_reading(world, with_a_mailbox):
    world.time += 600
    mailbox.note_read(world.service, world.time)
    pass_time(world, 5 * HOUR)
    world.later(120)
    mailbox.note_read(world.service, world.time)
    world.work()
    assert (time_left(with_a_mailbox), happened(with_a_mailbox, "timed_out")) == (pytest.approx(HOUR - 600), [])


def test_a_mailbox_that_is_never_read_stops_a_clock_for_a_week(world, with_a_mailbox):
    pass_time(world, 7 * DAY + HOUR - 1)
    assert not happened(with_a_mailbox, "timed_out")
    world.later(1)
    assert happened(with_a_mailbox, "timed_out")


def test_an_unread_mailbox_stops_no_clock_of_a_player_without_mail(world, with_a_mailbox):
    with_a_mailbox.patch(notices={"mail": "none"})
    mailbox.note_read(world.service, world.time)
    world.later(HOUR)
    assert happened(with_a_mailbox, "timed_out")


def test_a_reply_that_is_stored_plays_before_a_timeout_that_was_queued_first(world):
    winter = against_a_bot(world)
    world.work()
    world.time += HOUR
    world.service.store.queues.enqueue_due(world.time)
    take(world.service, reply_to(winter.mails[0], "draw; stop"))
    pass_time(world, 1)
    assert (len(winter.seat()["line"]), happened(winter, "timed_out")) == (1, [])
