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
from livingforest_service.store import codec, keys
from livingforest_service.store.counting import Counting
from tests.chaos.audit import read_books
from tests.chaos.history import Game, History, Seat, ShownLine, lines_in
from tests.service.club import finish, game_of, people, play_season, season_of
from tests.service.world import World
from tests.support.mailbox import Mailbox
from tests.support.redis_server import RedisServer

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


def books_of(world, players):
    named = {player.name: player for player in players}
    return read_books(world.redis, lambda name, path: named[name].get(path).json)


@pytest.fixture(scope="module")
def sound_books():
    """A rated season, and an unrated game with two who are level and one who resigned."""
    with RedisServer() as redis:
        world = World(redis.url, Mailbox())
        players = people(world, 3)
        players[2].patch(script=True)
        play_season(world, players[0], season_of(players[0], players, options={"rated": True}))
        game = game_of(*players)
        players[2].play(f"resign {game}")
        finish(world, game, p0=(0, 12, 0), p1=(0, 12, 0), p2=(0, 13, 0))
        books = books_of(world, players)
    assert books.findings() == []
    assert books.figures() == {"games counted": 4, "games rated": 3, "seasons over": 1}
    return books


def add_one(counts, name):
    counts[name] += 1


def set_up_again(books, season):
    books.games["again"] = books.games[season["games"][0]["id"]] | {"phase": "draw"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (lambda books, season: add_one(books.games[books.ledger[0]]["results"][0], "place"), "places of"),
        (lambda books, season: books.games[books.ledger[0]]["results"].clear(), "places of"),
        (lambda books, season: add_one(books.profiles["p0", "p0"], "games"), "games, wins and ways of p0"),
        (lambda books, season: add_one(books.profiles["p1", "p1"], "wins"), "games, wins and ways of p1"),
        (lambda books, season: add_one(books.profiles["p1", "p1"]["won_by"], "sum"), "games, wins and ways of p1"),
        (lambda books, season: add_one(books.profiles["p0", "p1"]["against_you"], "level"), "meetings of ('p0', 'p1')"),
        (lambda books, season: books.ledger.append(books.ledger[0]), ": 2, but the games give 1"),
        (lambda books, season: books.ledger.pop(), ": None, but the games give 1"),
        (lambda books, season: books.ledger.append("unknown"), "ledger entries of unknown"),
        (lambda books, season: books.ledger.reverse(), "changes of rating"),
        (lambda books, season: books.skills.update(p0=(books.skills["p0"][0], 8)), "stored mu and sigma of p0"),
        (lambda books, season: add_one(books.rankings[0][0], "rating"), "row in the ratings of p0"),
        (lambda books, season: add_one(books.rankings[1][0], "games"), "row in the ratings of p2"),
        (lambda books, season: add_one(books.profiles["p1", "p1"]["rated"], "wins"), "own rating of p1"),
        (lambda books, season: books.rankings[0].reverse(), "is not in the order"),
        (lambda books, season: books.rankings[0].append(books.rankings[1].pop()), "is not in the order"),
        (lambda books, season: season.update(phase="running"), "did not end"),
        (lambda books, season: season["games"].append(season["games"][0]), "listings of"),
        (set_up_again, "listings of again"),
        (lambda books, season: add_one(season, "games_each"), "games to play of p0"),
        (lambda books, season: add_one(season["standings"][0], "points"), "standing of p0"),
    ],
)
def test_a_wrong_entry_in_the_clubs_books_is_found(sound_books, spoil, finding):
    books = deepcopy(sound_books)
    spoil(books, *books.seasons.values())
    assert finding in "\n".join(History(books=books).findings())


def counted_twice(world, game, _monkeypatch):
    finish(world, game, "p0", "p1")
    world.edit(game, lambda table: setattr(table, "results", ()))


def not_counted(world, game, monkeypatch):
    monkeypatch.setattr(Counting, "write", lambda _self, _pipe: None)
    finish(world, game, "p0", "p1")


def rated_wrongly(world, game, _monkeypatch):
    """By too little to show in the rating's number."""
    finish(world, game, "p0", "p1")
    key = keys.RATING(world.service.store.users.by_name("p0").id)
    rating = codec.unpack(world.redis.get(key))
    world.redis.set(key, codec.pack(rating | {"mu": rating["mu"] + 0.0001}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "findings"),
    [
        (counted_twice, ["p0: (2, 2, 2), but the games give (1, 1, 1)", "meetings", "ledger entries", "stored mu"]),
        (not_counted, ["p0: (0, 0, 0), but the games give (1, 1, 1)", "meetings", "ledger entries"]),
        (rated_wrongly, ["stored mu and sigma of p0"]),
    ],
)
def test_a_fault_planted_in_the_store_is_found(redis_url, monkeypatch, plant, findings):
    world = World(redis_url, Mailbox())
    players = people(world, 2)
    plant(world, game_of(*players, rated=True), monkeypatch)
    found = "\n".join(books_of(world, players).findings())
    assert [finding for finding in findings if finding not in found] == []
