"""A game to play from Python, and the replay and verification of records."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from livingforest_engine import components as box
from livingforest_engine import record as records
from livingforest_engine import rules as rulebook
from livingforest_engine.events import Event
from livingforest_engine.record import Record
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.refusals import DamagedRecord, FailedVerification, IllegalMove, Refusal
from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import Deal, SeededDeal, digest
from livingforest_engine.text.refusals import explain
from livingforest_engine.view import View
from livingforest_engine.viewing import view_of

# A Move is checked by its spelling too, since anyone can make one. The same few come again and again.
_read_move = lru_cache(maxsize=4096)(Move.parse)


class Game:
    """One game. Reveals and ends of rounds happen by themselves, so it is never `resolving`.

    `players` names the seats in turn order. The same `seed` and moves always give the same game.
    """

    def __init__(
        self, players: Sequence[str], *, rules: str = box.DEFAULT_RULES, seed: str | int | None = None
    ) -> None:
        if isinstance(players, str) or len(players) not in box.PLAYER_COUNTS:
            raise ValueError("A game needs a list of 2 to 4 players' names.")
        if any(len(str(name)) > records.LONGEST_NAME for name in players):
            raise ValueError(f"A player's name holds at most {records.LONGEST_NAME} characters.")
        if rules not in box.RULE_SET_NAMES:
            raise ValueError(f"rules is {rules!r}, and must be {' or '.join(map(repr, box.RULE_SET_NAMES))}.")
        self._begin(players, rules, SeededDeal.from_seed(os.urandom(32).hex() if seed is None else str(seed)))

    def _begin(self, players: Sequence[str], rules: str, deal: Deal) -> None:
        self.players = list(players)
        self._seats = tuple(range(len(players)))
        self._state = State.set_up(len(players), rules, deal)
        self.events: list[Event] = self._state.take_events()

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def phase(self) -> str:
        """`draw`, `action` or `over`."""
        return self._state.phase

    @property
    def waiting_for(self) -> list[int]:
        """The seats with open lines, or the seat to act. Empty once the game is over."""
        return self._state.waiting_for

    @property
    def winners(self) -> list[int]:
        return self._state.winners[:]

    def legal_moves(self, seat: int) -> list[Move]:
        """Every legal move of a seat, each set of cards or Fires once. Empty out of turn."""
        return rulebook.legal_moves(self._state, self._seat(seat))

    def play(self, seat: int, move: Move | str) -> list[Event]:
        """Play one move and return what happened. Raises UnreadableOrder or IllegalMove, and then changes nothing."""
        state = self._state
        try:
            events = rulebook.play(state, self._seat(seat), _read_move(str(move)))
        except Refusal as refusal:
            _put_in_words(refusal, self.players)
            raise
        if state.resolving:
            events += rulebook.resolve(state)
        self.events += events
        return events

    def view(self, seat: int | None = None) -> View:
        """What a seat sees, with the other seats' draws sealed until the reveal. With no seat, the open view."""
        view = view_of(self._state) if seat is None else view_of(self._state, self._seat(seat), sealed=True)
        for seen, name in zip(view["seats"], self.players, strict=True):
            seen["name"] = name
        return view

    def record(self) -> Record:
        """The game so far, with its deal: keep it from the players until the game is over."""
        record = records.write_record(self.players, {"rules": self._state.rules.name}, self.events)
        return record | {"deal": records.write_deal(self._state.deal, len(self.players), self.events)}

    def _seat(self, seat: int) -> int:
        try:
            return self._seats.index(seat)
        except ValueError:
            raise ValueError(f"This game has seats 0 to {self._seats[-1]}, and no seat {seat!r}.") from None


def read_record(data: bytes) -> Record:
    """Read a record from a file's bytes, plain or gzipped. Raises DamagedRecord."""
    with _in_words():
        return records.read_record(data)


def replay(record: Record) -> Iterator[Game]:
    """Yield one Game, before the first move and again after each. Raises DamagedRecord or IllegalMove."""
    game = Game.__new__(Game)
    script = _read_script(record)
    with _in_words(script.players):
        game._begin(script.players, script.rules, script.deal)
    yield game
    for number, (seat, move) in enumerate(script.moves, 1):
        with _in_words(script.players):
            try:
                game.play(seat, move)
            except IllegalMove as refusal:
                refusal.facts |= {"move_number": number, "mover": seat}
                raise
        yield game


def verify(record: Record, seed_hash: str | None = None) -> Game:
    """Check that the moves are legal and that seating and deal follow from the seed and entropy.

    Pass the `seed_hash` that the game showed at its creation to check that this is the promised seed.
    Returns the final position. Raises DamagedRecord, IllegalMove or FailedVerification.
    """
    script = _read_script(record)
    with _in_words(script.players):
        deal = _promised_deal(record, seed_hash)
        try:
            *_, game = replay(record)
        except DamagedRecord as error:
            # The record's shape is sound, so this is a shuffle of the wrong cards.
            raise FailedVerification(error.reason, **error.facts) from None
        if records.write_deal(deal, len(script.players), game.events) != script.deal._asdict():
            raise FailedVerification("wrong_deal")
    return game


def _read_script(record: Record) -> records.Script:
    with _in_words():
        return records.read_script(record)


def _promised_deal(record: Record, seed_hash: str | None) -> SeededDeal:
    seed, entropy = record.get("seed"), record.get("entropy")
    if not (isinstance(seed, str) and isinstance(entropy, list) and len(entropy) == len(record["players"])):
        raise FailedVerification("no_seed")
    if not all(isinstance(entry, dict) and isinstance(entry.get("value"), str) for entry in entropy):
        raise FailedVerification("no_seed")
    for promised in (record.get("seed_hash"), digest(seed) if seed_hash is None else seed_hash.strip().lower()):
        if promised != digest(seed):
            raise FailedVerification("wrong_seed", actual=digest(seed))
    deal = SeededDeal.from_seed(seed, (entry["value"] for entry in entropy))
    if [entropy[index].get("seat") for index in deal.seating(len(entropy))] != list(range(len(entropy))):
        raise FailedVerification("wrong_seating")
    return deal


@contextmanager
def _in_words(players: Sequence[str] = ()) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        _put_in_words(refusal, players)
        raise


def _put_in_words(refusal: Refusal, players: Sequence[str]) -> None:
    """Give a refusal its sentence, which the rules themselves do not know."""
    refusal.args = (explain(refusal, players),)
