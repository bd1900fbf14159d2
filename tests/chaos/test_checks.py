"""Each check of a history fails when its promise is broken."""

from copy import deepcopy
from email.message import EmailMessage
from random import Random

import pytest

from livingforest_engine import Game as Rules
from livingforest_engine import verify
from livingforest_engine.bots import BOTS
from livingforest_engine.record import write_proof
from livingforest_engine.shuffle import SeededDeal
from tests.chaos.history import Game, History, Seat, ShownLine, lines_in

GAME = "abcd2345"


def turn_mail(message_id, turn="1d"):
    mail = EmailMessage()
    mail["To"] = "winter@example.org"
    mail["Reply-To"] = f"forest+{GAME}-0-{turn}-{'a' * 16}@localhost"
    mail["Message-ID"] = message_id
    return mail


@pytest.fixture(scope="module")
def record():
    entropy, random = ("a", "b"), Random(1)
    game = Rules.__new__(Rules)  # as `replay` does, to give it a deal with entropy
    game._begin(["winter", "spring"], "house", SeededDeal.from_seed("seed", entropy))
    while game.waiting_for:
        seat = game.waiting_for[0]
        game.play(seat, BOTS["greedy"](game.view(seat), game.legal_moves(seat), random))
    return game.record() | write_proof("seed", [(value, False) for value in entropy])


def draw_ahead(seat, record, last_round):
    """Round 2's first two cards were shown ahead, and so was one of a round that never opened."""
    lines = lines_in(record, seat.number)
    places = [place for place, move in enumerate(seat.acknowledged) if move in ("draw", "dismiss")][len(lines[1]) :]
    seat.ahead = {places[0]: 2, places[1]: 2, len(seat.acknowledged): last_round + 1}
    seat.acknowledged.append("draw")
    seat.lines_shown = [ShownLine(2, 1, lines[2][0]), ShownLine(2, 2, lines[2][1]), ShownLine(last_round + 1, 1, ["x"])]


@pytest.fixture
def history(record):
    """A sound one, with a mail that was sent twice and a silence that downtime explains."""
    seats = [Seat(number, [move for seat, move in record["moves"] if seat == number]) for number in (0, 1)]
    seats[0].awaited_mails.append(("winter@example.org", "1d"))
    last_round = verify(record).round
    draw_ahead(seats[0], record, last_round)
    game = Game([0, 70], GAME, record["seed_hash"], seats, deepcopy(record), last_round)
    history = History([game], [turn_mail("<1@localhost>"), turn_mail("<1@localhost>")], downtime=[(2, 62)])
    assert history.findings() == []
    return history


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (lambda history, game: game.seats[0].acknowledged.append("draw"), "seat 0 lost 1 and doubled 0"),
        (lambda history, game: game.seats[1].acknowledged.remove("draw"), "seat 1 lost 0 and doubled 1"),
        (lambda history, game: game.seats[1].acknowledged.reverse(), "seat 1 has reordered"),
        (lambda history, game: game.record["deal"]["reserve"][0].reverse(), "does not verify"),
        (lambda history, game: game.record["moves"].pop(), "stops before the end"),
        (lambda history, game: setattr(game, "seed_hash", "0" * 64), "does not verify"),
        (lambda history, game: setattr(game, "record", None), "did not end"),
        (lambda history, game: game.signs_of_life.append(86), "stalled for 16.0 s"),
        (lambda history, game: history.downtime.clear(), "stalled for 70.0 s"),
        (lambda history, game: history.mails.clear(), "turn 1d was never mailed"),
        (lambda history, game: history.mails.append(turn_mail("<2@localhost>")), "several Message-IDs"),
        (lambda history, game: setattr(history, "mails", [turn_mail("<1@localhost>", "1d6")]), "1d was never mailed"),
        (lambda history, game: history.mails.extend(turn_mail(f"<{n}@localhost>", "4d6") for n in "34"), "several"),
        (lambda history, game: game.seats[0].lines_shown[1].cards.reverse(), "which round 2 does not have"),
        (lambda history, game: game.seats[0].lines_shown[1].cards.pop(), "which round 2 does not have"),
        (lambda history, game: game.seats[0].lines_shown.append(ShownLine(2, 99, [])), "which round 2 does not have"),
        (lambda history, game: game.seats[0].lines_shown.append(ShownLine(game.last_round, 1, ["x"])), "was shown"),
        (lambda history, game: game.seats[0].ahead.update({max(game.seats[0].ahead): game.last_round}), "lost 1"),
    ],
)
def test_a_broken_promise_is_found(history, spoil, finding):
    spoil(history, history.games[0])
    assert finding in "\n".join(history.findings())
