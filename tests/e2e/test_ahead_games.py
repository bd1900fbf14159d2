"""Whole games with every line drawn ahead by hand: by mail, by page, and at the prompt."""

import io
import re
import sys
from random import Random

import pytest

from livingforest_client.terminal.sitting import Sitting
from tests.client.shell import Shell
from tests.e2e.test_browser import take_turn
from tests.e2e.test_mail_games import offers
from tests.service.late_game import dealt_table, links_of
from tests.service.world import sensible, text_of
from tests.support.browser import is_too_wide, press
from tests.support.replying import hand_over, listening, reply_to

MOST_STEPS = 600
BOLDEST = 25  # per cent


def by_hand(offered, text):
    """The first ready reply for actions. For draws, one card at a time while it is risky."""
    if "draw safe" in offered:
        return "draw safe"
    if "draw safe; stop" in offered and "stop" not in offered:  # paused before its first card
        return None
    if "stop" in offered:
        risk = re.search(r"third solitary: (\d+)%", text)
        return "draw" if risk and int(risk[1]) <= BOLDEST else "stop"
    return offered[0] if offered else None


@pytest.mark.slow
def test_a_whole_game_by_mail_takes_fewer_sittings_than_it_has_action_turns(world):
    with listening(world) as port:
        players = dealt_table(world, "winter", "spring")
        read, calls, lines_ahead = dict.fromkeys(players, 0), 0, 0
        for _ in range(MOST_STEPS):
            world.later(60)
            if (view := players[0].view())["phase"] == "over":
                break
            player = next(player for player in players if player.view()["your_turn"])
            calls += view["round"] > 1
            while unread := player.mails[read[player] :]:
                read[player], mail = len(player.mails), unread[-1]
                assert "\n!! " not in text_of(mail), "an offered reply was refused"
                lines_ahead += "Your Help Line for round" in mail["Subject"]
                if "Game over" not in mail["Subject"] and (orders := by_hand(offers(mail), text_of(mail))):
                    assert hand_over(port, mail["Reply-To"], reply_to(mail, orders), sender=player.email) == 250
                    world.work()
                    if len(player.mails) == read[player] and player.view()["your_turn"]:
                        world.later(60)  # they are still there when their own move brings their next turn
    assert view["winners"]
    assert lines_ahead >= view["round"] - 2
    assert calls < 2 * (view["round"] - 1)


@pytest.mark.slow
def test_a_whole_game_by_page(world, phone):
    players = dealt_table(world, "winter", "spring")
    pages, clicked = {player: phone(links_of(player)["seat"]) for player in players}, []
    while players[0].view()["phase"] != "over":
        player = next(player for player in players if player.view()["your_turn"])
        page = pages[player]
        page.wait_for_selector(f"#table:has([name=position][value='{player.view()['you']['position']}']) .yours")
        take_turn(page)
        while page.locator("#ahead ~ #draw-buttons").count():
            assert not is_too_wide(page)
            offered = [
                button.get_attribute("value") for button in page.locator("#draw-buttons :enabled[name=orders]").all()
            ]
            risk = f"third solitary: {page.inner_text('#risk b')}" if page.locator("#risk").count() else ""
            if not (choice := by_hand([order.removeprefix("ahead ") for order in offered], risk)):
                break
            clicked.append(choice)
            press(page, f"[value='ahead {choice}']")
            assert not page.locator("#messages .alert").count(), page.inner_text("#messages")
        world.work("resolve")
    assert {"draw safe", "stop"} <= set(clicked)
    assert clicked.count("draw safe") >= players[0].view()["round"]


class Typist(io.TextIOBase):
    """Reads the screen and answers it. The other player and the workers move only while the prompt waits."""

    def __init__(self, player):
        self.player, self.typed, self._read, self._rng = player, [], 0, Random(0)

    def readline(self):
        assert len(self.typed) < MOST_STEPS
        screen, self._read = sys.stdout.getvalue()[self._read :], len(sys.stdout.getvalue())
        prompt, choices = screen.rpartition("\n")[2], screen.rpartition("──\n")[2]
        offered = re.findall(r"^  ((?:draw safe|[a-z]+)(?: \d)*)  ", choices, re.MULTILINE)
        orders = by_hand(offered, " ".join(choices.split())) if {"draw", "stop"} & {*offered} else None
        if orders is None:
            orders = sensible(self.player, moves, self._rng) if (moves := self.player.moves()) else "wait"
        self.typed.append((prompt, orders))
        return f"{self.typed[-1][1]}\n"


@pytest.mark.slow
def test_a_whole_game_at_the_prompt(world, tmp_path, monkeypatch):
    player, other = dealt_table(world, "winter", "spring")
    rng, look = Random(1), Sitting._look_round

    def let_the_others_move(sitting, _held):
        world.work("resolve")
        while moves := other.moves():
            other.play(sensible(other, moves, rng))
            world.work("resolve")
        return look(sitting, 0)

    monkeypatch.setattr(Sitting, "_look_round", let_the_others_move)
    typist = Typist(player)
    forest = Shell(tmp_path, FOREST_URL=world.service.settings.base_url, FOREST_TOKEN=player.token)
    screen = forest.ok("play", stdin=typist, terminal=True)
    assert "Game over" in screen
    ahead = [orders for prompt, orders in typist.typed if prompt == "forest ahead> "]
    assert ahead.count("draw safe") >= player.view()["round"] // 2 - 1
    assert {"draw", "stop"} <= set(ahead)
