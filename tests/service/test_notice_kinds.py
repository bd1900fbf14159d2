"""Every kind of notice is owed by something, is sent, and keeps the facts that a release stored for it."""

import pytest

from livingforest_service.inbox.intake import take
from livingforest_service.letters.reader import ReplyOutcome
from livingforest_service.model.work import account_notices, notices, season_notices
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.notice_bases import Notice, Parent
from livingforest_service.store import codec
from livingforest_service.usecases import seats
from tests.service.club import season_of
from tests.service.test_webhooks import mock  # noqa: F401 (a fixture)
from tests.support.replying import reply_to

BACK = {"type": "back", "round": 2, "seat": 0, "name": "winter", "member": 1}


def test_every_kind_of_notice_is_sent_in_the_life_of_a_table(world, mock):  # noqa: F811
    """For a new kind, add what causes it, just before the resignation."""
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_WEBHOOK_PRIVATE="on")
    host, guest = players = world.player("winter"), world.player("spring")
    for player in players:
        player.patch(notices={"reveal": True, "webhook": {"url": mock.url}})
    host.game = guest.game = host.post("/v1/games", players=[guest.name]).json["id"]
    world.anyone.post("/v1/login", email=host.email)
    world.work()
    take(world.service, reply_to(guest.mails[-1], "join", From="other@example.org"))
    take(world.service, reply_to(guest.mails[-1], "join"))
    world.later(61)
    host.play("nudge")
    world.work()
    world.to_actions(players)
    world.later(61)
    acting = next(player for player in players if player.view()["your_turn"])
    acting.play("pass")
    world.later(61)
    acting.play("undo")
    world.work()
    take(world.service, b"From: winter@example.org\r\nTo: forest+help@example.net\r\n\r\nHello", ["forest@example.net"])
    world.work()
    take(world.service, reply_to(host.mails[-1], "games"))
    seats.mail_link(world.service, world.service.store.users.by_name("winter"), host.game)
    other = host.post("/v1/games", players=[guest.name]).json["id"]
    host.post(f"/v1/games/{other}/orders", orders="replace 1")
    world.work()
    season = season_of(host, players, joining=[])
    for step, player in (("join", guest), ("cancel", host)):
        world.work()
        player.post(f"{season}/{step}")
    guest.play(f"resign {guest.game}")
    host.post(f"/v1/games/{host.game}/cancel")
    world.work()
    guest.play("say: sorry")
    world.later(61)

    world.service.store.stats.report()
    jobs = [series[2:] for series in world.service.store.stats.totals() if series[0] == "jobs"]
    assert {job for job in jobs if job[0] not in list(Task)} == {(kind, "done") for kind in notices.BY_KIND}


def test_each_kind_has_a_name_of_its_own():
    defined = [
        each
        for each in (vars(notices) | vars(account_notices) | vars(season_notices)).values()
        if isinstance(each, type) and issubclass(each, Notice)
    ]
    kinds = [each.kind for each in defined if "kind" in vars(each)]
    assert sorted(kinds) == sorted(notices.BY_KIND.keys() - set(Task))


@pytest.mark.parametrize(
    ("kind", "stored", "notice"),
    [
        ("invitation", None, notices.Invitation()),
        ("turn", None, notices.YourTurn()),
        ("reveal", None, notices.Reveal()),
        ("ending", None, notices.Ending()),
        ("reminder", None, notices.Reminder()),
        ("reminder", {"type": "moves_lost"}, notices.Reminder(after_loss=True)),
        ("news", BACK, notices.News(BACK)),
        (
            "answer",
            {"answer": [["draw"], ["Hi."], None, ["help"]], "turn": "1d", "in_reply_to": "<1@example.org>"},
            notices.Answer(ReplyOutcome(["draw"], ["Hi."], None, ["help"]), Parent("1d", "<1@example.org>")),
        ),
        ("wrong_sender", "a@example.org", notices.WrongSender("a@example.org")),
        ("webhook", {"notice": "news/g/0/1d.x", "event": BACK}, notices.Webhook("news/g/0/1d.x", BACK)),
        (
            "code",
            {"email": "a@example.org", "language": "es", "vouched": True},
            account_notices.Code("a@example.org", "es", vouched=True),
        ),
    ],
)
def test_what_format_1_stores_for_a_notice_is_read_and_written_alike(kind, stored, notice):
    assert notices.read(Work(kind, "g"), stored) == notice
    assert codec.pack(notice.stored()) == codec.pack(stored)
