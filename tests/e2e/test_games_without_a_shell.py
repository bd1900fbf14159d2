"""Setting up, finishing and repeating a game with no token and no command."""

import re

import pytest

from tests.e2e.test_mail_games import MOST_STEPS, choice, offers
from tests.service import conftest
from tests.service.people import HELP, Correspondent, Phone, fresh_mail, link_in, said_in
from tests.support.replying import hand_over, listening, reply_to

world = conftest.world


def take_turn(phone):
    """Plant the dearest tree that the page offers, and put out Fires."""
    while True:
        if label := next(filter(phone.offers, ("Draw safe", "Stop")), None):
            phone.tap(label)
        elif "your turn to act" in phone.text:
            trees, cells = (
                re.findall(pick, phone.page.text) for pick in (r'id="plant-(\w+)"', r'name="cell" value="(\w+)"')
            )
            planting = f"plant {trees[-1]} {cells[0]}; " if trees and cells else ""
            phone.tap("Send", typed=f"{planting}extinguish max or pass; pass")
        else:
            return
        assert phone.status == 200, phone.text


@pytest.mark.slow
def test_three_players_set_up_finish_and_repeat_a_game_in_their_browsers(world):
    world.configure(FOREST_SIGNUP="open")
    ana, ben, eva = phones = [Phone(world, name) for name in ("ana", "ben", "eva")]
    ana.sign_up().tap("New game").tap("Set the table", player=ben.email, open_seats="1", title="Friday")
    world.configure(FOREST_SIGNUP="invited")
    link = ana.page.text.partition('id="invite-url" value="')[2].partition('"')[0]
    eva.sign_in(link).tap("Join the game", name="eva")
    ben.open(link_in(ben.last_mail(), "seat")).tap("Join the game", name="ben")
    for phone in phones[1:]:
        phone.reload().tap("Never take a risk")
    for _ in range(MOST_STEPS):
        for phone in phones:
            take_turn(phone.reload())
            world.work("resolve")
        if "Game over" in ana.reload().text:
            break
    first = ana.path
    assert "Waiting for" in ana.tap("Play again").text
    eva.open("/").tap("Friday Join or decline").tap("Join the game")
    ben.open(link_in(ben.last_mail(), "seat")).tap("Join the game")
    assert all("Round 1: your turn to draw" in phone.reload().text for phone in phones)
    assert ana.path != first
    assert "Results Friday" in ana.open("/").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "join", "auto", "rematch"),
    [
        ("name Ana; new ben@example.org", "join", "auto draw safe; stop", "rematch"),
        pytest.param(
            "Nueva ben@example.org", "aceptar", "auto robar seguro; parar", "revancha", marks=pytest.mark.slow
        ),
    ],
)
def test_two_players_set_up_finish_and_repeat_a_game_with_nothing_but_mail(world, opening, join, auto, rematch):
    ana, ben = people = Correspondent(world, "ana"), Correspondent(world, "ben")
    answered = set()
    with listening(world) as port:

        def reply(person, orders):
            mail = person.mails[-1]
            answered.add(mail["Message-ID"])
            assert hand_over(port, mail["Reply-To"], reply_to(mail, orders), person.email) == 250
            world.later(0)

        assert hand_over(port, HELP, fresh_mail(ana.email, HELP), ana.email) == 250
        world.work()
        reply(ana, opening)
        reply(ben, join)
        for _ in range(MOST_STEPS):
            world.later(60)
            if all(rematch in offers(person.mails[-1]) for person in people):
                break
            for person in people:
                is_turn = "-" + person.mails[-1]["Reply-To"].split("-")[-2][-1] != "-x"
                if (
                    is_turn
                    and person.mails[-1]["Message-ID"] not in answered
                    and (orders := choice(person.mails[-1], join, auto))
                ):
                    reply(person, orders)
        assert "forest verify" in said_in(ana.mails[-1])
        first = ana.mails[-1]["List-Id"]
        reply(ben, rematch)
        reply(ana, join)
        world.later(60)
    (second,) = {person.mails[-1]["List-Id"] for person in people}
    assert second != first
    assert all(auto in offers(person.mails[-1]) for person in people)
    assert [mail for mail in world.mailbox.messages if "!!" in said_in(mail)] == []
