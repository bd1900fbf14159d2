"""A position as plain JSON data, hidden cards included. Play continues from it without any replay."""

from operator import itemgetter
from typing import Any

from livingforest_engine.components import RULE_SETS, TREES
from livingforest_engine.rules.refusals import DamagedRecord
from livingforest_engine.rules.state import ActionTurn, Opening, Seat, Stage, State
from livingforest_engine.shuffle import SeededDeal

FORMAT = 1
_FIELDS, _SEAT_FIELDS = 17, 14

# Positional, with cards joined by spaces: a server reads and writes one of these for every request.
Snapshot = list[Any]

_STAGES = {stage.value: stage for stage in Stage}
_tree_counts = itemgetter(*TREES)


def dump(state: State) -> Snapshot:
    if not isinstance(state.deal, SeededDeal):
        raise ValueError("A position replayed from a record has no seed, and so no snapshot.")
    turn, opening = state.turn, state.opening
    return [
        FORMAT, state.rules.name, state.deal.key, [_dump_seat(seat) for seat in state.seats],
        [" ".join(pile) for pile in state.piles], [" ".join(row) for row in state.reserve],
        list(_tree_counts(state.trees)), state.fires[:], state.fragments, state.varans, state.attracted[:],
        state.round, state.first, state.stage.value,
        [turn.seat, turn.left, turn.used[:], turn.bonus.copy(), turn.steals[:]], state.winners[:],
        opening and [opening.fragments, opening.varans, [[a, " ".join(cards), b] for a, cards, b in opening.seats]],
    ]  # fmt: skip


def load(snapshot: Snapshot) -> State:
    try:
        if snapshot[0] != FORMAT:
            raise DamagedRecord("unknown_format", found=str(snapshot[0])[:20], known=FORMAT)
        if len(snapshot) > _FIELDS or len(snapshot[3][0]) > _SEAT_FIELDS:
            raise DamagedRecord("later_snapshot")
        return _load(*snapshot[1:])
    except DamagedRecord:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise DamagedRecord("not_a_snapshot") from error


def _load(
    rules: str, key: str, seats: list[Any], piles: list[str], reserve: list[str], trees: list[int], fires: list[int],
    fragments: int, varans: int, attracted: list[int], round_number: int, first: int, stage: str, turn: list[Any],
    winners: list[int], opening: list[Any] | None,
) -> State:  # fmt: skip
    return State(
        RULE_SETS[rules], SeededDeal(key), [_load_seat(seat) for seat in seats], [pile.split() for pile in piles],
        [row.split() for row in reserve], dict(zip(TREES, trees, strict=True)), fires[:], fragments, varans,
        attracted[:], round_number, first, _STAGES[stage], ActionTurn(*turn).copy(), winners[:],
        Opening(opening[0], opening[1], [(a, cards.split(), b) for a, cards, b in opening[2]]) if opening else None,
    )  # fmt: skip


def _dump_seat(seat: Seat) -> list[Any]:
    tiles = seat.tiles
    return [
        seat.rock, " ".join(seat.deck), " ".join(seat.discard), " ".join(seat.line), seat.forest.copy(),
        [tiles["tree"], tiles["fire"], tiles["flower"]], seat.fragments, seat.extinguished, seat.shuffles, seat.known,
        seat.closed, seat.just_drew, seat.solitary, seat.elements[:],
    ]  # fmt: skip


def _load_seat(data: list[Any]) -> Seat:
    (
        rock, deck, discard, line, forest, (tree, fire, flower), fragments, extinguished, shuffles, known, closed,
        just_drew, solitary, elements,
    ) = data  # fmt: skip
    return Seat(
        rock, deck.split(), discard.split(), line.split(), dict(forest), {"tree": tree, "fire": fire, "flower": flower},
        fragments, extinguished, shuffles, known, closed, just_drew, solitary, elements[:],
    )  # fmt: skip
