"""The record of a game: writing one from its events, and reading one strictly. docs/records.md gives the format."""

import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from livingforest_engine import components as box
from livingforest_engine.encoding import decode
from livingforest_engine.events import Event
from livingforest_engine.rules.history import move_of
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.refusals import DamagedRecord, UnreadableOrder
from livingforest_engine.shuffle import Deal, SeededDeal, digest

FORMAT = 1
RULES_VERSION = 1
MOST_BYTES = 32 * 2**20
MOST_VALUES = 500_000  # once read, each takes some 25 times the bytes of `[],`
MOST_MOVE_CHARACTERS = 2_000_000
LONGEST_NAME = 300  # which any mail address fits

Record = dict[str, Any]


class RecordedDeal(NamedTuple):
    reserve: list[list[str]]
    decks: list[list[list[str]]]

    def piles(self) -> list[list[str]]:
        for number, (pile, printed) in enumerate(zip(self.reserve, box.PILES, strict=True), 1):
            if tuple(sorted(pile)) != printed:
                raise DamagedRecord("wrong_pile", pile=number)
        return [pile[:] for pile in self.reserve]

    def deck(self, seat: int, number: int, cards: Sequence[str]) -> list[str]:
        shuffles = self.decks[seat]
        if number >= len(shuffles) or sorted(shuffles[number]) != sorted(cards):
            raise DamagedRecord("wrong_shuffle", seat=seat, number=number + 1)
        return shuffles[number][:]


class Script(NamedTuple):
    """A record whose shape has been checked."""

    players: list[str]
    rules: str
    deal: RecordedDeal
    moves: list[tuple[int, Move]]


def write_record(players: Sequence[str], options: dict[str, Any], events: Iterable[Event]) -> Record:
    """The part of a record that gives nothing away."""
    moves: list[list[Any]] = []
    for event in events:
        if event["type"] == "undid":
            del moves[-len(event["moves"]) :]
        elif move := move_of(event):
            moves.append([event["seat"], str(move)])
    return {
        "format": FORMAT,
        "rules_version": RULES_VERSION,
        "options": options,
        "players": list(players),
        "moves": moves,
    }


def write_deal(deal: Deal, players: int, events: Iterable[Event]) -> dict[str, Any]:
    decks = [[deal.deck(seat, 0, box.STARTING_DECK)] for seat in range(players)]
    for event in events:
        if event["type"] == "shuffled":
            shuffles = decks[event["seat"]]
            shuffles.append(deal.deck(event["seat"], len(shuffles), event["cards"]))
    return {"reserve": deal.piles(), "decks": decks}


def write_proof(seed: str, entropies: Sequence[tuple[str, bool]]) -> Record:
    """The keys that let anyone check the deal, from each player's entropy and whether the server made it."""
    seating = SeededDeal.from_seed(seed, (value for value, _ in entropies)).seating(len(entropies))
    entropy = [
        {"seat": seating.index(index), "value": value, "by_server": by_server}
        for index, (value, by_server) in enumerate(entropies)
    ]
    return {"seed": seed, "seed_hash": digest(seed), "entropy": entropy}


def read_record(data: bytes) -> Record:
    """Read a record from a file's bytes, plain or gzipped. Raises DamagedRecord."""
    if data.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(wbits=31)
        try:
            data = unpacker.decompress(data, MOST_BYTES + 1)
        except zlib.error:
            raise DamagedRecord("broken_gzip") from None
        if not unpacker.eof and len(data) <= MOST_BYTES:
            raise DamagedRecord("broken_gzip")
    if len(data) > MOST_BYTES:
        raise DamagedRecord("record_too_large", megabytes=MOST_BYTES // 2**20)
    if sum(map(data.count, (b",", b"[", b"{"))) > MOST_VALUES:  # one of these comes before each
        raise DamagedRecord("too_many_values", limit=MOST_VALUES)
    try:
        record = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise DamagedRecord("not_json", line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise DamagedRecord("not_a_record") from None
    if not isinstance(record, dict):
        raise DamagedRecord("not_a_record")
    return record


def read_script(record: Record) -> Script:
    if not isinstance(record, dict) or type(record.get("format")) is not int:
        raise DamagedRecord("not_a_record")
    if record["format"] != FORMAT:
        raise DamagedRecord("unknown_format", found=str(record["format"])[:20], known=FORMAT)
    players, options, deal = record.get("players"), record.get("options", {}), record.get("deal")
    if not (isinstance(players, list) and _holds_text(players, 1) and len(players) in box.PLAYER_COUNTS):
        raise DamagedRecord("bad_key", key="players")
    if max(map(len, players)) > LONGEST_NAME:
        raise DamagedRecord("name_too_long", limit=LONGEST_NAME)
    if not isinstance(options, dict) or (rules := options.get("rules", box.DEFAULT_RULES)) not in box.RULE_SET_NAMES:
        raise DamagedRecord("bad_key", key="options.rules")
    if deal is None:
        raise DamagedRecord("no_deal")
    for key, depth, length in (("reserve", 2, len(box.PILES)), ("decks", 3, len(players))):
        if not (isinstance(deal, dict) and _holds_text(deal.get(key), depth) and len(deal[key]) == length):
            raise DamagedRecord("bad_key", key=f"deal.{key}")
    if not isinstance(record.get("moves"), list):
        raise DamagedRecord("bad_key", key="moves")
    entries = [_read_entry(number, entry, len(players)) for number, entry in enumerate(record["moves"], 1)]
    if sum(len(text) for _, text in entries) > MOST_MOVE_CHARACTERS:
        raise DamagedRecord("moves_too_long", limit=MOST_MOVE_CHARACTERS)
    moves = [(seat, _read_move(number, text)) for number, (seat, text) in enumerate(entries, 1)]
    return Script(players, rules, RecordedDeal(deal["reserve"], deal["decks"]), moves)


def _holds_text(value: object, depth: int) -> bool:
    if depth == 0:
        return isinstance(value, str)
    return isinstance(value, list) and all(_holds_text(item, depth - 1) for item in value)


def _read_entry(number: int, entry: object, players: int) -> tuple[int, str]:
    match entry:
        case [int(seat), str(text)] if type(seat) is int and 0 <= seat < players:
            return seat, text
    raise DamagedRecord("bad_entry", number=number)


def _read_move(number: int, text: str) -> Move:
    try:
        return Move.parse(text)
    except UnreadableOrder:
        raise DamagedRecord("bad_move", number=number, text=text[:80]) from None
