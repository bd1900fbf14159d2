from livingforest_service.model.work.names import Work
from livingforest_service.store.queues import Queues
from livingforest_service.usecases import notify
from tests.service.world import text_of


def test_a_turn_is_mailed_once_after_the_delay_unless_it_is_over_by_then(world):
    quick, slow = world.table("winter", "spring")
    quick.play("draw; stop")
    slow.play("draw")
    world.later(59)
    assert world.mailbox.messages == []
    for _ in range(3):
        world.later(60)
    assert (len(quick.mails), len(slow.mails)) == (0, 1)


def test_a_turn_mail_tells_what_happened_shows_the_table_and_says_what_you_can_do(world):
    first, second = world.table("winter", "spring")
    world.to_actions([first, second])
    first.play("fragment; pass" if len(first.moves()) > 2 else "fragment")
    world.later(60)
    (mail,) = second.mails
    for part in (f"{first.name} took a Fragment.", f"{first.name} drew", "Reserve", "Help Line", "end your turn"):
        assert part in text_of(mail)


def test_everyone_is_told_the_result(world):
    players = world.table("winter", "spring")
    world.edit(players[0].game, lambda table: setattr(table.state.seats[1], "extinguished", 11))
    world.to_actions(players)
    for player in players:
        player.play("pass")
    world.work()
    for player, winner in zip(players, (players[1].name, "You"), strict=True):
        (mail,) = player.mails
        assert f"{winner} won the game.\n\n- {players[1].name} reached 12 Fires." in text_of(mail)


def test_mail_waits_out_an_outage_and_the_game_does_not(world):
    players = world.table("winter", "spring", turn_limit="none")
    world.mailbox.stop()
    world.to_actions(players)
    for _ in range(12):
        world.later(6 * 3600)
    assert players[0].view()["your_turn"]
    world.mailbox.start()
    world.later(900)
    assert [len(player.mails) for player in players] == [1, 0]


def test_a_mail_repeated_after_a_crash_has_the_same_message_id(world, monkeypatch):
    (winter,) = world.table("winter", "bot:random")
    work = Work("turn", winter.game, 0, "1d.1")
    with monkeypatch.context() as patch:
        patch.setattr(Queues, "finish", lambda *_: None)
        notify.deliver(world.service, work)
    world.later(60)
    first, again = winter.mails
    assert first["Message-ID"] == again["Message-ID"]


def test_a_claimed_notice_is_not_sent_by_a_second_worker(world):
    (winter,) = world.table("winter", "bot:random")
    work = Work("turn", winter.game, 0, "1d.1")
    with world.service.store.queues.claim(work) as ours:
        assert ours
        notify.deliver(world.service, work)
    assert winter.mails == []


def test_a_name_stays_text_in_a_subject(world):
    host = world.player("winter")
    host.patch(name="=?utf-8?q?a=0D=0AX?=")
    host.post("/v1/games", players=["spring@example.org"])
    world.work()
    assert "utf-8?q?a=0D=0AX" in world.mailbox.messages[0]["Subject"]


def test_mail_goes_soon_after_a_short_outage(world):
    (winter,) = world.table("winter", "bot:random")
    world.mailbox.stop()
    world.later(60)
    for _ in range(35):
        world.later(2)
    world.mailbox.start()
    world.later(20)
    assert len(winter.mails) == 1
